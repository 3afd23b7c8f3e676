#include "experiment/planning/scale.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "core/require.hpp"
#include "core/text.hpp"
#include "experiment/memory_need.hpp"
#include "experiment/planning/speedup.hpp"
#include "experiment/run/metrics.hpp"
#include "experiment/run/plan_maker.hpp"
#include "experiment/run/run.hpp"

namespace laggard {
namespace {

double real(std::size_t count) { return static_cast<double>(count); }

class Scaler {
 public:
  Scaler(const RunSettings& base, const ScaleSettings& settings, const Supervision& supervision)
      : supervision_(supervision),
        results_{.base = base, .settings = settings, .cores = supervision.threads},
        delayed_(has_delay(base)),
        standard_(base) {
    standard_.threads = std::min(supervision.threads, settings.threads.back());
    standard_.workers = delayed_ ? settings.workers.back()
                                 : std::min(settings.workers.back(), 2 * *standard_.threads);
    // Fix the number of tasks. Otherwise a code's total work would grow with the workers.
    if (takes<&SchemeOptions::tasks>(base)) standard_.tasks = base.tasks.value_or(2 * base.points);
    const Source source = plans_.make(standard_).workload.source;
    results_.data = source.name;
    file_rows_ = source.rows;
    require(fits_file(base.points), "{} has {}, too few for a round of {} points", source.name,
            counted(file_rows_.value_or(0), "row"), base.points);
  }

  ScaleResults run() && {
    check_memory_of_stages();
    search_grain();
    for (const bool weak : {false, true}) {
      if (standard_.clock == Clock::wall) scale("threads", results_.settings.threads, weak);
      scale("workers", results_.settings.workers, weak);
    }
    return std::move(results_);
  }

 private:
  [[nodiscard]] bool fits_file(std::size_t points) const {
    return points <= file_rows_.value_or(points);
  }

  [[nodiscard]] RunSettings with_grain(std::size_t grain) const {
    RunSettings settings = standard_;
    settings.grain = grain;
    return settings;
  }

  /// A stage's runs take turns, so they all exist at once. Checks each stage before any runs.
  void check_memory_of_stages() {
    const auto check_stage = [&](const std::vector<std::size_t>& counts, const auto& settings_at) {
      MemoryNeed need;
      for (const std::size_t count : counts) {
        const RunSettings settings = settings_at(count);
        if (!fits_file(settings.points)) continue;
        const RunPlan plan = plans_.make(settings);
        // Scores grow by doubling, and are copied to be summed up.
        need.kept += plan.cluster_bytes() + 3 * real(plan.rounds()) * sizeof(RoundScore);
        need.add_job(plan.round_bytes() + plan.input_bytes(), settings.max_memory);
      }
      need.check("this measurement");
    };
    check_stage(results_.settings.grain, [&](std::size_t grain) { return with_grain(grain); });
    for (const bool weak : {false, true}) {
      if (standard_.clock == Clock::wall) {
        check_stage(results_.settings.threads,
                    [&](std::size_t n) { return at("threads", n, weak); });
      }
      check_stage(results_.settings.workers, [&](std::size_t n) { return at("workers", n, weak); });
    }
  }

