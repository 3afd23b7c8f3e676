#include "report/train/train_study.hpp"

#include <algorithm>
#include <optional>
#include <tuple>

#include "core/text.hpp"
#include "experiment/train/train_summary.hpp"
#include "report/prose.hpp"
#include "report/train/gradient_plan.hpp"

namespace laggard {
namespace {

using Trained = TrainResults::Cell;
using Cells = std::vector<const Trained*>;

std::vector<Cells> by_place(const std::vector<Trained>& cells) {
  std::vector<Cells> places;
  for (const Trained& cell : cells) {
    const auto same = std::ranges::find(places, cell.place, [](auto& at) { return at[0]->place; });
    (same == places.end() ? places.emplace_back() : *same).push_back(&cell);
  }
  return places;
}

bool has_learnt(const Trained& cell) {
  return summarize(cell.iterations).train_loss < cell.plan.model.initial_loss - 1e-9;
}

/// The uncoded run with the lowest final training loss. If no uncoded run has learnt anything, the
/// best of the other runs.
const Trained& baseline_of(const Cells& cells) {
  return **std::ranges::min_element(cells, {}, [](const Trained* cell) {
    const double loss = summarize(cell->iterations).train_loss;
    return std::tuple(!has_learnt(*cell), !cell->plan.scheme.is_baseline,
                      has_learnt(*cell) ? loss : 0);
  });
}

/// The time at which a run first reached the baseline's final training loss, allowing for rounding.
std::optional<double> time_to_match(const Trained& cell, const Trained& baseline) {
  const double goal = summarize(baseline.iterations).train_loss * (1 + 1e-6);
  const auto found = std::ranges::find_if(
      cell.iterations, [&](const Iteration& iteration) { return iteration.train_loss <= goal; });
  return found == cell.iterations.end() ? std::nullopt : std::optional(found->time_ms);
}

double time_or_never(const Trained* cell, const Trained& baseline) {
  return time_to_match(*cell, baseline).value_or(HUGE_VAL);
}

/// The runs in the order in which they reached the baseline's final training loss.
Cells by_speed(Cells cells) {
  const Trained& baseline = baseline_of(cells);
  std::ranges::stable_sort(cells, {},
                           [&](const Trained* one) { return time_or_never(one, baseline); });
  return cells;
}

std::string finding(const Cells& cells) {
  const Trained& baseline = baseline_of(cells);
  if (!has_learnt(baseline)) return "no run did better than the weights that it started from.";
  const auto time = [&](const Trained* cell) { return time_or_never(cell, baseline); };
  const Cells order = by_speed(cells);

  std::string text =
      fmt::format("{} is the first to reach a training loss of {:#.4g}, after {}", order[0]->series,
                  summarize(baseline.iterations).train_loss, time_text(time(order[0])));
  const char* joint = ". That is ";
  for (const Trained* other : order) {
    if (other == order[0] || std::isinf(time(other))) continue;
    if (other != &baseline && other != order[1]) continue;
    text += fmt::format("{}{} {}", std::exchange(joint, ", and "),
                        time_against(time(order[0]), time(other)), other->series);
  }
  return text + '.';
}

/// Why the run that won in training is not the code with the shortest expected iteration. Empty if
/// it is that code.
std::string why_winners_differ(const Cells& cells, const IterationTimes::Entry& planned) {
  const Trained& winner = *by_speed(cells).front();
  const auto is_planned = [&](const Trained* cell) {
    const auto& code = cell->plan.scheme.code.options();
    return code.load == planned.d && code.tolerate == planned.s && code.split == planned.m &&
           cell->plan.scheme.dropped == 0;
  };
  if (is_planned(&winner) || !has_learnt(winner)) return "";

  const std::string text = fmt::format(
      "The two winners differ. ({}, {}, {}) is the best on average among the codes that wait for "
      "n - s replies and recover the exact gradient. ",
      planned.d, planned.s, planned.m);
  const auto exact = static_cast<std::size_t>(total(winner.iterations, &Iteration::exact));
  if (exact < winner.iterations.size()) {
    return text + fmt::format("{} did without exactness: {} of its {} were exact.", winner.series,
                              exact, counted(winner.iterations.size(), "gradient"));
  }
  const auto& code = winner.plan.scheme.code.options();
  if (code.construction == GradientCode::Construction::fractional && code.tolerate > 0) {
    return text + fmt::format(
                      "{} is not among them: it needs only one reply from each group of {} "
                      "workers, and so can stop sooner.",
                      winner.series, code.tolerate + 1);
  }
  if (std::ranges::none_of(cells, is_planned)) return text + "No run here trained with that code.";
  return text +
         fmt::format("{} won this one run of {}, which depends on the delays that were drawn.",
                     winner.series, counted(winner.iterations.size(), "iteration"));
}

Figure curves(const Cells& cells, const std::string& title, const std::string& label,
              double Iteration::*field) {
  const TrainSettings& settings = cells.front()->plan.settings;
  const TimeUnit unit(summarize(baseline_of(cells).iterations).time_ms);
  const double highest = 1 + 1.5 * std::abs(cells.front()->plan.model.initial_loss);
  Plot plot{{fmt::format("time ({})", unit.name)}, {label}};
  for (const Trained* cell : cells) {
    Plot::Series& series = plot.series.emplace_back(Plot::Series{cell->series, Plot::Style::line});
    for (const Iteration& i : cell->iterations) {
      // A run that diverges would flatten the others' curves.
      if (std::isnan(i.*field) || i.*field > highest) continue;
      series.points.push_back({.x = i.time_ms / unit.ms,
                               .y = i.*field,
                               .note = fmt::format("iteration {}", i.iteration)});
    }
  }
  return {title,
          fmt::format(
              "It is measured on the {} rows. Times are by the {} clock, {}.",
              field == &Iteration::train_loss ? "training" : "held-out", name_of(settings.clock),
              cells.front()->plan.model.has_executor ? "on real workers" : "with injected delays"),
          std::move(plot)};
}

Figure table(const Cells& cells) {
  const Trained& baseline = baseline_of(cells);
  TextTable table{{"scheme (d, s, m)", "an iteration", "time to match", "training loss",
                   "held-out loss", "accuracy", "AUC", "exact gradients", "worker time"}};
  for (const Trained* cell : cells) {
    const TrainSummary s = summarize(cell->iterations);
    const auto matched = time_to_match(*cell, baseline);
    table.rows.push_back(
        {cell->series, time_text(s.iteration_ms, 1.96 * s.iteration_se_ms),
         matched ? time_text(*matched) : "never", score_text(s.train_loss), score_text(s.loss),
         percent_text(s.accuracy), score_text(s.auc),
         fmt::format("{} of {}", total(cell->iterations, &Iteration::exact), s.iterations),
         time_text(s.worker_ms)});
  }
  return {"At the end",
          fmt::format("The mean time of an iteration is given with its 95% interval. The time to "
                      "match is how long a run took to reach the final training loss of {}.",
                      baseline.series),
          std::move(table)};
}

Section training_section(const Cells& cells) {
  const TrainPlan& plan = cells.front()->plan;
  const bool holds_out = plan.model.test_rows > 0;
  std::vector<Figure> figures{curves(cells, "Loss against time", "loss",
                                     holds_out ? &Iteration::loss : &Iteration::train_loss)};
  if (holds_out && plan.logistic) {
    figures.push_back(curves(cells, "AUC against time", "AUC", &Iteration::auc));
  } else if (holds_out && !std::isnan(summarize(cells.front()->iterations).accuracy)) {
    figures.push_back(curves(cells, "Accuracy against time", "accuracy", &Iteration::accuracy));
  }
  figures.push_back(table(cells));
  return {
      cells.front()->place.empty() ? "Training" : "Training at " + cells.front()->place,
      fmt::format("The model is {} on {}, with {} and {}. It trains on {}, with compute {} and "
                  "comm {}, and every scheme meets the same delays. In a code (d, s, m), a worker "
                  "holds d subsets of the data and sends 1/m of a gradient, and the master does "
                  "without the slowest s workers.",
                  plan.model.kind, plan.model.data, counted(plan.model.training_rows, "row"),
                  counted(plan.model.weights, "weight"), counted(plan.settings.workers, "worker"),
                  plan.settings.compute, plan.settings.comm),
      std::move(figures)};
}

Figure stability_figure(const std::vector<Stability>& points) {
  Plot plot{.x = {"workers, n", true},
            .y = {"largest error", true},
            .series = {{"stable"}, {"vandermonde"}},
            .rules = {{"exact to six digits", GradientCode::exact_within}}};
  for (const auto& [size, stable, vandermonde] : points) {
    const auto n = static_cast<double>(size.workers);
    const std::string note = fmt::format("s = {}, m = {}", size.tolerate, size.split);
    plot.series[0].points.push_back({.x = n, .y = stable, .note = note});
    plot.series[1].points.push_back(
        {.x = n, .y = vandermonde < 1e12 ? vandermonde : NAN, .note = note});
  }
  return {"Decoding error against n",
          "The error is that of the worst coordinate, relative to the largest entry of a partial "
          "gradient. It is the worst over every contiguous set of s stragglers and 200 random "
          "sets, where s is about n/8. Errors beyond 10¹² are off the scale.",
          std::move(plot)};
}

}  // namespace

Study train_study(const TrainResults& results) {
  constexpr std::size_t most_places = 24;
  Study study{results.scenario.name, results.scenario.description, {}, results.warnings};
  Section codes{"The codes"};
  if (results.times) {
    study.findings.push_back(gradient_plan_finding(*results.times));
    codes.figures.push_back(gradient_plan_figure(results.cells[0].plan.settings, *results.times));
  }
  if (!results.stability.empty()) codes.figures.push_back(stability_figure(results.stability));

  std::vector<Cells> places = by_place(results.cells);
  if (places.size() > most_places) {
    study.warnings.push_back(
        fmt::format("the report draws the first {} of {} places; results.csv has all", most_places,
                    places.size()));
    places.resize(most_places);
  }
  for (const Cells& cells : places) {
    const std::string& place = cells.front()->place;
    study.findings.push_back((place.empty() ? "In training, " : "At " + place + ", ") +
                             finding(cells));
    // The expected times are those of the first place.
    if (results.times && &cells == places.data()) {
      std::string reason = why_winners_differ(cells, results.times->best());
      if (!reason.empty()) study.findings.push_back(std::move(reason));
    }
    study.sections.push_back(training_section(cells));
  }
  if (!codes.figures.empty()) study.sections.push_back(std::move(codes));
  study.sections.push_back({"Scenario", "", {{"", "", Listing{results.scenario.text}}}});
  for (const Trained& cell : results.cells) {
    for (const std::string& warning : cell.warnings) {
      study.warnings.push_back(fmt::format("with {}{}{}, {}", cell.series,
                                           cell.place.empty() ? "" : " at ", cell.place, warning));
    }
  }
  return study;
}

}  // namespace laggard
