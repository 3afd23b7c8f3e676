#include "core/setting.hpp"

#include <algorithm>

#include "core/overloaded.hpp"
#include "core/require.hpp"

namespace laggard {

std::string to_text(const SettingValue& value) {
  return std::visit(Overloaded{[](std::monostate) { return std::string(); },
                               [](const auto& plain) { return fmt::format("{}", plain); }},
                    value);
}

SettingValue Setting::value_of(std::string_view text) const {
  try {
    return parse(text);
  } catch (const InputError& error) {
    refuse("{}: {}", name, error.what());
  }
}

std::string Setting::key() const {
  std::string key(name);
  std::ranges::replace(key, '-', '_');
  return key;
}

}  // namespace laggard
