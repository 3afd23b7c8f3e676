#include "codes/kriging_decoder.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <memory>
#include <optional>
#include <utility>

#include "codes/assessing_decoder.hpp"
#include "codes/estimates.hpp"
#include "core/require.hpp"
#include "numerics/geometry.hpp"
#include "numerics/kriging.hpp"

namespace laggard {
namespace {

/// The replies, grouped by site. Replies at the same site differ only by noise, and are averaged.
struct Observations {
  Observations(std::span<const Reply> replies, const Sites& all) : row_of(all.coordinates.rows()) {
    for (const Reply& reply : replies) {
      const std::size_t site = all.of_task[reply.task];
      if (row_of[site]) continue;
      row_of[site] = sites.size();
      sites.push_back(site);
    }
    values = Matrix(sites.size(), replies.front().values.size());
    std::vector<double> counts(sites.size());
    for (const Reply& reply : replies) {
      const std::size_t i = *row_of[all.of_task[reply.task]];
      ++counts[i];
      // A running mean leaves equal replies exactly as they are.
      for (std::size_t c = 0; c < values.cols(); ++c)
        values(i, c) += (reply.values[c] - values(i, c)) / counts[i];
    }
  }

  std::vector<std::size_t> sites;
  Matrix values;
  std::vector<std::optional<std::size_t>> row_of;
};

/// Whether the point is outside the smallest box around the rows.
bool is_outside(const Rows& rows, std::span<const double> point) {
  for (std::size_t c = 0; c < point.size(); ++c) {
    const auto below =
        std::ranges::count_if(rows.starts, [&](const double* row) { return row[c] < point[c]; });
    const auto above =
        std::ranges::count_if(rows.starts, [&](const double* row) { return row[c] > point[c]; });
    if (std::max(below, above) == std::ssize(rows.starts)) return true;
  }
  return false;
}

class KrigingDecoder final : public AssessingDecoder {
 public:
  explicit KrigingDecoder(Sites sites)
      : sites_(std::move(sites)),
        spread_(typical_distance(sites_.coordinates, std::ranges::max(sites_.of_input) + 1)) {}

  [[nodiscard]] Assessment assess(std::span<const Reply> replies) const override {
    const Observations seen(replies, sites_);
    std::vector<std::size_t> unseen;
    for (const std::size_t site : sites_.of_input) {
      if (!seen.row_of[site]) unseen.push_back(site);
    }
    const Prediction predicted = unseen.empty() ? Prediction() : predict(seen, unseen);

    Assessment decoding{
        {.outputs = Matrix::uninitialized(sites_.of_input.size(), seen.values.cols())}};
    for (std::size_t k = 0, next = 0; k < sites_.of_input.size(); ++k) {
      const std::optional<std::size_t> row = seen.row_of[sites_.of_input[k]];
      std::ranges::copy(row ? seen.values.row(*row) : predicted.values.row(next),
                        decoding.outputs.row(k).begin());
      decoding.status.push_back(row ? Status::exact : Status::approximate);
      decoding.estimated_errors.push_back(row ? 0 : predicted.variances[next]);
      if (!row) ++next;
    }
    if (extrapolates_boldly(seen, unseen, predicted)) decoding.advice = Assessment::Advice::wait;
    return decoding;
  }

 private:
  [[nodiscard]] Prediction predict(const Observations& seen,
                                   const std::vector<std::size_t>& unseen) const {
    const Rows all(sites_.coordinates);
    Prediction predicted =
        krige(all.pick(seen.sites).to_matrix(), seen.values, all.pick(unseen).to_matrix(), spread_);
    const Evidence evidence(seen.values, Sketch(seen.values), sites_.of_input.size());
    for (double& variance : predicted.variances) variance = evidence.trusted(variance);
    return predicted;
  }

  /// Whether a prediction beyond all the replies claims to be far better than their mean. Replies
  /// that happen to lie on a straight or a very smooth stretch of `f` give such claims, and cannot
  /// show a kink that lies further out. It counts only if a task there may yet reply.
  [[nodiscard]] bool extrapolates_boldly(const Observations& seen,
                                         const std::vector<std::size_t>& unseen,
                                         const Prediction& predicted) const {
    if (unseen.empty()) return false;
    const double bold = 1e-3 * variance_of(seen.values);
    const Rows known = Rows(sites_.coordinates).pick(seen.sites);
    const Rows tasks = Rows(sites_.coordinates).pick(sites_.of_task);
    for (std::size_t i = 0; i < unseen.size(); ++i) {
      const auto point = sites_.coordinates.row(unseen[i]);
      if (predicted.variances[i] < bold && is_outside(known, point) && !is_outside(tasks, point))
        return true;
    }
    return false;
  }

  Sites sites_;
  double spread_;
};

}  // namespace

void check_pairwise(std::size_t points) {
  constexpr std::size_t most = 4096;
  require(points <= most,
          "a scheme that depends on the data takes at most {} points a round, not {}", most,
          points);
}

double typical_distance(MatrixView coordinates, std::size_t count) {
  // In a large batch, the first 128 rows are a sufficient sample.
  const Matrix distance = distances(coordinates.slice(0, std::min<std::size_t>(count, 128)));
  std::vector<double> apart;
  std::ranges::copy_if(distance.values(), std::back_inserter(apart),
                       [](double d) { return d > 0; });
  if (apart.empty()) return 1;
  std::ranges::nth_element(apart, apart.begin() + std::ssize(apart) / 2);
  return apart[apart.size() / 2];
}

Encoding decoded_by_kriging(Encoding encoding, Sites sites) {
  Quorum quorum{.originals = std::ranges::max(sites.of_input) + 1};
  for (const std::size_t site : sites.of_task) {
    quorum.copy_of.push_back(site < quorum.originals ? std::optional(site) : std::nullopt);
  }
  encoding.quorum = std::move(quorum);
  encoding.decoder = std::make_shared<KrigingDecoder>(std::move(sites));
  return encoding;
}

}  // namespace laggard
