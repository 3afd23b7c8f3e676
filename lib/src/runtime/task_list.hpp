#pragma once

#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

#include <laggard/core/matrix.hpp>
#include <laggard/core/role.hpp>

namespace laggard {

/// A round's tasks.
struct TaskList {
  /// A row per task, or one for them all.
  Matrix payloads;
  /// For each task, how many times its draw of the delay it takes.
  std::vector<double> costs;
  /// How many times its draw of `comm` a reply takes.
  double reply_share = 1;
  /// For each task, or empty if all are for `f`.
  std::vector<Role> roles;

  [[nodiscard]] std::size_t size() const { return costs.size(); }
  [[nodiscard]] std::span<const double> input(std::size_t task) const {
    return payloads.row(payloads.rows() == 1 ? 0 : task);
  }
  [[nodiscard]] double cost(std::size_t first, std::size_t count) const {
    const auto some = std::span(costs).subspan(first, count);
    return std::accumulate(some.begin(), some.end(), 0.0);
  }
};

}  // namespace laggard
