#include <algorithm>
#include <cmath>
#include <set>

#include <laggard/codes/adapters.hpp>
#include <laggard/codes/bacc.hpp>
#include <laggard/codes/kriging.hpp>
#include <laggard/codes/lagrange.hpp>
#include <laggard/codes/letcc.hpp>
#include <laggard/codes/replication.hpp>
#include <laggard/codes/spline.hpp>

#include "core/purpose.hpp"
#include "core/sample.hpp"
#include "support/catch.hpp"
#include "support/coding.hpp"
#include "support/matrices.hpp"

using namespace laggard;
using Codes = std::vector<std::shared_ptr<const Code>>;

namespace {

double wave(double x) { return std::sin(x); }

std::vector<std::size_t> survivors(std::size_t workers, std::size_t count, std::uint64_t seed = 1) {
  RandomStream random(seed, Purpose::stragglers);
  return sample(random, workers, count);
}

Codes data_dependent(std::size_t points, std::size_t workers) {
  return {std::make_shared<Kriging>(Kriging({points, workers})),
          std::make_shared<Kriged>(Replication({points, workers})),
          std::make_shared<Kriged>(Ordered(Letcc({points, workers, Nodes::systematic}))),
          std::make_shared<Ordered>(Bacc({points, workers})),
          std::make_shared<Ordered>(Spline({points, workers}))};
}

Matrix times(Matrix matrix, double factor) {
  for (double& value : matrix.values()) value *= factor;
  return matrix;
}

}  // namespace

TEST_CASE("whatever is marked exact is exact, and has no estimated error") {
  const Matrix x = random_matrix(10, GENERATE(1, 6), 1);
  const Matrix y = apply_to_rows(wave, x, first(10));
  const std::size_t count = GENERATE(1, 2, 9, 25);
  std::ptrdiff_t exact = 0;
  for (const auto& code : data_dependent(10, 25)) {
    const Decoding decoding = round_trip(*code, wave, x, survivors(25, count));
    REQUIRE(decoding.estimated_errors.size() == 10);
    for (std::size_t k = 0; k < 10; ++k) {
      CHECK(std::isfinite(decoding.outputs(k, 0)));
      if (decoding.status[k] != Status::exact) {
        CHECK((count > 2 ? decoding.estimated_errors[k] > 0
                         : std::isinf(decoding.estimated_errors[k])));
        continue;
      }
      ++exact;
      CHECK(distance(decoding.outputs.view().slice(k, 1), y.view().slice(k, 1)) == 0);
      CHECK(decoding.estimated_errors[k] == 0);
    }
  }
  CHECK(exact >= (count == 25 ? 30 : 1));
}

TEST_CASE("the scale of inputs and outputs does not matter") {
  const Matrix x = random_matrix(12, 3, 2);
  const auto arrived = survivors(20, 10);
  const double in = GENERATE(0x1p-600, 0x1p600);
  const double out = GENERATE(0x1p-300, 0x1p300);
  for (const auto& code : data_dependent(12, 20)) {
    const Decoding plain = round_trip(*code, wave, x, arrived);
    const Decoding scaled = round_trip(
        *code, [&](double v) { return out * wave(v / in); }, times(x, in), arrived);
    CHECK(distance(times(scaled.outputs, 1 / out), plain.outputs) < 1e-9);
    for (std::size_t k = 0; k < 12; ++k) {
      CHECK(scaled.estimated_errors[k] / out / out == Approx(plain.estimated_errors[k]));
    }
  }
}

