#pragma once

#include <optional>

#include "command.hpp"
#include "io/array_writer.hpp"
#include "report/run/chrome_trace.hpp"

namespace laggard::cli {

/// The files of --output, --record and --trace-out, for those flags that were given. Open them
/// before the work, so that a bad path does not waste a whole run.
struct ResultFiles {
  template <class Settings>
  ResultFiles(const Arguments& arguments, const Settings& settings) {
    check_distinct_files(arguments, {"output", "record", "trace-out"}, file_flags<Settings>());
    if (arguments.has("trace-out")) trace.emplace(arguments.get("trace-out"), settings.clock);
    if (arguments.has("output")) {
      check_array_path(arguments.get("output"));
      output.emplace(arguments.get("output"));
    }
    if (arguments.has("record")) record.emplace(arguments.get("record"));
  }

  std::optional<OutputFile> output;
  std::optional<OutputFile> record;
  std::optional<ChromeTrace> trace;
};

}  // namespace laggard::cli
