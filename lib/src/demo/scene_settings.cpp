#include "demo/scene_settings.hpp"

#include <algorithm>
#include <utility>

#include "core/require.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace laggard::demo {
namespace {

class ChangedDelay final : public DelayModel {
 public:
  ChangedDelay(Delay model, WorkerChanges changes)
      : model_(std::move(model)), changes_(std::move(changes)) {}

  [[nodiscard]] Draw draw(const DrawKey& key) const override {
    Draw draw = model_->draw(key);
    if (std::ranges::binary_search(changes_.killed, key.worker)) draw.lost = true;
    if (std::ranges::binary_search(changes_.slowed, key.worker)) {
      draw.time = scaled(draw.time, WorkerChanges::slow_factor);
    }
    return draw;
  }

 private:
  Delay model_;
  WorkerChanges changes_;
};

}  // namespace

Delay WorkerChanges::applied_to(Delay model) const {
  return std::make_shared<ChangedDelay>(std::move(model), *this);
}

std::string SceneSettings::take(const std::string& key, std::string preset) {
  auto node = settings_.extract(key);
  return node && !node.mapped().empty() ? std::move(node.mapped()) : std::move(preset);
}

WorkerChanges SceneSettings::take_worker_changes(std::size_t workers) {
  const auto listed = [&](const std::string& key) {
    const std::string text = take(key);
    std::vector<std::size_t> members;
    for (const std::string_view one : split(text, ',')) {
      if (const std::size_t worker = parse_count(one); worker < workers) members.push_back(worker);
    }
    std::ranges::sort(members);
    return members;
  };
  return {listed("killed"), listed("slowed")};
}

void SceneSettings::finish() const {
  if (!settings_.empty()) refuse("this scene has no setting '{}'", settings_.begin()->first);
}

void check_range(std::string_view name, std::size_t value, std::size_t least, std::size_t most) {
  require(value >= least && value <= most, "here {} is from {} to {}, not {}", name, least, most,
          value);
}

}  // namespace laggard::demo
