// Results go to standard output. Everything else goes to standard error.
#pragma once

#include <string_view>

namespace laggard::cli {

/// Throws Error if writing to standard output fails.
void print(std::string_view text);

void set_verbose(bool verbose);
[[nodiscard]] bool is_verbose();

/// Shown only under -v.
void log(std::string_view message);
void note(std::string_view message);
void warn(std::string_view message);
void report_error(std::string_view message);

/// Draws a progress bar with the time left, if standard error is a terminal. A new stage starts a
/// new bar, and any other output erases it. Any thread may call it.
void show_progress(std::string_view stage, double share_done);

}  // namespace laggard::cli
