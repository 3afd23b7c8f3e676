// The table of the schemes' options.
#include "round/scheme_options.hpp"

#include "round/schemes.hpp"

namespace laggard {

constexpr auto value_names(Nodes) { return std::array{"chebyshev", "equispaced", "systematic"}; }
constexpr auto value_names(Order) { return std::array{"given", "path"}; }
constexpr auto value_names(Placement) { return std::array{"given", "spread"}; }
constexpr auto value_names(DecoderKind) { return std::array{"own", "kriging"}; }
constexpr auto value_names(Balance::Rule) {
  return std::array{"static", "dynamic", "priority", "communication", "adaptive"};
}

namespace {

auto options_of_single_schemes() {
  std::vector<SettingTable<SchemeOptions>> tables;
  for (const SchemeDescription& scheme : built_in_schemes())
    tables.emplace_back(scheme.own_options);
  return tables;
}

}  // namespace

SettingTable<SchemeOptions> SchemeOptions::table() {
  using S = SchemeOptions;
  using enum Trait;
  constexpr Traits dispatch_option = scheme_option | of_round;
  static const SettingRows<S> rows{
      row<&S::scheme>("scheme", "NAME",
                      "How inputs become tasks, and replies become answers, one of:\n" +
                          list_choices(scheme_names()) +
                          ".\n"
                          "bacc is Berrut Approximated Coded Computing, and letcc is\n"
                          "Learning-Theoretic Coded Computing. These two, spline and lagrange are\n"
                          "curve codes: their tasks lie on a curve through the inputs",
                      scheme | code | of_round),
      row<&S::points>("points", "K", "The number of inputs in each round", code | of_round),
      row<&S::workers>("workers", "N", "The number of workers", code | of_cluster),
      row<&S::nodes>("nodes", "KIND",
                     "For bacc and letcc, how the inputs and tasks are spaced along the curve:\n"
                     "chebyshev, equispaced or systematic",
                     code_option),
      row<&S::order>("order", "KIND",
                     "The order in which a curve code visits the inputs: as given, or along a\n"
                     "short path through them (path)",
                     code_option),
      row<&S::placement>(
          "placement", "KIND",
          "Which workers get neighbouring points of the curve: neighbouring workers\n"
          "(given), or workers far apart (spread), which helps when losses come in\n"
          "bursts",
          code_option),
      row<&S::decoder>(
          "decoder", "KIND",
          "Decode with the scheme's own decoder (own), or predict the missing outputs\n"
          "by Gaussian-process regression (kriging)",
          code_option),
      options_of_single_schemes(),
      row<&S::no_estimate>("no-estimate", "",
                           "Skip the error estimate of bacc and letcc, so that they decode faster",
                           code_option),
      row<&S::degree>("degree", "G",
                      "The degree of f, if it is a polynomial; lagrange needs this. With 1, mds\n"
                      "trusts that f is linear, and does not wait for an extra reply to check",
                      code_option),
      row<&S::hedge_after>(
          "hedge-after", "D",
          "How long hedge waits before it sends a copy of a late task: a time, or a\n"
          "percentile of the delay such as p90. With equal-work, it sends at most as\n"
          "many copies as there are spare workers",
          dispatch_option),
      row<&S::tasks>("tasks", "T",
                     "The number of tasks that a code makes; by default one per worker",
                     dispatch_option),
      row<&S::balance>("balance", "RULE",
                       "How tasks are handed out when there are more tasks than workers: static,\n"
                       "dynamic, priority, communication or adaptive",
                       dispatch_option),
      row<&S::grain>("grain", "G",
                     "The number of inputs that are sent to a worker together, as one task",
                     dispatch_option),
      row<&S::remember>("remember", "M",
                        "Let the kriging decoder learn from up to M replies of earlier rounds",
                        scheme_option | of_round),
      row<&S::backup>("backup", "WORKLOAD",
                      "For the scheme backup, a cheaper model whose answers replace lost ones,\n"
                      "such as onnx:small.onnx",
                      dispatch_option | helper | workload),
      row<&S::backup_cost>(
          "backup-cost", "C",
          "The cost of a call of the backup model, in calls of f; by default measured",
          dispatch_option | helper),
      row<&S::upfront>(
          "upfront", "",
          "Make backup spend all of its spare work on the cheaper model at the start,\n"
          "instead of saving some for copies of late tasks",
          dispatch_option),
      row<&S::parity>("parity", "WORKLOAD",
                      "For the scheme parity, a model that maps the sum of a group of inputs to\n"
                      "the sum of their outputs; lenet5 has one built in",
                      dispatch_option | helper | workload),
      row<&S::parity_cost>(
          "parity-cost", "C",
          "The cost of a call of the parity model, in calls of f; by default measured",
          dispatch_option | helper),
      row<&S::group>("group", "G",
                     "The number of inputs in a sum that the parity model was trained on",
                     dispatch_option | helper),
      row<&S::tolerate_liars>("tolerate-liars", "E",
                              "Let the decoder discard up to E replies that it finds to be false",
                              code_option | reads_reply),
  };
  return rows;
}

}  // namespace laggard
