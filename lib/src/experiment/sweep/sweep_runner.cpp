#include "experiment/sweep/sweep_runner.hpp"

#include <algorithm>
#include <atomic>

#include "core/parallel.hpp"

namespace laggard {
namespace {

/// Returns the jobs that must run here.
std::vector<const SweepJob*> delegate(const std::vector<const SweepJob*>& jobs,
                                      const Delegate& to) {
  std::vector<const SweepJob*> kept;
  std::vector<const SweepJob*> sent;
  std::vector<PortableJob> portable;
  for (const SweepJob* job : jobs) {
    (job->portable.empty() ? kept : sent).push_back(job);
    if (!job->portable.empty()) portable.push_back(job->portable);
  }
  to(portable, [&](std::size_t i, Scores scores) { sent.at(i)->accept(std::move(scores)); });
  return kept;
}

}  // namespace

void SweepRunner::run(std::string_view stage, const std::vector<SweepJob>& jobs) {
  const auto cost = [](const SweepJob* job) {
    return job->step_cost * static_cast<double>(job->steps);
  };
  std::vector<const SweepJob*> simulated;
  std::vector<const SweepJob*> real;
  double total = 0;
  for (const SweepJob& job : jobs) {
    keys_.push_back(job.key);
    if (job.resume()) {
      resumed_runs += job.runs;
    } else {
      if (checkpoints.has(job.key)) ++damaged_checkpoints;
      (job.on_wall_clock ? real : simulated).push_back(&job);
      total += cost(&job);
    }
  }

  std::atomic<double> done = 0;
  const auto run_one = [&](const SweepJob* job) {
    throw_if_stopped(options.stop_token);
    job->run([&] { options.on_progress(stage, (done += job->step_cost) / total); });
  };
  // Start the longest jobs first, so that one of them is not left running alone at the end.
  std::ranges::stable_sort(simulated, std::greater(), cost);
  if (options.delegate) simulated = delegate(simulated, options.delegate);
  for_each_in_order(simulated.size(), options.threads,
                    [&](std::size_t i) { run_one(simulated[i]); });
  std::ranges::for_each(real, run_one);
  throw_if_stopped(options.stop_token);
}

}  // namespace laggard
