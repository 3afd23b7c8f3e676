#include "own_workload.hpp"

#include <mutex>
#include <shared_mutex>

#include "core/require.hpp"
#include "workloads/sources.hpp"

namespace laggard::python {

/// Lets calls into Python until it is closed.
class OwnWorkload::Gate : public std::enable_shared_from_this<Gate> {
 public:
  /// `f` is from rows to rows.
  Model model_of(const py::object& f, bool batched) {
    Model model =
        Model::of_batches([self = shared_from_this(), i = functions_.size()](const Rows& inputs) {
          const Matrix rows = self->call(i, inputs);
          std::vector<std::vector<double>> outputs(rows.rows());
          for (std::size_t k = 0; k < rows.rows(); ++k)
            outputs[k].assign(rows.row(k).begin(), rows.row(k).end());
          return outputs;
        });
    if (!batched) model.batched = nullptr;
    functions_.push_back(share(f));
    return model;
  }

  /// `f` is from one row and its worker to a row.
  Model model_on_worker(const py::object& f) {
    functions_.push_back(share(f));
    return [self = shared_from_this(), i = functions_.size() - 1](std::span<const double> input,
                                                                  const Task& task) {
      const Matrix row = self->call(i, MatrixView(input.data(), 1, input.size()), task.worker);
      return std::vector(row.values().begin(), row.values().end());
    };
  }

  void close() {
    const std::scoped_lock no_call_is_running(calls_);
    functions_.clear();
  }

 private:
  template <class... More>
  Matrix call(std::size_t function, const Rows& inputs, More... more) {
    const std::shared_lock running(calls_);
    require(!functions_.empty(), "the experiment is over");
    try {
      return call_for_rows(functions_[function], inputs.to_matrix(), more...);
    } catch (const py::error_already_set& error) {
      // A straggler's exception may outlive the interpreter.
      throw Error(error.what());
    }
  }

  std::shared_mutex calls_;
  std::vector<Shared> functions_;
};

OwnWorkload::OwnWorkload(const py::object& problem, const std::vector<double>& first_output,
                         bool classifier, const std::vector<int>& labels, const py::object& metric,
                         const OwnParts& helpers)
    : gate_(std::make_shared<Gate>()) {
  const bool batched = problem.attr("batched").cast<bool>();
  Workload workload{
      .f = gate_->model_of(problem, batched),
      .output_width = first_output.size(),
      .classifier = classifier,
      .source = from_rows("the given inputs", {Matrix(Borrowed(problem.attr("rows"))), labels}),
      .input_rounding = problem.attr("input_rounding").cast<double>()};
  workload.f.first_output = first_output;
  if (problem.attr("needs_worker").cast<bool>())
    workload.on_worker = gate_->model_on_worker(problem);
  const py::object shape = problem.attr("shapes").attr("inputs").attr("shape");
  workload.source.type = {shape.cast<std::vector<std::size_t>>(), workload.input_rounding > 0};
  for (const auto& [name, helper] : helpers)
    workload.own_helpers.emplace(name, gate_->model_of(helper, batched));
  if (!metric.is_none()) {
    workload.metric = [metric = share(metric)](MatrixView outputs, MatrixView exact,
                                               const Batch& batch) {
      const py::gil_scoped_acquire gil;
      return (*metric)(Matrix(outputs), Matrix(exact), batch.rows).cast<double>();
    };
  }
  workload_ = std::make_shared<const Workload>(std::move(workload));
}

void OwnWorkload::close() { gate_->close(); }

}  // namespace laggard::python
