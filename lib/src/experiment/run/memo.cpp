#include "experiment/run/memo.hpp"

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <numeric>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>

#include "core/thrown_by.hpp"

namespace laggard {
namespace {

using ModelOutputs = std::vector<std::vector<double>>;

/// Single precision may round differently in another call, which is not what random means.
bool repeats_its_first_output(const Model& f, const Source& source) {
  if (!f.is_users()) return true;
  double size = 0;
  for (const double value : f.first_output) size = std::max(size, std::abs(value));
  return std::ranges::equal(f.each(source.batch(0, 0, 1).inputs).front(), f.first_output,
                            [&](double a, double b) { return !(std::abs(a - b) > 1e-5 * size); });
}

}  // namespace

/// Outputs by a 64-bit hash of the model's name and the input.
class Memo::Store : public std::enable_shared_from_this<Store> {
 public:
  explicit Store(double bytes) : room_(bytes) {}

  [[nodiscard]] Model wrap(const Model& model, const std::string& name) {
    Model wrapped =
        Model::of_batches([self = shared_from_this(), model, salt = std::hash<std::string>()(name)](
                              const Rows& inputs) { return self->look_up(model, salt, inputs); });
    if (!model.batched) wrapped.batched = nullptr;
    wrapped.first_output = model.first_output;
    return wrapped;
  }

 private:
  /// Computes the inputs that nobody has, and then waits for those that another thread is at.
  ModelOutputs look_up(const Model& model, std::size_t salt, const Rows& inputs) {
    std::vector<std::size_t> keys(inputs.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
      keys[i] =
          salt ^ std::hash<std::string_view>()(
                     {reinterpret_cast<const char*>(inputs.starts[i]), inputs.row(i).size_bytes()});
    }
    ModelOutputs found(inputs.size());
    std::vector<std::size_t> open(inputs.size());
    std::iota(open.begin(), open.end(), 0);

    std::unique_lock lock(mutex_);
    while (!open.empty()) {
      std::vector<std::size_t> mine;
      for (const std::size_t i : std::exchange(open, {})) {
        if (const auto known = results_.find(keys[i]); known != results_.end()) {
          found[i] = known->second;
        } else {
          (claimed_.insert(keys[i]).second ? mine : open).push_back(i);
        }
      }
      if (mine.empty()) {
        if (!open.empty()) settled_.wait(lock);
        continue;
      }

      lock.unlock();
      ModelOutputs computed;
      const std::exception_ptr error = thrown_by([&] { computed = model.each(inputs.pick(mine)); });
      lock.lock();
      for (const std::size_t i : mine) claimed_.erase(keys[i]);
      settled_.notify_all();
      if (error) std::rethrow_exception(error);
      for (std::size_t j = 0; j < mine.size(); ++j)
        keep(keys[mine[j]], found[mine[j]] = std::move(computed[j]));
    }
    return found;
  }

  void keep(std::size_t key, const std::vector<double>& values) {
    constexpr double bytes_per_entry = 80;
    const double bytes = bytes_per_entry + bytes_of(values.size(), sizeof(double));
    if (bytes > room_) return;
    room_ -= bytes;
    results_.emplace(key, values);
  }

  std::mutex mutex_;
  std::condition_variable settled_;
  std::unordered_map<std::size_t, std::vector<double>> results_;
  std::unordered_set<std::size_t> claimed_;
  double room_;
};

Memo::Memo(double bytes) : store_(std::make_shared<Store>(bytes)) {}

RunPlan Memo::applied_to(RunPlan plan) {
  const RunSettings& settings = plan.settings;
  if (settings.random_f) return plan;
  const std::string name = data_key(settings);
  const Model f = store_->wrap(plan.workload.f, name);
  {
    const std::scoped_lock lock(mutex_);
    if (!repeatable_.contains(name))
      repeatable_[name] = repeats_its_first_output(f, plan.workload.source);
    if (!repeatable_[name]) {
      plan.workload.source.warnings.emplace_back(
          "f gave two results for one input, so none is reused; if it is random, set random-f");
      return plan;
    }
  }

  plan.workload.f = f;
  if (settings.clock == Clock::wall) return plan;
  plan.f = f;
  if (plan.helper) {
    const std::string& helper = settings.*description_of(settings).helper->name;
    plan.helper =
        store_->wrap(*plan.helper, fmt::format("{}\n{}\n{}", name, helper, settings.group));
  }
  return plan;
}

}  // namespace laggard
