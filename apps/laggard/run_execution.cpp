#include "run_execution.hpp"

#include <map>
#include <string>
#include <utility>

#include <fmt/ranges.h>

#include "core/heap.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "experiment/run/pilot.hpp"
#include "live.hpp"
#include "process.hpp"
#include "report/run/run_report.hpp"
#include "terminal.hpp"

namespace laggard::cli {
namespace {

void log_round(const std::string& scheme, const Outcome& outcome, const RoundScore& score) {
  log(fmt::format("{} round {}: stopped by {} with {}, latency {:.3f} ms, mse {:.3g}", scheme,
                  outcome.round, name_of(outcome.stop_reason),
                  counted(outcome.arrived.size(), "reply"), score.latency_ms, score.mse));
  for (const Failure& failure : outcome.failed) {
    log(fmt::format("  worker {} failed: {}", failure.worker, failure.message));
  }
}

}  // namespace

std::vector<Run> execute(std::vector<RunPlan> plans,
                         const std::function<void(const Outcome&)>& observer, bool live) {
  for (const std::string& sentence : plans.front().workload.source.notes) note(sentence);
  // With this many workers, their messages would inflate each thread's own heap in turn.
  if (plans.front().settings.workers > 20'000) share_one_heap();
  const std::size_t threads = allow_threads(plans.front().settings.threads);
  const std::stop_token stop_token = stop_on_interrupt();
  const std::size_t total = plans.size() * plans.front().all_rounds();
  std::size_t done = 0;

  std::vector<Run> runs;
  for (RunPlan& plan : plans) {
    plan.settings.threads = threads;
    plan = settle_scheme(plan, threads, stop_token);
    if (plan.settings.worst) {
      note(fmt::format("the worst stragglers found for {} are {}", plan.settings.scheme,
                       fmt::join(plan.settings.lost_workers, ",")));
    }
    if (const auto& helper = description_of(plan.settings).helper) {
      note(fmt::format("a call of the {0} model counts as {1} calls of f; --{0}-cost sets that",
                       plan.settings.scheme, *(plan.settings.*helper->cost)));
    }
    log(fmt::format("{}: {} on {}, in about {}", plan.settings.scheme,
                    counted(plan.rounds(), "round"), counted(threads, "thread"),
                    format_bytes(plan.memory_bytes())));
    auto watch = [&, scheme = plan.settings.scheme](const Outcome& outcome,
                                                    const RoundScore& score) {
      if (is_verbose()) log_round(scheme, outcome, score);
      if (observer) observer(outcome);
      if (!live) show_progress("running", static_cast<double>(++done) / static_cast<double>(total));
    };
    Run::Options options{stop_token, std::move(watch)};
    if (live) {
      options.listener =
          [&, display = LiveDisplay(plan.settings.workers)](const RoundReplay& replay) mutable {
            display.show(replay, stop_token);
          };
    }
    runs.emplace_back(std::move(plan), std::move(options));
  }
  run_interleaved(runs);
  return runs;
}

ExitStatus conclude(std::span<const Run> runs, std::string_view report) {
  print(report);
  std::map<std::string, std::vector<std::string_view>> schemes_by_warning;
  for (const Run& run : runs) {
    for (const std::string& warning : warnings_of(run)) {
      schemes_by_warning[warning].push_back(run.plan().asked().scheme);
    }
  }
  for (const auto& [warning, schemes] : schemes_by_warning) {
    warn(schemes.size() == runs.size() ? warning
                                       : "with " + list_choices(schemes) + ", " + warning);
  }

  const Run& last = runs.back();
  if (last.scores().size() == last.plan().rounds()) return ExitStatus::done;
  warn(fmt::format("interrupted after {} of {}", last.scores().size(),
                   counted(last.plan().rounds(), "round")));
  return ExitStatus::interrupted;
}

}  // namespace laggard::cli
