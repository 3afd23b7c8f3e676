#include "workloads/logistic.hpp"
#include "core/purpose.hpp"

#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <hwy/targets.h>
#include <Eigen/Eigenvalues>

#include "io/array.hpp"
#include "io/output_file.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

using namespace laggard;

namespace {

using Vector = std::vector<double>;

/// Neither size fills the last tile or the last vector.
constexpr std::size_t rows = 103;
constexpr std::size_t cols = 19;

bool is_positive(std::size_t row) { return row % 4 == 0; }

/// Correlated multiples of `unit`, with many zeros and one constant column.
Matrix measurements(double unit) {
  RandomStream random(1, Purpose::inputs);
  Matrix values(rows, cols, unit);
  for (std::size_t i = 0; i < rows; ++i) {
    const std::size_t shared = random.below(is_positive(i) ? 200 : 120);
    for (std::size_t j = 1; j < cols; ++j) {
      values(i, j) =
          random.below(4) == 0 ? 0 : unit * static_cast<double>(shared + random.below(50));
    }
  }
  return values;
}

std::shared_ptr<Dataset> dense(const Matrix& values) {
  auto data = std::make_shared<Dataset>();
  data->values = CompactRows(
      rows, cols, "x", default_max_memory(),
      [&](std::size_t i, std::span<double> row) { std::ranges::copy(values.row(i), row.begin()); });
  for (std::size_t i = 0; i < rows; ++i) data->positive.push_back(is_positive(i));
  return data;
}

std::shared_ptr<Dataset> sparse(const Matrix& values) {
  auto data = dense(values);
  SparseRows& entries = data->values.emplace<SparseRows>();
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t j = 0; j < cols; ++j) entries.add(j, values(i, j));
    entries.end_row();
  }
  return data;
}

Vector some_weights() {
  RandomStream random(2, Purpose::inputs);
  Vector weights(cols + 1);
  for (double& weight : weights) weight = 0.3 * random.normal();
  return weights;
}

Vector gradient(const Logistic& model, const Vector& weights, std::size_t subsets = 1) {
  Vector sum(weights.size());
  for (std::size_t subset = 0; subset < subsets; ++subset) {
    const Vector part = model.partial_gradient(subset, subsets, weights);
    for (std::size_t j = 0; j < sum.size(); ++j) sum[j] += part[j];
  }
  return sum;
}

auto near(const Vector& expected, double margin) {
  return Catch::Matchers::Approx(expected).epsilon(0).margin(margin);
}

void save(const Logistic& model, const Vector& weights, const std::filesystem::path& path) {
  OutputFile file(path);
  model.write_weights(file, weights);
  file.commit();
}

}  // namespace

TEST_CASE("partial gradients add up to the slope of the loss") {
  const Logistic model(dense(measurements(0.1)), 0.2, 1);
  const Vector weights = some_weights();
  Vector slopes;
  for (std::size_t j = 0; j < weights.size(); ++j) {
    const auto loss_at = [&](double step) {
      Vector moved = weights;
      moved[j] += step;
      return model.training_fit(moved).loss;
    };
    slopes.push_back((loss_at(1e-5) - loss_at(-1e-5)) / 2e-5);
  }
  const std::size_t subsets = GENERATE(1, 7, 500);
  CHECK_THAT(gradient(model, weights, subsets), near(slopes, 1e-8));
}

TEST_CASE("bytes, floats, doubles and sparse rows agree on every instruction set") {
  const Vector weights = some_weights();
  const Vector expected = gradient(Logistic(sparse(measurements(1)), 0.2, 1), weights);
  const double unit = GENERATE(1.0, 0.25, 0.1);
  const Matrix values = measurements(unit);
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    INFO(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    const Vector found = gradient(Logistic(dense(values), 0.2, 1), weights, 3);
    hwy::SetSupportedTargetsForTest(0);
    CHECK_THAT(found, near(expected, 1e-12));
  }
}

TEST_CASE("the curvature is just above the Hessian's top eigenvalue") {
  const auto data = dense(measurements(1));
  data->is_images = GENERATE(false, true);
  const Logistic model(data, 0.2, 1);
  const Vector at_zero = gradient(model, Vector(cols + 1));
  Eigen::MatrixXd hessian(cols + 1, cols + 1);
  for (int j = 0; j < hessian.cols(); ++j) {
    Vector weights(cols + 1);
    weights[j] = 1e-5;
    const Vector moved = gradient(model, weights);
    for (int i = 0; i < hessian.rows(); ++i) hessian(i, j) = (moved[i] - at_zero[i]) / 1e-5;
  }
  const double top = hessian.selfadjointView<Eigen::Lower>().eigenvalues().maxCoeff();
  CHECK(model.curvature() >= top);
  CHECK(model.curvature() <= 1.06 * top);
}

