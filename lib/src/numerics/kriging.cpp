#include "numerics/kriging.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/parallel.hpp"
#include "numerics/combine.hpp"
#include "numerics/geometry.hpp"
#include "numerics/sketch.hpp"

namespace laggard {
namespace {

/// With up to this many sites, one linear system is solved for all targets.
constexpr std::size_t most_sites = 128;
constexpr std::size_t most_separate_outputs = 16;

/// A row for each of a few outputs, or for each column of their sketch, all of the same scale.
Matrix standardised_series(const Rows& values) {
  return transposed(Sketch(ColumnScales::unit_ranges(values).apply(values)).values);
}

Observations without_repeats(const Observations& all) {
  return all.pick(distinct_rows(all.sites).firsts);
}

/// Predicts from all of `known`, into the rows of `prediction` from `first` on.
void predict_from_all(const Covariance& covariance, const Observations& known, const Rows& targets,
                      std::size_t first, Prediction& prediction) {
  Matrix weights = Matrix::uninitialized(targets.size(), known.size());
  for (std::size_t k = 0; k < targets.size(); ++k)
    covariance.scales.squared_distances(known.sites, targets.row(k), weights.row(k));
  for (double& square : weights.values()) square = std::sqrt(square);
  const Sketch sketch(known.values);
  const auto variances = std::span(prediction.variances).subspan(first, targets.size());
  fit_stably(covariance.kernel, covariance.scales.distances(known.sites), transposed(sketch.values))
      .predict(weights, variances);
  for (double& variance : variances) variance = sketch.to_original(variance);
  combine(weights, known.values, prediction.values.values().subspan(first * known.values.width));
}

/// Predicts each target from the observations that `choose(k)` returns for it.
template <class Choose>
Prediction predict_each(const Covariance& covariance, const Rows& targets, std::size_t width,
                        std::size_t neighbours, const Choose& choose) {
  Prediction prediction{Matrix::uninitialized(targets.size(), width),
                        std::vector<double>(targets.size())};
  const std::size_t work = targets.size() * neighbours * neighbours * (neighbours + targets.width);
  for_each_block(targets.size(), 1, work, [&](std::size_t k, std::size_t /*count*/) {
    predict_from_all(covariance, without_repeats(choose(k)), targets.slice(k, 1), k, prediction);
  });
  return prediction;
}

Prediction predict_with(const Covariance& covariance, const Observations& known,
                        const Rows& targets, std::size_t neighbours) {
  if (known.size() > most_sites) {
    return predict_each(covariance, targets, known.values.width, neighbours, [&](std::size_t k) {
      return known.pick(covariance.scales.nearest(known.sites, targets.row(k), neighbours));
    });
  }
  Prediction prediction{Matrix::uninitialized(targets.size(), known.values.width),
                        std::vector<double>(targets.size())};
  predict_from_all(covariance, without_repeats(known), targets, 0, prediction);
  return prediction;
}

/// Sums of squares over observations that were each predicted from the others.
struct HeldOut {
  double error = 0;
  double variance = 0;
};

HeldOut hold_out(const Covariance& covariance, const Observations& all,
                 const std::vector<std::size_t>& chosen, std::size_t neighbours) {
  const Observations truth = all.pick(chosen);
  const Prediction prediction =
      predict_each(covariance, truth.sites, all.values.width, neighbours, [&](std::size_t k) {
        std::vector near = covariance.scales.nearest(all.sites, truth.sites.row(k), neighbours);
        std::erase(near, chosen[k]);
        return all.pick(near);
      });
  HeldOut sums;
  for (std::size_t k = 0; k < chosen.size(); ++k) {
    sums.error += squared_distance(prediction.values.row(k), truth.values.row(k));
    sums.variance += prediction.variances[k] * static_cast<double>(all.values.width);
  }
  return sums;
}

}  // namespace

Lengths fittable_lengths(std::size_t sites, std::size_t columns) {
  return columns >= 2 && columns <= ColumnScales::few_columns && sites >= columns + 4
             ? Lengths::by_column
             : Lengths::one;
}

KrigingModel::KrigingModel(const Observations& sample, const ColumnScales& scales, double spread,
                           Lengths lengths) {
  const std::size_t columns = scales.used_columns();
  const bool by_column = lengths == Lengths::by_column;
  if ((by_column || columns == 1) && sample.values.width <= most_separate_outputs) {
    for (std::size_t output = 0; output < sample.values.width; ++output) parts_.push_back({output});
  } else {
    parts_.emplace_back();
  }

  for (Part& part : parts_) {
    const Matrix series = standardised_series(part.of(sample).values);
    part.candidates = {fit_one_length(sample.sites, series, scales, spread)};
    if (!by_column) continue;
    auto [rough, middle, smooth] =
        fit_column_lengths(sample.sites, series, part.candidates.front(), spread);
    // The middle one wins a close contest. The smoothest is far too sure of itself where it is
    // wrong.
    smooth.misfit += 6;
    rough.misfit += 2;
    part.candidates = {rough, middle, smooth};
    std::ranges::sort(part.candidates, {}, &Covariance::misfit);
    // The posterior variance takes the lengths as known, which understates it when sites are few.
    part.variance_factor =
        1 + 2 * static_cast<double>(columns) / static_cast<double>(sample.size());
  }
}

KrigingModel KrigingModel::validated(const Observations& all, std::size_t sample_size,
                                     std::size_t neighbours) {
  const Observations sample = all.head(sample_size);
  const ColumnScales scales = ColumnScales::of_inputs(sample.sites);
  KrigingModel model(sample, scales, typical_distance(scales.apply(sample.sites), sample.size()),
                     fittable_lengths(sample.size(), scales.used_columns()));

  constexpr std::size_t held_out = 64;
  if (all.size() < held_out) return model;
  std::vector<std::size_t> chosen(held_out);
  for (std::size_t i = 0; i < held_out; ++i)
    chosen[i] = i * std::min(all.size(), 2 * sample_size) / held_out;
  for (Part& part : model.parts_) {
    std::optional<HeldOut> best;
    for (Covariance& candidate : part.candidates) {
      const HeldOut sums = hold_out(candidate, part.of(all), chosen, neighbours);
      if (best && sums.error >= best->error) continue;
      best = sums;
      std::swap(candidate, part.candidates.front());
    }
    if (const double ratio = best->error / best->variance; std::isnormal(ratio))
      part.variance_factor *= ratio;
  }
  return model;
}

Prediction KrigingModel::predict(const Observations& known, const Rows& targets,
                                 std::size_t neighbours) const {
  Prediction whole{Matrix::uninitialized(targets.size(), known.values.width),
                   std::vector<double>(targets.size())};
  for (const Part& part : parts_) {
    const Prediction own =
        predict_with(part.candidates.front(), part.of(known), targets, neighbours);
    for (std::size_t k = 0; k < targets.size(); ++k) {
      std::ranges::copy(own.values.row(k),
                        whole.values.row(k).subspan(part.output.value_or(0)).begin());
      whole.variances[k] +=
          part.variance_factor * own.variances[k] / static_cast<double>(parts_.size());
    }
  }
  return whole;
}

Prediction krige(MatrixView sites, const Rows& values, MatrixView targets, double spread,
                 Lengths allowed) {
  const Observations known{sites, values};
  const ColumnScales as_given{std::vector<double>(sites.cols(), 1)};
  const Lengths lengths =
      allowed == Lengths::one ? allowed : fittable_lengths(sites.rows(), sites.cols());
  const bool one = lengths == Lengths::one;
  const Observations sample =
      known.pick(as_given.nearest(known.sites, targets.row(targets.rows() / 2), one ? 24 : 64));
  return KrigingModel(sample, as_given, spread, lengths).predict(known, targets, one ? 40 : 64);
}

}  // namespace laggard
