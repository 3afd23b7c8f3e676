#include "workloads/user_model.hpp"

#include <algorithm>
#include <filesystem>
#include <memory>
#include <utility>

#include "core/parallel.hpp"
#include "core/require.hpp"
#include "core/text.hpp"
#include "workloads/model_host.hpp"
#include "workloads/sources.hpp"

namespace laggard {
namespace {

void check_model_file(const std::string& spec) {
  const std::optional<std::string> file = model_file(spec);
  require(file.has_value(), "'{}' should have the form onnx:FILE or python:FILE:NAME", spec);
  std::error_code ignored;
  require(std::filesystem::is_regular_file(*file, ignored), "{}: there is no file {}", spec, *file);
}

Model hosted_model(const std::shared_ptr<ModelHost>& host, std::string_view spec,
                   const ModelHost::Answer& sample) {
  // ONNX Runtime gets one thread a call, as a worker does, so a batch is shared out among threads.
  const std::size_t block = split_spec(spec).first == "onnx" ? 8 : SIZE_MAX;
  Model model = Model::of_batches([host, block](const Rows& inputs) {
    std::vector<std::vector<double>> outputs(inputs.size());
    const auto compute = [&](std::size_t first, std::size_t count) {
      const std::vector<double> values = host->call(inputs.slice(first, count)).values;
      const MatrixView rows(values.data(), count, values.size() / count);
      for (std::size_t i = 0; i < count; ++i)
        outputs[first + i].assign(rows.row(i).begin(), rows.row(i).end());
    };
    for_each_block(inputs.size(), std::min(block, inputs.size()), SIZE_MAX, compute);
    return outputs;
  });
  model.first_output = sample.values;
  model.output_shape = sample.shape;
  return model;
}

}  // namespace

std::optional<std::string> model_file(std::string_view spec) {
  auto [kind, file] = split_spec(spec);
  if (kind == "python") {
    const std::size_t colon = file.rfind(':');
    file = colon == std::string_view::npos ? "" : file.substr(0, colon);
  }
  const bool has_file = kind == "onnx" || kind == "python" || kind == "lenet5";
  return has_file && !file.empty() ? std::optional<std::string>(file) : std::nullopt;
}

Workload user_workload(const WorkloadOptions& options) {
  const std::string& spec = options.workload;
  check_model_file(spec);
  require(!options.input.empty(), "{} needs inputs; name a file of them with --input", spec);
  require(options.weights.empty(), "{} takes no weights", spec);

  // Only the model can say how many classes the labels may have, so it starts in between.
  std::shared_ptr<ModelHost> host;
  ModelHost::Answer first;
  InputType type;
  Source source = from_file(options, [&](Array& file) {
    type = input_type_of(file);
    host = std::make_shared<ModelHost>(spec, type);
    first = host->call(file.values.view().slice(0, 1));
    require(first.are_scores || options.labels.empty(),
            "{} does not return a score for each of several classes, so labels give no accuracy",
            spec);
    return Inputs{std::move(file.values), first.values.size(), type};
  });
  std::ranges::move(host->notes(), std::back_inserter(source.notes));

  return {.f = hosted_model(host, spec, first),
          .output_width = first.values.size(),
          .classifier = first.are_scores,
          .source = std::move(source),
          .input_rounding = host->input_rounding()};
}

Model user_model(const std::string& spec, const InputType& inputs, MatrixView first_input) {
  check_model_file(spec);
  const auto host = std::make_shared<ModelHost>(spec, inputs);
  return hosted_model(host, spec, host->call(first_input));
}

}  // namespace laggard
