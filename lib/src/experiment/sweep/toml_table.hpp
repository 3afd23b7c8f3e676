// What reading a scenario and rewriting it need from TOML, beyond toml++.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <toml++/toml.h>

namespace laggard {

using TomlEntries = std::vector<std::pair<std::string_view, const toml::node*>>;

/// Throws InputError, naming `file` and the line, if the text is not TOML or is nested too deeply.
[[nodiscard]] toml::table parse_toml(std::string_view text, std::string_view file);

/// toml++ sorts a table by name, but the order of a scenario's keys is the order of its axes.
[[nodiscard]] TomlEntries in_file_order(const toml::table& table);

/// A value as TOML on one line. Its tables keep their order, and their keys must need no quotes.
[[nodiscard]] std::string inline_toml(const toml::node& node);

}  // namespace laggard
