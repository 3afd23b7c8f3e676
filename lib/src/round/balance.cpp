#include <laggard/round/balance.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <span>
#include <tuple>
#include <utility>

#include "core/golden_sequence.hpp"
#include "core/require.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "round/scatter.hpp"

namespace laggard {
namespace {

using Rule = Balance::Rule;

/// The tasks in batches, in the order in which they are handed out.
std::vector<TaskRange> batches_of(const Control& round, const Balance& options) {
  require(options.priorities.empty() || options.priorities.size() >= round.tasks(),
          "there are {} tasks, but only {}", round.tasks(),
          counted(options.priorities.size(), "priority"));
  const auto urgency = [&](const TaskRange& batch, double number) {
    if (options.rule == Rule::priority && !options.priorities.empty()) {
      return std::ranges::max(std::span(options.priorities).subspan(batch.first, batch.count));
    }
    if (options.rule == Rule::priority || options.rule == Rule::communication_aware) {
      return round.cost(batch);
    }
    return options.interleave ? 0 : -number;
  };

  struct Ranked {
    std::pair<double, double> key;
    TaskRange batch;
  };
  std::vector<Ranked> ranked;
  for (std::size_t first = 0; first < round.tasks(); first += ranked.back().batch.count) {
    const TaskRange batch{first, std::min(options.grain, round.tasks() - first)};
    const auto number = static_cast<double>(ranked.size());
    const double place = options.interleave ? golden_sequence(ranked.size()) : number;
    ranked.push_back({{-urgency(batch, number), place}, batch});
  }
  std::ranges::sort(ranked, {}, &Ranked::key);
  std::vector<TaskRange> batches(ranked.size());
  std::ranges::transform(ranked, batches.begin(), &Ranked::batch);
  return batches;
}

class InTurn final : public Policy {
 public:
  explicit InTurn(Balance options) : options_(std::move(options)) {}

  void on_start(Control& round) override {
    const std::vector<TaskRange> batches = batches_of(round, options_);
    const std::vector<std::size_t> workers = choose_workers(round, batches.size());
    // After a lap, copies would go to the same workers again, so each lap is shifted by one.
    const std::size_t lap = std::lcm(options_.copies_apart / options_.grain, round.workers());
    for (std::size_t i = 0; i < batches.size(); ++i) {
      round.dispatch(batches[i], workers[(i + (lap > 0 ? i / lap : 0)) % workers.size()]);
    }
  }

 private:
  Balance options_;
};

/// Keeps one batch at each worker.
class OnDemand : public Policy {
 public:
  void on_reply(Control& round, const Arrival& arrival) final {
    heard(round, arrival.worker, arrival.at);
  }
  void on_failure(Control& round, const Failure& failure) final {
    heard(round, failure.worker, failure.at);
  }

 protected:
  void start(Control& round, std::size_t batches) {
    awaited_.resize(round.workers());
    for (const std::size_t worker : choose_workers(round, batches)) feed(round, worker, {});
  }

  /// The worker's next batch, which is empty once no tasks are left.
  virtual TaskRange next(const Control& round, std::size_t worker, Duration now) = 0;

 private:
  void heard(Control& round, std::size_t worker, Duration now) {
    if (--awaited_[worker] == 0) feed(round, worker, now);
  }

  void feed(Control& round, std::size_t worker, Duration now) {
    const TaskRange batch = next(round, worker, now);
    awaited_[worker] = batch.count;
    if (batch.count > 0) round.dispatch(batch, worker);
  }

  std::vector<std::size_t> awaited_;
};

class Dynamic final : public OnDemand {
 public:
  explicit Dynamic(Balance options) : options_(std::move(options)) {}

  void on_start(Control& round) override {
    batches_ = batches_of(round, options_);
    start(round, batches_.size());
  }

 private:
  TaskRange next(const Control& /*round*/, std::size_t /*worker*/, Duration /*now*/) override {
    return sent_ < batches_.size() ? batches_[sent_++] : TaskRange{0, 0};
  }

  Balance options_;
  std::vector<TaskRange> batches_;
  std::size_t sent_ = 0;
};

class Adaptive final : public OnDemand {
 public:
  explicit Adaptive(std::size_t grain) : grain_(grain) {}

  void on_start(Control& round) override {
    records_.resize(round.workers());
    start(round, (round.tasks() - 1) / grain_ + 1);
  }

 private:
  struct Record {
    std::size_t last_batch = 0;
    std::size_t done = 0;
    /// Tasks a nanosecond, overheads included.
    double pace = 0;
  };

