// A cluster whose jobs and outcomes wait for Python to fetch them.
#include <future>
#include <optional>
#include <thread>

#include <laggard/core/error.hpp>
#include <laggard/round/async_compute.hpp>
#include <laggard/round/kriging_memory.hpp>
#include <laggard/runtime/executor.hpp>

#include "bindings.hpp"
#include "core/limits.hpp"
#include "core/units.hpp"
#include "stream.hpp"

namespace laggard::python {
namespace {

/// A scheme and its stop rules, built and checked, for any number of rounds.
struct RoundPlan {
  Scheme scheme;
  RoundOptions options;
  /// The capacity of the memory that its rounds need, or 0.
  std::size_t remember;
  /// The name of its second model, if it has one.
  std::string helper;
  std::size_t replies_on_trust;
};

class FetchedCluster {
 public:
  FetchedCluster(const Keywords& keywords, bool has_executor, const OwnParts& own)
      : has_executor_(has_executor) {
    const RunSettings settings = to_settings(keywords, own);
    check(settings);
    delay_ = settings.make_delay(settings.delay);
    ClusterOptions options = settings.cluster_options(settings.workers, delay_);
    on_wall_ = options.clock == Clock::wall;
    options.executor = mailboxes_;
    options.mailbox = max_workers;
    options.shutdown_wait = {};
    cluster_.emplace(options);
  }

  ~FetchedCluster() {
    close();
    const py::gil_scoped_release released;
    closed_.wait();
  }

  /// The keywords include the cluster's own. `width` is the number of values in an input.
  [[nodiscard]] RoundPlan plan(const Keywords& keywords, const OwnParts& own, std::size_t width,
                               double input_rounding) const {
    RunSettings settings = to_settings(keywords, own);
    const py::gil_scoped_release released;
    settings.real_stragglers = has_executor_;
    const RunPlan plan = plan_for_executor(settings, width, input_rounding, delay_);
    const auto& helper = description_of(settings).helper;
    RoundOptions options = plan.round_options();
    if (!remembers(settings)) options.session = make_session(plan.settings);
    return {plan.scheme, std::move(options), remembers(settings) ? settings.remember : 0,
            helper ? settings.*helper->name : "", replies_taken_on_trust(plan.settings)};
  }

  /// Its arguments are those of `plan`.
  [[nodiscard]] std::unique_ptr<FetchedStream> stream(const Keywords& keywords, const OwnParts& own,
                                                      std::size_t width, double input_rounding) {
    if (closed_.valid()) throw Error("the cluster is closed");
    const auto settings = to_settings<StreamSettings>(keywords, own);
    const RunPlan group =
        plan_for_executor(group_settings(settings), width, input_rounding, delay_);
    return std::make_unique<FetchedStream>(*cluster_, mailboxes_, settings, group);
  }

  /// Takes over `inputs`, and puts `round` into `rounds`, under its number. That and the submission
  /// happen under the GIL, so neither another thread nor Ctrl-C can come between them. The caller
  /// has been waiting for `waited` already, which counts on the wall clock.
  void submit(const RoundPlan& plan, std::shared_ptr<KrigingMemory> memory, Matrix& inputs,
              double waited, const std::stop_source& stop, const py::dict& rounds,
              const py::object& round) {
    if (closed_.valid()) throw Error("the cluster is closed");
    mailboxes_->streaming = false;
    const auto number = std::make_shared<std::uint64_t>();
    RoundOptions options = plan.options;
    if (memory) options.session = std::move(memory);
    options.stop_token = stop.get_token();
    if (on_wall_) options.submitted = cluster_->now() - scaled(std::chrono::seconds(1), waited);
    options.on_submit = [&](std::uint64_t id) { rounds[py::int_(*number = id)] = round; };
    async_compute(*cluster_, plan.scheme, unused_function, std::move(inputs), std::move(options),
                  [this, number](std::exception_ptr error, Outcome outcome) {
                    mailboxes_->results.put(Ended{*number, std::move(error), std::move(outcome)});
                  });
  }

  std::optional<Mailboxes::Work> next_work() { return mailboxes_->work.take(); }
  std::optional<Mailboxes::Result> next_result() { return mailboxes_->results.take(); }

