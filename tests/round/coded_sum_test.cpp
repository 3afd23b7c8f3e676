#include <laggard/round/coded_sum.hpp>

#include "support/catch.hpp"
#include "support/rounds.hpp"
#include "support/runtime.hpp"

using namespace laggard;
using namespace std::chrono_literals;

namespace {

/// Over four subsets it adds up to 10 times the point.
std::vector<double> multiple(std::size_t subset, std::span<const double> at) {
  std::vector<double> values(at.begin(), at.end());
  for (double& value : values) value *= static_cast<double>(subset + 1);
  return values;
}

Outcome add_up(ClusterOptions options, const GradientCode::Options& code) {
  options.comm = parse_delay("const:12ms");
  Cluster cluster(options);
  const CodedSum sum = coded_sum(GradientCode(code), 3, multiple);
  return compute(cluster, sum.scheme, sum.f, {{1, 2, 3}});
}

}  // namespace

TEST_CASE("a coded sum takes d computations and 1/m of the communication of the (n-s)-th worker") {
  const Outcome outcome =
      add_up(scripted({5, 90, 1, 2}), {.workers = 4, .tolerate = 1, .split = 2});
  CHECK(outcome.latency == 3 * 5ms + 12ms / 2);
  CHECK(outcome.stop_reason == StopReason::enough);
  CHECK(outcome.status == std::vector{Status::exact});
  CHECK(outcome.outputs(0, 2) == Approx(30));
  CHECK(outcome.cost.bytes == sizeof(double) * (4 * 3 + 3 * 2));
  CHECK(outcome.cost.work == 4 * 3);
}

TEST_CASE("a coded sum with too few replies at the deadline is approximate") {
  const Outcome outcome = add_up(scripted({5, -1, 1e4, 2}), {.workers = 4, .tolerate = 1});
  CHECK(outcome.stop_reason == StopReason::deadline);
  CHECK(outcome.status == std::vector{Status::approximate});
}

TEST_CASE("fractional repetition stops at one reply from each group") {
  const Outcome outcome =
      add_up(scripted({90, 1, 2, 80}),
             {.workers = 4, .tolerate = 1, .construction = GradientCode::Construction::fractional});
  CHECK(outcome.latency == 2 * 2ms + 12ms);
  CHECK(outcome.outputs(0, 0) == 10);
}

TEST_CASE("one model for both delays gives two independent draws") {
  const Delay model = parse_delay("exp:5ms");
  Cluster cluster({.workers = 1,
                   .delay = model,
                   .clock = Clock::virtual_time,
                   .executor = test_executor(),
                   .comm = model});
  const Duration first = model->draw({.seed = 1}).time;
  const Duration both = submit(cluster, 1).get().latency;
  CHECK(both > first);
  CHECK(both != 2 * first);
}
