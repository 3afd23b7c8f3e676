#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "experiment/run/score.hpp"

namespace laggard {

/// A mean squared error below this is only rounding error, for outputs of ordinary size.
inline constexpr double rounding_mse = 1e-26;

/// A statistic over many rounds. Rounds in which `field` is NaN are ignored. If no rounds remain,
/// the result is NaN.
struct Metric {
  enum class Kind : std::uint8_t {
    /// The sum of `field` divided by the sum of `per`, or by the number of rounds if `per` is null.
    ratio,
    /// The field's mean, weighted by each round's inputs.
    weighted_mean,
    /// The smallest observed value that at least `share` of the rounds do not exceed.
    percentile,
  };
  /// It decides how a chart scales and labels the values.
  enum class Unit : std::uint8_t { count, error, fraction, ms };

  std::string_view name;
  /// What a report calls it.
  std::string_view title;
  Unit unit;
  Kind kind;
  double RoundScore::*field;
  double RoundScore::*per = nullptr;
  double share = 0;

  [[nodiscard]] double operator()(std::span<const RoundScore> rounds) const;

  /// What a round adds to the numerator and to the denominator.
  [[nodiscard]] std::pair<double, double> term(const RoundScore& round) const;
  /// True for the number of replies and for shares of successful inputs, such as accuracy.
  [[nodiscard]] bool more_is_better() const;
  /// Turns a value into one of which less is better. NaN is the worst.
  [[nodiscard]] double loss(double value) const {
    return std::isnan(value) ? HUGE_VAL : more_is_better() ? -value : value;
  }
};

/// Every metric. The metrics' names are the keys in JSON and the column names in CSV.
[[nodiscard]] std::span<const Metric> all_metrics();

/// These look up a metric by name, and throw InputError if the name is unknown.
[[nodiscard]] Metric metric(std::string_view name);
[[nodiscard]] std::size_t metric_index(std::string_view name);

/// The rounds that had no reply, and so no answer.
[[nodiscard]] std::size_t failed_rounds(std::span<const RoundScore> rounds);

/// Whether every answer is marked as exact and really is exact.
[[nodiscard]] bool all_exact(std::span<const RoundScore> rounds);

/// The share of rounds with no answer if it is above 5%, and otherwise 0. Error metrics ignore such
/// rounds, so errors are comparable only between schemes that are about equally reliable.
[[nodiscard]] double unreliability(std::span<const RoundScore> rounds);

/// The rank of a percentile among `count` sorted values, counting from 1.
[[nodiscard]] double nearest_rank(double share, double count);

/// By nearest rank; NaN if there are no values.
[[nodiscard]] double percentile(std::vector<double> values, double share);

}  // namespace laggard
