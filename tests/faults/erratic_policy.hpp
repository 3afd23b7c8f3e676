#pragma once

#include <cstddef>

#include <laggard/runtime/policy.hpp>

#include "faults/seeded.hpp"

namespace laggard::simulation {

/// Does at random all that a policy may, and now and then throws.
class ErraticPolicy final : public Policy {
 public:
  struct Tantrum {};

  explicit ErraticPolicy(Dice& dice) : dice_(dice) {}

  void on_start(Control& round) override {
    for (std::size_t i = 0; i < round.tasks(); ++i) send(round);
    act(round);
  }
  void on_reply(Control& round, const Arrival&) override { act(round); }
  void on_failure(Control& round, const Failure&) override { act(round); }
  void on_timer(Control& round) override { act(round); }
  void on_estimate(Control& round, const Estimate&) override { act(round); }

 private:
  void send(Control& round) {
    const std::size_t first = dice_.below(round.tasks());
    const std::size_t count = dice_.one_in(3) ? dice_.from_1_to(round.tasks() - first) : 1;
    round.dispatch({first, count}, dice_.below(round.workers()));
  }

  void act(Control& round) {
    if (acts_left_ == 0) return;
    --acts_left_;
    if (dice_.one_in(3)) send(round);
    if (dice_.one_in(4)) round.set_timer(dice_.ms_below(6));
    if (dice_.one_in(4)) round.request_estimate();
    if (dice_.one_in(40)) round.stop(StopReason::enough);
    if (dice_.one_in(80)) throw Tantrum();
  }

  Dice& dice_;
  /// Without a limit it could go on for ever at one instant.
  int acts_left_ = 30;
};

}  // namespace laggard::simulation
