#include "runtime/job.hpp"

#include <utility>

#include <laggard/core/error.hpp>

#include "core/finite.hpp"

namespace laggard {
namespace {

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

Result checked(std::vector<double> values) {
  if (values.empty()) return Result::failed(Failure::Cause::wrong_shape, "f returned no values");
  if (all_finite(values)) return {.values = std::move(values)};
  return Result::failed(Failure::Cause::not_finite, "f returned NaN or infinity");
}

}  // namespace

void Job::Context::settle(const Job& job, Result result) const {
  inbox->settle(
      {job.task_.worker, job.serial_, std::move(result), std::chrono::steady_clock::now()});
}

Job::Job(Task task, std::uint64_t serial, std::shared_ptr<const Context> context)
    : task_(std::move(task)), serial_(serial), context_(std::move(context)) {
  context_->inbox->begin(&Inbox::Outstanding::jobs);
}

Job& Job::operator=(Job&& other) noexcept {
  Job replaced(std::move(other));
  std::swap(task_, replaced.task_);
  std::swap(serial_, replaced.serial_);
  std::swap(context_, replaced.context_);
  return *this;
}

Job::~Job() {
  if (context_) fail(std::make_exception_ptr(Error("the executor dropped the task")));
}

void Job::run() noexcept {
  if (!context_) return;
  try {
    reply(task_.stop_token.stop_requested() ? std::vector<double>() : context_->f(task_));
  } catch (...) {
    fail(std::current_exception());
  }
}

void Job::reply(std::vector<double> values) noexcept {
  if (const auto context = std::exchange(context_, nullptr)) {
    context->settle(*this, checked(std::move(values)));
  }
}

void Job::fail(const std::exception_ptr& error) noexcept {
  if (const auto context = std::exchange(context_, nullptr)) {
    context->settle(*this, Result::failed(Failure::Cause::threw, describe(error), error));
  }
}

}  // namespace laggard
