#include <algorithm>
#include <cmath>
#include <vector>

#include <laggard/codes/mds.hpp>
#include <laggard/core/error.hpp>

#include "core/purpose.hpp"
#include "core/sample.hpp"
#include "support/catch.hpp"
#include "support/coding.hpp"
#include "support/matrices.hpp"

using namespace laggard;

namespace {

double affine(double x) { return 3 * x - 7; }

std::size_t exact_count(const Decoding& decoding) {
  return std::ranges::count(decoding.status, Status::exact);
}

/// All of `count` workers but `lost` neighbours, from `start` on.
std::vector<std::size_t> without_run(std::size_t count, std::size_t start, std::size_t lost) {
  std::vector<std::size_t> arrived = first(count);
  std::erase_if(arrived, [&](std::size_t n) { return n >= start && n < start + lost; });
  return arrived;
}

}  // namespace

TEST_CASE("mds is exact from two replies more than its inputs, whichever they are", "[mds]") {
  const auto [points, workers] =
      GENERATE(table<std::size_t, std::size_t>({{2, 9}, {20, 25}, {300, 345}, {2000, 2300}}));
  const Mds code({points, workers});
  const Matrix inputs = random_matrix(points, 3, points);
  const Matrix expected = apply_to_rows(affine, inputs, first(points));
  const std::size_t lost = workers - points - 2;

  for (std::size_t trial = 0; trial < (points < 100 ? 50 : 2); ++trial) {
    RandomStream random(1, Purpose::stragglers, trial);
    for (const auto& arrived :
         {sample(random, workers, points + 2), without_run(workers, trial * 37 % points, lost)}) {
      CAPTURE(points, trial);
      const Decoding decoding = round_trip(code, affine, inputs, arrived);
      CHECK(exact_count(decoding) == points);
      CHECK(distance(decoding.outputs, expected) < 1e-9);
    }
  }
}

TEST_CASE("mds decodes from blends alone, and a short batch too", "[mds]") {
  const std::size_t rows = GENERATE(1, 3, 6);
  const Matrix inputs = random_matrix(rows, 2, 4);
  const Decoding decoding =
      round_trip(Mds({6, 14}), affine, inputs, without_run(rows + 8, 0, rows));
  CHECK(exact_count(decoding) == rows);
  CHECK(distance(decoding.outputs, apply_to_rows(affine, inputs, first(rows))) < 1e-11);
}

TEST_CASE("with too few replies, mds keeps what arrived and estimates the rest", "[mds]") {
  const Mds code({20, 25, Mds::Linearity::known});
  double error = 0;
  double estimate = 0;
  double error_of_mean = 0;
  for (std::size_t seed = 0; seed < 50; ++seed) {
    const Matrix inputs = random_matrix(20, 30, seed);
    const Decoding decoding = round_trip(code, affine, inputs, without_run(25, 0, 7));
    for (std::size_t k = 0; k < 20; ++k) {
      REQUIRE(decoding.status[k] == (k < 7 ? Status::approximate : Status::exact));
      estimate += 30 * decoding.estimated_errors[k];
      for (std::size_t c = 0; c < 30; ++c) {
        error += std::pow(decoding.outputs(k, c) - affine(inputs(k, c)), 2);
        if (k < 7) error_of_mean += std::pow(3 * inputs(k, c), 2);
      }
    }
  }
  // Five equations settle five of seven unknowns.
  CHECK(error / error_of_mean == Approx(2.0 / 7).epsilon(0.2));
  CHECK(estimate / error == Approx(1).epsilon(0.2));
}

TEST_CASE("mds marks nothing exact that it worked out from a nonlinear f", "[mds]") {
  const double bend = GENERATE(1.0, 1e-3, 1e-6);
  const auto f = [=](double x) { return x + bend * x * x; };
  for (std::size_t seed = 0; seed < 30; ++seed) {
    const Matrix inputs = random_matrix(20, 2, seed);
    CAPTURE(bend, seed);
    CHECK(exact_count(round_trip(Mds({20, 25}), f, inputs, without_run(25, seed % 16, 4))) == 16);
    const Mds doubting({20, 25, Mds::Linearity::doubted});
    CHECK(exact_count(round_trip(doubting, f, inputs, without_run(25, seed % 16, 5))) == 15);
  }
}

TEST_CASE("the blends of mds stay as stored replies need them", "[mds]") {
  const Matrix tasks = Mds({3, 5}).encode(Matrix{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}).tasks;
  CHECK(distance(tasks.view().slice(3, 2),
                 Matrix{{0.2992187309049787, 0.2244976107795265, 0.4762836583154947},
                        {0.6539865410280048, -0.1814090870106257, 0.527422545982621}}) < 1e-12);
}

TEST_CASE("mds refuses sizes that it cannot have", "[mds]") {
  CHECK_THROWS_AS(Mds({20, 19}), InputError);
  CHECK_THROWS_AS(Mds({100'000, 200'000}), InputError);
}
