#include "runtime/job.hpp"

#include <utility>

#include <laggard/core/error.hpp>

#include "core/finite.hpp"
#include "core/purpose.hpp"
#include "core/require.hpp"
#include "core/thrown_by.hpp"

namespace laggard {
namespace {

constexpr auto uneven_widths = "f returned more values for some tasks of a batch than for others";

std::string describe(const std::exception_ptr& error) {
  try {
    if (error) std::rethrow_exception(error);
    return "the job failed";
  } catch (const std::exception& exception) {
    return exception.what();
  } catch (...) {
    return "f threw something that is no std::exception";
  }
}

Result checked(std::vector<double> values, std::size_t tasks) {
  using enum Failure::Cause;
  if (values.empty()) return Result::failed(wrong_shape, "f returned no values");
  if (values.size() % tasks != 0) return Result::failed(wrong_shape, uneven_widths);
  if (all_finite(values)) return {.values = std::move(values)};
  return Result::failed(not_finite, "f returned NaN or infinity");
}

}  // namespace

void Job::Context::hand_over(std::span<Job> jobs) {
  jobs.front().context_->inbox->begin(&Inbox::Outstanding::jobs, jobs.size());
  const auto now = std::chrono::steady_clock::now();
  for (Job& job : jobs) job.state_.handed_over = job.state_.began = now;
}

void Job::Context::settle(Job& job, Result result) {
  State& state = job.state_;
  if (!job.context_ || std::exchange(state.settled, true)) return;
  job.context_->inbox->settle({state.worker, state.serial, std::move(result), state.handed_over,
                               state.began, std::chrono::steady_clock::now()});
}

Job::Job(const State& state, std::shared_ptr<const Context> context)
    : state_(state), context_(std::move(context)) {}

Job& Job::operator=(Job&& other) noexcept {
  Job replaced(std::move(other));
  std::swap(state_, replaced.state_);
  std::swap(context_, replaced.context_);
  return *this;
}

Job::~Job() {
  if (!context_ || state_.settled) return;
  fail(std::make_exception_ptr(Error("the executor dropped the task")));
}

Task Job::task(std::size_t i) const {
  require(i < size(), "there is no task {} in a job of {}", i, size());
  const std::size_t index = state_.first + i;
  const std::vector<Role>& roles = context_->tasks->roles;
  return {.round = context_->round,
          .index = index,
          .attempt = state_.attempt,
          .worker = state_.worker,
          .cost = context_->tasks->costs[index],
          .input = context_->tasks->input(index),
          .payload = context_->tasks,
          .batch = context_->tasks->payloads,
          .stop_token = context_->stop_token,
          .role = roles.empty() ? Role::main : roles[index]};
}

void Job::run() noexcept {
  if (!context_ || state_.settled) return;
  state_.began = std::chrono::steady_clock::now();
  const std::exception_ptr error = thrown_by([this] {
    std::vector<double> values;
    for (std::size_t i = 0; i < size(); ++i) {
      if (context_->stop_token.stop_requested()) return reply({});
      std::vector<double> more = context_->f(task(i));
      if (values.size() != i * more.size()) {
        return Context::settle(*this, Result::failed(Failure::Cause::wrong_shape, uneven_widths));
      }
      if (i == 0) values.swap(more);
      values.insert(values.end(), more.begin(), more.end());
    }
    reply(std::move(values));
  });
  if (error) fail(error);
}

void Job::reply(std::vector<double> values) noexcept {
  if (context_ && context_->noise > 0) {
    // The noise is keyed like a delay, so that every scheme meets the same.
    RandomStream random(context_->seed, Purpose::noise, context_->round, state_.worker,
                        std::uint64_t{state_.ordinal} << 32 | state_.attempt);
    for (double& value : values) value += context_->noise * random.normal();
  }
  Context::settle(*this, checked(std::move(values), size()));
}

void Job::fail(const std::exception_ptr& error) noexcept {
  Context::settle(*this, Result::failed(Failure::Cause::threw, describe(error), error));
}

}  // namespace laggard
