#include "coding.hpp"

#include "core/limits.hpp"
#include "core/require.hpp"
#include "core/text.hpp"
#include "io/array_writer.hpp"
#include "terminal.hpp"

namespace laggard::cli {
namespace {

std::string checked_output(const Arguments& arguments) {
  check_distinct_files(arguments, {"output"}, {"input", "inputs"});
  check_array_path(arguments.get("output"));
  return arguments.get("output");
}

}  // namespace

std::vector<Flag> Coding::flags(const std::string& input_help, const std::string& output_help) {
  std::vector<Flag> flags = setting_flags(RunSettings(), concerns_coding);
  std::vector<std::string_view> codes = scheme_names();
  std::erase_if(codes,
                [](std::string_view name) { return name == auto_scheme || name == "hedge"; });
  for (Flag& flag : flags) {
    if (flag.name == "scheme")
      flag.help = fmt::format("{} [{}]", list_choices(codes), SchemeOptions().scheme);
    if (flag.name == "points") flag.help = "Inputs in the batch; a file of them tells";
    if (flag.name == "workers") flag.help += "; a file of replies tells";
  }
  flags.push_back({"input", "FILE", input_help, "Files", true});
  flags.push_back({"output", "FILE", output_help + ": NPY, CSV or TSV", "Files", true});
  flags.push_back({"json", "", "Print a summary as one JSON object", "Files"});
  return flags;
}

Coding::Coding(const Arguments& arguments)
    : settings(arguments.apply_to(RunSettings())),
      arguments_(arguments),
      output_(checked_output(arguments)) {
  warn_of_ignored_flags(arguments, settings);
}

Array Coding::read(std::string_view flag, Gaps gaps) const {
  Array array = read_array(arguments_.get(flag), {gaps, settings.max_memory});
  for (const std::string& sentence : array.notes) note(sentence);
  return array;
}

void Coding::take_count(std::size_t& count, std::string_view flag, std::size_t rows,
                        std::string_view file) const {
  require(!arguments_.has(flag) || count == rows, "--{} is {}, but {} has {}", flag, count, file,
          counted(rows, "row"));
  count = rows;
}

Scheme Coding::make_scheme(std::size_t width) const {
  Scheme scheme = laggard::make_scheme(settings);
  const auto rows = static_cast<double>(settings.points + settings.workers);
  check_memory("coding this file", rows * static_cast<double>(width) * sizeof(double),
               settings.max_memory);
  return scheme;
}

void Coding::finish(MatrixView result, const Array& source, const Decoded& decoded) {
  const std::span shape(source.shape);
  write_array(output_, result, shape.empty() ? shape : shape.subspan(1));
  output_.commit();
  log(fmt::format("wrote {} of {} to {}", counted(result.rows(), "row"), result.cols(),
                  arguments_.get("output")));
  if (arguments_.has("json")) print(coding_json(settings, result, decoded));
}

}  // namespace laggard::cli
