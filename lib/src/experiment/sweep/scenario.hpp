#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "experiment/run/metrics.hpp"
#include "experiment/run/settings.hpp"
#include "experiment/stream/stream_settings.hpp"
#include "experiment/train/train_settings.hpp"

namespace laggard {

/// What a scenario says about one setting.
struct Key {
  const Setting* setting = nullptr;
  /// As text that the setting reads.
  std::vector<std::string> values;
  /// Whether the key was given as a list or a range, even of one value.
  bool is_axis = false;
  /// If set, only the value that does best by this metric is shown.
  std::optional<Metric> best_by;

  [[nodiscard]] bool names_scheme() const { return setting->has(Trait::scheme); }

  template <class Settings>
  void apply(Settings& settings, std::string_view value) const {
    find_setting<Settings>(setting->name)->set(settings, value);
  }
};

/// Keys that go together. Those of the whole scenario are in every case.
struct Case {
  std::string name;
  std::vector<Key> keys;
};

struct Scenario {
  /// The file's name as messages show it, and its contents.
  std::string file;
  std::string text;

  /// The command whose flags its keys are.
  enum class Command : std::uint8_t { run, train, stream };

  Command command = Command::run;
  std::string name;
  std::string description;
  /// What the report draws beside its usual figures.
  std::vector<std::string> plot;
  /// How often a trace is resampled for the intervals.
  std::size_t trace_resamples = 40;
  /// Names for each cell's files of outputs and of records; empty for none.
  std::string output;
  std::string record;

  /// The settings to which the keys are applied, for each command. They have the caller's own
  /// parts.
  std::tuple<RunSettings, TrainSettings, StreamSettings> bases;
  /// Never empty. A scenario without [[case]] tables has one unnamed case.
  std::vector<Case> cases;
  /// The flags that replaced keys and name files, with their values as typed.
  std::map<const Setting*, std::string> file_flags;

  [[nodiscard]] std::vector<const Setting*> settings() const;
  /// Finds a setting by its key, with hyphens or underscores. Returns null if there is none.
  [[nodiscard]] const Setting* find(std::string_view key) const;
};

constexpr auto value_names(Scenario::Command) { return std::array{"run", "train", "stream"}; }

/// What a scenario of runs may `plot` besides its metrics: error and latency against extra work.
inline constexpr std::string_view extra_work_plot = "extra_work";
/// What a training scenario may `plot`.
inline constexpr std::string_view expected_time_plot = "expected_time";
inline constexpr std::string_view decoding_error_plot = "decoding_error";

/// Reads TOML. The files that it names are relative to `file`. Throws InputError, with the line.
[[nodiscard]] Scenario parse_scenario(std::string_view text, const std::filesystem::path& file);

/// Replaces a key in every case, for a command-line flag, and writes the scenario's text again,
/// without its comments. If some cases run lenet5, `weights`, `input` and `labels` apply only to
/// those cases.
void override_key(Scenario& scenario, const Setting& setting, const std::string& value);

}  // namespace laggard
