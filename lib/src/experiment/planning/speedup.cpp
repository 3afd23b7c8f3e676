#include "experiment/planning/speedup.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/limits.hpp"
#include "core/require.hpp"
#include "core/setting_rows.hpp"

namespace laggard {
namespace {

/// Beyond this, a count of workers is as good as infinite.
constexpr double most_workers = 1e15;

/// The model's time in ms is fixed + shared / N + each × N.
struct Terms {
  explicit Terms(const SpeedupModel& m) {
    const double parallel = m.parallel * to_ms(m.time);
    shared = parallel * (1 - m.contention);
    each = parallel * m.coherence + to_ms(m.worker_overhead);
    fixed = to_ms(m.time) - shared - parallel * m.coherence + to_ms(m.overhead);
  }

  double fixed;
  double shared;
  double each;
};

}  // namespace

SettingTable<SpeedupModel> SpeedupModel::table() {
  using S = SpeedupModel;
  static const SettingRows<S> rows{
      "The job",
      row<&S::parallel>("parallel", "P", "The share of the job's time that can run in parallel"),
      row<&S::workers>("workers", "N", "The number of workers that share the job"),
      row<&S::time>("time", "D", "The time that the job takes on one worker"),
      row<&S::target_time>("target-time", "D",
                           "Find the fewest workers that finish within this time"),
      "Overheads",
      row<&S::overhead>("overhead", "D", "A fixed time that is added once to the job"),
      row<&S::worker_overhead>("worker-overhead", "D", "A time that is added for each worker"),
      row<&S::contention>("contention", "SIGMA",
                          "The share of the parallel part in which workers must take turns"),
      row<&S::coherence>("coherence", "KAPPA", "The cost of keeping each pair of workers in step"),
  };
  return rows;
}

void SpeedupModel::check() const {
  require(parallel >= 0 && parallel <= 1, "parallel is a share, from 0 to 1, not {}", parallel);
  require(contention >= 0 && contention <= 1, "contention is a share, from 0 to 1, not {}",
          contention);
  require(coherence >= 0, "coherence must be 0 or more, not {}", coherence);
  require(time > Duration::zero(), "the time must be above 0");
  check_count("workers", workers);
}

double SpeedupModel::time_ms(std::size_t count) const {
  const auto n = static_cast<double>(count);
  return to_ms(time) * (1 - parallel + parallel / contended_speedup(contention, coherence, n)) +
         to_ms(overhead) + n * to_ms(worker_overhead);
}

double SpeedupModel::speedup(std::size_t count) const { return to_ms(time) / time_ms(count); }

std::optional<std::size_t> SpeedupModel::fastest() const {
  const Terms terms(*this);
  if (terms.shared == 0) return 1;
  const double turn = terms.each > 0 ? std::sqrt(terms.shared / terms.each) : HUGE_VAL;
  if (turn > most_workers) return std::nullopt;
  const auto below = std::max<std::size_t>(static_cast<std::size_t>(turn), 1);
  return time_ms(below + 1) < time_ms(below) ? below + 1 : below;
}

double SpeedupModel::limit() const {
  const auto best = fastest();
  return best ? speedup(*best) : to_ms(time) / Terms(*this).fixed;
}

std::optional<std::size_t> SpeedupModel::cheapest() const {
  // Worker time grows with N, so the cheapest N is the smallest that meets the target. The time
  // decreases up to fastest(), so bisect.
  const auto meets = [&](std::size_t n) { return time_ms(n) <= to_ms(*target_time) * (1 + 1e-12); };
  std::size_t enough = fastest().value_or(max_workers * 1000);
  if (!target_time || !meets(enough)) return std::nullopt;
  for (std::size_t too_few = 0; enough - too_few > 1;) {
    const std::size_t middle = std::midpoint(too_few, enough);
    (meets(middle) ? enough : too_few) = middle;
  }
  return enough;
}

}  // namespace laggard
