#include "report/train/train_report.hpp"

#include "core/text.hpp"
#include "experiment/train/train_summary.hpp"
#include "report/csv_row.hpp"
#include "report/prose.hpp"
#include "report/text_table.hpp"
#include "report/train/train_object.hpp"

namespace laggard {
namespace {

constexpr int schema = 1;

/// The first iteration that was evaluated, the last, and a few between at growing gaps.
TextTable progress_table(std::span<const Iteration> iterations) {
  TextTable table{{"iteration", "time", "training loss", "held-out loss", "accuracy", "AUC"}};
  double next = 1;
  for (const Iteration& i : iterations) {
    if (&i != &iterations.back() && (std::isnan(i.train_loss) || i.iteration < next)) continue;
    next = 2 * i.iteration;
    table.rows.push_back({fmt::format("{}", i.iteration), time_text(i.time_ms),
                          score_text(i.train_loss), score_text(i.loss), percent_text(i.accuracy),
                          score_text(i.auc)});
  }
  return table;
}

}  // namespace

std::string train_text(const TrainedRun& run) {
  const TrainSettings& settings = run.plan.settings;
  const TrainableModel& model = run.plan.model;
  const GradientCode& code = run.plan.scheme.code;
  std::string text = fmt::format(
      "logistic regression on {}, by the {} clock\n"
      "{} for training and {} held out, {}\n"
      "{} on {} and {}, as (d, s, m); a reply is {}\n"
      "compute {}, comm {}, seed {}\n",
      model.data, name_of(settings.clock), counted(model.training_rows, "row"), model.test_rows,
      counted(model.weights, "weight"), scheme_label(run.plan), counted(settings.workers, "worker"),
      counted(code.options().subsets, "subset"),
      counted(code.message_length(model.weights), "number"), settings.compute, settings.comm,
      settings.seed);
  if (run.iterations.empty()) return text;

  const TrainSummary summary = summarize(run.iterations, run.plan.settings);
  text += fmt::format("\n{}\nAn iteration took {} on average",
                      to_text(progress_table(run.iterations)), time_text(summary.iteration_ms));
  if (summary.iterations > 1)
    text += " (standard error " + time_text(summary.iteration_se_ms) + ")";
  text += fmt::format(".\n{} of {} came out exact.", total(run.iterations, &Iteration::exact),
                      counted(run.iterations.size(), "gradient"));
  if (!std::isnan(summary.gradient_error_max)) {
    text += fmt::format(" The largest error was {:.1e}.", summary.gradient_error_max);
  }
  if (!std::isnan(summary.liars_caught_share))
    text += fmt::format(" It caught {} of the liars.", percent_text(summary.liars_caught_share));
  if (settings.has_money()) {
    text += fmt::format("\nIts modelled cost is {:.3g}.", summary.modelled_money);
  }
  if (settings.watts) {
    text += fmt::format("\nIts modelled energy is {:.3g} J.", summary.modelled_joules);
  }
  return text + '\n';
}

Json train_object(const TrainedRun& run) {
  const TrainableModel& model = run.plan.model;
  const GradientCode& code = run.plan.scheme.code;
  Json json{{"config", config_json(run.plan.settings)},
            {"data", model.data},
            {"training_rows", model.training_rows},
            {"test_rows", model.test_rows},
            {"gradient_length", model.weights},
            {"reply_length", code.message_length(model.weights)},
            {"code",
             {{"n", code.options().workers},
              {"k", code.options().subsets},
              {"d", code.options().load},
              {"s", code.options().tolerate + run.plan.scheme.dropped},
              {"m", code.options().split}}},
            {"clock", name_of(run.plan.settings.clock)}};
  json.update(fields_json(summarize(run.iterations, run.plan.settings)));
  json["warnings"] = run.warnings;
  json["curve"] = Json::array();
  for (const Iteration& i : run.iterations) {
    if (std::isnan(i.train_loss)) continue;
    json["curve"].push_back({{"iteration", number_json(i.iteration)},
                             LAGGARD_VALUES(i, time_ms, train_loss, loss, accuracy, auc)});
  }
  return json;
}

std::string train_json(const TrainedRun& run, bool interrupted) {
  Json json = versioned({{"interrupted", interrupted}});
  json.update(train_object(run));
  return dump(json, 2);
}

std::string train_records(const TrainedRun& run) {
  return CsvRow::file_of(run.iterations, [&](CsvRow& row, const Iteration& iteration) {
    row.add("schema", std::to_string(schema));
    row.add("clock", std::string(name_of(run.plan.settings.clock)));
    row.add_fields(iteration);
  });
}

}  // namespace laggard
