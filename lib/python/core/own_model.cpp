// A model that Python trains. The core runs the rounds and decodes the gradients.
#include "own_model.hpp"

#include "experiment/train/training.hpp"

namespace laggard::python {
namespace {

std::vector<double> values_of_rows(const py::object& rows) { return values_of_buffer(rows); }

class OwnLearner final : public Learner,
                         public Executor,
                         public std::enable_shared_from_this<OwnLearner> {
 public:
  explicit OwnLearner(const py::object& run)
      : point_(share(run.attr("point"))),
        partial_gradient_(share(run.attr("partial_gradient"))),
        submit_(share(run.attr("submit"))),
        descend_(share(run.attr("descend"))),
        training_loss_(share(run.attr("training_loss"))),
        test_fit_(share(run.attr("test_fit"))) {}

  void submit(std::vector<Job> jobs) override { call_for<void>(submit_, std::move(jobs)); }

  [[nodiscard]] Matrix point() const override { return call_for_rows(point_); }
  [[nodiscard]] std::vector<double> partial_gradient(
      std::size_t subset, std::span<const double> /*at*/) const override {
    return call_python(partial_gradient_, values_of_rows, subset);
  }
  [[nodiscard]] std::shared_ptr<Executor> executor() override { return shared_from_this(); }
  void descend(std::span<const double> gradient) override {
    call_for<void>(descend_, as_row(gradient));
  }

  [[nodiscard]] std::vector<double> weights() const override {
    return call_python(point_, values_of_rows);
  }
  [[nodiscard]] double training_loss() const override { return call_for<double>(training_loss_); }
  [[nodiscard]] Fit test_fit() const override {
    const auto [loss, accuracy] = call_for<std::pair<double, double>>(test_fit_);
    return {loss, accuracy, NAN};
  }

 private:
  Shared point_, partial_gradient_, submit_, descend_, training_loss_, test_fit_;
};

}  // namespace

std::shared_ptr<const TrainableModel> own_model(const py::object& trainee) {
  return std::make_shared<const TrainableModel>(TrainableModel{
      .kind = trainee.attr("kind").cast<std::string>(),
      .data = "the given data",
      .weights = trainee.attr("size").cast<std::size_t>(),
      .training_rows = trainee.attr("training_rows").cast<std::size_t>(),
      .test_rows = trainee.attr("test_rows").cast<std::size_t>(),
      .initial_loss = trainee.attr("initial_loss").cast<double>(),
      .single_precision = trainee.attr("single_precision").cast<bool>(),
      .has_executor = trainee.attr("has_executor").cast<bool>(),
      .start = [start = share(trainee.attr("start"))](const TrainPlan& plan) {
        return call_python(
            start, [](const py::object& run) { return std::make_shared<OwnLearner>(run); },
            GradientCode(plan.scheme.code), plan.settings.seed, plan.settings.step);
      }});
}

}  // namespace laggard::python
