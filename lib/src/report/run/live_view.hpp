// A round as a terminal shows it.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "experiment/run/round_replay.hpp"

namespace laggard {

struct Screen {
  std::size_t columns = 80;
  std::size_t rows = 24;
};

/// Until the last thing that happens, which may be long before the deadline.
[[nodiscard]] Duration live_span(const RoundReplay& replay);

/// The round's timeline and error up to `now`, in lines that fit the screen. How many there are
/// depends on the screen and on `workers` alone.
[[nodiscard]] std::vector<std::string> live_picture(const RoundReplay& replay, std::size_t workers,
                                                    Duration now, Screen screen);

/// One line on how it ended.
[[nodiscard]] std::string live_line(const RoundReplay& replay);

}  // namespace laggard
