#include <laggard/round/hedge.hpp>

#include <iterator>
#include <set>
#include <vector>

#include "round/scatter.hpp"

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
    for (std::size_t task = 0; task < round.tasks(); ++task) idle_.erase(worker_of(task));
  }

  void on_reply(Control& /*round*/, const Arrival& arrival) override {
    answered_.insert(arrival.worker);
  }

  void on_failure(Control& round, const Failure& failure) override { back_up(round, failure.task); }

  void on_timer(Control& round) override {
    for (std::size_t task = 0; task < round.tasks(); ++task) back_up(round, task);
  }

 private:
  void back_up(Control& round, std::size_t task) {
    if (round.has_reply(task) || backed_up_[task]) return;
    backed_up_[task] = true;
    // Across the cluster from the first copy, so that one burst does not take both.
    const std::size_t opposite = (worker_of(task) + round.workers() / 2) % round.workers();
    std::set<std::size_t>& free = idle_.empty() ? answered_ : idle_;
    round.dispatch(task, free.empty() ? opposite : take_least_loaded(round, free, opposite));
  }

  /// Among equal loads, it takes the first at or after `from`, going round.
  static std::size_t take_least_loaded(const Control& round, std::set<std::size_t>& workers,
                                       std::size_t from) {
    const auto wrapped = [&](auto at) { return at == workers.end() ? workers.begin() : at; };
    const auto first = wrapped(workers.lower_bound(from));
    auto best = first;
    for (auto at = wrapped(std::next(first)); at != first && round.load(*best) > 0;
         at = wrapped(std::next(at))) {
      if (round.load(*at) < round.load(*best)) best = at;
    }
    return workers.extract(best).value();
  }

  Duration after_;
  std::vector<bool> backed_up_;
  /// Workers that have had no task of this round, and those that have answered theirs.
  std::set<std::size_t> idle_;
  std::set<std::size_t> answered_;
};

}  // namespace

Scheme::PolicyFactory hedge(Duration after) {
  return [after] { return std::make_unique<Hedge>(after); };
}

}  // namespace laggard
