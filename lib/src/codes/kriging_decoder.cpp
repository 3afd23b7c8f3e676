#include "codes/kriging_decoder.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <memory>
#include <optional>
#include <utility>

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

class KrigingDecoder final : public Decoder {
 public:
  explicit KrigingDecoder(Sites sites)
      : sites_(std::move(sites)),
        spread_(typical_distance(sites_.coordinates, std::ranges::max(sites_.of_input) + 1)) {}

  [[nodiscard]] Decoding decode(std::span<const Reply> replies) const override {
    const Observations seen(replies, sites_);
    std::vector<std::size_t> unseen;
    for (const std::size_t site : sites_.of_input) {
      if (!seen.row_of[site]) unseen.push_back(site);
    }
    const Rows all(sites_.coordinates);
    const Prediction predicted = unseen.empty()
                                     ? Prediction()
                                     : krige(all.pick(seen.sites).to_matrix(), seen.values,
                                             all.pick(unseen).to_matrix(), spread_);

    Decoding decoding{.outputs = Matrix::uninitialized(sites_.of_input.size(), seen.values.cols())};
    for (std::size_t k = 0, next = 0; k < sites_.of_input.size(); ++k) {
      const std::optional<std::size_t> row = seen.row_of[sites_.of_input[k]];
      std::ranges::copy(row ? seen.values.row(*row) : predicted.values.row(next),
                        decoding.outputs.row(k).begin());
      decoding.status.push_back(row ? Status::exact : Status::approximate);
      decoding.estimated_errors.push_back(
          row ? 0 : trusted(predicted.variances[next], seen.sites.size(), sites_.of_input.size()));
      if (!row) ++next;
    }
    return decoding;
  }

 private:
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
