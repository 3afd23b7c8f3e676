#include "codes/estimates.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "core/golden_sequence.hpp"
#include "numerics/geometry.hpp"

namespace laggard {
namespace {

/// If `count` rows agree, this is one of them: it is in the tightest run of so many along a line.
std::size_t most_agreed_row(MatrixView rows, std::size_t count) {
  std::vector<std::pair<double, std::size_t>> along(rows.rows());
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    along[i].second = i;
    for (std::size_t c = 0; c < rows.cols(); ++c)
      along[i].first += golden_sequence(c + 1) * rows(i, c);
  }
  std::ranges::sort(along);
  const auto length = [&](std::size_t i) { return along[i + count - 1].first - along[i].first; };
  std::size_t tightest = 0;
  for (std::size_t i = 1; i + count <= along.size(); ++i) {
    if (length(i) < length(tightest)) tightest = i;
  }
  return along[tightest + count / 2].second;
}

bool differ_only_by_rounding(const Rows& replies, const Sketch& sketch) {
  // A large constant in one column must not hide what varies in another.
  return std::ranges::all_of(std::span(replies.starts.front(), replies.width),
                             [&](double value) { return sketch.unit <= 1e-14 * std::abs(value); });
}

bool shows_flat_stretch(const Rows& replies, const Sketch& sketch, std::size_t inputs) {
  const std::size_t count = replies.size();
  if (count >= Evidence::ample_replies(inputs)) return false;
  if (count < 3 || differ_only_by_rounding(replies, sketch)) return true;

  const MatrixView rows = sketch.values;
  const std::size_t third = std::max<std::size_t>((count + 2) / 3, 3);
  const auto centre = rows.row(most_agreed_row(rows, third));
  std::vector<double> squares(count);
  for (std::size_t i = 0; i < count; ++i) squares[i] = squared_distance(rows.row(i), centre);
  const double mean =
      std::accumulate(squares.begin(), squares.end(), 0.0) / static_cast<double>(count);
  const auto within = [&](double share) -> std::size_t {
    return std::ranges::count_if(squares, [&](double one) { return one <= share * share * mean; });
  };
  // Either of these is far too close for the replies of an f that varies.
  const bool agree = 2 * within(1e-2) > count || within(1e-4) >= third;
  return agree && count - within(1e-2) < fewest_replies_to_estimate;
}

}  // namespace

Evidence::Evidence(const Rows& replies, const Sketch& sketch, std::size_t inputs)
    : seen_(replies.size()), inputs_(inputs), flat_(shows_flat_stretch(replies, sketch, inputs)) {}

double Evidence::trusted(double variance) const {
  if (flat_) return unknown_error;
  if (seen_ >= fewest_replies_to_estimate) return variance;
  if (seen_ < 4 || 2 * seen_ < inputs_) return unknown_error;
  return variance * static_cast<double>(seen_ - 1) / static_cast<double>(seen_ - 3);
}

double variance_of(const Rows& rows) {
  const auto n = static_cast<double>(rows.size());
  std::vector<double> mean(rows.width);
  for (const double* row : rows.starts) {
    for (std::size_t c = 0; c < rows.width; ++c) mean[c] += row[c] / n;
  }
  double squares = 0;
  for (const double* row : rows.starts) squares += squared_distance({row, rows.width}, mean);
  return squares / static_cast<double>(rows.width) / (n - 1);
}

double error_of_mean(const Decoding& decoding) {
  const std::size_t inputs = decoding.status.size();
  if (std::ranges::count(decoding.status, Status::exact) == std::ssize(decoding.status)) return 0;
  std::vector<std::size_t> answered;
  for (std::size_t k = 0; k < inputs; ++k) {
    if (decoding.status[k] != Status::missing) answered.push_back(k);
  }
  if (answered.empty()) return unknown_error;

  const Rows known = Rows(decoding.outputs).pick(answered);
  return Evidence(known, Sketch(known), inputs)
      .trusted(variance_of(known) * (1 + 1 / static_cast<double>(known.size())));
}

}  // namespace laggard
