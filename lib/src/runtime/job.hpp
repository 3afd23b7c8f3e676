#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include <laggard/runtime/executor.hpp>
#include <laggard/runtime/function.hpp>

#include "delay/distortion.hpp"
#include "runtime/result.hpp"

namespace laggard {

/// Where a job's tasks come from, and where its result goes: a round, or a stream.
struct Job::Context {
  using State = Job::State;

  explicit Context(Distortion of_round) : distortion(std::move(of_round)) {}
  virtual ~Context() = default;

  [[nodiscard]] virtual Task task(const State& job, std::size_t index) const = 0;
  [[nodiscard]] virtual std::vector<double> compute(const Task& task) const = 0;
  /// Called once for each job, on any thread.
  virtual void deliver(const State& job, Result result) const = 0;

  [[nodiscard]] static Job make_job(const State& state, std::shared_ptr<const Context> context) {
    return {state, std::move(context)};
  }
  /// Notes the time, just before jobs go to the executor.
  static void hand_over(std::span<Job> jobs);
  static void settle(Job& job, Result result);

  const Distortion distortion;
};

/// A function that gives each task to `f` or to `helper`, as its role says.
[[nodiscard]] Function by_role(Function f, const std::optional<Function>& helper);

}  // namespace laggard
