#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include <laggard/delay/faults.hpp>
#include <laggard/round/compute.hpp>

#include "round/schemes.hpp"
#include "workloads/workload.hpp"

namespace laggard {

/// Everything that defines a run. The table in settings.cpp says what each field means.
struct RunSettings : WorkloadOptions, SchemeOptions, Faults {
  std::string delay = "exp:5ms";
  std::string trace_column;
  std::string trace_unit;
  std::size_t trace_block = 1;
  double bandwidth = 0;
  double noise = 0;

  Duration deadline = std::chrono::seconds(1);
  std::optional<std::size_t> wait_for;
  std::optional<double> tolerance;
  Cancel cancel = Cancel::at_stop;

  std::optional<std::size_t> rounds;
  std::size_t in_flight = 1;
  std::optional<double> rate;
  Clock clock = Clock::virtual_time;
  std::uint64_t seed = 1;
  std::optional<std::size_t> threads;

  [[nodiscard]] TraceOptions trace_options() const {
    return {trace_column, trace_unit, trace_block};
  }

  /// Whether each round starts on an idle cluster, and so owes nothing to the others.
  [[nodiscard]] bool rounds_are_independent() const {
    return in_flight == 1 && !rate && cancel == Cancel::at_stop;
  }
};

/// A setting's value, typed as JSON has it. Unset is the first alternative.
using SettingValue = std::variant<std::monostate, bool, std::uint64_t, double, std::string>;

/// The text that sets this value again.
[[nodiscard]] std::string to_text(const SettingValue& value);

/// One field of RunSettings by name: a flag, a scenario's key and a key of the JSON `config`.
struct Setting {
  /// As a flag spells it, with hyphens.
  std::string_view name;
  std::string_view group;
  /// What help calls the value. A switch has none.
  std::string_view placeholder;
  std::string help;
  void (*parse)(RunSettings&, std::string_view);
  SettingValue (*get)(const RunSettings&);

  /// Empty text unsets what can be unset. Throws InputError, naming the setting.
  void set(RunSettings& settings, std::string_view text) const;
  /// The name as JSON and TOML spell it, with underscores.
  [[nodiscard]] std::string key() const;
  [[nodiscard]] bool bears_on_figures() const { return name != "max-memory"; }
};

[[nodiscard]] std::span<const Setting> all_settings();

/// By either spelling. Null if there is none.
[[nodiscard]] const Setting* find_setting(std::string_view name);

[[nodiscard]] std::string_view name_of(Clock clock);
[[nodiscard]] std::string_view name_of(StopReason reason);

}  // namespace laggard
