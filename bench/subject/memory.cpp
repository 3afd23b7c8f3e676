#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include <laggard/codes/kriging.hpp>
#include <laggard/codes/replication.hpp>
#include <laggard/io/files.hpp>
#include <laggard/round/kriging_memory.hpp>

#include "cases.hpp"

namespace laggard::bench {

Case remembering_case(std::istream& words) {
  constexpr std::size_t points = 20;
  constexpr std::size_t replies = 18;
  const auto capacity = next<std::size_t>(words);
  // A whole round also chooses what five spare workers copy, and learns from its replies.
  const bool whole = next<bool>(words);
  const Matrix inputs = read_matrix(next<std::string>(words));
  const Matrix outputs = read_matrix(next<std::string>(words));
  const Scheme scheme =
      whole ? Scheme(Kriging({points, points + 5})) : Scheme(Replication({points, points}));
  const auto memory = std::make_shared<KrigingMemory>(capacity);

  const auto round = [=](std::size_t batch, std::size_t answered, bool records) {
    const std::size_t first = batch * points % inputs.rows();
    Outcome outcome;
    outcome.encoding = memory->snapshot(scheme).code().encode(inputs.view().slice(first, points));
    outcome.replies = Matrix(answered, 1);
    std::vector<std::size_t> arrived;
    for (std::size_t k = 0; k < answered; ++k) {
      std::size_t task = 0;
      while (!std::ranges::equal(outcome.encoding->tasks.row(task), inputs.row(first + k))) ++task;
      arrived.push_back(task);
      outcome.replies(k, 0) = outputs(first + k, 0);
    }
    Matrix decoded = outcome.encoding->decode(outcome.replies, arrived).outputs;
    if (records) {
      for (const std::size_t task : arrived) outcome.arrived.push_back({.task = task});
      memory->record(outcome);
      memory->learn();
    }
    return decoded;
  };
  const std::size_t earlier = capacity / points;
  for (std::size_t batch = 0; batch < earlier; ++batch) round(batch, points, true);
  return [=](std::size_t i) { return round(earlier + i, replies, whole); };
}

}  // namespace laggard::bench
