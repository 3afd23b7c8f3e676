#include "experiment/sweep/scenario.hpp"

#include <algorithm>
#include <utility>

#include "core/require.hpp"
#include "core/text.hpp"
#include "experiment/run/bootstrap.hpp"
#include "experiment/setting_files.hpp"
#include "experiment/sweep/range.hpp"
#include "experiment/sweep/toml_table.hpp"
#include "io/array_writer.hpp"

namespace laggard {
namespace {

constexpr std::int64_t format_version = 1;

using Names = std::vector<std::string_view>;
using Swept = Scenario::Command;

/// An error in the scenario, and the line that holds it.
struct Mistake {
  std::size_t line;
  std::string message;
};

[[noreturn]] void refuse_key(std::string_view name, const Names& known) {
  require(name != "json" && name != "verbose", "{0} is no key; pass --{0} to the command", name);
  const auto meant = likely_meant(name, known);
  require(meant.has_value(), "unknown key '{}'; the keys here are {}", name,
          list_choices(known, "and"));
  refuse("unknown key '{}'; did you mean '{}'?", name, *meant);
}

/// Calls `read(name, node)` for each entry, in the order of the file.
template <class Read>
void for_each_entry(const toml::table& table, const Read& read) {
  for (const auto& [name, node] : in_file_order(table)) {
    try {
      read(name, *node);
    } catch (const InputError& error) {
      throw Mistake{node->source().begin.line, error.what()};
    }
  }
}

std::string scalar(std::string_view name, const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* whole = node.as_integer()) return std::to_string(whole->get());
  if (const auto* real = node.as_floating_point()) return fmt::format("{}", real->get());
  require(node.is_boolean(), "{} takes text, a number, true or false here", name);
  return node.as_boolean()->get() ? "true" : "false";
}

std::vector<std::string> scalars(std::string_view name, const toml::node& node) {
  if (!node.is_array()) return {scalar(name, node)};
  std::vector<std::string> values;
  for (const toml::node& element : *node.as_array()) values.push_back(scalar(name, element));
  return values;
}

Range read_range(const toml::table& table) {
  Range range;
  for_each_entry(table, [&](std::string_view name, const toml::node& node) {
    if (name == "from") {
      range.from = scalar(name, node);
    } else if (name == "to") {
      range.to = scalar(name, node);
    } else if (name == "steps") {
      range.steps = parse_count(scalar(name, node));
    } else if (name == "scale") {
      const std::string scale = scalar(name, node);
      if (scale != "linear" && scale != "log") refuse_name("scale", scale, {"linear", "log"});
      range.logarithmic = scale == "log";
    } else {
      refuse_key(name, {"from", "to", "steps", "scale", "best"});
    }
  });
  require(!range.from.empty() && !range.to.empty() && range.steps > 0,
          "a range needs from, to and steps");
  return range;
}

std::vector<Key> replaced(std::vector<Key> keys, const std::vector<Key>& others) {
  std::erase_if(keys, [&](const Key& key) {
    return std::ranges::count(others, key.setting, &Key::setting) > 0;
  });
  keys.insert(keys.end(), others.begin(), others.end());
  return keys;
}

/// Adds a case to `cases`: as it is, or if some scheme has keys of its own, once for each scheme.
void split_by_scheme(Case one, const std::vector<Case>& by_scheme, std::vector<Case>& cases) {
  const auto key = std::ranges::find_if(one.keys, &Key::names_scheme);
  if (by_scheme.empty()) return cases.push_back(std::move(one));
  if (key == one.keys.end() || key->best_by)
    throw Mistake{1, "[for.SCHEME] needs a list of schemes"};
  for (const std::string& scheme : std::exchange(key->values, {})) {
    key->values = {scheme};
    const auto own = std::ranges::find(by_scheme, scheme, &Case::name);
    cases.push_back({one.name, own == by_scheme.end() ? one.keys : replaced(one.keys, own->keys)});
  }
}

class Reader {
 public:
  Reader(const toml::table& table, Scenario& scenario)
      : table_(table),
        scenario_(scenario),
        directory_(std::filesystem::path(scenario.file).parent_path()) {
    check_version(table);
    for_each_entry(table, [&](std::string_view name, const toml::node& node) {
      if (name == "command") scenario.command = value_named<Swept>("command", scalar(name, node));
    });
    for (const Setting* setting : scenario.settings()) setting_keys_.push_back(setting->key());
  }

