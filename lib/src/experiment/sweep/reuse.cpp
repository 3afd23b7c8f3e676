#include "experiment/sweep/reuse.hpp"

#include <memory>
#include <optional>
#include <utility>

#include <laggard/codes/adapters.hpp>

namespace laggard {
namespace {

/// What `f` gave, by task.
using Values = std::vector<std::vector<double>>;

struct Memo {
  std::optional<Encoding> encoding;
  Values replies;
  Values exact;
};

Function remembered(Function f, std::shared_ptr<Values> memo) {
  return [f = std::move(f), memo = std::move(memo)](std::span<const double>, const Task& task) {
    if (memo->size() <= task.index) memo->resize(task.index + 1);
    std::vector<double>& values = (*memo)[task.index];
    if (values.empty()) values = f(task);
    return values;
  };
}

class RememberedCode final : public CodeAdapter {
 public:
  RememberedCode(const Scheme& scheme, std::shared_ptr<Memo> memo)
      : CodeAdapter({std::make_shared<Scheme>(scheme), &scheme.code()}), memo_(std::move(memo)) {}

 private:
  [[nodiscard]] Encoding encode_batch(MatrixView inputs) const override {
    if (!memo_->encoding) memo_->encoding = inner().encode(inputs);
    return *memo_->encoding;
  }

  std::shared_ptr<Memo> memo_;
};

}  // namespace

std::function<void()> share_replies(std::vector<RunPlan>& plans) {
  const auto memo = std::make_shared<Memo>();
  for (RunPlan& plan : plans) {
    plan.scheme = {RememberedCode(plan.scheme, memo),
                   [scheme = plan.scheme] { return scheme.make_policy(); }};
    plan.f = remembered(plan.f, {memo, &memo->replies});
    plan.workload.f = remembered(plan.workload.f, {memo, &memo->exact});
  }
  return [memo] { *memo = {}; };
}

}  // namespace laggard
