// The table of a run's settings.
#include "experiment/run/settings.hpp"

#include "experiment/cluster_rows.hpp"

namespace laggard {

constexpr auto value_names(Cancel) { return std::array{"at-stop", "never"}; }

SettingTable<RunSettings> RunSettings::table() {
  using S = RunSettings;
  using enum Trait;
  static const SettingRows<S> rows{
      "Workload",
      row<&S::workload>(
          "workload", "NAME",
          "The function f that the workers compute, one of:\n" + list_choices(workload_names()),
          data | workload),
      row<&S::input>("input", "FILE", "A file of inputs, one per row: NPY, CSV, TSV or IDX",
                     data | file),
      table_layout_rows<S>(),
      row<&S::labels>("labels", "FILE",
                      "A file with the true class of each input, for measuring accuracy",
                      data | file),
      row<&S::weights>("weights", "FILE",
                       "A file with other weights for lenet5, or with the matrix for matvec",
                       data | file),
      row<&S::random_f>(
          "random-f", "",
          "Declare that f is random, so that sweeps and plans never reuse its results", data),

      "Scheme",
      SchemeOptions::table(),

      "Stragglers (workers whose replies are late or lost)",
      row<&S::delay>(
          "delay", "SPEC",
          std::string("The distribution of the time that a task takes, one of:\n") + delay_forms,
          fault_traits | delay),
      straggler_rows(),
      row<&S::worst>("worst", "",
                     "With --stragglers S, search for the S workers whose loss does most harm",
                     named_workers),
      row<&S::uneven>("uneven", "SIGMA",
                      "Give the tasks unequal costs, lognormal with mean 1 and this sigma",
                      stragglers | reads_input | of_round),
      row<&S::noise>("noise", "SIGMA",
                     "Add normal noise with this standard deviation to every reply",
                     fault_traits | reads_reply),

      "When to stop waiting",
      row<&S::deadline>("deadline", "D",
                        "Stop waiting for replies this long after the round was submitted",
                        stop_rule | of_round),
      row<&S::wait_for>("wait-for", "M", "Stop before the deadline once M replies have arrived",
                        stop_rule | of_round),
      row<&S::tolerance>(
          "tolerance", "E",
          "Stop before the deadline once the estimated mean squared error (mse) is at\n"
          "most E",
          stop_rule | of_round),
      row<&S::cancel>("cancel", "WHEN",
                      "When to cancel the tasks that are still running: at-stop, when the round\n"
                      "stops, or never, so that they finish and count in the cost",
                      stop_rule | overlap | of_round),

      "Running",
      row<&S::rounds>("rounds", "R",
                      "The number of rounds; by default 100, or once through the input file"),
      row<&S::warmup>("warmup", "R",
                      "Run this many rounds first, and leave them out of the figures"),
      row<&S::in_flight>("in-flight", "R",
                         "Keep this many rounds running at once, on the same workers", overlap),
      row<&S::rate>("rate", "R",
                    "Start R rounds per second, whether or not earlier ones have finished",
                    overlap),
      running_rows(),
      memory_row<S>(),
      price_rows(),
  };
  return rows;
}

std::string data_key(const RunSettings& settings) {
  return changed_settings(settings, having(Trait::data));
}

}  // namespace laggard
