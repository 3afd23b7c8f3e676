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

/// The time to display: up to the round's last event, which may be long before the deadline.
[[nodiscard]] Duration live_span(const RoundReplay& replay);

/// The round's timeline and error up to `now`, in lines that fit the screen. The number of lines
/// depends only on the screen and on `workers`.
[[nodiscard]] std::vector<std::string> live_picture(const RoundReplay& replay, std::size_t workers,
                                                    Duration now, Screen screen);

/// A one-line summary of how the round ended.
[[nodiscard]] std::string live_line(const RoundReplay& replay);

}  // namespace laggard
