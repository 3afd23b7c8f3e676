#include <stop_token>

#include "bindings.hpp"
#include "core/require.hpp"
#include "io/output_file.hpp"

namespace laggard::python {

RunSettings to_settings(const Keywords& keywords) {
  RunSettings settings;
  for (const auto& [key, value] : keywords) {
    const auto* setting = find_setting<RunSettings>(key);
    require(setting != nullptr, "there is no setting {}", key);
    setting->set(settings, value);
  }
  return settings;
}

Borrowed::Borrowed(const py::buffer& buffer) : info_(buffer.request()) {
  require(info_.ndim == 2 && info_.format == "d" && PyBuffer_IsContiguous(info_.view(), 'C') != 0,
          "the rows must be a C-contiguous, two-dimensional array of float64");
  view_ = {static_cast<const double*>(info_.ptr), static_cast<std::size_t>(info_.shape[0]),
           static_cast<std::size_t>(info_.shape[1])};
}

Shared share(py::object object) {
  return {new py::object(std::move(object)), [](const py::object* owned) {
            const py::gil_scoped_acquire gil;
            delete owned;
          }};
}

}  // namespace laggard::python

PYBIND11_MODULE(_core, module) {
  using namespace laggard;
  using namespace laggard::python;
  module.attr("version") = LAGGARD_VERSION;
  py::register_exception<InputError>(module, "InputError", PyExc_ValueError);

  py::class_<Matrix>(module, "Matrix", py::buffer_protocol()).def_buffer([](Matrix& matrix) {
    return py::buffer_info(matrix.values().data(), {matrix.rows(), matrix.cols()},
                           {matrix.cols() * sizeof(double), sizeof(double)});
  });
  py::class_<std::stop_source>(module, "Stop")
      .def(py::init())
      .def(
          "request", [](std::stop_source& source) { source.request_stop(); }, WithoutGil());

  module.def("setting_groups", [] {
    std::map<std::string, std::string_view> groups;
    for (const Setting& setting : RunSettings::table()) groups[setting.key()] = setting.group;
    return groups;
  });
  module.def("scheme_names", scheme_names);
  module.def("ignores", [](std::string_view scheme, std::string_view key) {
    const Setting* setting = find_setting<RunSettings>(key);
    return setting != nullptr && ignores(scheme, setting->name);
  });
  module.def("write_file",
             [](const std::string& path, std::string_view text) { write_file(path, text); });

  bind_codes(module);
  bind_cluster(module);
  bind_experiments(module);
}
