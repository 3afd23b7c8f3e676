#include <algorithm>
#include <cmath>

#include "core/purpose.hpp"
#include "experiment/run/trace_sample.hpp"
#include "experiment/sweep/comparison.hpp"
#include "experiment/sweep/findings.hpp"
#include "support/catch.hpp"

using namespace laggard;

namespace {

/// A cell whose round i has the error `mse(i)`.
template <class Mse>
CellResult cell_with(std::string scheme, std::size_t workers, std::size_t rounds, const Mse& mse) {
  CellResult cell{.series = scheme,
                  .place = {{"workers", std::to_string(workers), static_cast<double>(workers)}},
                  .situation = workers};
  cell.settings.scheme = std::move(scheme);
  cell.settings.workers = workers;
  cell.settings.stragglers = 1;
  for (std::size_t i = 0; i < rounds; ++i) {
    cell.rounds.push_back({.arrived = static_cast<double>(workers), .inputs = 1, .mse = mse(i)});
  }
  cell.replicates = bootstrap({&cell.rounds, 1}, 1, 1);
  for (const Metric& metric : all_metrics()) {
    cell.metrics.push_back(interval(metric(cell.rounds), cell.replicates.row(cell.metrics.size())));
  }
  return cell;
}

bool covers(const Interval& range, double x) { return range.low <= x && x <= range.high; }

double noise(std::size_t i, std::uint64_t seed = 0) {
  return RandomStream(seed, Purpose::inputs, i).normal();
}

Trace autoregressive(double memory, std::size_t count) {
  Trace trace{"t.csv", Matrix(count, 1)};
  double x = 0;
  for (std::size_t i = 0; i < count; ++i) trace.seconds(i, 0) = std::exp(x = memory * x + noise(i));
  return trace;
}

}  // namespace

TEST_CASE("over many normal samples, intervals have the width and the coverage of theory") {
  constexpr int samples = 60;
  double mean_width = 0;
  double median_width = 0;
  int covered = 0;
  for (int seed = 0; seed < samples; ++seed) {
    const auto cell =
        cell_with("letcc", 1, 100, [=](std::size_t i) { return 10 + noise(i, seed); });
    mean_width += (cell["mse"].high - cell["mse"].low) / samples;
    median_width += (cell["mse_median"].high - cell["mse_median"].low) / samples;
    covered += covers(cell["mse"], 10) ? 1 : 0;
  }
  CHECK(mean_width == Approx(2 * 1.96 / 10).epsilon(0.04));
  CHECK(median_width == Approx(1.2533 * 2 * 1.96 / 10).epsilon(0.1));
  CHECK(covered >= 52);  // 57 are expected, give or take 1.7
}

TEST_CASE("pairing finds a difference that the cells' own intervals hide") {
  const auto a = cell_with("a", 1, 200, [](std::size_t i) { return 10 + noise(i); });
  const auto b = cell_with(
      "b", 1, 200, [](std::size_t i) { return 10 + noise(i) + (i % 2 == 0 ? 0.01 : 0.03); });
  CHECK(covers(a["mse"], b["mse"].value));
  const Interval gap = difference(b, a, "mse");
  CHECK(gap.value == Approx(0.02));
  CHECK(gap.high - gap.value == Approx(1.96 * 0.01 / std::sqrt(200)).epsilon(0.15));
}

TEST_CASE("slopes recover a power law, and the findings say who wins where") {
  std::vector<CellResult> cells;
  for (const std::size_t n : {2, 4, 8, 16}) {
    const auto law = [n](double scale, double power) {
      return [=](std::size_t i) { return scale * std::pow(n, power) * (1 + noise(i, n) / 10); };
    };
    cells.push_back(cell_with("bacc", n, 100, law(1, -2)));
    cells.push_back(cell_with("letcc", n, 100, law(16, -4)));
  }
  const std::vector<Slope> fitted = slopes(cells);
  REQUIRE(fitted.size() == 4);
  CHECK(covers(fitted[2].slope, -4));
  CHECK(fitted[2].slope.high - fitted[2].slope.low < 0.05);
  CHECK(fitted[2].intercept == Approx(std::log(16)).margin(0.05));
  CHECK(fitted[2].bound->slope == -3);
  CHECK_THAT(findings(cells, fitted).at(0).text,
             mentions("On error, bacc wins at workers 2; all tie at 4; letcc wins from 8 to 16."));
}

TEST_CASE("a trace's thin tail and correlation are noticed, and resampling keeps the correlation") {
  CHECK(trace_warnings(autoregressive(0, 2000), 1).empty());
  CHECK_THAT(trace_warnings(autoregressive(0, 150), 1).at(0), mentions("rests on 2 of 150"));

  const Trace sticky = autoregressive(0.7, 2000);
  CHECK(serial_correlation(sticky) == Approx(0.68).margin(0.05));
  CHECK_THAT(trace_warnings(sticky, 1).at(0), mentions("trace-block of 13"));
  CHECK(trace_warnings(sticky, 13).empty());
  CHECK(serial_correlation(resample(sticky, 1, 1, 1)) > 0.55);
}
