#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "experiment/metrics.hpp"
#include "experiment/settings.hpp"

namespace laggard {

/// What a scenario says about one setting.
struct Key {
  const Setting* setting = nullptr;
  /// As text that the setting reads.
  std::vector<std::string> values;
  /// A list or a range, even of one value.
  bool is_axis = false;
  /// If set, only the value that does best by this metric is shown.
  std::optional<Metric> best_by;
};

/// Keys that go together. Those of the whole scenario are in every case.
struct Case {
  std::string name;
  std::vector<Key> keys;
};

struct Scenario {
  /// What messages call the file, and what it holds.
  std::string file;
  std::string text;

  std::string name;
  std::string description;
  /// Metrics for the report to draw, beside the error.
  std::vector<std::string> plot;
  /// How often a trace is resampled for the intervals.
  std::size_t trace_resamples = 40;
  /// Names for each cell's files of outputs and of records; empty for none.
  std::string output;
  std::string record;

  /// At least one. The only case of a scenario with none has no name.
  std::vector<Case> cases;
};

/// Reads TOML. The files that it names are relative to `file`. Throws InputError, with the line.
[[nodiscard]] Scenario parse_scenario(std::string_view text, const std::filesystem::path& file);

/// Replaces a key in every case, as a flag does. Where some cases run lenet5, `weights`,
/// `input` and `labels` go to those alone.
void override_key(Scenario& scenario, const Setting& setting, const std::string& value);

}  // namespace laggard