  TaskRange next(const Control& round, std::size_t worker, Duration now) override {
    Record& record = records_[worker];
    const std::size_t left = round.tasks() - sent_;
    std::size_t size = grain_;
    if (record.last_batch > 0) {
      if (record.done == 0) ++paces_known_;
      record.done += record.last_batch;
      const double pace =
          static_cast<double>(record.done) / std::max(static_cast<double>(now.count()), 1.0);
      total_pace_ += pace - std::exchange(record.pace, pace);
      // A worker that has not been heard from is taken to be as fast as the others.
      const double share = pace / total_pace_ * paces_known_ / static_cast<double>(round.workers());
      const auto half =
          static_cast<std::size_t>(std::lround(static_cast<double>(left) * share / 2));
      size = std::max(grain_, std::min(half, 4 * record.last_batch));
    }
    record.last_batch = std::min(size, left);
    return {std::exchange(sent_, sent_ + record.last_batch), record.last_batch};
  }

  std::size_t grain_;
  std::vector<Record> records_;
  double paces_known_ = 0;
  double total_pace_ = 0;
  std::size_t sent_ = 0;
};

class EarliestFinish final : public Policy {
 public:
  explicit EarliestFinish(Balance options) : options_(std::move(options)) {}

  void on_start(Control& round) override {
    batches_ = batches_of(round, options_);
    link_free_.resize(round.workers());
    worker_free_.resize(round.workers());
    for (std::size_t worker = 0; worker < round.workers(); ++worker) {
      const Forecast forecast = round.forecast(batches_.front(), worker);
      const Duration busy = scaled(forecast.working, static_cast<double>(round.load(worker)));
      by_speed_[{forecast.working, forecast.sending, forecast.latency}].emplace(busy, worker);
    }
    on_timer(round);
  }

  /// Sends one batch for each event. Batches of a single event would go onto the link in the
  /// round's seeded order, and not in the order that was planned.
  void on_timer(Control& round) override {
    const TaskRange batch = batches_[sent_++];
    // Among workers of one speed, the best is among the first to be free.
    constexpr std::size_t most_tried = 64;
    Slot best{.back = Duration::max()};
    std::pair<Queue*, Queue::iterator> entry;
    for (auto& [speed, queue] : by_speed_) {
      auto next = queue.begin();
      for (std::size_t tried = 0; tried < most_tried && next != queue.end(); ++tried, ++next) {
        const Slot one = slot(round, batch, next->second);
        if (std::tie(best.back, best.worker) < std::tie(one.back, one.worker)) continue;
        best = one;
        entry = {&queue, next};
      }
    }
    entry.first->erase(entry.second);
    entry.first->emplace(best.done, best.worker);
    link_free_[best.link] = best.sent;
    worker_free_[best.worker] = best.done;
    round.dispatch(batch, best.worker);
    if (sent_ < batches_.size()) round.set_timer({});
  }

 private:
  struct Slot {
    std::size_t worker, link;
    Duration sent, done, back;
  };
  /// Workers, by when they will be free.
  using Queue = std::set<std::pair<Duration, std::size_t>>;

  [[nodiscard]] Slot slot(Control& round, TaskRange batch, std::size_t worker) const {
    const Forecast forecast = round.forecast(batch, worker);
    const std::size_t link = forecast.shared_link ? 0 : worker;
    const Duration sent = std::min(link_free_[link] + forecast.sending, max_duration);
    // Each task of another round is assumed to take as long as this batch.
    const Duration others = scaled(forecast.working, static_cast<double>(round.load(worker)));
    const Duration begun = std::max({sent + forecast.latency, worker_free_[worker], others});
    const Duration done = std::min(begun + forecast.working, max_duration);
    return {worker, link, sent, done, done + forecast.replying + forecast.latency};
  }

  Balance options_;
  std::vector<TaskRange> batches_;
  std::size_t sent_ = 0;
  std::vector<Duration> link_free_;
  std::vector<Duration> worker_free_;
  std::map<std::array<Duration, 3>, Queue> by_speed_;
};

}  // namespace

Scheme::PolicyFactory balance(Balance options) {
  require(options.grain >= 1, "the grain must be 1 or more");
  require(std::ranges::none_of(options.priorities, [](double p) { return std::isnan(p); }),
          "a priority is NaN");
  return [options = std::move(options)]() -> std::unique_ptr<Policy> {
    if (options.rule == Rule::in_turn) return std::make_unique<InTurn>(options);
    if (options.rule == Rule::adaptive) return std::make_unique<Adaptive>(options.grain);
    if (options.rule == Rule::communication_aware) return std::make_unique<EarliestFinish>(options);
    return std::make_unique<Dynamic>(options);
  };
}

}  // namespace laggard
