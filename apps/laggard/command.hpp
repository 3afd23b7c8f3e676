#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "experiment/run/settings.hpp"
#include "round/sum_schemes.hpp"
#include "terminal.hpp"

namespace laggard::cli {

enum class ExitStatus { done = 0, failed = 1, bad_input = 2, interrupted = 130 };

struct Flag {
  /// Without its dashes. A name in capitals is a positional argument.
  std::string name;
  /// What help calls the value. A switch has none.
  std::string placeholder;
  std::string help;
  std::string group = "Options";
  bool required = false;
};

/// The flags that were given, by name. A switch has the value "true" or "false".
class Arguments {
 public:
  void add(const std::string& name, std::string value) { values_[name] = std::move(value); }
  void add_switch(const std::string& name, bool on);

  /// Whether the flag was given, and is not a switch that was turned off.
  [[nodiscard]] bool has(std::string_view name) const {
    return mentions(name) && !switched_off_.contains(name);
  }
  /// Whether the flag was given at all. A setting that is turned off still replaces its default.
  [[nodiscard]] bool mentions(std::string_view name) const { return values_.contains(name); }
  /// Empty if the flag was not given.
  [[nodiscard]] std::string get(std::string_view name) const;
  /// The value of a flag that is no setting, as a whole number. Throws InputError.
  [[nodiscard]] std::optional<std::size_t> count(std::string_view name) const;

  /// Returns `settings` with those of the given flags that are `wanted` applied.
  template <class Settings>
  [[nodiscard]] Settings apply_to(Settings settings,
                                  const SettingFilter& wanted = any_setting) const {
    for (const auto& setting : Settings::table()) {
      if (wanted(setting) && mentions(setting.name)) setting.set(settings, get(setting.name));
    }
    return settings;
  }

 private:
  std::map<std::string, std::string, std::less<>> values_;
  std::set<std::string, std::less<>> switched_off_;
};

struct Command {
  std::string name;
  std::string summary;
  std::string examples;
  std::vector<Flag> flags;
  std::function<ExitStatus(const Arguments&)> run;
  /// A command with subcommands has no flags, and does nothing itself.
  std::vector<Command> subcommands;
};

/// The flag for a setting. Its help shows `preset` as the default.
[[nodiscard]] Flag setting_flag(const Setting& setting, const SettingValue& preset);

/// A flag for each setting that `wanted` accepts, with its default in the help.
template <class Settings>
[[nodiscard]] std::vector<Flag> setting_flags(const Settings& defaults,
                                              const SettingFilter& wanted = any_setting) {
  std::vector<Flag> flags;
  for (const auto& setting : Settings::table()) {
    if (wanted(setting)) flags.push_back(setting_flag(setting, setting.get(defaults)));
  }
  return flags;
}

[[nodiscard]] inline Flag json_flag() {
  return {"json", "", "Print one JSON object instead of a table", "Results"};
}

[[nodiscard]] inline Flag out_flag() {
  return {"out", "DIR", "Where to write results.csv, results.json and report.html", "Results"};
}

[[nodiscard]] inline Flag trace_out_flag() {
  return {"trace-out", "FILE",
          "Write a timeline of every task, as Chrome trace events that Perfetto opens", "Results"};
}

/// Warns about each given flag that the scheme ignores.
template <class Settings>
void warn_of_ignored_flags(const Arguments& arguments, const Settings& settings) {
  for (const Setting& setting : Settings::table()) {
    if (arguments.has(setting.name) && ignores(settings, setting)) {
      warn(settings.scheme + " takes no notice of --" + std::string(setting.name));
    }
  }
}

/// The flags that can name a file to read.
template <class Settings>
[[nodiscard]] std::vector<std::string> file_flags() {
  std::vector<std::string> flags;
  for (const Setting& setting : Settings::table()) {
    if (setting.has(Trait::file | Trait::delay | Trait::workload)) flags.emplace_back(setting.name);
  }
  return flags;
}

/// Refuses to write the same file twice, or to overwrite an input file. Both lists hold the names
/// of flags whose values are files or `trace:FILE`.
void check_distinct_files(const Arguments& arguments, const std::vector<std::string>& written,
                          std::vector<std::string> read);

// Each command has a file of its own.
[[nodiscard]] Command showcase_command();
[[nodiscard]] Command run_command();
[[nodiscard]] Command stream_command();
[[nodiscard]] Command compare_command();
[[nodiscard]] Command encode_command();
[[nodiscard]] Command decode_command();
[[nodiscard]] Command sweep_command();
[[nodiscard]] Command reproduce_command();
[[nodiscard]] Command report_command();
[[nodiscard]] Command train_command();
[[nodiscard]] Command demo_command();
[[nodiscard]] Command scale_command();
[[nodiscard]] Command plan_speedup_command();
[[nodiscard]] Command plan_gradient_command();
[[nodiscard]] Command plan_round_command();
[[nodiscard]] Command plan_stream_command();

}  // namespace laggard::cli
