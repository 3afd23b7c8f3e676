// A policy that is written in Python. It takes the GIL on the event loop.
#include "core/units.hpp"
#include "own_parts.hpp"

namespace laggard::python {
namespace {

/// Python may keep this beyond the call for which it was lent.
struct LentControl {
  [[nodiscard]] Control& get() const {
    require(control != nullptr, "a policy can use its round only during the call that gave it");
    return *control;
  }

  Control* control = nullptr;
};

class OwnPolicy final : public Policy {
 public:
  /// `handle` takes the name of an event, the round and the event's details.
  explicit OwnPolicy(Shared handle) : handle_(std::move(handle)) {}

  void on_start(Control& round) override { tell("on_start", round); }
  void on_reply(Control& round, const Arrival& arrival) override {
    tell("on_reply", round, arrival.task, arrival.worker);
  }
  void on_failure(Control& round, const Failure& failure) override {
    tell("on_failure", round, failure.task, failure.worker);
  }
  void on_timer(Control& round) override { tell("on_timer", round); }

 private:
  template <class... Details>
  void tell(const char* event, Control& round, Details... details) const {
    // Python gives it back before it lets go of the GIL.
    const auto lent = std::make_shared<LentControl>(LentControl{&round});
    call_for<void>(handle_, event, lent, details...);
  }

  Shared handle_;
};

}  // namespace

Scheme::PolicyFactory own_policy(Shared make_policy) {
  return [make_policy = std::move(make_policy)] {
    return std::make_unique<OwnPolicy>(call_python(make_policy, share));
  };
}

void bind_policy(py::module_& module) {
  using Lent = const LentControl&;
  py::class_<LentControl, std::shared_ptr<LentControl>>(module, "Control")
      .def("give_back", [](LentControl& lent) { lent.control = nullptr; })
      .def("tasks", [](Lent lent) { return lent.get().tasks(); })
      .def("workers", [](Lent lent) { return lent.get().workers(); })
      .def("replies", [](Lent lent) { return lent.get().replies(); })
      .def("time_left", [](Lent lent) { return seconds(lent.get().time_left()); })
      .def("reply", [](Lent lent, std::size_t task) { return as_row(lent.get().reply(task)); })
      .def("has_reply", [](Lent lent, std::size_t task) { return lent.get().has_reply(task); })
      .def("cost", [](Lent lent, std::size_t task) { return lent.get().cost({task}); })
      .def("load", [](Lent lent, std::size_t worker) { return lent.get().load(worker); })
      .def("dispatch", [](Lent lent, std::size_t task,
                          std::size_t worker) { lent.get().dispatch(task, worker); })
      .def("set_timer",
           [](Lent lent, std::string_view after) { lent.get().set_timer(parse_duration(after)); })
      .def("stop", [](Lent lent) { lent.get().stop(StopReason::enough); });
}

}  // namespace laggard::python
