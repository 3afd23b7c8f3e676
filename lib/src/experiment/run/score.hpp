#pragma once

#include <cstdint>
#include <span>

#include <laggard/round/outcome.hpp>

#include "experiment/fields.hpp"
#include "workloads/workload.hpp"

namespace laggard {

/// One round, judged against the exact `f`. A figure that does not apply is NaN. Counts are
/// doubles too, so that one table can name every field.
struct RoundScore {
  std::uint64_t round = 0;
  StopReason stop_reason = StopReason::all;

  double latency_ms = 0;
  double encode_ms = 0;
  double collect_ms = 0;
  double decode_ms = 0;
  // The parts of collecting.
  double dispatch_ms = 0;
  double queueing_ms = 0;
  double compute_ms = 0;
  double transfer_ms = 0;
  double waiting_ms = 0;

  // Of the tasks.
  double tasks_started = 0;
  double arrived = 0;
  double failed = 0;
  double held_up = 0;
  /// The most neighbouring tasks without a reply.
  double longest_run = 0;
  double worker_ms = 0;
  double pool_ms = 0;
  double bytes = 0;
  /// By the run's Prices.
  double modelled_money = NAN;
  double modelled_joules = NAN;

  // Of the inputs.
  double inputs = 0;
  double answered = 0;
  double exact = 0;
  /// Those that are marked exact, and yet differ from the exact f.
  double falsely_exact = 0;
  /// Those whose top class is the exact f's.
  double agreeing = 0;
  /// Those whose top class is their label, as decoded and by the exact f.
  double correct = 0;
  double exact_correct = 0;

  /// A missing input is scored as the mean of the outputs that there are.
  double mse = 0;
  double estimated_mse = 0;
  /// The workload's own.
  double metric = NAN;
};

[[nodiscard]] std::span<const Field<RoundScore>> score_fields();

/// `f` of each input. Throws InputError if one is not finite, as nothing could be scored.
[[nodiscard]] Matrix exact_outputs(const Workload& workload, MatrixView inputs);

/// NaN if every input is missing.
[[nodiscard]] double mean_squared_error(const Decoding& answer, MatrixView exact);

[[nodiscard]] RoundScore score(const Outcome& outcome, MatrixView exact, const Batch& batch,
                               const Workload& workload);

}  // namespace laggard
