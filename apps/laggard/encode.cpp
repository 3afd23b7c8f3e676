#include "file_coding.hpp"

namespace laggard::cli {
namespace {

ExitStatus encode(const Arguments& arguments) {
  FileCoding coding(arguments);
  RunSettings& settings = coding.settings;
  const Array inputs = coding.read("input");
  coding.take_count(settings.points, "points", inputs.values.rows(), settings.input);

  const Encoding encoding = coding.make_scheme(inputs.values.cols()).code().encode(inputs.values);
  coding.finish(encoding.tasks, inputs, {});
  return ExitStatus::done;
}

}  // namespace

Command encode_command() {
  return {
      .name = "encode",
      .summary = "Encode a file of inputs, for workers elsewhere",
      .examples = "  laggard encode --scheme letcc --workers 100 --input x.npy --output coded.npy",
      .flags =
          FileCoding::flags("The K inputs, a row each", "The N coded inputs, a row per worker"),
      .run = encode};
}

}  // namespace laggard::cli