TEST_CASE("the split is seeded, and keeps a share of each class") {
  const auto data = dense(measurements(1));
  const Vector zero(cols + 1);
  const Logistic model(data, 0.2, GENERATE(1, 2, 3));
  CHECK(model.test_rows() == 15 + 5);
  CHECK(model.test_fit(zero).accuracy == 0.75);
  CHECK(gradient(Logistic(data, 0.2, 1), zero) == gradient(Logistic(data, 0.2, 1), zero));
  CHECK(gradient(Logistic(data, 0.2, 4), zero) != gradient(model, zero));

  CHECK(Logistic(data, 1e-9, 1).test_rows() == 2);
  CHECK(Logistic(data, 0.999, 1).training_rows() == 2);
  CHECK(std::isnan(Logistic(data, 0, 1).test_fit(zero).loss));
  CHECK_REFUSED(Logistic(data, 1, 1), "--holdout");
}

TEST_CASE("the AUC is the share of pairs in order, with ties as halves") {
  RandomStream random(3, Purpose::inputs);
  Vector scores;
  std::vector<bool> positive;
  for (std::size_t i = 0; i < rows; ++i) {
    scores.push_back(static_cast<double>(random.below(is_positive(i) ? 9 : 6)));
    positive.push_back(is_positive(i));
  }
  double wins = 0;
  double pairs = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t j = 0; j < rows; ++j) {
      if (!positive[i] || positive[j]) continue;
      wins += scores[i] > scores[j] ? 1 : scores[i] == scores[j] ? 0.5 : 0;
      ++pairs;
    }
  }
  CHECK(measure_fit(scores, positive).auc == Approx(wins / pairs));
}

TEST_CASE("huge scores do not overflow, and broken weights give NaN") {
  CHECK(measure_fit(Vector{1e300, 1e300}, {true, false}).loss == Approx(5e299));
  const Logistic model(dense(measurements(1)), 0.2, 1);
  for (const double slope : gradient(model, Vector(cols + 1, 1e100))) CHECK(std::isfinite(slope));

  using Limits = std::numeric_limits<double>;
  Vector weights = some_weights();
  weights[GENERATE(0, 3)] = GENERATE(Limits::quiet_NaN(), Limits::infinity());
  const Fit fit = model.test_fit(weights);
  CHECK((std::isnan(fit.loss) && std::isnan(fit.accuracy) && std::isnan(fit.auc)));
}

TEST_CASE("written weights apply to the features as they were") {
  const Matrix values = measurements(0.1);
  const auto data = sparse(values);
  data->feature_names.assign(cols, "=a,b");
  const Logistic model(data, 0, 1);
  const Scratch scratch;
  save(model, some_weights(), scratch / "w.npy");
  const Array file = read_array(scratch / "w.npy");
  REQUIRE(file.shape == std::vector{cols + 1});

  double loss = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    double score = file.values(cols, 0);
    for (std::size_t j = 0; j < cols; ++j) score += file.values(j, 0) * values(i, j);
    loss += std::log(1 + std::exp(is_positive(i) ? -score : score)) / rows;
  }
  CHECK(model.training_fit(some_weights()).loss == Approx(loss).epsilon(1e-12));

  save(model, some_weights(), scratch / "w.csv");
  CHECK(scratch.read("w.csv").starts_with("feature,weight\n\"'=a,b\","));
  CHECK(scratch.read("w.csv").ends_with(fmt::format("\nbias,{}\n", file.values(cols, 0))));
}

TEST_CASE("plain descent learns the built-in data") {
  const Logistic model(std::make_shared<Dataset>(read_dataset({})), 0.2, 1);
  Vector weights(model.weight_count());
  for (int step = 0; step < 100; ++step) {
    const Vector slope = gradient(model, weights);
    for (std::size_t j = 0; j < weights.size(); ++j) weights[j] -= slope[j] / model.curvature();
  }
  CHECK(model.test_fit(weights).auc > 0.9);
}
