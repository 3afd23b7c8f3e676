// What the parts of laggard._core share. The module knows only rows of doubles and settings as
// text; shapes, dtypes and threads for `f` are the business of the Python beside it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "core/require.hpp"
#include "experiment/run/run_plan.hpp"

namespace laggard::python {

namespace py = pybind11;
using WithoutGil = py::call_guard<py::gil_scoped_release>;

/// Keywords as the text of flags.
using Keywords = std::map<std::string, std::string>;

/// By name: the `Parts` of a scheme, or the function that draws from a delay model.
using OwnParts = std::map<std::string, py::object>;

class OwnWorkload;
void add_own_parts(RunSettings& settings, const OwnParts& parts, const OwnWorkload* workload);

/// Throws InputError for a keyword that is no setting.
template <class Settings = RunSettings>
[[nodiscard]] Settings to_settings(const Keywords& keywords, const OwnParts& own = {},
                                   const OwnWorkload* workload = nullptr) {
  Settings settings;
  for (const auto& [key, value] : keywords) {
    const auto* setting = find_setting<Settings>(key);
    require(setting != nullptr, "there is no setting {}", key);
    setting->set(settings, value);
  }
  add_own_parts(settings, own, workload);
  return settings;
}

/// The executor hands every job to Python, so the core's own function is never called.
inline double unused_function(double x) { return x; }

/// A plan for such jobs. `width` is the number of values in an input.
[[nodiscard]] inline RunPlan plan_for_executor(const RunSettings& settings, std::size_t width,
                                               double input_rounding, const Delay& delay) {
  return make_plan(
      settings,
      {.f = unused_function, .source = {.width = width}, .input_rounding = input_rounding}, delay,
      nullptr);
}

[[nodiscard]] inline double seconds(std::chrono::duration<double> time) { return time.count(); }

/// Whether it has so many axes, and is C-contiguous and aligned.
template <class Number>
[[nodiscard]] bool is_array_of(const py::buffer_info& array, int axes) {
  // NumPy's format for an array that is not aligned has a prefix, so that is refused too.
  const bool is_long = std::is_same_v<Number, std::int64_t> && array.format == "l";
  return (is_long || array.format == py::format_descriptor<Number>::format()) &&
         array.itemsize == sizeof(Number) && array.ndim == axes &&
         PyBuffer_IsContiguous(array.view(), 'C') != 0;
}

/// A view of a C-contiguous, two-dimensional buffer of doubles. Its constructor and its destructor
/// need the GIL.
class Borrowed {
 public:
  explicit Borrowed(const py::buffer& buffer);
  operator MatrixView() const { return view_; }

 private:
  py::buffer_info info_;
  MatrixView view_;
};

[[nodiscard]] inline std::vector<double> values_of_buffer(const py::buffer& rows) {
  const Borrowed borrowed(rows);
  const std::span<const double> values = MatrixView(borrowed).values();
  return {values.begin(), values.end()};
}

[[nodiscard]] inline Matrix as_row(std::span<const double> values) {
  return Matrix(MatrixView(values.data(), 1, values.size()));
}

/// The keys of the `wanted` settings.
template <class Settings = RunSettings>
[[nodiscard]] py::set keys_of(const SettingFilter& wanted = any_setting) {
  py::set keys;
  for (const Setting& setting : Settings::table()) {
    if (wanted(setting)) keys.add(setting.key());
  }
  return keys;
}

/// A Python object that any thread may copy or drop.
using Shared = std::shared_ptr<const py::object>;
[[nodiscard]] Shared share(py::object object);

/// Puts its thread to sleep for good if the interpreter is exiting, at either end of its scope. It
/// goes just inside each scope whose destructors must not run without the GIL.
struct ParkIfLate {
  ParkIfLate() { check(); }
  ParkIfLate(const ParkIfLate&) = delete;
  ParkIfLate& operator=(const ParkIfLate&) = delete;
  ~ParkIfLate() { check(); }
  static void check();
};

/// Takes the GIL, calls a function, and returns what `convert` makes of its result.
template <class Convert, class... Args>
auto call_python(const Shared& function, const Convert& convert, Args&&... args) {
  const ParkIfLate before_the_gil;
  const py::gil_scoped_acquire gil;
  const py::tuple arguments = py::make_tuple(std::forward<Args>(args)...);
  const ParkIfLate during_the_call;
  PyObject* result = PyObject_CallObject(function->ptr(), arguments.ptr());
  if (result == nullptr) throw py::error_already_set();
  return convert(py::reinterpret_steal<py::object>(result));
}

template <class Result, class... Args>
Result call_for(const Shared& function, Args&&... args) {
  const auto cast = [](const py::object& result) { return result.cast<Result>(); };
  return call_python(function, cast, std::forward<Args>(args)...);
}

/// For a function that returns rows, which it copies.
template <class... Args>
[[nodiscard]] Matrix call_for_rows(const Shared& function, Args&&... args) {
  const auto copy = [](const py::object& rows) { return Matrix(Borrowed(rows)); };
  return call_python(function, copy, std::forward<Args>(args)...);
}

void bind_process(py::module_& module);
void bind_codes(py::module_& module);
void bind_policy(py::module_& module);
void bind_cluster(py::module_& module);
void bind_stream(py::module_& module);
void bind_experiments(py::module_& module);

}  // namespace laggard::python
