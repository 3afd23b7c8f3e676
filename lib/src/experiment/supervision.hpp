// How a caller follows long work, and stops it.
#pragma once

#include <functional>
#include <stop_token>
#include <string_view>

#include <laggard/core/error.hpp>

namespace laggard {

/// Gets a stage's name and the share of it that is done, from any thread.
using ProgressListener = std::function<void(std::string_view stage, double share)>;

struct Supervision {
  /// How many threads may work at once.
  std::size_t threads = 1;
  std::stop_token stop_token;
  ProgressListener on_progress = [](auto, auto) {};
};

/// Ends work that has nothing to show unless it is finished.
struct Stopped : Error {
  Stopped() : Error("interrupted before there was a result") {}
};

inline void throw_if_stopped(const std::stop_token& stop_token) {
  if (stop_token.stop_requested()) throw Stopped();
}

}  // namespace laggard
