// What the scenes share.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "demo/scene_settings.hpp"
#include "experiment/run/settings.hpp"
#include "experiment/stream/stream_settings.hpp"
#include "experiment/supervision.hpp"

namespace laggard::demo {

/// NaN and infinity are written as null.
using Json = nlohmann::json;

// Each scene has a file of its own. They throw InputError and Stopped.
[[nodiscard]] Json round_scene(SceneSettings& given, const std::stop_token& stop_token);
[[nodiscard]] Json trend_scene(SceneSettings& given, const std::stop_token& stop_token);
[[nodiscard]] Json gradient_scene(SceneSettings& given, const std::stop_token& stop_token);
[[nodiscard]] Json speedup_scene(SceneSettings& given, const std::stop_token& stop_token);
[[nodiscard]] Json load_scene(SceneSettings& given, const std::stop_token& stop_token);

/// The schemes that work with no further option and no pilot, and `backup`.
[[nodiscard]] std::vector<std::string_view> offered_schemes();

/// The settings of `round` and `trend`, for each of their schemes.
[[nodiscard]] std::vector<RunSettings> take_runs(SceneSettings& given);

/// The settings of `load`, except for the load itself.
[[nodiscard]] StreamSettings take_stream(SceneSettings& given);

/// Rounds values to five significant digits, which is enough for drawing.
[[nodiscard]] Json drawn(std::span<const double> values);

/// Each task that started.
[[nodiscard]] Json tasks_json(const Outcome& outcome);

/// A limit for a time axis that covers 90% of these times, plus a margin.
[[nodiscard]] double horizon_ms(std::vector<double> times_ms);

}  // namespace laggard::demo
