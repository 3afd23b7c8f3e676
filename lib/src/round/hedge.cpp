#include <laggard/round/hedge.hpp>

#include <set>
#include <vector>

#include "round/policies.hpp"

namespace laggard {
namespace {

class Hedge final : public Scatter {
 public:
  explicit Hedge(Duration after) : after_(after) {}

  void on_start(Control& round) override {
    Scatter::on_start(round);
    round.set_timer(after_);
    backed_up_.resize(round.tasks());
    for (std::size_t worker = 0; worker < round.workers(); ++worker) {
      idle_.insert(idle_.end(), worker);
    }
    for (std::size_t task = 0; task < round.tasks(); ++task) idle_.erase(first_worker(round, task));
  }

  void on_reply(Control& /*round*/, const Arrival& arrival) override {
    answered_.insert(arrival.worker);
  }

  void on_failure(Control& round, const Failure& failure) override { back_up(round, failure.task); }

  void on_timer(Control& round) override {
    for (std::size_t task = 0; task < round.tasks(); ++task) back_up(round, task);
  }

 private:
  static std::size_t first_worker(const Control& round, std::size_t task) {
    return spread(task, round.tasks(), round.workers());
  }

  void back_up(Control& round, std::size_t task) {
    if (round.has_reply(task) || backed_up_[task]) return;
    backed_up_[task] = true;
    // Across the cluster from the first copy, so that one burst does not take both.
    std::size_t worker = (first_worker(round, task) + round.workers() / 2) % round.workers();
    if (std::set<std::size_t>& free = idle_.empty() ? answered_ : idle_; !free.empty()) {
      const auto next = free.lower_bound(worker);
      worker = free.extract(next == free.end() ? free.begin() : next).value();
    }
    round.dispatch(task, worker);
  }

  Duration after_;
  std::vector<bool> backed_up_;
  /// Workers that have had no task, and those that are free again.
  std::set<std::size_t> idle_;
  std::set<std::size_t> answered_;
};

}  // namespace

Scheme::PolicyFactory hedge(Duration after) {
  return [after] { return std::make_unique<Hedge>(after); };
}

}  // namespace laggard
