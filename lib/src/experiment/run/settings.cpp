// The table of a run's settings.
#include "experiment/run/settings.hpp"

#include "experiment/cluster_rows.hpp"

namespace laggard {

template <>
struct Spelling<Cancel> : Choices<Cancel> {
  static constexpr std::array names{"at-stop", "never"};
};

namespace {

SettingRows<RunSettings> make_rows() {
  using S = RunSettings;
  using enum Trait;
  SettingRows<S> rows;
  rows.group("Workload");
  rows.add<&S::workload>(
      "workload", "NAME",
      "The function f that the workers compute, one of:\n" + list_choices(workload_names()),
      data | workload);
  rows.add<&S::input>("input", "FILE", "A file of inputs, one per row: NPY, CSV, TSV or IDX",
                      data | file);
  rows.add<&S::no_header>("no-header", "",
                          "Read the first row of the input table as data, not as a header", data);
  rows.add<&S::ignore_columns>(
      "ignore-columns", "A,B",
      "Skip these columns of the input table, given by name or by position from 1", data);
  rows.add<&S::labels>("labels", "FILE",
                       "A file with the true class of each input, for measuring accuracy",
                       data | file);
  rows.add<&S::weights>("weights", "FILE",
                        "A file with other weights for lenet5, or with the matrix for matvec",
                        data | file);
  rows.add<&S::random_f>(
      "random-f", "", "Declare that f is random, so that sweeps and plans never reuse its results",
      data);

  rows.group("Scheme");
  rows.add(SchemeOptions::table());

  rows.group("Stragglers (workers whose replies are late or lost)");
  rows.add<&S::delay>(
      "delay", "SPEC",
      std::string("The distribution of the time that a task takes, one of:\n") + delay_forms,
      fault_traits | delay);
  add_straggler_rows(rows);
  rows.add<&S::worst>("worst", "",
                      "With --stragglers S, search for the S workers whose loss does most harm",
                      named_workers);
  rows.add<&S::uneven>("uneven", "SIGMA",
                       "Give the tasks unequal costs, lognormal with mean 1 and this sigma",
                       stragglers | reads_input | of_round);
  rows.add<&S::noise>("noise", "SIGMA",
                      "Add normal noise with this standard deviation to every reply",
                      fault_traits | reads_reply);

  rows.group("When to stop waiting");
  rows.add<&S::deadline>("deadline", "D",
                         "Stop waiting for replies this long after the round was submitted",
                         stop_rule | of_round);
  rows.add<&S::wait_for>("wait-for", "M", "Stop before the deadline once M replies have arrived",
                         stop_rule | of_round);
  rows.add<&S::tolerance>(
      "tolerance", "E",
      "Stop before the deadline once the estimated mean squared error (mse) is at\n"
      "most E",
      stop_rule | of_round);
  rows.add<&S::cancel>("cancel", "WHEN",
                       "When to cancel the tasks that are still running: at-stop, when the round\n"
                       "stops, or never, so that they finish and count in the cost",
                       stop_rule | overlap | of_round);

  rows.group("Running");
  rows.add<&S::rounds>("rounds", "R",
                       "The number of rounds; by default 100, or once through the input file");
  rows.add<&S::warmup>("warmup", "R",
                       "Run this many rounds first, and leave them out of the figures");
  rows.add<&S::in_flight>("in-flight", "R",
                          "Keep this many rounds running at once, on the same workers", overlap);
  rows.add<&S::rate>(
      "rate", "R", "Start R rounds per second, whether or not earlier ones have finished", overlap);
  add_running_rows(rows);
  add_price_rows(rows);
  return rows;
}

}  // namespace

SettingTable<RunSettings> RunSettings::table() {
  static const auto rows = make_rows();
  return rows;
}

std::string data_key(const RunSettings& settings) {
  return changed_settings(settings, [](const Setting& one) { return one.has(Trait::data); });
}

std::string_view name_of(StopReason reason) {
  constexpr std::array names{"all",      "enough",    "wait_for", "tolerance",
                             "deadline", "cancelled", "shutdown"};
  return names.at(static_cast<std::size_t>(reason));
}

std::string_view name_of(TaskRecord::Fate fate) {
  constexpr std::array names{"replied", "failed", "lost", "late", "never_started"};
  return names.at(static_cast<std::size_t>(fate));
}

std::string_view name_of(Status status) {
  constexpr std::array names{"missing", "approximate", "exact"};
  return names.at(static_cast<std::size_t>(status));
}

}  // namespace laggard
