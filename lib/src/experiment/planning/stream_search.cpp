#include "experiment/planning/stream_search.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <set>
#include <tuple>
#include <utility>

#include "core/parallel.hpp"
#include "core/require.hpp"
#include "core/units.hpp"
#include "experiment/run/memo.hpp"

namespace laggard {
namespace {

/// The options of one scheme that are worth trying in a stream.
void add_stream_variants(StreamSettings plain, const Goal& goal,
                         std::vector<StreamSettings>& variants) {
  const SchemeDescription& scheme = description_of(plain);
  if (takes<&SchemeOptions::hedge_after>(plain)) {
    for (const auto& [after, budget] : {std::pair("p95", 0.1), {"p90", 0.2}, {"p75", 0.5}}) {
      plain.hedge_after = after;
      plain.hedge_budget = std::min(budget, goal.most_work().value_or(HUGE_VAL) - 1);
      variants.push_back(plain);
    }
  } else if (scheme.only_copies || takes<&SchemeOptions::backup>(plain)) {
    variants.push_back(plain);
  } else {
    const bool has_own_size = takes<&SchemeOptions::group>(plain);
    for (const std::size_t points :
         has_own_size ? std::vector{plain.group} : std::vector<std::size_t>{2, 4, 8}) {
      plain.points = points;
      variants.push_back(plain);
    }
  }
}

class StreamSearch {
 public:
  StreamSearch(StreamSettings base, Goal goal, const Supervision& supervision)
      : base_(std::move(base)),
        goal_(goal),
        supervision_(supervision),
        memo_(std::min(static_cast<double>(base_.max_memory) / 4, 256e6)) {
    StreamSettings plain = base_;
    plain.scheme = "uncoded";
    if (goal_.max_workers) plain.workers = *goal_.max_workers;
    const StreamPlan plan = make_plan(plain);
    require(std::isfinite(plan.capacity),
            "a plan needs to know how long calls take; give a delay, such as trace:FILE");
    require(!goal_.target_agreement || plan.group.workload.classifier,
            "target-agreement is for a classifier, which {} is not; give --target-mse",
            base_.workload);
    base_.rate = plan.settings.rate;
    base_.known_nonlinear = plan.group.workload.known_nonlinear;
    if (!base_.degree) base_.degree = plan.group.workload.degree;

    const double busy = plan.load() * static_cast<double>(plain.workers);
    require(busy < max_workers / 20.0, "this rate keeps {:.0f} workers busy, too many to plan for",
            busy);
    most_ = goal_.max_workers.value_or(static_cast<std::size_t>(4 * busy) + 12);
    fewest_ = std::min(static_cast<std::size_t>(busy) + 1, most_);
    if (!base_.requests) base_.requests = std::max<std::size_t>(20'000, 100 * fewest_);
    base_.warmup = *base_.requests / 10;
    // If answers may be approximate, they are due at the target. Otherwise the deadline only ends
    // the wait for a reply that was lost.
    base_.deadline = goal_.bounds_error() ? *goal_.target_p99 : 10 * *goal_.target_p99;
  }

  StreamChoice run() {
    const std::vector<StreamSettings> variants = all_variants();
    std::vector<std::optional<StreamCandidate>> found(variants.size());
    std::atomic<double> done = 0;
    for_each_in_order(variants.size(), supervision_.threads, [&](std::size_t i) {
      found[i] = fewest_workers(variants[i]);
      supervision_.on_progress("planning", (done += 1) / static_cast<double>(variants.size()));
    });

    StreamChoice choice{base_, goal_};
    for (auto& one : found) choice.candidates.push_back(std::move(*one));
    std::ranges::stable_sort(choice.candidates, {}, [](const StreamCandidate& one) {
      const StreamFigures& f = one.figures;
      return one.meets ? std::tuple(0, static_cast<double>(one.plan.settings.workers),
                                    f.work_per_input.value)
                       : std::tuple(1, std::max(1 - f.answered_share.value, 0.01),
                                    f.latency_p99_ms.value);
    });
    std::set<std::string> seen;
    std::erase_if(choice.candidates, [&](const StreamCandidate& one) {
      return !seen.insert(one.plan.settings.scheme).second;
    });
    choice.warnings = stream_warnings(choice.pick().plan, choice.pick().figures);
    return choice;
  }

 private:
  [[nodiscard]] StreamPlan make_plan(const StreamSettings& settings) {
    const std::scoped_lock lock(mutex_);
    StreamPlan plan = make_stream_plan(settings, maker_);
    plan.group = memo_.applied_to(std::move(plan.group));
    return plan;
  }

  [[nodiscard]] std::vector<StreamSettings> all_variants() {
    std::vector<StreamSettings> variants;
    const SchemeSearch search{.only_exact_answers = !goal_.bounds_error(),
                              .noisy_replies = base_.noise > 0};
    for (const SchemeOptions& options : variants_to_try(base_, search)) {
      StreamSettings plain = base_;
      static_cast<SchemeOptions&>(plain) = options;
      plain.workers = most_;
      if (!plain.upfront && plain.decoder == base_.decoder)
        add_stream_variants(plain, goal_, variants);
    }
    // Curve codes are left out, because they make every request wait for its group. So is a
    // code for some kind of `f`, unless the degree says that this one is of that kind.
    std::erase_if(variants, [&](const StreamSettings& variant) {
      return description_of(variant).layout == TaskLayout::curve ||
             replies_taken_on_trust(variant) > 0 || (variant.points > 1 && variant.points >= most_);
    });
    // A simpler scheme wins a tie.
    std::ranges::stable_sort(variants, {},
                             [](const auto& variant) { return description_of(variant).approach; });
    return variants;
  }

  /// `with_margin` asks the whole of each interval to meet its target.
  [[nodiscard]] StreamCandidate measure(StreamSettings settings, std::size_t workers,
                                        bool with_margin) {
    settings.workers = workers;
    if (with_margin) settings.seed = pilot_seed(settings.seed);
    StreamCandidate one{make_plan(settings)};
    const StreamFigures& f = one.figures = run_stream(one.plan, {supervision_.stop_token});
    throw_if_stopped(supervision_.stop_token);
    const auto worst = [&](const Interval& figure, double Interval::*end) {
      return with_margin && !std::isnan(figure.*end) ? figure.*end : figure.value;
    };
    const Interval& answered = goal_.bounds_error() ? f.answered_share : f.exact_share;
    one.meets =
        worst(f.latency_p99_ms, &Interval::high) <= to_ms(*goal_.target_p99) &&
        worst(answered, &Interval::low) >= *goal_.target_answered && f.refused.value == 0 &&
        (!goal_.target_mse || worst(f.mse, &Interval::high) <= *goal_.target_mse) &&
        (!goal_.target_agreement || worst(f.agreement, &Interval::low) >= *goal_.target_agreement);
    return one;
  }

  /// Bisects on a seed of its own, and then confirms on the user's.
  [[nodiscard]] StreamCandidate fewest_workers(const StreamSettings& settings) {
    std::size_t low =
        std::min(std::max(fewest_, settings.points > 1 ? settings.points + 1 : 1), most_);
    std::size_t high = most_;
    const auto would_do = [&](std::size_t workers) {
      return measure(settings, workers, true).meets;
    };
    if (!would_do(high)) low = high;
    while (low < high) {
      const std::size_t middle = low + (high - low) / 2;
      would_do(middle) ? high = middle : low = middle + 1;
    }
    while (true) {
      StreamCandidate one = measure(settings, high, false);
      if (one.meets || high == most_) {
        // More workers start more spare tasks, so they would not bring it within the budget.
        one.meets &= one.figures.work_per_input.value <=
                     goal_.most_work().value_or(HUGE_VAL) * work_rounding;
        return one;
      }
      high = std::min(high + 1 + high / 20, most_);
    }
  }

  StreamSettings base_;
  Goal goal_;
  const Supervision& supervision_;
  /// The range of workers to search.
  std::size_t fewest_ = 1;
  std::size_t most_ = 1;

  std::mutex mutex_;
  PlanMaker maker_;
  Memo memo_;
};

}  // namespace

bool concerns_stream_search(const Setting& setting) {
  using S = StreamSettings;
  return setting.has(Trait::data | Trait::stragglers | Trait::limit | Trait::helper) ||
         setting.is<&S::rate, &S::requests, &S::arrivals, &S::dispatch, &S::cancel, &S::degree,
                    &S::seed, &S::threads, &Goal::target_mse, &Goal::target_agreement,
                    &Goal::target_answered, &Goal::target_p99, &Goal::budget, &Goal::max_workers>();
}

StreamChoice search_streams(StreamSettings base, Goal goal, const Supervision& supervision) {
  require(base.rate || trace_file(base.arrivals),
          "say how many requests come a second: give --rate");
  require(goal.target_p99.has_value(), "say how fast the answers must be: give --target-p99");
  require(goal.target_p99 <= max_duration / 10, "target-p99 is at most a tenth of a year");
  require(!goal.budget || goal.most_work(),
          "for a stream, the budget is a share of work, such as 125%");
  if (!goal.target_answered) goal.target_answered = 0.99;
  check(goal, 1, false);
  return StreamSearch(std::move(base), goal, supervision).run();
}

}  // namespace laggard
