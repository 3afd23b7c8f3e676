#include "experiment/run/plan_maker.hpp"

#include <fmt/format.h>

#include "delay/trace.hpp"
#include "experiment/run/trace_sample.hpp"

namespace laggard {
namespace {

template <class Value, class Make>
const Value& cached(std::map<std::string, Value>& cache, const std::string& key, const Make& make) {
  const auto found = cache.find(key);
  return (found != cache.end() ? found : cache.emplace(key, make()).first)->second;
}

std::string delay_key(const RunSettings& s) {
  return fmt::format("{}\n{}\n{}\n{}\n{}\n{}", s.delay, s.trace_column, s.trace_unit, s.trace_block,
                     s.trace_where, s.trace_ok);
}

}  // namespace

RunPlan PlanMaker::make(const RunSettings& settings) {
  check(settings);
  const auto key = delay_key(settings);
  const Delays& delays = cached(delays_, key, [&]() -> Delays {
    const auto file = trace_file(settings.delay);
    if (!file) return {settings.make_delay(settings.delay)};
    auto trace = std::make_shared<const Trace>(read_trace(*file, settings.trace_options()));
    return {replay(*trace, settings.trace_block), trace};
  });
  return make_plan(settings, workload(settings), delays.model, delays.trace);
}

const Workload& PlanMaker::workload(const RunSettings& settings) {
  return cached(workloads_, data_key(settings), [&] { return make_workload(settings); });
}

RunPlan PlanMaker::make_resampled(const RunPlan& plan, std::size_t number) {
  RunSettings settings = plan.settings;
  settings.clock = Clock::virtual_time;
  const auto key = fmt::format("{}\n{}\n{}", delay_key(settings), settings.seed, number);
  const Delays& delays = cached(delays_, key, [&]() -> Delays {
    auto trace = std::make_shared<const Trace>(
        resample(*plan.trace, settings.trace_block, settings.seed, number));
    return {replay(*trace, settings.trace_block), trace};
  });
  return make_plan(settings, workloads_.at(data_key(settings)), delays.model, delays.trace);
}

}  // namespace laggard
