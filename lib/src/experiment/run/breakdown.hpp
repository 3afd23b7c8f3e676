#pragma once

#include <array>
#include <span>

#include "experiment/run/score.hpp"

namespace laggard {

/// Where the latency of the mean round went, in ms. Phases says what each part is.
struct Breakdown {
  double encode = 0;
  double dispatch = 0;
  double queueing = 0;
  double compute = 0;
  double transfer = 0;
  double waiting = 0;
  double decode = 0;

  [[nodiscard]] static std::span<const Field<Breakdown>> fields() {
    static constexpr auto fields = std::to_array<Field<Breakdown>>({LAGGARD_MEMBERS(
        Breakdown, encode, dispatch, queueing, compute, transfer, waiting, decode)});
    return fields;
  }
};

[[nodiscard]] inline Breakdown breakdown_of(std::span<const RoundScore> rounds) {
  using S = RoundScore;
  const auto mean = [&](double S::*field) {
    return total(rounds, field) / static_cast<double>(rounds.size());
  };
  return {mean(&S::encode_ms),   mean(&S::dispatch_ms), mean(&S::queueing_ms), mean(&S::compute_ms),
          mean(&S::transfer_ms), mean(&S::waiting_ms),  mean(&S::decode_ms)};
}

}  // namespace laggard