  void search_grain() {
    const std::vector<std::size_t>& grid = results_.settings.grain;
    std::map<std::size_t, Measurement> tried;
    const auto try_grains = [&](const std::vector<std::size_t>& grains) {
      std::vector<RunSettings> all;
      all.reserve(grains.size());
      for (const std::size_t grain : grains) all.push_back(with_grain(grain));
      for (Measurement& one : measure("grain", all)) tried[one.settings.grain] = std::move(one);
    };
    if (results_.settings.search == ScaleSettings::Search::grid || grid.size() == 1) {
      try_grains(grid);
    } else {
      // Bisect on the sign of the slope. This assumes that latency has a single minimum over the
      // grains.
      for (std::size_t low = 0, high = grid.size() - 1; low < high;) {
        const std::size_t middle = std::midpoint(low, high);
        try_grains({grid[middle], grid[middle + 1]});
        if (tried[grid[middle + 1]].latency_ms < tried[grid[middle]].latency_ms) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
    }
    for (auto& [grain, measurement] : tried) results_.grains.push_back(std::move(measurement));
    best_grain_ = results_.best_grain().settings.grain;

    RunSettings adaptive = with_grain(1);
    adaptive.balance = Balance::Rule::adaptive;
    results_.adaptive = measure("adaptive grain", {adaptive}).front();
  }

  [[nodiscard]] RunSettings at(std::string_view axis, std::size_t count, bool weak) const {
    RunSettings s = standard_;
    if (axis == "threads") {
      s.threads = count;
      s.workers = std::max(s.workers, 2 * count);
    } else {
      s.workers = count;
    }
    if (weak) {
      s.points *= count;
      if (s.tasks) *s.tasks *= count;
      s.rounds = std::max(*s.rounds / count, std::min<std::size_t>(*s.rounds, 5));
    }
    // Limit the grain so that every worker gets at least one batch.
    const std::size_t each = std::max<std::size_t>(s.tasks.value_or(s.points) / s.workers, 1);
    s.grain = std::min(best_grain_, each);
    return s;
  }

  void scale(std::string_view axis, std::vector<std::size_t> counts, bool weak) {
    if (weak &&
        std::erase_if(counts, [&](auto n) { return !fits_file(n * standard_.points); }) > 0) {
      results_.warnings.push_back(fmt::format(
          "weak scaling over {} stops at {}, as the input has no more rows", axis, counts.back()));
    }
    if (counts.size() < 2) return;
    std::vector<RunSettings> all;
    all.reserve(counts.size());
    for (const std::size_t count : counts) all.push_back(at(axis, count, weak));
    const std::vector<Measurement> measured =
        measure(fmt::format("{} scaling over {}", weak ? "weak" : "strong", axis), all);

    Scaling scaling{axis, weak};
    // A worker that only waits for a timer needs no core.
    scaling.fitted_up_to = axis == "threads" ? results_.cores
                           : delayed_        ? counts.back()
                                             : *standard_.threads;
    std::vector<Speedup> fitted;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      const double n = real(counts[i]);
      const double speedup = (weak ? n : 1) * measured[0].latency_ms / measured[i].latency_ms;
      const double serial = i == 0 ? NAN : weak ? (n - speedup) / (n - 1) : karp_flatt(speedup, n);
      scaling.points.push_back({counts[i], measured[i], speedup, speedup / n, serial});
      if (counts[i] <= scaling.fitted_up_to) fitted.push_back({n, speedup});
    }
    if (weak) {
      scaling.serial_share = fit_serial_share(fitted);
    } else {
      scaling.fit = fit_contention(fitted);
    }
    results_.scalings.push_back(std::move(scaling));
  }

  /// Measures each of the settings. Their runs take turns round by round.
  std::vector<Measurement> measure(std::string_view stage, const std::vector<RunSettings>& all) {
    std::vector<Run> runs;
    double turns = 0;
    for (RunSettings settings : all) {
      turns = std::max(turns, real(++*settings.rounds));  // adds a warm-up round
      runs.emplace_back(plans_.make(settings), Run::Options{supervision_.stop_token});
    }
    double turn = 0;
    run_interleaved(runs, [&] { supervision_.on_progress(stage, ++turn / turns); });
    throw_if_stopped(supervision_.stop_token);

    std::vector<Measurement> measured;
    for (std::size_t i = 0; i < runs.size(); ++i)
      measured.push_back(sum_up(all[i], runs[i].scores()));
    return measured;
  }

  Measurement sum_up(const RunSettings& settings, std::vector<RoundScore> rounds) {
    // A file's last batch may be short.
    std::erase_if(rounds, [&](const RoundScore& r) { return r.inputs < real(settings.points); });
    if (rounds.size() > 1) rounds.erase(rounds.begin());
    require(
        std::ranges::count(rounds, StopReason::deadline, &RoundScore::stop_reason) == 0,
        "a round ended at the deadline, so its time says nothing of the work; give a later one, or "
        "with lost replies a code and --wait-for");

    const std::vector<double> latencies = values_of(rounds, &RoundScore::latency_ms);
    const double elapsed = total(rounds, &RoundScore::latency_ms);
    require(elapsed > 0, "the rounds take no time, so there is nothing to scale");
    const double capacity = elapsed * real(*settings.threads);
    return {settings,
            percentile(latencies, 0.5),
            percentile(latencies, 0.25),
            percentile(latencies, 0.75),
            elapsed / real(rounds.size()),
            breakdown_of(rounds),
            settings.clock == Clock::wall ? total(rounds, &RoundScore::pool_ms) / capacity : NAN};
  }

  const Supervision& supervision_;
  ScaleResults results_;
  bool delayed_;
  /// The baseline settings, from which each measurement is derived.
  RunSettings standard_;
  std::size_t best_grain_ = 1;
  PlanMaker plans_;
  std::optional<std::size_t> file_rows_;
};

}  // namespace

const Measurement& ScaleResults::best_grain() const {
  return *std::ranges::min_element(grains, {}, &Measurement::latency_ms);
}

ScaleResults measure_scale(const RunSettings& base, const ScaleSettings& completed,
                           const Supervision& supervision) {
  return Scaler(base, completed, supervision).run();
}

}  // namespace laggard
