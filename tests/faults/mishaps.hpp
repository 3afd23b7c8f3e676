// Clusters, rounds and workers, drawn at random from all that can go wrong.
#pragma once

#include <functional>
#include <memory>

#include <laggard/round/compute.hpp>
#include <laggard/runtime/executor.hpp>

#include "faults/seeded.hpp"

namespace laggard::simulation {

/// On the virtual clock, and with no executor.
[[nodiscard]] ClusterOptions any_cluster(Dice& dice);

/// What a simulation does in the middle of a scheme's calls.
struct Hooks {
  std::function<void()> on_encode;
  /// `scatters` says whether the policy is the default one.
  std::function<void(const Control& round, bool scatters)> on_start;
  /// After each call of the policy.
  std::function<void()> in_policy;
};

/// An EchoCode under some policy. The code, its decoders and its policies hold `token`.
[[nodiscard]] Scheme any_scheme(Dice& dice, std::size_t tasks, const std::shared_ptr<void>& token,
                                const Hooks& hooks);

/// With no stop token and no subscriber.
[[nodiscard]] RoundOptions any_options(Dice& dice, std::size_t tasks);

/// Mostly returns its input; else it throws, or returns NaN or the wrong shape. It holds `token`.
[[nodiscard]] Function unreliable_echo(Dice& dice, std::shared_ptr<void> token);

/// Runs, fails or drops a job, and may then answer it a second time.
void settle_anyhow(Dice& dice, Job job);

}  // namespace laggard::simulation
