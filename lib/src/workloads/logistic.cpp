#include "workloads/logistic.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/purpose.hpp"
#include "core/require.hpp"
#include "core/sample.hpp"
#include "io/array_writer.hpp"

namespace laggard {
namespace {

struct Split {
  std::vector<std::size_t> training;
  std::vector<std::size_t> test;
};

/// A stratified split. Each class gets at least one training row. If `holdout` is above 0, a class
/// with two or more rows also gets at least one test row.
Split split_rows(const std::vector<bool>& positive, double holdout, std::uint64_t seed) {
  const auto quota = [&](bool is_positive) {
    const auto rows =
        static_cast<double>(std::count(positive.begin(), positive.end(), is_positive));
    return std::min(std::max(std::round(holdout * rows), std::ceil(holdout)), rows - 1);
  };
  double negatives = quota(false);
  double positives = quota(true);

  Split split;
  RandomStream random(seed, Purpose::inputs);
  for (const std::size_t row : sample(random, positive.size(), positive.size())) {
    double& wanted = positive[row] ? positives : negatives;
    (wanted-- > 0 ? split.test : split.training).push_back(row);
  }
  return split;
}

double norm(const std::vector<double>& vector) {
  return std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0));
}

}  // namespace

Logistic::Logistic(std::shared_ptr<const Dataset> data, double holdout, std::uint64_t seed)
    : data_(std::move(data)) {
  require(holdout >= 0 && holdout < 1,
          "--holdout is the share of rows to test on, from 0 to below 1, not {}", holdout);
  const auto part = [&](const std::vector<std::size_t>& rows) {
    Part picked{
        std::visit([&](const auto& all) { return Features(all.pick(rows)); }, data_->values)};
    for (const std::size_t row : rows) picked.positive.push_back(data_->positive[row]);
    return picked;
  };
  const Split split = split_rows(data_->positive, holdout, seed);
  training_ = part(split.training);
  test_ = part(split.test);
  scaling_ = FeatureScaling(training_.values, data_->is_images);
  curvature_ = find_curvature();
}

template <class Slope>
std::vector<double> Logistic::weighted_rows(std::size_t first, std::size_t end,
                                            std::span<const double> weights,
                                            const Slope& slope) const {
  const std::vector<double> plain = scaling_.unscale(weights);
  const double share = 1 / static_cast<double>(training_rows());
  std::vector<double> sum(plain.size());

  // A block's rows are still in the cache when they are read for the second time.
  std::array<double, 16> block{};
  const auto add_rows = [&](const auto& rows) {
    for (std::size_t top = first; top < end; top += block.size()) {
      const std::span<double> terms(block.data(), std::min(block.size(), end - top));
      rows.multiply(top, plain, terms);
      for (std::size_t i = 0; i < terms.size(); ++i) {
        terms[i] = share * slope(top + i, terms[i] + plain.back());
        sum.back() += terms[i];
      }
      rows.accumulate(top, terms, sum);
    }
  };
  std::visit(add_rows, training_.values);
  scaling_.scale(sum);
  return sum;
}

std::vector<double> Logistic::partial_gradient(std::size_t subset, std::size_t subsets,
                                               std::span<const double> weights) const {
  require(subset < subsets, "there is no subset {} among {}", subset, subsets);
  const auto start = [&](std::size_t part) { return part * training_rows() / subsets; };
  return weighted_rows(
      start(subset), start(subset + 1), weights, [&](std::size_t row, double score) {
        return training_.positive[row] ? -1 / (1 + std::exp(score)) : 1 / (1 + std::exp(-score));
      });
}

/// The Hessian is at most X'X / 4n, with equality at zero weights. Power iteration approaches the
/// largest eigenvalue from below, so a margin is added. The features are centred, so the bias is an
/// eigenvector of X'X / n with eigenvalue 1.
double Logistic::find_curvature() const {
  constexpr int iterations = 40;
  constexpr double margin = 1.05;

  RandomStream random(0, Purpose::sketch);
  std::vector<double> direction(weight_count());
  std::generate(direction.begin(), direction.end() - 1, [&] { return random.normal(); });
  double length = norm(direction);
  for (int i = 0; i < iterations && length > 0; ++i) {
    direction = weighted_rows(0, training_rows(), direction,
                              [&](std::size_t /*row*/, double score) { return score / length; });
    length = norm(direction);
  }
  return margin * std::max(length, 1.0) / 4;
}

Fit Logistic::fit(const Part& part, std::span<const double> weights) const {
  const std::vector<double> plain = scaling_.unscale(weights);
  std::vector<double> scores(part.positive.size());
  std::visit([&](const auto& rows) { rows.multiply(0, plain, scores); }, part.values);
  for (double& score : scores) score += plain.back();
  return measure_fit(scores, part.positive);
}

Fit Logistic::training_fit(std::span<const double> weights) const {
  return fit(training_, weights);
}

Fit Logistic::test_fit(std::span<const double> weights) const { return fit(test_, weights); }

void Logistic::write_weights(OutputFile& file, std::span<const double> weights) const {
  write_named_values(file, scaling_.unscale(weights), {"feature", "weight"}, [&](std::size_t j) {
    return j < data_->features() ? data_->feature_name(j) : "bias";
  });
}

}  // namespace laggard
