#pragma once

#include <cstddef>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <laggard/delay/delay.hpp>

#include "core/require.hpp"
#include "experiment/setting_files.hpp"

namespace laggard::demo {

/// The workers that a person has killed or slowed on the page.
struct WorkerChanges {
  static constexpr double slow_factor = 4;

  /// In increasing order.
  std::vector<std::size_t> killed;
  std::vector<std::size_t> slowed;

  [[nodiscard]] bool is_none() const { return killed.empty() && slowed.empty(); }
  /// Wraps `model` so that killed workers lose their replies and slowed workers take longer.
  [[nodiscard]] Delay applied_to(Delay model) const;
};

/// The settings that a client sent. A scene takes the ones that it knows by name, so a client
/// cannot set anything else, such as a file, a thread count or a number of rounds. Each member
/// function throws InputError for bad settings.
class SceneSettings {
 public:
  explicit SceneSettings(std::map<std::string, std::string> settings)
      : settings_(std::move(settings)) {}

  /// Takes the value of `key`, or returns `preset` if the client gave none.
  [[nodiscard]] std::string take(const std::string& key, std::string preset = "");

  template <class Settings>
  void take(Settings& settings, std::initializer_list<const char*> keys) {
    for (const char* key : keys) {
      const std::string value = take(key);
      const SettingOf<Settings>& setting = *find_setting<Settings>(key);
      require(!named_file(setting, value),
              "the demo reads no files, so it takes no trace and no model");
      if (!value.empty()) setting.set(settings, value);
    }
  }

  /// Worker numbers that are out of range are ignored, so that a list stays valid when N changes.
  [[nodiscard]] WorkerChanges take_worker_changes(std::size_t workers);

  /// Throws InputError if any setting has not been taken.
  void finish() const;

 private:
  std::map<std::string, std::string> settings_;
};

void check_range(std::string_view name, std::size_t value, std::size_t least, std::size_t most);

}  // namespace laggard::demo
