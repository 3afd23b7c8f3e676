#include "experiment/run/trace_sample.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include <fmt/format.h>

#include "core/purpose.hpp"
#include "core/text.hpp"
#include "experiment/moments.hpp"
#include "experiment/run/bootstrap.hpp"

namespace laggard {
namespace {

bool is_measured(double seconds) { return !std::isnan(seconds); }

/// Whether the serial correlation is significant at the 5% level, and large enough to matter. A
/// sorted trace, as ApacheBench writes, has lost the order in which it was measured.
bool is_correlated(const Trace& trace) {
  if (std::ranges::equal(trace.seconds.values(), sorted_latencies(trace))) return false;
  const double chance = 2 / std::sqrt(static_cast<double>(trace.seconds.rows()));
  return serial_correlation(trace) > std::max(chance, 0.1);
}

}  // namespace

double serial_correlation(const Trace& trace) {
  // Ranks are centred on 0 and summed over each row. A lost reply gets rank 0.
  const std::vector<double> samples = sorted_latencies(trace);
  std::vector<double> ranks(trace.seconds.rows());
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    for (const double seconds : trace.seconds.row(i)) {
      if (!is_measured(seconds)) continue;
      const auto [first, last] = std::equal_range(samples.begin(), samples.end(), seconds);
      ranks[i] += static_cast<double>((first - samples.begin()) - (samples.end() - last));
    }
  }
  LagSums sums;
  for (const double rank : ranks) sums.add(rank);
  return sums.squares > 0 ? sums.products / sums.squares : 0;
}

Trace resample(const Trace& trace, std::size_t block, std::uint64_t seed, std::size_t number) {
  const std::size_t rows = trace.seconds.rows();
  if (is_correlated(trace)) block = std::max(block, block_length(rows));
  RandomStream random(seed, Purpose::trace_resample, number);
  Trace drawn{trace.name, Matrix::uninitialized(rows, trace.seconds.cols())};
  do {
    std::size_t to = 0;
    draw_blocks(random, rows, block, [&](std::size_t from) {
      std::ranges::copy(trace.seconds.row(from), drawn.seconds.row(to++).begin());
    });
  } while (std::ranges::none_of(drawn.seconds.values(), is_measured));
  return drawn;
}

std::vector<std::string> trace_warnings(const Trace& trace, std::size_t block) {
  const std::string name = std::filesystem::path(trace.name).filename();
  std::vector<std::string> warnings;
  const std::vector<double> samples = sorted_latencies(trace);
  if (const std::size_t tail = samples.size() / 100 + 1; tail <= 10) {
    warnings.push_back(
        fmt::format("the trace {} has a thin tail: its p99 rests on {} of {}, and nothing can be "
                    "slower than its longest, {:.4g} s; measure 1000 or more",
                    name, tail, counted(samples.size(), "sample"), samples.back()));
  }
  if (trace.seconds.cols() == 1 && block == 1 && is_correlated(trace)) {
    warnings.push_back(fmt::format(
        "the trace {} has a serial correlation of {:.2f}, which sampling singly loses; try a "
        "trace-block of {}",
        name, serial_correlation(trace), block_length(trace.seconds.rows())));
  }
  return warnings;
}

}  // namespace laggard
