#pragma once

#include <cstddef>
#include <stop_token>

#include "experiment/run/round_replay.hpp"

namespace laggard::cli {

/// Shows each round on standard error once it is over. On a terminal, the round is animated in
/// place: the first takes two seconds, and each later one is faster. Otherwise it writes one line
/// per round.
class LiveDisplay {
 public:
  explicit LiveDisplay(std::size_t workers) : workers_(workers) {}

  void show(const RoundReplay& replay, const std::stop_token& stop_token);

 private:
  std::size_t workers_;
  std::size_t rounds_shown_ = 0;
  std::size_t lines_drawn_ = 0;
};

}  // namespace laggard::cli
