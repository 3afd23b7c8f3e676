#include "delay/trace.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>
#include <vector>

#include "core/purpose.hpp"
#include "core/require.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace laggard {
namespace {

std::vector<double> checked_latencies(const Trace& trace) {
  std::vector<double> sorted = sorted_latencies(trace);
  require(!sorted.empty(), "{} holds no latency: every reply in it is lost", trace.name);
  return sorted;
}

double median_of_sorted(const std::vector<double>& sorted) {
  return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
}

/// To three digits.
std::string format_latency(double seconds) {
  if (seconds < 0.9995) return fmt::format("{:.3g} ms", 1000 * seconds);
  return seconds < 999.5 ? fmt::format("{:.3g} s", seconds) : fmt::format("{:.0f} s", seconds);
}

class Replay : public DelayModel {
 protected:
  explicit Replay(Trace trace)
      : trace_(std::move(trace)), median_(median_of_sorted(checked_latencies(trace_))) {}

  [[nodiscard]] const Trace& trace() const { return trace_; }

  [[nodiscard]] Draw draw_at(std::size_t row, std::size_t col) const {
    const double seconds = trace_.seconds(row % trace_.seconds.rows(), col);
    const bool lost = std::isnan(seconds);
    return {scaled(std::chrono::seconds(1), lost ? median_ : seconds), lost};
  }

 private:
  Trace trace_;
  double median_;
};

/// A circular block bootstrap across the workers; with blocks of one, the plain bootstrap.
class SampledColumn final : public Replay {
 public:
  SampledColumn(Trace column, std::size_t block) : Replay(std::move(column)), block_(block) {}

  [[nodiscard]] Draw draw(const DrawKey& key) const override {
    RandomStream random = block_ == 1 ? key.stream()
                                      : RandomStream(key.seed, Purpose::trace_block, key.round,
                                                     key.worker / block_, key.ordinal);
    return draw_at(random.below(trace().seconds.rows()) + key.worker % block_, 0);
  }

 private:
  std::size_t block_;
};

class ReplayedTable final : public Replay {
 public:
  explicit ReplayedTable(Trace table) : Replay(std::move(table)) {}

  [[nodiscard]] Draw draw(const DrawKey& key) const override {
    if (key.worker >= trace().seconds.cols()) check_workers(key.worker + 1);
    return draw_at(key.round + key.ordinal, key.worker);
  }

  void check_workers(std::size_t workers) const override {
    if (workers == trace().seconds.cols()) return;
    require(
        trace().has_numbered_columns,
        "{} has several times in a row ({}); pick the latency with --trace-column. A column per "
        "worker needs as many columns as workers, and there are {} for {}",
        trace().name, trace().source, trace().seconds.cols(), counted(workers, "worker"));
    refuse(
        "{0} has a column for each of {1} workers, not {2}; if each column is indeed a worker's, "
        "pass --workers {1}, or sample from one column with --trace-column",
        trace().name, trace().seconds.cols(), workers);
  }
};

}  // namespace

std::vector<double> sorted_latencies(const Trace& trace) {
  std::vector<double> sorted;
  std::ranges::remove_copy_if(trace.seconds.values(), std::back_inserter(sorted),
                              [](double x) { return std::isnan(x); });
  std::ranges::sort(sorted);
  return sorted;
}

std::string summary_of(const Trace& trace) {
  const std::vector<double> sorted = checked_latencies(trace);
  const std::size_t count = trace.seconds.values().size();
  const double lost = static_cast<double>(count - sorted.size()) / static_cast<double>(count);
  return fmt::format("{}: read {}, median {}, p99 {}, {:.3g}% lost, from {}", trace.name,
                     counted(count, "sample"), format_latency(median_of_sorted(sorted)),
                     format_latency(sorted[sorted.size() - 1 - sorted.size() / 100]), 100 * lost,
                     trace.source);
}

Delay replay(Trace trace, std::size_t block) {
  require(block >= 1, "a block of a trace must hold at least 1 sample");
  if (trace.seconds.cols() == 1) return std::make_shared<SampledColumn>(std::move(trace), block);
  require(block == 1,
          "{} has a column per worker and is replayed as it stands; to sample in blocks, pick one "
          "column with --trace-column",
          trace.name);
  return std::make_shared<ReplayedTable>(std::move(trace));
}

}  // namespace laggard
