#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <set>

#include <laggard/codes/gradient.hpp>

#include "codes/gradient_solver.hpp"
#include "core/purpose.hpp"
#include "core/sample.hpp"
#include "numerics/dense.hpp"
#include "numerics/rows.hpp"
#include "support/catch.hpp"
#include "support/matrices.hpp"

using namespace laggard;
using enum GradientCode::Construction;
using Workers = std::vector<std::size_t>;

namespace {

/// Random vectors, and every worker's message about them.
struct Trial {
  explicit Trial(const GradientCode::Options& options, std::size_t length = 11)
      : code(options),
        vectors(random_matrix(code.options().subsets, length, 7)),
        messages(options.workers, code.message_length(length)) {
    for (std::size_t j = 0; j < options.workers; ++j) {
      const auto message = code.encode(j, length, [&](std::size_t i) {
        return std::vector(vectors.row(i).begin(), vectors.row(i).end());
      });
      std::ranges::copy(message, messages.row(j).begin());
    }
  }

  [[nodiscard]] GradientCode::Sum decode(const Workers& arrived) const {
    return code.decode(Rows(messages).pick(arrived).to_matrix(), arrived, vectors.cols());
  }

  /// Relative to the largest entry.
  [[nodiscard]] double error(const GradientCode::Sum& sum) const {
    double worst = 0;
    double largest = 0;
    for (std::size_t c = 0; c < vectors.cols(); ++c) {
      double excess = sum.values.at(c);
      for (std::size_t i = 0; i < vectors.rows(); ++i) {
        excess -= vectors(i, c);
        largest = std::max(largest, std::abs(vectors(i, c)));
      }
      worst = std::isnan(excess) ? HUGE_VAL : std::max(worst, std::abs(excess));
    }
    return worst / largest;
  }

  /// The error of a sum that is marked exact, and otherwise infinity.
  [[nodiscard]] double exact_error(const Workers& arrived) const {
    const auto sum = decode(arrived);
    return sum.status == Status::exact ? error(sum) : HUGE_VAL;
  }

  GradientCode code;
  Matrix vectors;
  Matrix messages;
};

Workers members(unsigned set) {
  Workers workers;
  for (; set != 0; set &= set - 1) workers.push_back(std::countr_zero(set));
  return workers;
}

Workers arc(std::size_t first, std::size_t count, std::size_t workers) {
  Workers arrived(count);
  for (std::size_t& worker : arrived) worker = first++ % workers;
  return arrived;
}

}  // namespace

TEST_CASE("up to 8 workers, every (s, m) recovers the sum despite every straggler set") {
  const auto construction = GENERATE(stable, vandermonde);
  for (std::size_t n = 1; n <= 8; ++n) {
    for (std::size_t m = 1; m <= n; ++m) {
      for (std::size_t s = 0; s + m <= n; ++s) {
        const Trial trial({.workers = n, .tolerate = s, .split = m, .construction = construction});
        double worst = 0;
        for (unsigned set = 1; set < 1U << n; ++set) {
          const Workers arrived = members(set);
          if (arrived.size() >= n - s) worst = std::max(worst, trial.exact_error(arrived));
        }
        CAPTURE(n, s, m);
        CHECK(worst < 1e-9);
      }
    }
  }
}

TEST_CASE("any number of subsets and any feasible load work, within that load") {
  const auto construction = GENERATE(stable, vandermonde);
  RandomStream random(5, Purpose::inputs);
  for (int i = 0; i < 200; ++i) {
    const std::size_t n = 1 + random.below(construction == stable ? 40 : 9);
    const std::size_t k = 1 + random.below(3 * n);
    const std::size_t m = 1 + random.below(n);
    const std::size_t s = random.below(n - m + 1);
    const std::size_t d = std::min(k, (k * (s + m) + n - 1) / n + random.below(2));
    CAPTURE(n, k, d, s, m);
    const Trial trial({n, s, m, k, d, construction}, 1 + random.below(20));
    CHECK(trial.exact_error(sample(random, n, n - s)) < 1e-9);
    std::size_t most = 0;
    for (std::size_t j = 0; j < n; ++j) most = std::max(most, trial.code.subsets_of(j).size());
    CHECK(most <= d);
  }
}

TEST_CASE("the stable code keeps its digits at hundreds of workers") {
  // The bounds are a hundredth of what a Gaussian matrix gives on such sets.
  const auto [n, s, m, bound] = GENERATE(table<std::size_t, std::size_t, std::size_t, double>(
      {{64, 8, 4, 2e-12}, {256, 25, 4, 2e-11}}));
  const Trial trial({.workers = n, .tolerate = s, .split = m});
  RandomStream random(1, Purpose::inputs);
  double worst = 0;
  for (std::size_t first = 0; first < n; ++first) {
    worst = std::max({worst, trial.exact_error(arc(first, n - s, n)),
                      trial.exact_error(sample(random, n, n - s))});
  }
  CHECK(worst < bound);
}

TEST_CASE("the stable code exists for every number of holders") {
  for (std::size_t n = 9; n <= 40; ++n) {
    for (std::size_t s = 0; s < n; ++s) {
      CAPTURE(n, s);
      REQUIRE(Trial({.workers = n, .tolerate = s}, 1).exact_error(arc(s, n - s, n)) < 1e-9);
    }
  }
}

