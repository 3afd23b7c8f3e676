// The table of settings.
#include "experiment/settings.hpp"

#include <algorithm>
#include <array>
#include <concepts>
#include <type_traits>
#include <vector>

#include "core/overloaded.hpp"
#include "core/require.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace laggard {
namespace {

// The names of each enumeration's values, in their order.
using Names = std::vector<std::string_view>;
Names value_names(bool) { return {"false", "true"}; }
Names value_names(Nodes) { return {"chebyshev", "equispaced", "systematic"}; }
Names value_names(Order) { return {"given", "path"}; }
Names value_names(DecoderKind) { return {"own", "kriging"}; }
Names value_names(Cancel) { return {"at-stop", "never"}; }
Names value_names(Clock) { return {"wall", "virtual"}; }

template <class T>
concept Choice = requires(T value) {
  requires std::is_enum_v<T> || std::same_as<T, bool>;
  value_names(value);
};

void read(std::string_view text, std::string& field) { field = text; }
void read(std::string_view text, double& field) { field = parse_number(text); }
void read(std::string_view text, Duration& field) { field = parse_duration(text); }

void read(std::string_view text, Smoothing& field) {
  field = text == "auto" ? Smoothing{.automatic = true} : Smoothing{parse_number(text)};
}

template <std::unsigned_integral T>
requires(!Choice<T>) void read(std::string_view text, T& field) { field = parse_count(text); }

template <Choice T>
void read(std::string_view text, T& field) {
  const Names names = value_names(field);
  const auto found = std::ranges::find(names, text);
  if (found == names.end()) refuse_name("value", text, names);
  field = static_cast<T>(found - names.begin());
}

template <class T>
void read(std::string_view text, std::optional<T>& field) {
  field.reset();
  if (!text.empty()) read(text, field.emplace());
}

template <class T>
SettingValue show(const T& field) {
  if constexpr (requires { field.has_value(); }) {
    return field ? show(*field) : SettingValue();
  } else if constexpr (std::is_enum_v<T>) {
    return std::string(value_names(field)[static_cast<std::size_t>(field)]);
  } else if constexpr (std::same_as<T, Smoothing>) {
    return field.automatic ? SettingValue("auto") : field.lambda;
  } else if constexpr (std::same_as<T, Duration>) {
    return format_duration(field);
  } else if constexpr (std::same_as<T, std::string>) {
    return field.empty() ? SettingValue() : field;
  } else if constexpr (std::same_as<T, std::size_t>) {
    return std::uint64_t{field};
  } else {
    return field;
  }
}

template <auto field>
Setting setting(std::string_view group, std::string_view name, std::string_view placeholder,
                std::string_view help) {
  return {.name = name,
          .group = group,
          .placeholder = placeholder,
          .help = std::string(help),
          .parse = [](RunSettings& s, std::string_view text) { read(text, s.*field); },
          .get = [](const RunSettings& s) { return show(s.*field); }};
}

Setting max_memory_setting(std::string_view group) {
  Setting size = setting<&RunSettings::max_memory>(
      group, "max-memory", "SIZE",
      "Refuse work that needs more, such as 2GB; by default half of RAM");
  size.parse = [](RunSettings& s, std::string_view text) { s.max_memory = parse_bytes(text); };
  return size;
}

std::vector<Setting> make_table() {
  using S = RunSettings;
  constexpr auto work = "Workload";
  constexpr auto code = "Scheme";
  constexpr auto late = "Stragglers";
  constexpr auto stop = "Stopping";
  constexpr auto run = "Running";
  return {
      setting<&S::workload>(work, "workload", "NAME", list_choices(workload_names())),
      setting<&S::input>(work, "input", "FILE", "Inputs, a row each: NPY, CSV, TSV or IDX"),
      setting<&S::labels>(work, "labels", "FILE", "The class of each input, to report accuracy"),
      setting<&S::weights>(work, "weights", "FILE", "Other weights for lenet5"),

      setting<&S::scheme>(code, "scheme", "NAME", list_choices(scheme_names())),
      setting<&S::points>(code, "points", "K", "Inputs a round"),
      setting<&S::workers>(code, "workers", "N", "Worker actors"),
      setting<&S::nodes>(code, "nodes", "KIND",
                         "A curve code's nodes: chebyshev, equispaced or systematic"),
      setting<&S::order>(code, "order", "KIND", "Take a batch as given, or along a short path"),
      setting<&S::decoder>(code, "decoder", "KIND", "The scheme's own, or kriging"),
      setting<&S::lambda_enc>(code, "lambda-enc", "L", "Smoothing of LeTCC's encoder"),
      setting<&S::lambda_dec>(code, "lambda-dec", "L",
                              "Smoothing of LeTCC's decoder; auto cross-validates"),
      setting<&S::degree>(code, "degree", "G", "For lagrange, the degree of the polynomial f"),
      setting<&S::hedge_after>(
          code, "hedge-after", "D",
          "When hedge sends its backups: a time, or a percentile of the delay"),

      setting<&S::delay>(late, "delay", "SPEC",
                         "const:TIME, uniform:LOW,HIGH, exp:MEAN, shifted-exp:SHIFT,MEAN,\n"
                         "lognormal:MEDIAN,SIGMA, pareto:MIN,SHAPE, weibull:SCALE,SHAPE\n"
                         "or trace:FILE"),
      setting<&S::trace_column>(late, "trace-column", "NAME",
                                "The trace's column to sample, by name or position from 1"),
      setting<&S::trace_unit>(late, "trace-unit", "UNIT",
                              "The trace's unit, if its header has none: us, ms, s, ..."),
      setting<&S::trace_block>(late, "trace-block", "L",
                               "Sample the trace in blocks of L, to keep its correlation"),
      setting<&S::drop>(late, "drop", "P", "Lose each reply with probability P"),
      setting<&S::stragglers>(late, "stragglers", "S", "Lose exactly S replies a round"),
      setting<&S::contiguous>(late, "contiguous", "", "Make the stragglers all neighbours"),
      setting<&S::burst>(late, "burst", "L", "Lose runs of neighbours, L long on average"),
      setting<&S::slow_share>(late, "slow-share", "P", "The share of workers that are always slow"),
      setting<&S::slow_factor>(late, "slow-factor", "F", "How many times longer they take"),
      setting<&S::bandwidth>(late, "bandwidth", "B",
                             "Bytes a second at which a worker takes in a task; 0 for no limit"),

      setting<&S::noise>(late, "noise", "SIGMA", "Add normal noise of this size to every reply"),

      setting<&S::deadline>(stop, "deadline", "D", "Stop collecting this long after submission"),
      setting<&S::wait_for>(stop, "wait-for", "M", "Stop sooner, at M replies"),
      setting<&S::tolerance>(stop, "tolerance", "E",
                             "Stop sooner, once the estimated mse is at most E"),
      setting<&S::cancel>(stop, "cancel", "WHEN",
                          "Cancel stragglers at-stop, or never: they finish and are billed"),

      setting<&S::rounds>(run, "rounds", "R", "By default 100, or once through the input file"),
      setting<&S::in_flight>(run, "in-flight", "R", "Keep this many rounds on the cluster at once"),
      setting<&S::rate>(run, "rate", "R",
                        "Open loop: submit R rounds a second, however late the last one is"),
      setting<&S::clock>(run, "clock", "KIND", "virtual (simulated, repeatable) or wall"),
      setting<&S::seed>(run, "seed", "N", "Fixes every random draw"),
      setting<&S::threads>(run, "threads", "T", "Pool threads; by default one a core"),
      max_memory_setting(run),
  };
}

}  // namespace

std::string to_text(const SettingValue& value) {
  return std::visit(Overloaded{[](std::monostate) { return std::string(); },
                               [](const auto& plain) { return fmt::format("{}", plain); }},
                    value);
}

void Setting::set(RunSettings& settings, std::string_view text) const {
  try {
    parse(settings, text);
  } catch (const InputError& error) {
    refuse("{}: {}", name, error.what());
  }
}

std::string Setting::key() const {
  std::string key(name);
  std::ranges::replace(key, '-', '_');
  return key;
}

std::span<const Setting> all_settings() {
  static const std::vector<Setting> table = make_table();
  return table;
}

const Setting* find_setting(std::string_view name) {
  for (const Setting& setting : all_settings()) {
    if (setting.name == name || setting.key() == name) return &setting;
  }
  return nullptr;
}

std::string_view name_of(Clock clock) {
  return value_names(clock)[static_cast<std::size_t>(clock)];
}

std::string_view name_of(StopReason reason) {
  constexpr std::array names{"all",      "enough",    "wait_for", "tolerance",
                             "deadline", "cancelled", "shutdown"};
  return names.at(static_cast<std::size_t>(reason));
}

}  // namespace laggard
