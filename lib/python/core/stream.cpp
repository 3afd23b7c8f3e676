#include "stream.hpp"

namespace laggard::python {
namespace {

using namespace py::literals;

std::optional<double> optional_seconds(std::optional<Duration> time) {
  return time ? std::optional(seconds(*time)) : std::nullopt;
}

/// Returns the answers that follow at once. Calls that follow go through the mailbox, because an
/// executor may not take one from inside its own callback.
template <class Settle>
std::vector<Mailboxes::Result> settle_call(StreamCall& call, const Settle& settle) {
  const std::shared_ptr<Mailboxes> mailboxes = call.mailboxes.lock();
  if (!mailboxes) return {};
  Mailbox<Mailboxes::Result>::Interception answers(mailboxes->results);
  settle(call.job);
  return answers.take();
}

auto reply_to_call(StreamCall& call, const py::object& row) {
  std::vector values{0.0};
  if (!row.is_none()) values = values_of_buffer(row);
  return settle_call(call, [&](Job& job) { job.reply(std::move(values)); });
}

/// Stands in for an exception that Python keeps, because the core cannot free one without the GIL.
/// When its last copy goes, its message tells Python to let go too.
class CallFailure final : public Error {
 public:
  CallFailure(const std::string& message, std::weak_ptr<Mailboxes> to)
      : Error(message), on_release_(nullptr, [message, to = std::move(to)](void*) {
          if (const auto open = to.lock()) open->work.put(message);
        }) {}

 private:
  std::shared_ptr<void> on_release_;
};

auto fail_call(StreamCall& call, const std::string& message) {
  return settle_call(call, [&](Job& job) {
    job.fail(std::make_exception_ptr(CallFailure(message, call.mailboxes)));
  });
}

/// The fields of a Python Answer after its output, and the exception of its failure or None.
py::tuple answer_fields(Answered& answered, const py::dict& errors) {
  Answer& answer = answered.answer;
  // Taken out, since the exception's traceback may come to hold `answered`.
  const std::optional<Failure> failure = std::exchange(answer.failure, std::nullopt);
  if (answered.error) std::rethrow_exception(answered.error);
  py::object raised = py::none();
  if (failure)
    raised = errors.attr("get")(failure->message, py::handle(PyExc_RuntimeError)(failure->message));
  return py::make_tuple(name_of(answer.status), seconds(answer.latency), answer.estimated_error,
                        name_of(answer.stop_reason), optional_seconds(answer.service_time), raised);
}

py::dict stats_dict(const FetchedStream& fetched) {
  const StreamStats s = fetched.stream.stats();
  return py::dict("open"_a = s.open, "refused"_a = s.refused, "exact"_a = s.exact,
                  "approximate"_a = s.approximate, "missing"_a = s.missing,
                  "cancelled"_a = s.cancelled, "busy_workers"_a = s.busy_workers,
                  "failures"_a = s.failures, "work"_a = s.cost.work,
                  "worker_time"_a = seconds(s.cost.worker_time),
                  "hedge_after"_a = optional_seconds(s.hedge_after), "p50"_a = seconds(s.p50),
                  "p90"_a = seconds(s.p90), "p99"_a = seconds(s.p99), "p999"_a = seconds(s.p999));
}

}  // namespace

FetchedStream::FetchedStream(Cluster& cluster, std::shared_ptr<Mailboxes> mailboxes,
                             const StreamSettings& settings, const RunPlan& group)
    : stream(cluster, stream_code(settings, group), group.f, stream_options(settings, group)),
      mailboxes_(std::move(mailboxes)) {
  mailboxes_->streaming = true;
}

std::vector<Mailboxes::Work> FetchedStream::submit(std::uint64_t key, const py::object& input,
                                                   std::string_view deadline,
                                                   const std::stop_source& stop) {
  RequestOptions options{.stop_token = stop.get_token()};
  if (!deadline.empty()) options.deadline = parse_duration(deadline);
  Mailbox<Mailboxes::Work>::Interception calls(mailboxes_->work);
  stream.submit(input.is_none() ? std::vector{static_cast<double>(key)} : values_of_buffer(input),
                options, [mailboxes = mailboxes_, key](std::exception_ptr error, Answer answer) {
                  mailboxes->results.put(Answered{key, std::move(error), std::move(answer)});
                });
  return calls.take();
}

void bind_stream(py::module_& module) {
  py::register_exception<QueueFull>(module, "QueueFull", PyExc_RuntimeError);
  py::class_<StreamCall, std::shared_ptr<StreamCall>>(module, "StreamCall")
      .def("describe",
           [](const StreamCall& call) {
             return py::make_tuple(call.number, call.task.input.front(),
                                   call.task.role == Role::helper, call.task.worker);
           })
      .def("is_needless",
           [](const StreamCall& call) { return call.task.stop_token.stop_requested(); })
      .def("inputs", [](const StreamCall& call) { return Matrix(call.task.batch); })
      .def("reply", reply_to_call)
      .def("fail", fail_call);
  py::class_<Answered>(module, "Answered")
      .def_readonly("key", &Answered::key)
      .def("fields", answer_fields)
      .def("output", [](const Answered& answered) { return as_row(answered.answer.output); });
  py::class_<FetchedStream>(module, "Stream")
      .def("submit", &FetchedStream::submit)
      .def("stats", stats_dict)
      .def(
          "close", [](FetchedStream& fetched) { fetched.stream.close(); }, WithoutGil())
      .def(
          "shutdown", [](FetchedStream& fetched) { fetched.stream.shutdown(); }, WithoutGil());

  module.def("check_stream", [](const Keywords& keywords, const OwnParts& own) {
    auto settings = to_settings<StreamSettings>(keywords, own);
    // A second model is timed on the first request.
    if (const auto& helper = description_of(settings).helper; helper && !(settings.*helper->cost))
      settings.*helper->cost = 1;
    const RunPlan group = plan_for_executor(group_settings(settings), 1, 0, parse_delay("const:0"));
    static_cast<void>(stream_options(settings, group));
    return keys_of<StreamSettings>(
        [&](const Setting& setting) { return ignores(settings, setting); });
  });
}

}  // namespace laggard::python
