#include "faults/mishaps.hpp"

#include <cmath>
#include <utility>

#include <laggard/core/error.hpp>
#include <laggard/round/balance.hpp>
#include <laggard/round/hedge.hpp>

#include "faults/echo_code.hpp"
#include "faults/erratic_policy.hpp"

namespace laggard::simulation {
namespace {

struct CoarseDelay final : DelayModel {
  [[nodiscard]] Draw draw(const DrawKey& key) const override {
    Dice dice(key.stream());
    return {.time = dice.ms_below(dice.one_in(8) ? 40 : 4), .lost = dice.one_in(12)};
  }
};

/// Another policy with hooks, and a token that lives as long as it does.
class TrackedPolicy final : public Policy {
 public:
  TrackedPolicy(std::unique_ptr<Policy> policy, bool scatters, std::shared_ptr<void> token,
                Hooks hooks)
      : policy_(std::move(policy)),
        scatters_(scatters),
        token_(std::move(token)),
        hooks_(std::move(hooks)) {}

  void on_start(Control& round) override {
    hooks_.on_start(round, scatters_);
    policy_->on_start(round);
    hooks_.in_policy();
  }
  void on_reply(Control& round, const Arrival& news) override {
    policy_->on_reply(round, news);
    hooks_.in_policy();
  }
  void on_failure(Control& round, const Failure& news) override {
    policy_->on_failure(round, news);
    hooks_.in_policy();
  }
  void on_timer(Control& round) override {
    policy_->on_timer(round);
    hooks_.in_policy();
  }
  void on_estimate(Control& round, const Estimate& news) override {
    policy_->on_estimate(round, news);
    hooks_.in_policy();
  }

 private:
  std::unique_ptr<Policy> policy_;
  bool scatters_;
  std::shared_ptr<void> token_;
  Hooks hooks_;
};

Scheme::PolicyFactory any_policy(Dice& dice) {
  using enum Balance::Rule;
  std::vector rules{in_turn, dynamic, priority, adaptive};
  switch (dice.below(4)) {
    case 0:
      return hedge(dice.ms_below(6));
    case 1:
      // Its forecasts start with thousands of draws, which would take most of the time.
      if (dice.one_in(10)) rules.push_back(communication_aware);
      return balance({.rule = dice.take(rules), .grain = dice.from_1_to(3)});
    case 2:
      return [&dice] { return std::make_unique<ErraticPolicy>(dice); };
    default:
      return nullptr;
  }
}

}  // namespace

ClusterOptions any_cluster(Dice& dice) {
  const auto delay = std::make_shared<CoarseDelay>();
  ClusterOptions options{.workers = dice.from_1_to(6),
                         .clock = Clock::virtual_time,
                         .seed = dice.below(1'000'000),
                         .shutdown_wait = Duration::zero()};
  if (!dice.one_in(10)) options.delay = delay;
  if (dice.one_in(5)) options.comm = delay;
  if (dice.one_in(3)) options.faults.drop = 0.3;
  if (dice.one_in(5)) options.faults.slow_share = 0.5;
  if (dice.one_in(4)) options.mailbox = dice.from_1_to(3);
  if (dice.one_in(3)) {
    constexpr double a_value_a_millisecond = 1000 * sizeof(double);
    options.link = {.latency = dice.ms_below(3),
                    .bandwidth = dice.one_in(2) ? a_value_a_millisecond : 0,
                    .shared = dice.one_in(2)};
  }
  return options;
}

Scheme any_scheme(Dice& dice, std::size_t tasks, const std::shared_ptr<void>& token,
                  const Hooks& hooks) {
  Quorum quorum;
  if (dice.one_in(4)) quorum = {.replies = dice.from_1_to(tasks), .verify = dice.one_in(2)};
  const auto code = std::make_shared<const EchoCode>(tasks, quorum, token, hooks.on_encode);
  const Scheme::PolicyFactory policy = any_policy(dice);
  return {code, [untracked = Scheme(code, policy), scatters = !policy, token, hooks] {
            return std::make_unique<TrackedPolicy>(untracked.make_policy(), scatters, token, hooks);
          }};
}

RoundOptions any_options(Dice& dice, std::size_t tasks) {
  RoundOptions options{.deadline = dice.ms_below(dice.one_in(3) ? 100 : 12)};
  if (dice.one_in(5)) options.wait_for = dice.from_1_to(tasks);
  if (dice.one_in(5)) options.tolerance = 0.5;
  if (dice.one_in(4)) options.cancel = Cancel::never;
  if (dice.one_in(2)) options.output_width = 1;
  return options;
}

Function unreliable_echo(Dice& dice, std::shared_ptr<void> token) {
  return [&dice, token = std::move(token)](std::span<const double> input) -> std::vector<double> {
    if (dice.one_in(20)) throw Error("the worker failed");
    if (dice.one_in(40)) return {std::nan("")};
    if (dice.one_in(40)) return std::vector(dice.below(3), input[0]);
    return {input[0]};
  };
}

void settle_anyhow(Dice& dice, Job job) {
  if (dice.one_in(30)) return;
  if (dice.one_in(30)) job.fail(nullptr);
  job.run();
  if (dice.one_in(5)) job.reply(std::vector(job.size(), -1.0));
}

}  // namespace laggard::simulation
