#include <atomic>
#include <functional>
#include <latch>
#include <numeric>
#include <thread>

#include <laggard/codes/lagrange.hpp>

#include "support/catch.hpp"
#include "support/matrices.hpp"
#include "support/rounds.hpp"
#include "support/runtime.hpp"

using namespace laggard;
using namespace std::chrono_literals;

namespace {

/// Its answer is the number of replies, and its estimate one over that.
class Tally final : public Code {
 public:
  explicit Tally(
      std::size_t workers, std::function<void()> on_decode = [] {})
      : Code(1, workers), decoder_(std::make_shared<Counter>(std::move(on_decode))) {}

 private:
  struct Counter : Decoder {
    explicit Counter(std::function<void()> callback) : on_decode(std::move(callback)) {}

    [[nodiscard]] Decoding decode(std::span<const Reply> replies) const override {
      on_decode();
      const auto count = static_cast<double>(replies.size());
      return {Matrix(1, 1, count), {Status::approximate}, {1 / count}};
    }
    std::function<void()> on_decode;
  };

  [[nodiscard]] Encoding encode_batch(MatrixView /*inputs*/) const override {
    return {Matrix(workers(), 1), decoder_};
  }

  std::shared_ptr<const Decoder> decoder_;
};

}  // namespace

TEST_CASE("a tolerance stops the round at the reply that meets it") {
  Cluster cluster(scripted({50, 10, 40, 20, 30}));
  const Outcome outcome = compute(cluster, Tally(5), twice, {{1}}, {.tolerance = 0.4});
  CHECK(outcome.stop_reason == StopReason::tolerance);
  CHECK(outcome.latency == 30ms);
  CHECK(outcome.estimated_mse == Approx(1 / 3.0));
  CHECK(compute(cluster, Tally(5), twice, {{1}}, {.deadline = 25ms, .tolerance = 0.4}).latency ==
        25ms);
}

TEST_CASE("a subscriber gets each better answer, before the outcome") {
  Cluster cluster(scripted({50, 10, 40, 20}));
  std::vector<std::pair<Duration, double>> seen;
  const auto subscriber = [&](const Refinement& so_far) {
    seen.emplace_back(so_far.at, so_far.outputs(0, 0));
  };
  const Outcome outcome = compute(cluster, Tally(4), twice, {{1}}, {.subscriber = subscriber});
  CHECK(seen == decltype(seen){{10ms, 1}, {20ms, 2}, {40ms, 3}});
  CHECK(outcome.outputs(0, 0) == 4);
}

TEST_CASE("an estimate that hangs holds up neither the stop nor the answer") {
  std::latch estimating(1);
  std::latch answered(1);
  std::atomic<int> decodings = 0;
  std::atomic<int> refinements = 0;
  {
    ClusterOptions options = scripted({0, -1});
    options.clock = Clock::wall;
    Cluster cluster(options);
    const Tally code(2, [&] {
      if (decodings++ > 0) return;
      estimating.count_down();
      answered.wait();
    });
    std::stop_source source;
    const std::jthread stopper([&] {
      estimating.wait();
      source.request_stop();
    });
    const Outcome outcome = compute(cluster, code, twice, {{1}},
                                    {.deadline = 1h,
                                     .subscriber = [&](const Refinement&) { ++refinements; },
                                     .stop_token = source.get_token()});
    answered.count_down();
    CHECK(outcome.outputs(0, 0) == 1);
  }
  CHECK(decodings == 2);
  CHECK(refinements == 0);
}

TEST_CASE("Lagrange stops at its threshold, unless the replies are too bunched to be exact") {
  const auto square = [](double x) { return x * x; };
  Cluster small(scripted({7, 1, 6, 2, 5, 3, 4}));
  const Outcome prompt = compute(small, Lagrange({3, 7, 2}), square, random_matrix(3, 1, 1));
  CHECK(prompt.stop_reason == StopReason::enough);
  CHECK(prompt.latency == 5ms);

  std::vector<double> from_one_end(60);
  std::iota(from_one_end.begin(), from_one_end.end(), 1);
  Cluster large(scripted(from_one_end));
  const Matrix x = random_matrix(10, 1, 1);
  const Outcome patient = compute(large, Lagrange({10, 60, 2}), square, x);
  CHECK(patient.arrived.size() > 19);
  CHECK(patient.arrived.size() < 60);
  CHECK(patient.outputs(9, 0) == Approx(square(x(9, 0))).margin(1e-8));
}
