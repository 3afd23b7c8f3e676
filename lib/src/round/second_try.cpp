#include "round/second_try.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "round/scatter.hpp"

namespace laggard {
namespace {

/// How sure a classifier is: the gap between its two highest scores. With no reply, it is less sure
/// than with any.
double margin_of(std::span<const double> scores) {
  if (scores.size() < 2) return scores.empty() ? -1 : 0;
  std::vector<double> sorted(scores.begin(), scores.end());
  std::ranges::nth_element(sorted, sorted.begin() + 1, std::greater());
  return sorted[0] - sorted[1];
}

class SecondTry final : public Policy {
 public:
  SecondTry(std::size_t spares, std::optional<double> backup_cost)
      : spares_(spares), has_backup_(backup_cost), cheap_(backup_cost.value_or(HUGE_VAL)) {}

  void on_start(Control& round) override {
    late_ = unheard_ = inputs_ = has_backup_ ? round.tasks() / 2 : round.tasks();
    unused_ = send_inputs(round, inputs_, spares_);
    // The slack keeps rounding from costing a whole call.
    budget_ = static_cast<double>(unused_.size()) + 1e-9;
    covers_all_ = cheap_ * static_cast<double>(inputs_) <= budget_;
    if (covers_all_) cover_all(round);
    if (budget_ >= std::min(cheap_, 1.0)) {
      round.set_timer(round.time_left() / 2);
      try_again_if_due(round);
    } else {
      has_tried_ = true;
    }
  }

  void on_reply(Control& round, const Arrival& arrival) override {
    // The replies to tasks that were sent as one come in a row.
    if (answered_.empty() || answered_.back() != arrival.worker)
      answered_.push_back(arrival.worker);
    if (arrival.task >= inputs_) return;
    --late_;
    --unheard_;
    try_again_if_due(round);
  }

  void on_failure(Control& round, const Failure& failure) override {
    if (failure.task >= inputs_) return;
    --unheard_;
    try_again_if_due(round);
  }

  void on_timer(Control& round) override { try_again(round); }

 private:
  void cover_all(Control& round) {
    const std::size_t parts = std::min(unused_.size(), inputs_);
    for (std::size_t i = 0; i < parts; ++i) {
      const std::size_t first = i * inputs_ / parts;
      send(round, {inputs_ + first, (i + 1) * inputs_ / parts - first}, unused_[i]);
    }
    unused_.erase(unused_.begin(), unused_.begin() + static_cast<std::ptrdiff_t>(parts));
  }

  void try_again_if_due(Control& round) {
    if (unheard_ == 0 || static_cast<double>(late_) <= budget_) try_again(round);
  }

  void try_again(Control& round) {
    if (std::exchange(has_tried_, true)) return;
    std::vector<std::pair<double, std::size_t>> late;
    for (std::size_t k = 0; k < inputs_; ++k) {
      if (round.has_reply(k)) continue;
      late.emplace_back(has_backup_ ? margin_of(round.reply(inputs_ + k)) : 0, k);
    }
    std::ranges::sort(late);

    // A cheap answer for each input that has none comes before an exact one for any.
    auto bare = std::ranges::count_if(late, [](const auto& one) { return one.first < 0; });
    for (const auto& [margin, k] : late) {
      const bool is_bare = margin < 0;
      if (is_bare) --bare;
      const double reserve = cheap_ < 1 ? cheap_ * static_cast<double>(bare) : 0;
      if (budget_ >= 1 + reserve) {
        send(round, {k}, next_worker(round));
      } else if (is_bare && budget_ >= cheap_) {
        send(round, {inputs_ + k}, next_worker(round));
      }
    }

    // The decoder judges the cheap model by inputs that have both answers.
    for (std::size_t k = 0; !covers_all_ && !late.empty() && k < inputs_; ++k) {
      if (budget_ >= cheap_ && round.has_reply(k)) send(round, {inputs_ + k}, next_worker(round));
    }
  }

  void send(Control& round, TaskRange tasks, std::size_t worker) {
    budget_ -= static_cast<double>(tasks.count) * (tasks.first < inputs_ ? 1 : cheap_);
    round.dispatch(tasks, worker);
  }

  /// One that has answered is idle, and known to work. If there are too few, they get several.
  std::size_t next_worker(const Control& round) {
    const std::size_t known = answered_.size() + unused_.size();
    if (known == 0) return taken_++ % round.workers();
    const std::size_t i = taken_++ % known;
    return i < answered_.size() ? answered_[i] : unused_[i - answered_.size()];
  }

  std::size_t spares_;
  bool has_backup_;
  double cheap_;
  std::size_t inputs_ = 0;
  /// Inputs without a reply of `f`, and without a reply or a failure.
  std::size_t late_ = 0;
  std::size_t unheard_ = 0;
  /// In calls of `f`.
  double budget_ = 0;
  bool covers_all_ = false;
  bool has_tried_ = false;
  std::vector<std::size_t> unused_;
  std::vector<std::size_t> answered_;
  std::size_t taken_ = 0;
};

}  // namespace

Scheme::PolicyFactory second_try(std::size_t spares, std::optional<double> backup_cost) {
  return [=] { return std::make_unique<SecondTry>(spares, backup_cost); };
}

}  // namespace laggard
