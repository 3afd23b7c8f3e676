#include <memory>
#include <numeric>
#include <string>
#include <vector>

#include <laggard/codes/kriging.hpp>
#include <laggard/io/files.hpp>
#include <laggard/round/kriging_memory.hpp>

#include "cases.hpp"

namespace laggard::bench {

Case remembering_case(std::istream& words) {
  constexpr std::size_t points = 20;
  constexpr std::size_t replies = 18;
  const auto capacity = next<std::size_t>(words);
  const bool learns = next<bool>(words);
  const Matrix inputs = read_matrix(next<std::string>(words));
  const Matrix outputs = read_matrix(next<std::string>(words));
  const Scheme scheme = Kriging({.points = points, .workers = points});
  const auto memory = std::make_shared<KrigingMemory>(capacity);

  const auto round = [=](std::size_t batch, std::size_t answered, bool records) {
    const std::size_t first = batch * points % inputs.rows();
    std::vector<std::size_t> arrived(answered);
    std::iota(arrived.begin(), arrived.end(), 0);
    Outcome outcome;
    outcome.encoding = memory->snapshot(scheme).code().encode(inputs.view().slice(first, points));
    outcome.replies = Matrix(outputs.view().slice(first, answered));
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
  return [=](std::size_t i) { return round(earlier + i, replies, learns); };
}

}  // namespace laggard::bench
