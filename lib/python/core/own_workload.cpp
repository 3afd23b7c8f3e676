#include "own_workload.hpp"

#include <map>
#include <mutex>
#include <shared_mutex>

#include "core/require.hpp"
#include "workloads/sources.hpp"

namespace laggard::python {

class OwnWorkload::Caller {
 public:
  explicit Caller(const Options& options)
      : f_(share(options.f)), whole_rounds_(options.whole_rounds) {}

  std::vector<double> operator()(const Task& task) {
    const MatrixView batch = task.batch;
    if (!whole_rounds_ || batch.rows() < 2)
      return row_of(call({task.input.data(), 1, task.input.size()}), 0);

    const std::size_t row = (task.input.data() - batch.values().data()) / batch.cols();
    std::unique_lock lock(rounds_mutex_);
    if (const auto found = rounds_.find(task.payload); found != rounds_.end())
      return row_of(found->second, row);
    lock.unlock();
    Matrix outputs = call(batch);
    lock.lock();
    std::erase_if(rounds_, [](const auto& round) { return round.first.expired(); });
    return row_of(rounds_[task.payload] = std::move(outputs), row);
  }

  void close() {
    const std::scoped_lock no_call_is_running(calls_);
    f_ = nullptr;
  }

 private:
  static std::vector<double> row_of(const Matrix& rows, std::size_t i) {
    return {rows.row(i).begin(), rows.row(i).end()};
  }

  Matrix call(MatrixView inputs) {
    const std::shared_lock running(calls_);
    require(f_ != nullptr, "the experiment is over");
    try {
      return call_for_rows(f_, Matrix(inputs));
    } catch (const py::error_already_set& error) {
      // A straggler's exception may outlive the interpreter.
      throw Error(error.what());
    }
  }

  std::shared_mutex calls_;
  Shared f_;
  bool whole_rounds_;

  std::mutex rounds_mutex_;
  /// The outputs for each round that is still alive.
  std::map<std::weak_ptr<const void>, Matrix, std::owner_less<>> rounds_;
};

OwnWorkload::OwnWorkload(const Options& options, MatrixView inputs)
    : caller_(std::make_shared<Caller>(options)) {
  Workload workload{.f = [caller = caller_](std::span<const double>,
                                            const Task& task) { return (*caller)(task); },
                    .output_width = options.output_width,
                    .classifier = options.classifier,
                    .source = from_rows(options.name, {Matrix(inputs), options.labels}),
                    .input_rounding = options.input_rounding};
  if (!options.metric.is_none()) {
    workload.metric = [metric = share(options.metric)](MatrixView outputs, MatrixView exact,
                                                       const Batch& batch) {
      const py::gil_scoped_acquire gil;
      return (*metric)(Matrix(outputs), Matrix(exact), batch.rows).cast<double>();
    };
  }
  workload_ = std::make_shared<const Workload>(std::move(workload));
}

void OwnWorkload::close() { caller_->close(); }

}  // namespace laggard::python
