#include "report/html.hpp"

#include <algorithm>
#include <cstddef>

#include "embedded/report_page.hpp"

namespace laggard {

std::string report_html(std::string_view results_json) {
  constexpr std::string_view slot = R"(<script type="application/json" id="results">)";
  const std::string_view page = embedded::report_page();
  const std::size_t split = page.find(slot) + slot.size();

  std::string html(page.substr(0, split));
  html.reserve(page.size() + results_json.size() + 5 * std::ranges::count(results_json, '<'));
  // Only a '<' can end a script element or open a comment. JSON has it only inside strings, where
  // the escape means the same.
  for (const char c : results_json) {
    if (c == '<') {
      html += "\\u003c";
    } else {
      html += c;
    }
  }
  html += page.substr(split);
  return html;
}

}  // namespace laggard
