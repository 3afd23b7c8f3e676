// The workloads onnx:FILE and python:FILE:NAME.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "workloads/workload.hpp"

namespace laggard {

/// The file that a workload's name contains, if any.
[[nodiscard]] std::optional<std::string> model_file(std::string_view spec);

/// These two start a process for the model, and throw InputError.
[[nodiscard]] Workload user_workload(const WorkloadOptions& options);
[[nodiscard]] Model user_model(const std::string& spec, const InputType& inputs,
                               MatrixView first_input);

}  // namespace laggard
