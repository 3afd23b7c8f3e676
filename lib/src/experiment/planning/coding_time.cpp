#include "experiment/planning/coding_time.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <ratio>

#include "core/purpose.hpp"
#include "core/sample.hpp"

namespace laggard {
namespace {

template <class Work>
Duration median_time(const Work& work) {
  std::array<Duration, 5> times{};
  for (Duration& time : times) {
    const auto start = std::chrono::steady_clock::now();
    static_cast<void>(work());
    time = std::chrono::steady_clock::now() - start;
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

Duration allowance(Duration time) {
  return std::chrono::ceil<std::chrono::duration<Duration::rep, std::ratio<1, 10'000>>>(2 * time);
}

Matrix first_inputs(const RunPlan& plan) {
  return plan.workload.source.batch(plan.settings.seed, 0, plan.settings.points).inputs;
}

/// The time to decode the replies to `count` randomly chosen tasks.
Duration decoding_time(const RunPlan& plan, const Encoding& encoding, std::size_t count) {
  RandomStream random(plan.settings.seed, Purpose::pilot);
  const std::vector<std::size_t> arrived = sample(random, encoding.task_count(), count);
  // Use random replies, because f may be slow, or may not be finite at coded inputs.
  Matrix replies(count, plan.workload.output_width);
  for (double& value : replies.values()) value = random.normal();
  return median_time([&] { return encoding.decode(replies, arrived); });
}

}  // namespace

CodingTime measure_coding(const RunPlan& plan) {
  const Matrix inputs = first_inputs(plan);
  const auto encode = [&] { return plan.scheme.code().encode(inputs); };
  const Encoding encoding = encode();
  // Time both worst cases. A curve decoder is slowest when every reply arrives, and kriging is
  // slowest when some inputs have no reply.
  const std::size_t tasks = encoding.task_count();
  const std::size_t few = std::min(tasks, inputs.rows()) * 3 / 4 + 1;
  return {allowance(median_time(encode)), allowance(std::max(decoding_time(plan, encoding, tasks),
                                                             decoding_time(plan, encoding, few)))};
}

Duration measure_f(const RunPlan& plan) {
  const Matrix inputs = first_inputs(plan);
  return median_time([&] { return plan.f(Task{.input = inputs.row(0)}); });
}

}  // namespace laggard