TEST_CASE("identical and nearly identical inputs") {
  SECTION("all the same, which any one reply answers") {
    const Matrix x(5, 2, 0.7);
    for (const auto& code : data_dependent(5, 9)) {
      CHECK(distance(round_trip(*code, wave, x, {4}).outputs, Matrix(5, 2, wave(0.7))) < 1e-12);
    }
  }
  SECTION("twins share their workers") {
    const Matrix x{{1, 0}, {2, 5}, {1, 0}, {0, 3}, {2, 5}};
    const Encoding encoding = Kriging({5, 3}).encode(x);
    CHECK(encoding.quorum.originals == 3);
    CHECK(distance(round_trip(Kriging({5, 3}), wave, x, first(3)).outputs,
                   apply_to_rows(wave, x, first(5))) == 0);
  }
  SECTION("a near twin predicts its lost twin") {
    Matrix x = random_matrix(9, 4, 3);
    for (std::size_t c = 0; c < 4; ++c)
      x(8, c) = x(7, c) = x(0, c) + 1e-13 * static_cast<double>(c);
    x(8, 0) += 1e-15;
    const Decoding decoding = round_trip(Kriged(Replication({9, 9})), wave, x, first(8));
    CHECK(distance(decoding.outputs, apply_to_rows(wave, x, first(9))) < 1e-8);
  }
}

TEST_CASE("kriging gives an isolated input the most copies, and a line points between") {
  const Matrix x{{0, 0}, {1, 0}, {0, 1}, {1, 1}, {9, 7}};
  const Quorum quorum = Kriging({5, 6}).encode(x).quorum;
  CHECK(std::ranges::count(quorum.copy_of, std::optional<std::size_t>(4)) == 2);

  const Matrix tasks = Kriging({3, 7}).encode(Matrix{{4}, {0}, {1}}).tasks;
  CHECK(std::set(tasks.values().begin(), tasks.values().end()) == std::set<double>{0, 1, 2, 3, 4});
}

TEST_CASE("kriging predicts from neighbours among thousands") {
  const Matrix x = random_matrix(400, 2, 4);
  const Decoding decoding = round_trip(Kriging({400, 2000}), wave, x, survivors(2000, 1000));
  CHECK(std::ranges::count(decoding.status, Status::approximate) > 5);
  CHECK(distance(decoding.outputs, apply_to_rows(wave, x, first(400))) < 0.01);
}

TEST_CASE("Lagrange is exact from its threshold on, and says so below it") {
  const std::size_t degree = GENERATE(1, 2, 3);
  const auto f = [&](double x) { return std::pow(x, degree) - x + 2; };
  const Matrix x = random_matrix(5, 2, 5);
  const Lagrange code({.points = 5, .workers = 18, .degree = degree});
  REQUIRE(code.threshold() == 4 * degree + 1);
  for (const std::size_t count : {code.threshold(), std::size_t{18}}) {
    const Decoding decoding = round_trip(code, f, x, survivors(18, count));
    CHECK(distance(decoding.outputs, apply_to_rows(f, x, first(5))) < 1e-9);
    CHECK(decoding.status == std::vector(5, Status::exact));
  }
  const Decoding below = round_trip(code, f, x, survivors(18, code.threshold() - 1));
  CHECK(std::ranges::count(below.status, Status::approximate) >= 4);
}

TEST_CASE("Lagrange does not call exact what rounding has spoilt") {
  const auto square = [](double x) { return x * x; };
  const Matrix x = random_matrix(20, 1, 6);
  const Decoding decoding = round_trip(Lagrange({20, 100, 2}), square, x, first(39));
  CHECK(decoding.status.back() == Status::approximate);
  for (std::size_t k = 0; k < 20; ++k) {
    if (decoding.status[k] == Status::exact)
      CHECK(decoding.outputs(k, 0) == Approx(square(x(k, 0))).margin(1e-8));
  }
}

TEST_CASE("what these codes cannot do is refused") {
  CHECK_REFUSED(Kriging({5, 9}).decode(Matrix(1, 1), first(1)), "needs the inputs");
  CHECK_REFUSED(Ordered(Bacc({5000, 9})), "at most 4096 points");
  CHECK_REFUSED(Lagrange({5, 9}), "degree");
  CHECK_REFUSED(Lagrange({600, 2000, 2}), "threshold over 1024");
  CHECK_REFUSED(Letcc({9, 5, Nodes::systematic}), "a worker for each input");
}
