#include "demo/knobs.hpp"

#include <algorithm>
#include <utility>

#include "core/require.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "delay/trace.hpp"

namespace laggard::demo {
namespace {

class MeddledDelay final : public DelayModel {
 public:
  MeddledDelay(Delay model, Meddling meddling)
      : model_(std::move(model)), meddling_(std::move(meddling)) {}

  [[nodiscard]] Draw draw(const DrawKey& key) const override {
    Draw draw = model_->draw(key);
    if (std::ranges::binary_search(meddling_.killed, key.worker)) draw.lost = true;
    if (std::ranges::binary_search(meddling_.slowed, key.worker)) {
      draw.time = scaled(draw.time, Meddling::slow_factor);
    }
    return draw;
  }

 private:
  Delay model_;
  Meddling meddling_;
};

}  // namespace

Delay Meddling::applied_to(Delay model) const {
  return std::make_shared<MeddledDelay>(std::move(model), *this);
}

Knobs::Knobs(std::map<std::string, std::string> settings) : settings_(std::move(settings)) {
  for (const auto& [key, value] : settings_) {
    require(!trace_file(value), "the demo reads no files, so it takes no trace");
  }
}

std::string Knobs::take(const std::string& key, std::string preset) {
  auto node = settings_.extract(key);
  return node && !node.mapped().empty() ? std::move(node.mapped()) : std::move(preset);
}

Meddling Knobs::take_meddling(std::size_t workers) {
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

void Knobs::finish() const {
  if (!settings_.empty()) refuse("this scene has no setting '{}'", settings_.begin()->first);
}

void check_range(std::string_view name, std::size_t value, std::size_t least, std::size_t most) {
  require(value >= least && value <= most, "here {} is from {} to {}, not {}", name, least, most,
          value);
}

}  // namespace laggard::demo