  /// Starts the shutdown on another thread, because it waits for a scheme that is still encoding.
  void close() {
    if (closed_.valid()) return;
    std::promise<void> promise;
    closed_ = promise.get_future();
    std::thread([this, promise = std::move(promise)]() mutable {
      cluster_.reset();
      mailboxes_->work.close();
      mailboxes_->results.close();
      promise.set_value();
    }).detach();
  }

 private:
  Delay delay_;
  bool on_wall_ = false;
  bool has_executor_;
  std::shared_ptr<Mailboxes> mailboxes_ = std::make_shared<Mailboxes>();
  std::optional<Cluster> cluster_;
  /// Valid from the first call of `close` on. The GIL guards it.
  std::future<void> closed_;
};

/// A read-only view, with a row for each task.
py::buffer_info inputs_of(const Job& job) {
  const std::span<const double> first = job.task().input;
  return {const_cast<double*>(first.data()),
          {job.size(), first.size()},
          {first.size_bytes(), sizeof(double)},
          /*readonly_in=*/true};
}

py::dict to_dict(Ended& ended) {
  using namespace py::literals;
  if (ended.error) std::rethrow_exception(ended.error);
  Outcome& outcome = ended.outcome;
  py::list arrived;
  py::list failed;
  py::list timeline;
  for (const Arrival& arrival : outcome.arrived)
    arrived.append(py::make_tuple(arrival.task, arrival.worker));
  for (const Failure& f : outcome.failed)
    failed.append(py::make_tuple(f.task, f.worker, f.message));
  for (const TaskRecord& t : outcome.timeline) {
    timeline.append(
        py::make_tuple(t.task, t.worker, seconds(t.started), seconds(t.ended), name_of(t.fate)));
  }
  const double work_per_input = outcome.cost.work / static_cast<double>(outcome.status.size());
  return py::dict(
      "arrived"_a = arrived, "failed"_a = failed, "timeline"_a = timeline,
      "latency"_a = seconds(outcome.latency), "worker_time"_a = seconds(outcome.cost.worker_time),
      "decoding_time"_a = seconds(outcome.real_decoding_time), "work_per_input"_a = work_per_input,
      "stop_reason"_a = name_of(outcome.stop_reason), "clock"_a = name_of(outcome.clock),
      "estimated_mse"_a = outcome.estimated_mse, "suspects"_a = outcome.suspects,
      "liars"_a = outcome.liars, "decoding"_a = std::move(static_cast<Decoding&>(outcome)));
}

}  // namespace

void bind_cluster(py::module_& module) {
  py::class_<Job>(module, "Job", py::buffer_protocol())
      .def_property_readonly("round", [](const Job& job) { return job.task().round; })
      .def_property_readonly("task", [](const Job& job) { return job.task().index; })
      .def_property_readonly("worker", [](const Job& job) { return job.task().worker; })
      .def_property_readonly("for_helper",
                             [](const Job& job) { return job.task().role == Role::helper; })
      .def_property_readonly("size", &Job::size)
      .def_buffer(inputs_of)
      .def("reply", [](Job& job, const py::buffer& rows) { job.reply(values_of_buffer(rows)); })
      .def("fail", [](Job& job, const std::string& message) {
        job.fail(std::make_exception_ptr(Error(message)));
      });
  py::class_<Ended>(module, "Ended").def_readonly("round", &Ended::round).def("take", to_dict);
  py::class_<RoundPlan>(module, "RoundPlan")
      .def_readonly("remember", &RoundPlan::remember)
      .def_readonly("helper", &RoundPlan::helper)
      .def_readonly("replies_on_trust", &RoundPlan::replies_on_trust);
  py::class_<KrigingMemory, std::shared_ptr<KrigingMemory>>(module, "Memory")
      .def(py::init<std::size_t>());
  py::class_<FetchedCluster>(module, "Cluster")
      .def(py::init<const Keywords&, bool, const OwnParts&>())
      .def("plan", &FetchedCluster::plan)
      .def("stream", &FetchedCluster::stream)
      .def("submit", &FetchedCluster::submit)
      .def("next_work", &FetchedCluster::next_work, WithoutGil())
      .def("next_result", &FetchedCluster::next_result, WithoutGil())
      .def("close", &FetchedCluster::close);
}

}  // namespace laggard::python
