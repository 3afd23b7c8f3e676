#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "experiment/run/score.hpp"

namespace laggard {

/// A mean squared error under this is rounding, for outputs of ordinary size.
inline constexpr double rounding_mse = 1e-26;

/// A figure that sums up many rounds. Rounds in which its field is NaN do not count, and with no
/// other rounds it is NaN itself.
struct Metric {
  enum class Kind : std::uint8_t {
    /// The field's sum over that of `per`, or over the number of rounds.
    ratio,
    /// The field's mean, weighted by each round's inputs.
    weighted_mean,
    /// The least value that at least `share` of the rounds stay within: always one that occurred.
    percentile,
  };

  std::string_view name;
  Kind kind;
  double RoundScore::*field;
  double RoundScore::*per = nullptr;
  double share = 0;

  [[nodiscard]] double operator()(std::span<const RoundScore> rounds) const;

  /// What a round adds to the numerator and to the denominator.
  [[nodiscard]] std::pair<double, double> term(const RoundScore& round) const;
  /// True of the replies, and of the shares of inputs that went well.
  [[nodiscard]] bool more_is_better() const;
};

/// Their names are the keys of the JSON and the columns of the CSV.
[[nodiscard]] std::span<const Metric> all_metrics();

/// Throws InputError if there is none.
[[nodiscard]] Metric metric(std::string_view name);
[[nodiscard]] std::size_t metric_index(std::string_view name);

/// The rounds that had no reply, and so no answer.
[[nodiscard]] std::size_t failed_rounds(std::span<const RoundScore> rounds);

/// Whether every answer is marked exact, and is.
[[nodiscard]] bool all_exact(std::span<const RoundScore> rounds);

/// An error says nothing of the rounds that had no answer, so it counts only between schemes that
/// are about as reliable. This is their share if it is over a twentieth, and otherwise 0.
[[nodiscard]] double unreliability(std::span<const RoundScore> rounds);

/// Which of `count` sorted values, from 1, is the percentile.
[[nodiscard]] double nearest_rank(double share, double count);

/// By nearest rank; NaN if there are no values.
[[nodiscard]] double percentile(std::vector<double> values, double share);

}  // namespace laggard
