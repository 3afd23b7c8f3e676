#include <algorithm>
#include <optional>
#include <vector>

#include <laggard/codes/gradient.hpp>

#include "bindings.hpp"
#include "codes/replies.hpp"
#include "core/limits.hpp"
#include "core/require.hpp"
#include "core/text.hpp"

namespace laggard::python {
namespace {

using Arrived = std::vector<std::size_t>;

Assessment assess(const Encoding& encoding, const py::buffer& replies, const Arrived& arrived) {
  const Borrowed rows(replies);
  const py::gil_scoped_release released;
  return encoding.decoder->assess(checked_replies(rows, arrived, encoding.task_count()));
}

/// Returns nothing unless both arrays can be used as they are.
std::optional<Matrix> decode_plain(const Scheme& scheme, const py::buffer& replies,
                                   const py::buffer& arrived) {
  const py::buffer_info rows = replies.request();
  const py::buffer_info indices = arrived.request();
  if (!is_array_of<double>(rows, 2) || !is_array_of<std::int64_t>(indices, 1)) return std::nullopt;
  const std::span workers(static_cast<const std::int64_t*>(indices.ptr), indices.size);
  if (std::ranges::any_of(workers, [](auto worker) { return worker < 0; })) return std::nullopt;
  const py::gil_scoped_release released;
  const MatrixView view(static_cast<const double*>(rows.ptr), rows.shape[0], rows.shape[1]);
  return scheme.code().decode(view, Arrived(workers.begin(), workers.end())).outputs;
}

void bind_approximate_codes(py::module_& module) {
  py::class_<Decoding>(module, "Decoding")
      .def_readonly("outputs", &Decoding::outputs)
      .def_readonly("estimated_errors", &Decoding::estimated_errors)
      .def_property_readonly("status", [](const Decoding& decoding) {
        std::vector<std::string_view> names(decoding.status.size());
        std::ranges::transform(decoding.status, names.begin(),
                               [](Status one) { return name_of(one); });
        return names;
      });
  py::class_<Assessment, Decoding>(module, "Assessment")
      .def_readonly("suspects", &Assessment::suspects);
  py::class_<Encoding>(module, "Encoding")
      .def_readonly("tasks", &Encoding::tasks)
      .def("decode", assess);

  module.def("replies_on_trust", [](const Keywords& keywords) {
    return replies_taken_on_trust(to_settings(keywords));
  });
  py::class_<Scheme>(module, "Code")
      .def(py::init([](const Keywords& keywords, const OwnParts& own, double input_rounding) {
        RunSettings settings = to_settings(keywords, own);
        settings.input_rounding = input_rounding;
        return make_scheme(settings, parse_delay(settings.delay));
      }))
      .def_property_readonly("points", [](const Scheme& s) { return s.code().points(); })
      .def_property_readonly("workers", [](const Scheme& s) { return s.code().workers(); })
      .def_property_readonly("needs_inputs",
                             [](const Scheme& s) { return s.code().needs_inputs(); })
      .def_property_readonly(
          "nodes",
          [](const Scheme& s) {
            const std::optional<CurveNodes> nodes = s.code().nodes();
            return nodes ? std::optional(std::pair(nodes->inputs, nodes->workers)) : std::nullopt;
          })
      .def("encode",
           [](const Scheme& scheme, const py::buffer& inputs) {
             const Borrowed borrowed(inputs);
             const MatrixView rows = borrowed;
             const py::gil_scoped_release released;
             check_memory("the coded inputs",
                          static_cast<double>(scheme.code().workers()) *
                              static_cast<double>(rows.cols() * sizeof(double)),
                          default_max_memory());
             return scheme.code().encode(rows);
           })
      .def("decode_plain", decode_plain)
      .def("decode", [](const Scheme& scheme, const py::buffer& replies, const Arrived& arrived) {
        const Borrowed rows(replies);
        const py::gil_scoped_release released;
        return scheme.code().decode(rows, arrived);
      });
}

GradientCode make_gradient_code(std::size_t workers, std::size_t tolerate, std::size_t split,
                                std::size_t subsets, std::size_t load,
                                std::string_view construction, bool single_precision) {
  const std::vector<std::string_view> names{"stable", "vandermonde", "fractional"};
  const auto found = std::ranges::find(names, construction);
  if (found == names.end()) refuse_name("construction", construction, names);
  return GradientCode({workers, tolerate, split, subsets, load,
                       static_cast<GradientCode::Construction>(found - names.begin()),
                       single_precision});
}

void bind_gradient_code(py::module_& module) {
  module.def("gradient_code", make_gradient_code);
  module.def("matrix_code", [](const py::buffer& rows, std::size_t tolerate, std::size_t split,
                               bool single_precision) {
    return GradientCode::from_matrix(
        Borrowed(rows),
        {.tolerate = tolerate, .split = split, .single_precision = single_precision});
  });
  py::class_<GradientCode>(module, "GradientCode")
      .def_property_readonly("subsets",
                             [](const GradientCode& code) { return code.options().subsets; })
      .def("sizes",
           [](const GradientCode& code) {
             const GradientCode::Options& o = code.options();
             return std::tuple(o.workers, o.tolerate, o.split, o.subsets, o.load);
           })
      .def("coefficients_of", &GradientCode::coefficients_of)
      .def("subsets_of",
           [](const GradientCode& code, std::size_t worker) {
             const auto held = code.subsets_of(worker);
             return std::vector(held.begin(), held.end());
           })
      .def("encode",
           [](const GradientCode& code, std::size_t worker, const py::buffer& held) {
             const Borrowed borrowed(held);
             const MatrixView rows = borrowed;
             const py::gil_scoped_release released;
             const auto subsets = code.subsets_of(worker);
             require(rows.rows() == subsets.size(), "worker {} holds {}, not {}", worker,
                     counted(subsets.size(), "subset"), rows.rows());
             return as_row(code.encode(worker, rows.cols(), [&](std::size_t subset) {
               const auto row = rows.row(std::ranges::find(subsets, subset) - subsets.begin());
               return std::vector(row.begin(), row.end());
             }));
           })
      .def("decode", [](const GradientCode& code, const py::buffer& messages,
                        const Arrived& arrived, std::size_t length) {
        const Borrowed rows(messages);
        const py::gil_scoped_release released;
        const GradientCode::Sum sum = code.decode(rows, arrived, length);
        return std::tuple(as_row(sum.values), sum.status == Status::exact, sum.error_bound);
      });
}

}  // namespace

void bind_codes(py::module_& module) {
  bind_approximate_codes(module);
  bind_gradient_code(module);
}

}  // namespace laggard::python