  void read() const {
    std::vector<Key> shared;
    std::vector<Case> cases;
    std::vector<Case> by_scheme;
    for_each_entry(table_, [&](std::string_view name, const toml::node& node) {
      if (name == "case") {
        cases = read_cases(node);
      } else if (name == "for") {
        by_scheme = read_scheme_keys(node);
      } else if (!read_heading(name, node, scenario_)) {
        add_key(shared, name, node,
                {"version", "command", "name", "description", "plot", "trace_resamples", "output",
                 "record", "case", "for"});
      }
    });
    if (cases.empty()) cases.emplace_back();
    for (Case& one : cases) {
      one.keys = replaced(shared, one.keys);
      split_by_scheme(std::move(one), by_scheme, scenario_.cases);
    }
  }

 private:
  [[nodiscard]] bool trains() const { return scenario_.command == Swept::train; }

  /// A file without a version is read as version 1.
  static void check_version(const toml::table& table) {
    const toml::node* node = table.get("version");
    if (node == nullptr || node->value<std::int64_t>() == format_version) return;
    throw Mistake{node->source().begin.line,
                  fmt::format("version must be the number {}; a later format needs a later Laggard",
                              format_version)};
  }

  static Names plot_names(const Scenario& scenario) {
    if (scenario.command == Swept::train) return {expected_time_plot, decoding_error_plot};
    Names names = names_of(all_metrics());
    names.push_back(extra_work_plot);
    return names;
  }

  static bool read_heading(std::string_view name, const toml::node& node, Scenario& scenario) {
    require(scenario.command != Swept::stream || (name != "plot" && name != "output" &&
                                                  name != "record" && name != "trace_resamples"),
            "{} is not for a sweep of streams", name);
    if (name == "name") {
      scenario.name = scalar(name, node);
    } else if (name == "description") {
      scenario.description = trim(scalar(name, node));
    } else if (name == "plot") {
      const Names known = plot_names(scenario);
      scenario.plot = scalars(name, node);
      for (const std::string& one : scenario.plot) {
        if (std::ranges::count(known, one) == 0) refuse_name("figure", one, known);
      }
    } else if (name == "trace_resamples" || name == "trace-resamples") {
      require(scenario.command == Swept::run, "{} is not for training", name);
      scenario.trace_resamples = parse_count(scalar(name, node));
      require(scenario.trace_resamples == 0 ||
                  (scenario.trace_resamples >= 10 && scenario.trace_resamples <= replicate_count),
              "{} is 0, or from 10 to {}", name, replicate_count);
    } else if (name == "output" || name == "record") {
      const std::filesystem::path file = scalar(name, node);
      require(file.has_filename() && !file.has_parent_path(), "{} is a plain file name here", name);
      if (name == "output") check_array_path(file);
      (name == "output" ? scenario.output : scenario.record) = file;
      require(scenario.output != scenario.record, "output and record need different names");
    } else {
      return name == "version" || name == "command";
    }
    return true;
  }

  [[nodiscard]] std::vector<Case> read_cases(const toml::node& node) const {
    require(node.is_array_of_tables(), "each case is a table that starts with [[case]]");
    std::vector<Case> cases;
    for (const toml::node& element : *node.as_array()) {
      Case one{.name = fmt::format("case {}", cases.size() + 1)};
      for_each_entry(*element.as_table(), [&](std::string_view name, const toml::node& value) {
        if (name != "name") return add_key(one.keys, name, value, {"name"});
        one.name = scalar(name, value);
        require(!one.name.empty() && std::ranges::count(cases, one.name, &Case::name) == 0,
                "each case needs a name of its own, not '{}'", one.name);
      });
      cases.push_back(std::move(one));
    }
    return cases;
  }

