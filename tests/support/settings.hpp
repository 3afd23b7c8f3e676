#pragma once

#include <string_view>
#include <vector>

#include "core/text.hpp"
#include "experiment/run/plan_maker.hpp"
#include "experiment/run/run.hpp"

/// The defaults, changed by "name=value name=value".
inline laggard::RunSettings settings_from(std::string_view pairs) {
  laggard::RunSettings settings;
  for (const std::string_view pair : laggard::split(pairs, ' ')) {
    const std::size_t equals = pair.find('=');
    laggard::find_setting<laggard::RunSettings>(pair.substr(0, equals))
        ->set(settings, pair.substr(equals + 1));
  }
  return settings;
}

inline std::vector<laggard::RoundScore> run_all(const laggard::RunSettings& settings,
                                                laggard::Run::Options options = {}) {
  return laggard::run_to_end(laggard::PlanMaker().make(settings), std::move(options));
}

inline std::vector<laggard::RoundScore> run_all(std::string_view pairs,
                                                laggard::Run::Options options = {}) {
  return run_all(settings_from(pairs), std::move(options));
}
