// The table of workloads.
#include "workloads/workload.hpp"

#include <array>
#include <cmath>
#include <utility>

#include <laggard/workloads/lenet5.hpp>

#include "core/require.hpp"
#include "core/text.hpp"
#include "workloads/lenet5_images.hpp"
#include "workloads/sources.hpp"

namespace laggard {
namespace {

Workload x_sin_x(const WorkloadOptions& options) {
  Source source = numbers(options, 1);
  return {.f = [](double x) { return x * std::sin(x); },
          .output_width = source.width,
          .source = std::move(source)};
}

Source images(const WorkloadOptions& options) {
  if (options.input.empty()) {
    require(options.labels.empty(), "labels need the images that they belong to; add --input");
    return sampled("Fashion-MNIST test images", {Lenet5::sample_images(), Lenet5::sample_labels()});
  }
  return from_file(options, Lenet5::output_width, [&](const Array& file) {
    return lenet5_inputs(file, options.input, options.max_memory);
  });
}

Workload lenet5(const WorkloadOptions& options) {
  return {.f = options.weights.empty() ? Lenet5() : Lenet5(options.weights),
          .output_width = Lenet5::output_width,
          .classifier = true,
          .source = images(options)};
}

struct Entry {
  std::string_view name;
  Workload (*make)(const WorkloadOptions&);
};

constexpr std::array workloads{
    Entry{"lenet5", lenet5},
    Entry{"xsinx", x_sin_x},
};

}  // namespace

Workload make_workload(const WorkloadOptions& options) {
  return find_named(workloads, "workload", options.workload).make(options);
}

std::vector<std::string_view> workload_names() { return names_of(workloads); }

}  // namespace laggard