TEST_CASE("the paper's construction is solved as well as NumPy solves it") {
  const Trial trial({.workers = 20, .tolerate = 3, .split = 3, .construction = vandermonde});
  for (std::size_t first = 0; first < 20; ++first) {
    CHECK(trial.error(trial.decode(arc(first, 17, 20))) < 1e-7);
  }
}

TEST_CASE("a worker asks only for its d cyclic subsets, and sends l/m numbers") {
  const GradientCode code({.workers = 7, .tolerate = 1, .split = 3});
  std::set<std::size_t> asked;
  const auto message = code.encode(5, 10, [&](std::size_t subset) {
    asked.insert(subset);
    return std::vector(10, 1.0);
  });
  CHECK(asked == std::set<std::size_t>{5, 6, 0, 1});
  CHECK(message.size() == 4);
}

TEST_CASE("the error never passes its bound, so a wrong sum is never marked exact") {
  const auto construction = GENERATE(stable, vandermonde);
  RandomStream random(2, Purpose::inputs);
  std::size_t wrong = 0;
  for (const std::size_t n : {6, 12, 20, 30, 64, 128}) {
    const Trial trial({.workers = n, .tolerate = n / 6, .split = 3, .construction = construction});
    for (int i = 0; i < 30; ++i) {
      const auto sum = trial.decode(sample(random, n, n - random.below(n / 2)));
      CAPTURE(n, i);
      CHECK(trial.error(sum) <= sum.error_bound);
      if (trial.error(sum) <= GradientCode::exact_within) continue;
      ++wrong;
      CHECK(sum.status == Status::approximate);
    }
  }
  CHECK(wrong > 30);
}

TEST_CASE("with too few replies the sum is the least-squares one") {
  constexpr std::size_t n = 7;
  const auto construction = GENERATE(stable, vandermonde);
  const Trial trial({.workers = n, .tolerate = 1, .split = 2, .construction = construction}, 2);
  const Workers arrived{0, 1, 2, 5};

  // Read each worker's coefficients off its messages about unit vectors, and solve by QR.
  Matrix coefficients(arrived.size(), 2 * n);
  Matrix wanted(2, 2 * n);
  for (std::size_t entry = 0; entry < 2 * n; ++entry) {
    wanted(entry % 2, entry) = 1;
    for (std::size_t i = 0; i < arrived.size(); ++i) {
      coefficients(i, entry) = trial.code.encode(arrived[i], 2, [&](std::size_t subset) {
        std::vector<double> unit(2);
        unit[entry % 2] = subset == entry / 2 ? 1 : 0;
        return unit;
      })[0];
    }
  }
  const Matrix weights = least_squares_weights(coefficients, wanted);

  const auto sum = trial.decode(arrived);
  CHECK(sum.status == Status::approximate);
  for (std::size_t piece = 0; piece < 2; ++piece) {
    double expected = 0;
    for (std::size_t i = 0; i < arrived.size(); ++i) {
      expected += weights(piece, i) * trial.messages(arrived[i], 0);
    }
    CHECK(sum.values[piece] == Approx(expected).margin(1e-6));
  }
}

TEST_CASE("fractional repetition is exact with a reply from each group, and only then") {
  const Trial trial({.workers = 6, .tolerate = 2, .subsets = 9, .construction = fractional});
  for (unsigned set = 1; set < 64; ++set) {
    const bool both_groups = set % 8 != 0 && set / 8 != 0;
    CHECK((trial.exact_error(members(set)) < 1e-14) == both_groups);
  }
}

TEST_CASE("a repeated straggler set is solved once") {
  const GradientSolver solver(stable_design(feasible({.workers = 5, .tolerate = 1})), 4);
  const auto first = solver.solve({0, 1, 2, 4});
  CHECK(solver.solve({0, 1, 3, 4}) != first);
  CHECK(solver.solve({0, 1, 2, 4}) == first);
}

TEST_CASE("an infeasible code is refused with the inequality and the nearest choice") {
  CHECK_REFUSED(GradientCode({.workers = 8, .tolerate = 2, .split = 2, .load = 3}),
                "3/8 < (2+2)/8; the nearest feasible choice is load 4, or tolerate 1");
  CHECK_REFUSED(GradientCode({.workers = 8, .tolerate = 7, .split = 3}),
                "8/8 < (7+3)/8; the nearest feasible choice is tolerate 5 and split 3");
  CHECK_REFUSED(GradientCode({.workers = 8, .tolerate = 2, .construction = fractional}),
                "tolerate 1 and 3");
  CHECK_REFUSED(GradientCode({.workers = 8, .load = 9}), "only 8 subsets");
  CHECK_REFUSED(GradientCode({.workers = 200, .construction = vandermonde}), "overflows");

  const Trial trial({.workers = 4, .tolerate = 1});
  CHECK_REFUSED(trial.decode({0, 1, 1}), "twice");
  CHECK_REFUSED(trial.code.decode(Matrix(1, 3), Workers{0}, 11), "has a length of 3");
  CHECK_REFUSED(trial.code.encode(0, 2, [](std::size_t) { return std::vector{1.0}; }),
                "a length of 1 instead of 2");
}
