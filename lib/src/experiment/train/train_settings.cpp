// The table of a training run's settings.
#include "experiment/train/train_settings.hpp"

#include "core/require.hpp"
#include "experiment/cluster_rows.hpp"

namespace laggard {

/// Fractional repetition is not listed, because it is selected as a scheme instead.
constexpr auto value_names(GradientCode::Construction) {
  return std::array{"stable", "vandermonde"};
}

SettingTable<TrainSettings> TrainSettings::table() {
  using S = TrainSettings;
  using enum Trait;
  static const SettingRows<S> rows{
      "Data",
      row<&S::input>("input", "FILE",
                     "The training data, as IDX, NPY, CSV, TSV or LIBSVM; by default built-in\n"
                     "images of T-shirts and shirts",
                     data | file),
      table_layout_rows<S>(),
      row<&S::labels>("labels", "FILE",
                      "A file with the class of each row, if the input does not have it",
                      data | file),
      row<&S::label_column>(
          "label-column", "NAME",
          "The column that holds the classes, given by name or by position from 1", data),
      row<&S::classes>("classes", "A,B", "The two classes to tell apart, the positive one last",
                       data),
      row<&S::categorical>(
          "categorical", "A,B",
          "Treat the numbers in these columns as categories, and one-hot encode them;\n"
          "all means every column",
          data),
      row<&S::holdout>("holdout", "P", "The share of the rows that is kept for testing"),

      "Scheme",
      row<&S::scheme>("scheme", "NAME",
                      "How the workers share the gradient, one of:\n" +
                          list_choices(sum_scheme_names()) +
                          ".\ntandon, fractional and ye-abbe recover the exact gradient",
                      scheme),
      row<&S::workers>("workers", "n", "The number of workers"),
      row<&S::tolerate>("tolerate", "s",
                        "The number of slowest workers that an iteration does not wait for",
                        scheme_option),
      row<&S::split>("split", "m",
                     "For ye-abbe, make each reply 1/m as long as a gradient; the workers then\n"
                     "compute more",
                     scheme_option),
      row<&S::subsets>("subsets", "k",
                       "The number of subsets that the data is cut into; by default one per worker",
                       method),
      row<&S::load>("load", "d",
                    "The number of subsets that each worker computes; by default the fewest\n"
                    "that the code needs, which is the least d with d/k >= (s+m)/n",
                    scheme_option),
      row<&S::construction>(
          "construction", "KIND",
          "How the code's coefficients are chosen: stable, or vandermonde as in Ye\n"
          "and Abbe's paper, which loses precision with many workers",
          scheme_option | method),
      row<&S::wait_for>("wait-for", "M",
                        "For the scheme approximate, stop once M replies have arrived; by default\n"
                        "half of the workers",
                        scheme_option | method),
      row<&S::matrix>("matrix", "FILE",
                      "For the scheme matrix, a file with the coefficients of your own code: a\n"
                      "row for each worker, and a column for each subset",
                      scheme_option | method | file),
      row<&S::tolerate_liars>("tolerate-liars", "E",
                              "For fractional, detect up to E false replies by a vote among copies",
                              scheme_option | method),

      "Stragglers (workers whose replies are late or lost)",
      row<&S::compute>(
          "compute", "SPEC",
          std::string("The distribution of the time to compute one subset; a worker with d\n"
                      "subsets takes d times as long. One of:\n") +
              delay_forms,
          fault_traits | delay),
      row<&S::comm>("comm", "SPEC",
                    "The distribution of the time to send a whole gradient, in the same forms;\n"
                    "a reply takes 1/m of that time",
                    fault_traits | delay),
      straggler_rows(),
      row<&S::deadline>("deadline", "D",
                        "Stop waiting after this long, and use an approximate gradient",
                        stop_rule | method),

      "Training",
      row<&S::iterations>("iterations", "I",
                          "The number of steps of gradient descent, by Nesterov's method", method),
      row<&S::step>("step", "H", "The step size; by default one over the curvature of the loss",
                    method),
      row<&S::l2>("l2", "L", "L2 regularisation: add L/2 times the squared weights to the loss",
                  method),
      row<&S::check>("check", "", "Compare each decoded gradient with the exact one"),
      running_rows(),
      memory_row<S>(),
      price_rows(),
  };
  return rows;
}

ClusterOptions TrainSettings::make_cluster_options() const {
  laggard::check(*this, workers);
  require(deadline > Duration::zero(), "the deadline must be above 0");
  ClusterOptions options = cluster_options(workers, make_delay(compute));
  options.comm = make_delay(comm);
  for (const Delay& model : {options.delay, options.comm}) model->check_workers(workers);
  return options;
}

}  // namespace laggard
