#include <cmath>

#include "core/purpose.hpp"
#include "experiment/planning/scaling_fit.hpp"
#include "experiment/planning/speedup.hpp"
#include "support/catch.hpp"

using namespace laggard;
using namespace std::chrono_literals;

TEST_CASE("the laws give their textbook examples") {
  CHECK(amdahl(0.9, 10) == Approx(100. / 19));
  CHECK(gustafson(0.9, 10) == Approx(9.1));
  CHECK(karp_flatt(4.71, 8) == Approx(0.1).margin(5e-4));
  CHECK(contended_speedup(0.1, 0.01, 10) == Approx(10 / 2.8));
  CHECK(SpeedupModel{.parallel = 0.95}.limit() == Approx(20));
  CHECK(std::isinf(SpeedupModel{.parallel = 1}.limit()));
}

TEST_CASE("the fastest and the cheapest counts are those that a search finds") {
  RandomStream random(1, Purpose::inputs);
  for (int i = 0; i < 100; ++i) {
    const SpeedupModel model{.parallel = random.uniform(),
                             .overhead = 1ms * random.below(50),
                             .worker_overhead = 10us * (1 + random.below(500)),
                             .contention = 0.2 * random.uniform(),
                             .coherence = 1e-3 * random.uniform(),
                             .target_time = 1ms * random.below(1100)};
    std::size_t fastest = 1;
    std::optional<std::size_t> cheapest;
    const auto cost = [&](std::size_t n) { return static_cast<double>(n) * model.time_ms(n); };
    for (std::size_t n = 1; n < 1000; ++n) {
      if (model.time_ms(n) < model.time_ms(fastest)) fastest = n;
      const bool meets = 1ms * model.time_ms(n) <= *model.target_time;
      if (meets && (!cheapest || cost(n) < cost(*cheapest))) cheapest = n;
    }
    CHECK(model.fastest() == fastest);
    CHECK(model.cheapest() == cheapest);
  }
}

TEST_CASE("the fits recover known parameters, also through noise") {
  const double noise = GENERATE(0.0, 0.005);
  RandomStream random(2, Purpose::inputs);
  std::vector<Speedup> strong;
  std::vector<Speedup> weak;
  for (const double n : {1, 2, 4, 8, 16, 32, 64}) {
    strong.push_back(
        {n, n / (1 + 0.05 * (n - 1) + 0.002 * n * (n - 1)) * (1 + noise * random.normal())});
    weak.push_back({n, (0.2 + 0.8 * n) * (1 + noise * random.normal())});
  }
  const double slack = 1e-9 + 10 * noise;
  CHECK(*fit_contention(strong).contention == Approx(0.05).epsilon(slack));
  CHECK(*fit_contention(strong).coherence == Approx(0.002).epsilon(slack));
  CHECK(*fit_serial_share(weak) == Approx(0.2).epsilon(slack));
}

TEST_CASE("a fit gives no parameter that its counts cannot tell, and none below 0") {
  CHECK(!fit_contention(std::vector<Speedup>{{1, 1}}).contention);
  const ContentionFit two = fit_contention(std::vector<Speedup>{{1, 1}, {2, 1.6}});
  CHECK(*two.contention == Approx(0.25));
  CHECK(!two.coherence);
  const ContentionFit lucky = fit_contention(std::vector<Speedup>{{2, 2.1}, {4, 4.3}});
  CHECK((lucky.contention == 0 && lucky.coherence == 0));
}
