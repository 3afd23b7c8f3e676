// Settings that affect the whole process, and so belong in the program and not in the library.
#pragma once

#include <cstddef>
#include <optional>
#include <stop_token>

#include "experiment/supervision.hpp"

namespace laggard::cli {

/// Makes a write to a closed pipe, or past `ulimit -f`, return an ordinary error. By default it
/// kills the program, with no message and with its temporary files left behind.
void survive_failed_writes();

/// Installs signal handlers. The first Ctrl-C or SIGTERM requests a stop on the returned token, and
/// a second ends the program.
[[nodiscard]] std::stop_token stop_on_interrupt();

/// Ends the program without waiting for its threads, one of which may be in a long decoding.
[[noreturn]] void exit_interrupted();

/// The number of cores that this process may run on.
[[nodiscard]] std::size_t core_count();

/// Lets TBB have `threads` pool threads, by default one a core, and returns that number.
std::size_t allow_threads(std::optional<std::size_t> threads);

/// For work on `allow_threads(threads)` that shows its progress, and that Ctrl-C stops.
[[nodiscard]] Supervision supervise(std::optional<std::size_t> threads);

}  // namespace laggard::cli
