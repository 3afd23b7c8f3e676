#include "round/policies.hpp"

#include <utility>
#include <vector>

namespace laggard {
namespace {

class StopRules final : public Policy {
 public:
  StopRules(std::unique_ptr<Policy> policy, Quorum quorum, std::size_t inputs,
            const RoundOptions& options)
      : policy_(std::move(policy)),
        quorum_(std::move(quorum)),
        copied_(inputs),
        inputs_left_(inputs),
        wait_for_(options.wait_for) {}

  void on_start(Control& round) override { policy_->on_start(round); }
  void on_failure(Control& round, const Failure& failure) override {
    policy_->on_failure(round, failure);
  }
  void on_timer(Control& round) override { policy_->on_timer(round); }
  void on_estimate(Control& round, double mse) override { policy_->on_estimate(round, mse); }

  void on_reply(Control& round, const Arrival& arrival) override {
    policy_->on_reply(round, arrival);
    if (round.has_reply(arrival.task)) count_copy(arrival.task);
    if (inputs_left_ == 0 || round.replies() == quorum_.replies) round.stop(StopReason::enough);
    if (round.replies() == wait_for_) round.stop(StopReason::wait_for);
  }

 private:
  void count_copy(std::size_t task) {
    if (task >= quorum_.copy_of.size() || !quorum_.copy_of[task]) return;
    auto copied = copied_.at(*quorum_.copy_of[task]);
    if (!copied) --inputs_left_;
    copied = true;
  }

  std::unique_ptr<Policy> policy_;
  Quorum quorum_;
  std::vector<bool> copied_;
  std::size_t inputs_left_;
  std::size_t wait_for_;
};

}  // namespace

std::unique_ptr<Policy> with_stop_rules(std::unique_ptr<Policy> policy, Quorum quorum,
                                        std::size_t inputs, const RoundOptions& options) {
  return std::make_unique<StopRules>(std::move(policy), std::move(quorum), inputs, options);
}

}  // namespace laggard
