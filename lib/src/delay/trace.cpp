#include "delay/trace.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>
#include <vector>

#include "core/purpose.hpp"
#include "core/require.hpp"
#include "core/units.hpp"

namespace laggard {
namespace {

double median_of_replies(const Trace& trace) {
  std::vector<double> replies;
  std::ranges::remove_copy_if(trace.seconds.values(), std::back_inserter(replies),
                              [](double x) { return std::isnan(x); });
  require(!replies.empty(), "{} holds no latency: every reply in it is lost", trace.name);
  std::ranges::sort(replies);
  return (replies[(replies.size() - 1) / 2] + replies[replies.size() / 2]) / 2;
}

class Replay : public DelayModel {
 protected:
  explicit Replay(Trace trace) : trace_(std::move(trace)), median_(median_of_replies(trace_)) {}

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
    require(workers == trace().seconds.cols(),
            "{0} has a column for each of {1} workers, not {2}; pass --workers {1}, or sample from "
            "one column with --trace-column",
            trace().name, trace().seconds.cols(), workers);
  }
};

}  // namespace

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
