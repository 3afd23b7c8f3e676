#include "experiment/sweep/reuse.hpp"

#include <memory>
#include <optional>
#include <utility>

#include <laggard/codes/adapters.hpp>

namespace laggard {
namespace {

/// What `f` gave, by task.
using Values = std::vector<std::vector<double>>;

struct SharedRound {
  std::optional<Encoding> encoding;
  Values replies;
  Values exact;
};

/// A model that takes batches is left to a Memo.
Model remembered(Model f, std::shared_ptr<Values> shared) {
  if (f.batched) return f;
  Model wrapped = [f, shared = std::move(shared)](std::span<const double>, const Task& task) {
    if (shared->size() <= task.index) shared->resize(task.index + 1);
    std::vector<double>& values = (*shared)[task.index];
    if (values.empty()) values = f(task);
    return values;
  };
  wrapped.first_output = f.first_output;
  return wrapped;
}

class RememberedCode final : public CodeAdapter {
 public:
  RememberedCode(const Scheme& scheme, std::shared_ptr<SharedRound> shared)
      : CodeAdapter({std::make_shared<Scheme>(scheme), &scheme.code()}),
        shared_(std::move(shared)) {}

 private:
  [[nodiscard]] Encoding encode_batch(MatrixView inputs) const override {
    if (!shared_->encoding) shared_->encoding = inner().encode(inputs);
    return *shared_->encoding;
  }

  std::shared_ptr<SharedRound> shared_;
};

}  // namespace

std::function<void()> share_replies(std::vector<RunPlan>& plans) {
  const auto shared = std::make_shared<SharedRound>();
  for (RunPlan& plan : plans) {
    plan.scheme = {RememberedCode(plan.scheme, shared),
                   [scheme = plan.scheme] { return scheme.make_policy(); }};
    plan.f = remembered(plan.f, {shared, &shared->replies});
    plan.workload.f = remembered(plan.workload.f, {shared, &shared->exact});
  }
  return [shared] { *shared = {}; };
}

}  // namespace laggard
