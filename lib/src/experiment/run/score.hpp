#pragma once

#include <algorithm>
#include <cstdint>
#include <set>
#include <span>

#include <laggard/round/outcome.hpp>

#include "experiment/fields.hpp"
#include "workloads/workload.hpp"

namespace laggard {

/// One round, scored against the exact `f`. A figure that does not apply is NaN. Counts are doubles
/// too, so that one table can name every field.
struct RoundScore {
  std::uint64_t round = 0;
  StopReason stop_reason = StopReason::all;

  double latency_ms = 0;
  double encode_ms = 0;
  double collect_ms = 0;
  double decode_ms = 0;
  // The parts of `collect_ms`.
  double dispatch_ms = 0;
  double queueing_ms = 0;
  double compute_ms = 0;
  double transfer_ms = 0;
  double waiting_ms = 0;

  // Counts of tasks.
  double tasks_started = 0;
  double arrived = 0;
  double failed = 0;
  double held_up = 0;
  /// The length of the longest run of consecutive tasks without a reply.
  double longest_run = 0;
  double worker_ms = 0;
  double pool_ms = 0;
  double bytes = 0;
  /// Computed from the run's Prices.
  double modelled_money = NAN;
  double modelled_joules = NAN;

  // Counts of inputs.
  double inputs = 0;
  double answered = 0;
  double exact = 0;
  /// Inputs that are marked exact, but whose outputs differ from the exact `f`.
  double falsely_exact = 0;
  /// Inputs whose top class is the same as under the exact `f`.
  double agreeing = 0;
  /// Inputs whose top class equals their label: after decoding, and under the exact `f`.
  double correct = 0;
  double exact_correct = 0;

  /// A missing output is scored as if it were the mean of the other outputs.
  double mse = 0;
  double estimated_mse = NAN;
  /// The value of Workload::metric, if the workload has one.
  double metric = NAN;

  /// The cost of the tasks started, in calls of `f`.
  double work = 0;
  /// Inputs with an approximate answer.
  double approximate = 0;
  /// Those of them that count in `agreeing`. NaN if there is no approximate answer.
  double approximate_agreeing = NAN;

  /// Workers that lied and were heard from, those of them that the decoder suspected, and the
  /// honest workers that it suspected. NaN in a run with no liars and no defence.
  double liars = NAN;
  double liars_caught = NAN;
  double wrongly_accused = NAN;

  /// Real times, on either clock. They differ from run to run, so no file stores them.
  struct HostTimes {
    double decoding_ms = 0;
    double call_ms = 0;
  } host;
};

[[nodiscard]] std::span<const Field<RoundScore>> score_fields();

[[nodiscard]] std::ptrdiff_t top_class(std::span<const double> outputs);

/// `f` of each input. Throws InputError if one is not finite, as nothing could be scored.
[[nodiscard]] Matrix exact_outputs(const Workload& workload, MatrixView inputs);

/// NaN if every input is missing.
[[nodiscard]] double mean_squared_error(const Decoding& answer, MatrixView exact);

/// Fills in the counts of liars and suspects, of a RoundScore or an Iteration.
void score_suspects(const Outcome& outcome, auto& score) {
  const auto lied = [&](std::size_t worker) {
    return std::ranges::binary_search(outcome.liars, worker);
  };
  std::set<std::size_t> heard;
  for (const Arrival& arrival : outcome.arrived) {
    if (lied(arrival.worker)) heard.insert(arrival.worker);
  }
  score.liars = static_cast<double>(heard.size());
  score.liars_caught = static_cast<double>(std::ranges::count_if(outcome.suspects, lied));
  score.wrongly_accused = static_cast<double>(outcome.suspects.size()) - score.liars_caught;
}

[[nodiscard]] RoundScore score(const Outcome& outcome, MatrixView exact, const Batch& batch,
                               const Workload& workload);

}  // namespace laggard
