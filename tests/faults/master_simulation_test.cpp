// One master, behind a network that loses, repeats and reorders its answers at will.
#include <map>
#include <memory>
#include <set>

#include "core/overloaded.hpp"
#include "faults/erratic_policy.hpp"
#include "runtime/master.hpp"
#include "support/catch.hpp"

namespace laggard::simulation {
namespace {

class MasterSimulation {
 public:
  explicit MasterSimulation(std::uint64_t seed)
      : dice_(seed),
        master_({.tasks = dice_.from_1_to(6), .workers = dice_.from_1_to(4), .reply_width = 1},
                std::make_unique<ErraticPolicy>(dice_)) {}

  Verdict run() {
    send(Master::Started{});
    while (!on_the_way_.empty()) {
      if (dice_.one_in(40)) send(Master::Interrupted{StopReason::cancelled});
      send(dice_.take(on_the_way_));
    }
    send(Master::Interrupted{StopReason::deadline});
    send(Master::Interrupted{StopReason::shutdown});
    verdict_.expect(stops_ == 1, "the master stops exactly once");
    check(master_.take_summary());
    return verdict_;
  }

 private:
  void send(Master::Event event) {
    const bool had_stopped = stops_ > 0;
    if (const auto* answer = std::get_if<Master::Answered>(&event); answer && !had_stopped) {
      note(*answer);
    }
    const auto actions = master_.handle(now_ += dice_.ms_below(2), std::move(event));
    verdict_.expect(actions.empty() || !had_stopped, "a master that has stopped does nothing");
    const Overloaded act{
        [&](const Master::Dispatch& dispatch) { answer(dispatch); },
        [&](Master::SetTimer) { on_the_way_.emplace_back(Master::TimerFired{}); },
        [&](Master::Judge) { on_the_way_.emplace_back(Estimate{}); },
        [&](Master::Stop) { ++stops_; },
    };
    for (const Master::Action& action : actions) std::visit(act, action);
  }

  /// Not at all, once or several times, and each time with values of its own.
  void answer(const Master::Dispatch& dispatch) {
    dispatched_[dispatch.ticket] = dispatch.tasks;
    for (std::size_t copies = dice_.below(4); copies > 0; --copies) {
      Result result = dice_.one_in(5) ? Result::failed(Failure::Cause::threw, "no")
                                      : Result{std::vector(dispatch.tasks.count, ++last_value_)};
      on_the_way_.emplace_back(Master::Answered{dispatch.ticket, std::move(result)});
    }
  }

  /// The rule, stated anew: a ticket's first answer counts, and a task's first reply.
  void note(const Master::Answered& answer) {
    if (!answered_.insert(answer.ticket).second || answer.result.fault) return;
    const auto [first, count] = dispatched_.at(answer.ticket);
    for (std::size_t i = 0; i < count; ++i) expected_.emplace(first + i, answer.result.values[i]);
  }

  void check(const Master::Summary& summary) {
    const Replies& replies = summary.replies;
    // A policy that throws cuts short the batch that it was hearing of.
    verdict_.expect(summary.error || replies.tasks.size() == expected_.size(),
                    "every task that was answered in time has a reply");
    verdict_.expect(summary.arrived.size() == replies.tasks.size(), "a task arrives once");
    for (const std::size_t task : replies.tasks) {
      verdict_.expect(expected_.contains(task) && (*replies.values)[task][0] == expected_[task],
                      "a task's first reply is the one that counts");
    }
  }

  Dice dice_;
  Master master_;
  Verdict verdict_;
  Duration now_{};
  int stops_ = 0;
  double last_value_ = 0;
  std::vector<Master::Event> on_the_way_;
  std::map<std::size_t, TaskRange> dispatched_;
  std::set<std::size_t> answered_;
  std::map<std::size_t, double> expected_;
};

}  // namespace

TEST_CASE("a master keeps its promises, however its answers come", "[simulation]") {
  for_each_seed([](std::uint64_t seed) { return MasterSimulation(seed).run(); });
}

}  // namespace laggard::simulation
