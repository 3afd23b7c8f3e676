#include <algorithm>
#include <cmath>

#include "core/require.hpp"
#include "core/text.hpp"
#include "file_coding.hpp"
#include "io/array.hpp"
#include "terminal.hpp"

namespace laggard::cli {
namespace {

/// Moves the rows that are replies to the top, and returns their workers.
std::vector<std::size_t> gather_arrived(Matrix& rows) {
  std::vector<std::size_t> arrived;
  for (std::size_t worker = 0; worker < rows.rows(); ++worker) {
    if (std::isnan(rows(worker, 0))) continue;
    if (arrived.size() < worker)
      std::ranges::copy(rows.row(worker), rows.row(arrived.size()).begin());
    arrived.push_back(worker);
  }
  return arrived;
}

ExitStatus decode(const Arguments& arguments) {
  FileCoding coding(arguments);
  RunSettings& settings = coding.settings;
  require(arguments.has("points") || arguments.has("inputs"),
          "decode needs --points, the number of inputs that were encoded");

  Array file = coding.read("input", Gaps::rows);
  coding.take_count(settings.workers, "workers", file.values.rows(), settings.input);
  const std::vector<std::size_t> arrived = gather_arrived(file.values);
  require(!arrived.empty(), "{}: every reply is missing, so there is no answer", settings.input);
  const MatrixView replies = file.values.view().slice(0, arrived.size());

  Matrix inputs;
  if (arguments.has("inputs")) {
    inputs = coding.read("inputs").values;
    coding.take_count(settings.points, "points", inputs.rows(), arguments.get("inputs"));
  }
  const Scheme scheme = coding.make_scheme(replies.cols() + inputs.cols());
  const Code& code = scheme.code();
  require(code.workers() == settings.workers, "{} has {}, but {} makes {} of {}", settings.input,
          counted(settings.workers, "row"), settings.scheme, counted(code.workers(), "task"),
          counted(code.points(), "point"));
  require(arguments.has("inputs") || !code.needs_inputs(),
          "{} depends on the data here; add --inputs with the file that was encoded",
          settings.scheme);
  const Decoding decoding = arguments.has("inputs") ? code.encode(inputs).decode(replies, arrived)
                                                    : code.decode(replies, arrived);

  if (const auto missing = std::ranges::count(decoding.status, Status::missing); missing > 0) {
    warn(fmt::format("{} of {} got no answer, which the output shows as a row of NaN", missing,
                     counted(settings.points, "input")));
  }
  coding.finish(decoding.outputs, file, {&decoding, arrived});
  return ExitStatus::done;
}

}  // namespace

Command decode_command() {
  std::vector<Flag> flags = FileCoding::flags(
      "The replies, a row per worker; a row of NaN or of empty cells is missing", "The K outputs");
  flags.push_back({"inputs", "FILE", "What was encoded, for a scheme that depends on it", "Files"});
  return {
      .name = "decode",
      .summary = "Decode a file of replies, some of them missing",
      .examples = "  laggard decode --scheme letcc --points 20 --input replies.npy --output y.npy",
      .flags = std::move(flags),
      .run = decode};
}

}  // namespace laggard::cli
