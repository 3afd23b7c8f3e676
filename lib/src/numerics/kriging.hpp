// Ordinary kriging: Gaussian-process regression around an unknown mean.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <laggard/core/matrix.hpp>

#include "numerics/covariance_fit.hpp"
#include "numerics/rows.hpp"

namespace laggard {

struct Prediction {
  /// A row per target.
  Matrix values;
  /// Each target's posterior variance, as a mean over the coordinates.
  std::vector<double> variances;
};

/// A function's values at some points, called sites: row i of `values` is for row i of `sites`.
struct Observations {
  [[nodiscard]] std::size_t size() const { return sites.size(); }
  [[nodiscard]] Observations pick(const std::vector<std::size_t>& indices) const {
    return {sites.pick(indices), values.pick(indices)};
  }
  [[nodiscard]] Observations head(std::size_t count) const {
    return {sites.head(count), values.head(count)};
  }
  void append(const Observations& more) {
    sites.append(more.sites);
    values.append(more.values);
  }

  Rows sites;
  Rows values;
};

/// Whether a kernel has one length, or one for each column.
enum class Lengths : std::uint8_t { one, by_column };

/// What so many sites can tell, if so many columns vary among them.
[[nodiscard]] Lengths fittable_lengths(std::size_t sites, std::size_t columns);

/// The covariances of a function's outputs. Where there is a length for each column, up to sixteen
/// outputs have a covariance each. Otherwise they share one, in whose choice each output counts
/// alike, whatever its scale.
class KrigingModel {
 public:
  /// Goes by the likelihood of `sample`. `spread` is a typical distance under `scales`.
  KrigingModel(const Observations& sample, const ColumnScales& scales, double spread,
               Lengths lengths);

  /// For observations that are many. It fits to the first ones. Then it predicts some from their
  /// `neighbours` nearest, and lets those errors pick the kernel's shape and correct its variance.
  [[nodiscard]] static KrigingModel validated(const Observations& all, std::size_t sample_size,
                                              std::size_t neighbours);

  /// If there are many sites, each target is predicted only from its `neighbours` nearest. Of equal
  /// sites, the first counts.
  [[nodiscard]] Prediction predict(const Observations& known, const Rows& targets,
                                   std::size_t neighbours) const;

 private:
  struct Part {
    /// The output that it is for, or none for all of them.
    std::optional<std::size_t> output;
    /// The likeliest first.
    std::vector<Covariance> candidates;
    double variance_factor = 1;

    [[nodiscard]] Observations of(const Observations& all) const {
      return {all.sites, output ? all.values.column(*output) : all.values};
    }
  };

  std::vector<Part> parts_;
};

/// Fits a model around the targets, and predicts them. `spread` is a typical distance between
/// points. It fits a length for each column only if that is allowed and the sites are enough.
[[nodiscard]] Prediction krige(MatrixView sites, const Rows& values, MatrixView targets,
                               double spread, Lengths allowed = Lengths::one);

}  // namespace laggard