  /// Reads the [for.SCHEME] tables. Each becomes a Case named after its scheme.
  [[nodiscard]] std::vector<Case> read_scheme_keys(const toml::node& node) const {
    constexpr auto form = "a scheme's own keys go in a table that starts with [for.SCHEME]";
    require(node.is_table(), form);
    const Names schemes = trains() ? sum_scheme_names() : scheme_names();
    std::vector<Case> all;
    for_each_entry(*node.as_table(), [&](std::string_view scheme, const toml::node& table) {
      require(table.is_table(), form);
      if (std::ranges::count(schemes, scheme) == 0) refuse_name("scheme", scheme, schemes);
      Case& own = all.emplace_back(Case{std::string(scheme)});
      for_each_entry(*table.as_table(), [&](std::string_view name, const toml::node& value) {
        add_key(own.keys, name, value, {});
        require(own.keys.back().setting->has(Trait::scheme_option),
                "{} is no option of a scheme, so it is the same for all", name);
      });
    });
    return all;
  }

  void add_key(std::vector<Key>& keys, std::string_view name, const toml::node& node,
               Names other_names) const {
    Key key{.setting = scenario_.find(name), .is_axis = !node.is_value()};
    if (key.setting == nullptr) {
      const bool runs = scenario_.command == Swept::run;
      require(!runs || find_setting<TrainSettings>(name) == nullptr,
              "{} is a key for training; put command = \"train\" at the top", name);
      require(!runs || find_setting<StreamSettings>(name) == nullptr,
              "{} is a key for streams; put command = \"stream\" at the top", name);
      other_names.insert(other_names.end(), setting_keys_.begin(), setting_keys_.end());
      refuse_key(name, other_names);
    }
    require(std::ranges::count(keys, key.setting, &Key::setting) == 0, "{} is given twice", name);

    const toml::node* values = &node;
    if (const auto* table = node.as_table(); table != nullptr && table->contains("best")) {
      values = table->get("best");
      key.best_by = metric(trains()                             ? "latency_mean_ms"
                           : scenario_.command == Swept::stream ? "latency_p99_ms"
                                                                : "mse");
      require(!trains() || (key.setting->has(Trait::scheme_option) && !table->contains("by")),
              "in training, best takes the fastest tolerate, split or load, and has no 'by'");
      for_each_entry(*table, [&](std::string_view part, const toml::node& value) {
        if (part == "by") key.best_by = metric(scalar(part, value));
        if (part != "by" && part != "best") refuse_key(part, {"best", "by"});
      });
      require(!key.setting->is<&ClusterSettings::seed>(), "the best seed is luck, not a choice");
    }
    key.values = values->is_table() ? expand(read_range(*values->as_table()), *key.setting)
                                    : scalars(name, *values);
    require(!key.values.empty(), "{} has no values", name);
    for (std::string& value : key.values) {
      static_cast<void>(key.setting->value_of(value = locate(*key.setting, value)));
    }
    keys.push_back(std::move(key));
  }

  /// If `value` names a file, resolves its path relative to the scenario's directory.
  [[nodiscard]] std::string locate(const Setting& setting, const std::string& value) const {
    const std::optional<std::string> file = named_file(setting, value);
    if (!file) return value;
    return with_file(setting, value, *file, directory_ / *file);
  }

  const toml::table& table_;
  Scenario& scenario_;
  std::filesystem::path directory_;
  std::vector<std::string> setting_keys_;
};

}  // namespace

std::vector<const Setting*> Scenario::settings() const {
  const auto addresses = [](const auto& table) {
    std::vector<const Setting*> all;
    all.reserve(table.size());
    for (const Setting& setting : table) all.push_back(&setting);
    return all;
  };
  if (command == Command::train) return addresses(TrainSettings::table());
  if (command == Command::stream) return addresses(StreamSettings::table());
  return addresses(RunSettings::table());
}

const Setting* Scenario::find(std::string_view key) const {
  for (const Setting* setting : settings()) {
    if (setting->is_called(key)) return setting;
  }
  return nullptr;
}

Scenario parse_scenario(std::string_view text, const std::filesystem::path& file) {
  Scenario scenario{.file = file, .text = std::string(text), .name = file.stem()};
  const toml::table table = parse_toml(text, scenario.file);
  try {
    Reader(table, scenario).read();
  } catch (const Mistake& mistake) {
    refuse("{}, line {}: {}", scenario.file, mistake.line, mistake.message);
  }
  return scenario;
}

}  // namespace laggard
