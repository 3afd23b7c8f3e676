#include "round/stop_rules.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/require.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace laggard {
namespace {

std::vector<std::size_t> tasks_with_replies(const Control& round) {
  std::vector<std::size_t> tasks;
  for (std::size_t task = 0; task < round.tasks(); ++task) {
    if (round.has_reply(task)) tasks.push_back(task);
  }
  return tasks;
}

class StopRules final : public Policy {
 public:
  StopRules(std::unique_ptr<Policy> policy, Quorum quorum, const RoundOptions& options)
      : policy_(std::move(policy)),
        quorum_(std::move(quorum)),
        copied_(quorum_.originals),
        wait_for_(options.wait_for),
        tolerance_(options.tolerance),
        wants_estimates_(options.tolerance || options.subscriber) {}

  void on_start(Control& round) override { policy_->on_start(round); }
  void on_failure(Control& round, const Failure& failure) override {
    policy_->on_failure(round, failure);
  }
  void on_timer(Control& round) override { policy_->on_timer(round); }

  void on_estimate(Control& round, const Estimate& estimate) override {
    policy_->on_estimate(round, estimate);
    if ((estimate.exact || estimate.settled) && has_quorum(round)) round.stop(StopReason::enough);
    if (tolerance_ && estimate.mse <= *tolerance_) round.stop(StopReason::tolerance);
  }

  void on_reply(Control& round, const Arrival& arrival) override {
    policy_->on_reply(round, arrival);
    const bool all_copied = round.has_reply(arrival.task) && completes_copies(arrival.task);
    if (all_copied || (has_quorum(round) && !quorum_.verify)) round.stop(StopReason::enough);
    if (quorum_.enough && quorum_.enough(tasks_with_replies(round))) round.stop(StopReason::enough);
    if (round.replies() == wait_for_) round.stop(StopReason::wait_for);
    // Whatever is still out is a second copy, or a timer to send one.
    if (round.replies() == round.tasks()) round.stop(StopReason::all);
    if ((wants_estimates_ || has_quorum(round)) && round.replies() >= next_estimate_) {
      next_estimate_ = round.replies() + 1 + replies_to_skip(round);
      round.request_estimate();
    }
  }

 private:
  [[nodiscard]] bool has_quorum(const Control& round) const {
    return quorum_.replies && round.replies() >= *quorum_.replies;
  }

  /// An estimate costs a decoding, so the next one waits for one per cent more replies. But it is
  /// not put off past the quorum, and just after that, where a reply or two often settle the round.
  [[nodiscard]] std::size_t replies_to_skip(const Control& round) const {
    const std::size_t replies = round.replies();
    if (!quorum_.replies) return replies / 100;
    const std::size_t quorum = *quorum_.replies;
    return std::min(replies / 100,
                    replies < quorum ? quorum - replies - 1 : (replies - quorum) / 8);
  }

  bool completes_copies(std::size_t task) {
    if (task >= quorum_.copy_of.size() || !quorum_.copy_of[task]) return false;
    auto copied = copied_.at(*quorum_.copy_of[task]);
    if (!copied) ++originals_copied_;
    copied = true;
    return originals_copied_ == quorum_.originals;
  }

  std::unique_ptr<Policy> policy_;
  Quorum quorum_;
  std::vector<bool> copied_;
  std::size_t originals_copied_ = 0;
  std::size_t wait_for_;
  std::optional<double> tolerance_;
  bool wants_estimates_;
  std::size_t next_estimate_ = 0;
};

}  // namespace

void check(const RoundOptions& options, std::size_t tasks) {
  require(options.deadline >= Duration::zero() && options.deadline <= max_duration,
          "the deadline must be from 0 to a year, not {} ms", to_ms(options.deadline));
  require(options.wait_for <= tasks, "wait-for is {}, but a round has only {}", options.wait_for,
          counted(tasks, "task"));
  require(options.tolerance.value_or(0) >= 0, "the tolerance must be 0 or more");
}

std::unique_ptr<Policy> with_stop_rules(std::unique_ptr<Policy> policy, Quorum quorum,
                                        const RoundOptions& options) {
  return std::make_unique<StopRules>(std::move(policy), std::move(quorum), options);
}

}  // namespace laggard
