#include "codes/copy_check.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "codes/estimates.hpp"
#include "numerics/geometry.hpp"

namespace laggard {

std::optional<CopyConflict> find_copy_conflict(const Quorum& quorum,
                                               std::span<const Reply> replies) {
  std::vector<const Reply*> first_copy(quorum.originals);
  Rows all;
  all.width = replies.front().values.size();
  const std::vector<double> origin(all.width);

  std::optional<CopyConflict> conflict;
  double worst = 0;
  double squares = 0;
  double pairs = 0;
  bool some_agree = false;
  for (const Reply& reply : replies) {
    all.starts.push_back(reply.values.data());
    if (reply.task >= quorum.copy_of.size() || !quorum.copy_of[reply.task]) continue;
    const Reply*& first = first_copy.at(*quorum.copy_of[reply.task]);
    if (first == nullptr) {
      first = &reply;
      continue;
    }
    const double square = squared_distance(reply.values, first->values);
    const double rounding =
        std::pow(exact_within_single, 2) * squared_distance(reply.values, origin);
    squares += square;
    ++pairs;
    some_agree = some_agree || square == 0;
    if (square > rounding && square > worst) {
      worst = square;
      conflict = CopyConflict{first->task, reply.task, true};
    }
  }
  if (!conflict) return std::nullopt;

  // Two replies taken at random would be this far apart, on average.
  const double unrelated = 2 * variance_of(all) * static_cast<double>(all.width);
  const bool stands_out = some_agree && worst > 1e-4 * unrelated;
  conflict->may_be_noise =
      quorum.originals == 1 || (!stands_out && squares / pairs < unrelated / 4);
  return conflict;
}

}  // namespace laggard
