#include <algorithm>
#include <stop_token>

#include "bindings.hpp"
#include "core/parallel.hpp"
#include "core/require.hpp"
#include "delay/trace.hpp"
#include "experiment/planning/round_search.hpp"
#include "experiment/planning/stream_search.hpp"
#include "experiment/train/train_settings.hpp"
#include "io/output_file.hpp"
#include "workloads/model_host.hpp"

namespace laggard::python {

Borrowed::Borrowed(const py::buffer& buffer) : info_(buffer.request()) {
  require(is_array_of<double>(info_, 2),
          "the rows must be a C-contiguous, two-dimensional array of float64");
  view_ = {static_cast<const double*>(info_.ptr), static_cast<std::size_t>(info_.shape[0]),
           static_cast<std::size_t>(info_.shape[1])};
}

Shared share(py::object object) {
  return {new py::object(std::move(object)), [](const py::object* owned) {
            ParkIfLate::check();
            const py::gil_scoped_acquire gil;
            delete owned;
          }};
}

namespace {

/// A library does not print, so what was read from a trace goes to the logger "laggard".
void log_trace(const Trace& trace) {
  const std::string summary = summary_of(trace);
  const ParkIfLate before_the_gil;
  const py::gil_scoped_acquire gil;
  const py::object logger = py::module_::import("logging").attr("getLogger")("laggard");
  const auto log = [&](const char* level, const std::string& text) {
    const ParkIfLate during_the_call;
    logger.attr(level)(py::bytes(text).attr("decode")("utf-8", "replace"));
  };
  log("info", summary);
  if (!trace.warning.empty()) log("warning", trace.warning);
}

template <class Number>
Matrix widened(const py::buffer_info& rows) {
  const py::gil_scoped_release released;
  Matrix matrix = Matrix::uninitialized(rows.shape[0], rows.shape[1]);
  const std::span<double> values = matrix.values();
  for_each_block(values.size(), 1 << 16, values.size(), [&](std::size_t first, std::size_t count) {
    std::copy_n(static_cast<const Number*>(rows.ptr) + first, count, &values[first]);
  });
  return matrix;
}

Matrix copy_of_rows(const py::buffer& buffer) {
  const py::buffer_info rows = buffer.request();
  if (is_array_of<float>(rows, 2)) return widened<float>(rows);
  require(is_array_of<double>(rows, 2), "the rows must be a C-contiguous array of floats");
  return widened<double>(rows);
}

}  // namespace
}  // namespace laggard::python

PYBIND11_MODULE(_core, module) {
  using namespace laggard;
  using namespace laggard::python;
  module.attr("version") = LAGGARD_VERSION;
  py::register_exception<InputError>(module, "InputError", PyExc_ValueError);
  set_trace_listener(log_trace);

  py::class_<Matrix>(module, "Matrix", py::buffer_protocol())
      .def(py::init(&copy_of_rows))
      .def_buffer([](Matrix& matrix) {
        return py::buffer_info(matrix.values().data(), {matrix.rows(), matrix.cols()},
                               {matrix.cols() * sizeof(double), sizeof(double)});
      });
  py::class_<std::stop_source>(module, "Stop")
      .def(py::init())
      .def_property_readonly("requested", &std::stop_source::stop_requested)
      .def(
          "request", [](std::stop_source& source) { source.request_stop(); }, WithoutGil());

  py::dict keys;

  keys["code"] = keys_of(having(Trait::code));
  keys["round"] = keys_of(having(Trait::of_round));
  keys["cluster"] = keys_of(having(Trait::of_cluster));
  keys["reads_input"] = keys_of(having(Trait::reads_input));
  keys["reads_reply"] = keys_of(having(Trait::reads_reply));
  keys["delay"] = keys_of(having(Trait::delay)) | keys_of<TrainSettings>(having(Trait::delay));
  keys["sweep"] = keys_of();
  keys["plan"] = keys_of(concerns_round_search) | keys_of<Goal>();
  keys["stream"] = keys_of<StreamSettings>(having(Trait::of_round));
  keys["stream_sweep"] = keys_of<StreamSettings>();
  keys["stream_plan"] =
      keys_of<StreamSettings>(concerns_stream_search) | keys_of<Goal>(concerns_stream_search);
  keys["train"] = keys_of<TrainSettings>();
  keys["logistic"] = keys_of<TrainSettings>([](const Setting& one) {
    return one.has(Trait::data) || one.is<&TrainSettings::holdout, &TrainSettings::l2>();
  });
  module.attr("keys") = keys;

  module.attr("default_scheme") = SchemeOptions().scheme;
  module.attr("default_stream_scheme") = StreamSettings().scheme;
  module.def("scheme_names", scheme_names);
  module.def("has_helper",
             [](const std::string& scheme) { return description_of({scheme}).helper.has_value(); });
  module.def("is_uncoded", [](const std::string& scheme) {
    return description_of({scheme}).approach == Approach::uncoded;
  });
  module.def("needs_pilot",
             [](const std::string& scheme) { return description_of({scheme}).needs_pilot; });
  module.def("set_default_python", set_default_python);
  module.def("never_blends", [](const std::string& scheme, const std::string& decoder) {
    return never_blends(to_settings({{"scheme", scheme}, {"decoder", decoder}}));
  });
  module.def("ignored_keys", [](const std::string& scheme, const std::string& decoder,
                                const OwnParts& own) {
    const RunSettings options = to_settings({{"scheme", scheme}, {"decoder", decoder}}, own);
    return keys_of([&](const Setting& setting) { return ignores(options, setting); });
  });
  module.def("write_file",
             [](const std::string& path, std::string_view text) { write_file(path, text); });

  bind_process(module);
  bind_codes(module);
  bind_policy(module);
  bind_stream(module);
  bind_cluster(module);
  bind_experiments(module);
}
