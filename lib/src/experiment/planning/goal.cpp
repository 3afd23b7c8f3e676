#include "experiment/planning/goal.hpp"

#include <cctype>
#include <cmath>

#include "core/limits.hpp"
#include "core/require.hpp"
#include "core/setting_rows.hpp"

namespace laggard {

template <>
struct Spelling<WorkShare> {
  static WorkShare read(std::string_view text) {
    return {parse_number(trim(text.substr(0, text.size() - 1)))};
  }
  static SettingValue show(WorkShare field) { return fmt::format("{}%", field.percent); }
};

/// A share ends in a per cent sign, a time has a unit, and money has none.
template <>
struct Spelling<Budget> {
  static Budget read(std::string_view text) {
    if (text.ends_with('%')) return Spelling<WorkShare>::read(text);
    if (std::isalpha(static_cast<unsigned char>(text.back())) != 0) return parse_duration(text);
    return parse_number(text);
  }
  static SettingValue show(const Budget& field) {
    return std::visit([]<class T>(T value) { return Spelling<T>::show(value); }, field);
  }
};

namespace {

void check_share(std::string_view name, std::optional<double> share) {
  require(!share || (*share > 0 && *share <= 1),
          "{} is a share, above 0 and at most 1, such as 0.99; not {}", name, share.value_or(0));
}

void check_budget(const Goal& goal, bool priced) {
  if (!goal.budget) return;
  if (const auto* share = std::get_if<WorkShare>(&*goal.budget)) {
    require(share->percent >= 100,
            "the budget must be 100% or more, not {}%: 100% is one call of f for each input, and "
            "125% allows a quarter more",
            share->percent);
    return;
  }
  require(goal.most_cost() > 0, "the budget must be above 0");
  require(std::holds_alternative<double>(*goal.budget) == priced, "{}",
          priced ? "with prices, the budget is money per answer, so it has no unit; or give a "
                   "share of work, such as 125%"
                 : "the budget is worker time per round, such as 400ms, or a share of work, such "
                   "as 125%; for money per answer, give --price-hour or --price-gb");
}

}  // namespace

SettingTable<Goal> Goal::table() {
  static const SettingRows<Goal> rows{
      "Goal",
      row<&Goal::target_mse>("target-mse", "E", "The highest acceptable mean squared error"),
      row<&Goal::target_agreement>(
          "target-agreement", "P",
          "For a classifier, the share of inputs that must get the same top class as\n"
          "the exact f gives"),
      row<&Goal::target_answered>(
          "target-answered", "P",
          "The share of inputs that must get an answer; without another target for\n"
          "the error, only exact answers count"),
      row<&Goal::target_p99>(
          "target-p99", "D",
          "The highest acceptable 99th percentile of latency; without it, the plan is\n"
          "the fastest one within the budget"),
      row<&Goal::budget>(
          "budget", "B",
          "The most that may be spent: a share of work such as 125%, where 100% is\n"
          "one call of f per input; or worker time per round, such as 400ms; or, if\n"
          "you give prices, money per answer"),

      "Search",
      row<&Goal::max_workers>("max-workers", "N",
                              "The most workers to try; by default ten times --points"),
      row<&Goal::coding_time>(
          "coding-time", "D",
          "Assume that encoding and decoding take this long, instead of timing them"),
  };
  return rows;
}

double Goal::most_cost() const {
  if (!budget || most_work()) return HUGE_VAL;
  const Duration* time = std::get_if<Duration>(&*budget);
  return time != nullptr ? to_ms(*time) : std::get<double>(*budget);
}

std::optional<double> Goal::most_work() const {
  const WorkShare* share = budget ? std::get_if<WorkShare>(&*budget) : nullptr;
  return share != nullptr ? std::optional(share->percent / 100) : std::nullopt;
}

void check(const Goal& goal, std::size_t points, bool priced) {
  require(goal.bounds_error() || goal.target_answered,
          "say how good the answers must be: give --target-mse, --target-agreement or "
          "--target-answered");
  require(goal.target_p99 || goal.budget,
          "say how fast or how cheap a round must be: give --target-p99 or --budget");
  require(goal.target_mse.value_or(1) > 0,
          "target-mse must be above 0; for exact answers, give --target-answered alone");
  check_share("target-agreement", goal.target_agreement);
  check_share("target-answered", goal.target_answered);
  require(goal.target_p99 != Duration::zero(), "target-p99 must be above 0");
  check_budget(goal, priced);
  if (!goal.max_workers) return;
  check_count("max-workers", *goal.max_workers);
  require(*goal.max_workers >= points, "max-workers is {}, too few to carry {} points",
          *goal.max_workers, points);
}

}  // namespace laggard
