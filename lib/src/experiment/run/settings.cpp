// The table of a run's settings.
#include "experiment/run/settings.hpp"

#include "experiment/cluster_rows.hpp"

namespace laggard {

template <>
struct Spelling<Nodes> : Choices<Nodes> {
  static constexpr std::array names{"chebyshev", "equispaced", "systematic"};
};
template <>
struct Spelling<Order> : Choices<Order> {
  static constexpr std::array names{"given", "path"};
};
template <>
struct Spelling<DecoderKind> : Choices<DecoderKind> {
  static constexpr std::array names{"own", "kriging"};
};
template <>
struct Spelling<Cancel> : Choices<Cancel> {
  static constexpr std::array names{"at-stop", "never"};
};
template <>
struct Spelling<Balance::Rule> : Choices<Balance::Rule> {
  static constexpr std::array names{"static", "dynamic", "priority", "communication", "adaptive"};
};
template <>
struct Spelling<Smoothing> {
  static Smoothing read(std::string_view text) {
    return text == "auto" ? Smoothing{.automatic = true} : Smoothing{parse_number(text)};
  }
  static SettingValue show(Smoothing field) {
    return field.automatic ? SettingValue("auto") : field.lambda;
  }
};

namespace {

SettingRows<RunSettings> make_rows() {
  using S = RunSettings;
  SettingRows<S> rows;
  rows.group("Workload");
  rows.add<&S::workload>("workload", "NAME", list_choices(workload_names()));
  rows.add<&S::input>("input", "FILE", "Inputs, a row each: NPY, CSV, TSV or IDX");
  rows.add<&S::labels>("labels", "FILE", "The class of each input, to report accuracy");
  rows.add<&S::weights>("weights", "FILE", "Other weights for lenet5");

  rows.group("Scheme");
  rows.add<&S::scheme>("scheme", "NAME", list_choices(scheme_names()));
  rows.add<&S::points>("points", "K", "Inputs a round");
  rows.add<&S::workers>("workers", "N", "Worker actors");
  rows.add<&S::nodes>("nodes", "KIND", "A curve code's nodes: chebyshev, equispaced or systematic");
  rows.add<&S::order>("order", "KIND", "Take a batch as given, or along a short path");
  rows.add<&S::decoder>("decoder", "KIND", "The scheme's own, or kriging");
  rows.add<&S::lambda_enc>("lambda-enc", "L", "Smoothing of LeTCC's encoder");
  rows.add<&S::lambda_dec>("lambda-dec", "L", "Smoothing of LeTCC's decoder; auto cross-validates");
  rows.add<&S::no_estimate>("no-estimate", "",
                            "bacc and letcc decode faster, with no error estimate");
  rows.add<&S::degree>("degree", "G", "For lagrange, the degree of the polynomial f");
  rows.add<&S::hedge_after>("hedge-after", "D",
                            "When hedge sends its backups: a time, or a percentile of the delay");
  rows.add<&S::tasks>("tasks", "T", "How many tasks a code makes; by default one a worker");
  rows.add<&S::balance>("balance", "RULE",
                        "For more tasks than workers: static, dynamic, priority,\n"
                        "communication or adaptive");
  rows.add<&S::grain>("grain", "G", "Inputs that go to a worker as one task");

  rows.group("Stragglers");
  rows.add<&S::delay>("delay", "SPEC", delay_forms);
  add_straggler_rows(rows);
  rows.add<&S::uneven>("uneven", "SIGMA", "Tasks differ in cost: lognormally, with mean 1");
  rows.add<&S::noise>("noise", "SIGMA", "Add normal noise of this size to every reply");

  rows.group("Stopping");
  rows.add<&S::deadline>("deadline", "D", "Stop collecting this long after submission");
  rows.add<&S::wait_for>("wait-for", "M", "Stop sooner, at M replies");
  rows.add<&S::tolerance>("tolerance", "E", "Stop sooner, once the estimated mse is at most E");
  rows.add<&S::cancel>("cancel", "WHEN",
                       "Cancel stragglers at-stop, or never: they finish and are billed");

  rows.group("Running");
  rows.add<&S::rounds>("rounds", "R", "By default 100, or once through the input file");
  rows.add<&S::in_flight>("in-flight", "R", "Keep this many rounds on the cluster at once");
  rows.add<&S::rate>("rate", "R",
                     "Open loop: submit R rounds a second, however late the last one is");
  add_running_rows(rows);
  add_price_rows(rows);
  return rows;
}

}  // namespace

SettingTable<RunSettings> RunSettings::table() {
  static const auto rows = make_rows();
  return rows;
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
