// The table of workloads.
#include "workloads/workload.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <numeric>
#include <system_error>
#include <utility>

#include <laggard/workloads/lenet5.hpp>

#include "core/require.hpp"
#include "core/text.hpp"
#include "workloads/borehole.hpp"
#include "workloads/expression.hpp"
#include "workloads/lenet5_images.hpp"
#include "workloads/lenet5_parity.hpp"
#include "workloads/matvec.hpp"
#include "workloads/sources.hpp"
#include "workloads/user_model.hpp"

namespace laggard {
namespace {

Workload elementwise(Function f, const WorkloadOptions& options) {
  Source source = numbers(options, 1);
  const std::size_t width = source.width;
  return {.f = std::move(f), .output_width = width, .source = std::move(source)};
}

Workload x_sin_x(const WorkloadOptions& options) {
  Workload workload = elementwise([](double x) { return x * std::sin(x); }, options);
  workload.known_nonlinear = true;
  return workload;
}

Workload expression(const WorkloadOptions& options) {
  return elementwise(parse_expression(std::string(split_spec(options.workload).second)), options);
}

/// XᵀXw, the heart of a least-squares gradient. An input is the rows of X.
Workload quadratic(const WorkloadOptions& options) {
  static constexpr std::array w{1.0, -0.5, 0.25, 2.0};
  Source source = numbers(options, 8 * w.size());
  require(source.width % w.size() == 0,
          "{}: quadratic takes rows whose width is a multiple of {}, not {}", options.input,
          w.size(), source.width);
  const auto f = [](std::span<const double> x) {
    std::array<double, w.size()> sum{};
    for (; !x.empty(); x = x.subspan(w.size())) {
      const double product = std::inner_product(w.begin(), w.end(), x.begin(), 0.0);
      for (std::size_t c = 0; c < w.size(); ++c) sum[c] += x[c] * product;
    }
    return sum;
  };
  return {.f = f, .output_width = w.size(), .degree = 2, .source = std::move(source)};
}

Source images(const WorkloadOptions& options) {
  if (options.input.empty()) {
    require(options.labels.empty(), "labels need the images that they belong to; add --input");
    return sampled("Fashion-MNIST test images", {Lenet5::sample_images(), Lenet5::sample_labels()},
                   400);
  }
  std::vector<std::string> warnings;
  Source source = from_file(options, [&](const Array& file) {
    Matrix inputs = lenet5_inputs(file, options.input, options.max_memory);
    warnings = pixel_warnings(inputs, options.input);
    return Inputs{std::move(inputs), Lenet5::output_width};
  });
  source.warnings = std::move(warnings);
  return source;
}

Workload lenet5(const WorkloadOptions& options) {
  std::error_code unknown;
  if (const auto size = std::filesystem::file_size(options.weights, unknown); !unknown) {
    check_memory(options.weights, static_cast<double>(size), options.max_memory);
  }
  Workload workload{.f = options.weights.empty() ? Lenet5() : Lenet5(options.weights),
                    .output_width = Lenet5::output_width,
                    .classifier = true,
                    .source = images(options),
                    .known_nonlinear = true};
  workload.source.type = {{1, 32, 32}, true};
  return workload;
}

struct Entry {
  std::string_view name;
  Workload (*make)(const WorkloadOptions&);
  bool reads_images = false;
};

constexpr std::array workloads{
    Entry{"lenet5", lenet5, true},     Entry{"xsinx", x_sin_x},
    Entry{"quadratic", quadratic},     Entry{"matvec", matvec},
    Entry{"borehole", borehole},       Entry{"expr:FORMULA", expression},
    Entry{"onnx:FILE", user_workload}, Entry{"python:FILE:NAME", user_workload},
};

Workload named_workload(const WorkloadOptions& options) {
  if (options.own_workload) return *options.own_workload;
  require(!options.input.empty() || (!options.no_header && options.ignore_columns.empty()),
          "--no-header and --ignore-columns describe a file; name it with --input");
  for (const Entry& entry : workloads) {
    const bool takes_text = entry.name.find(':') != std::string_view::npos;
    if (takes_text ? split_spec(entry.name).first == split_spec(options.workload).first
                   : entry.name == options.workload) {
      return entry.make(options);
    }
  }
  refuse_name("workload", options.workload, workload_names());
}

/// A second model takes the inputs of `f`, so it reads none of its own.
Model second_model(const std::string& name, const InputType& inputs, MatrixView first_input,
                   bool is_built_in_lenet5) {
  const auto [kind, rest] = split_spec(name);
  if (inputs.group > 0 && (name.empty() || name == "lenet5")) {
    require(is_built_in_lenet5,
            "parity needs a model that was trained for this f; name it with --parity");
    return lenet5_parity(inputs.group);
  }
  require(!name.empty(), "backup needs a cheaper model; name it with --backup");
  if (kind == "onnx" || kind == "python") return user_model(name, inputs, first_input);
  if (kind == "lenet5" && !rest.empty()) return Lenet5(rest);
  return named_workload({.workload = name}).f;
}

}  // namespace

Workload make_workload(const WorkloadOptions& options) {
  Workload workload = named_workload(options);
  const bool is_lenet5 = !options.own_workload && options.workload == "lenet5";
  const auto load = [own = workload.own_helpers, type = workload.source.type,
                     built_in = is_lenet5 && options.weights.empty()](
                        const std::string& name, std::size_t group, MatrixView input) {
    return own.contains(name)
               ? own.at(name)
               : second_model(name, {type.shape, type.is_single, group}, input, built_in);
  };
  const Matrix first = workload.source.batch(0, 0, 1).inputs;
  workload.helpers = std::make_shared<Helpers>(
      workload.f, std::vector(first.values().begin(), first.values().end()), load,
      is_lenet5 ? "lenet5" : "");
  return workload;
}

bool reads_images(std::string_view workload) {
  const auto* entry = std::ranges::find(workloads, workload, &Entry::name);
  return entry != workloads.end() && entry->reads_images;
}

std::vector<std::string_view> workload_names() { return names_of(workloads); }

}  // namespace laggard
