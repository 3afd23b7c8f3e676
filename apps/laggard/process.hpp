// Settings of the whole process, which are the program's to make and not the library's.
#pragma once

#include <cstddef>
#include <optional>
#include <stop_token>

namespace laggard::cli {

/// Has a write to a closed pipe, or past `ulimit -f`, fail like any other. By default it kills the
/// program, with no message and with its temporary files left behind.
void survive_failed_writes();

/// From now on a first Ctrl-C or SIGTERM requests this stop, and a second ends the program.
[[nodiscard]] std::stop_token stop_on_interrupt();

/// Those that this process may run on.
[[nodiscard]] std::size_t core_count();

/// Lets TBB have `threads` pool threads, by default one a core, and returns that number.
std::size_t allow_threads(std::optional<std::size_t> threads);

}  // namespace laggard::cli
