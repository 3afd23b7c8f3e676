#pragma once

#include <string>
#include <string_view>

namespace laggard {

/// The page that draws the `results.json` of a sweep or a study: one file, which never uses the
/// network.
[[nodiscard]] std::string report_html(std::string_view results_json);

}  // namespace laggard
