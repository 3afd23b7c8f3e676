#include "workloads/model.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "core/require.hpp"
#include "core/text.hpp"
#include "core/thrown_by.hpp"

namespace laggard {
namespace {

class BatchingExecutor final : public Executor {
 public:
  BatchingExecutor(Model f, std::optional<Model> helper)
      : f_(std::move(f)), helper_(std::move(helper)) {}

  void submit(std::vector<Job> jobs) override {
    const auto for_helper = std::stable_partition(
        jobs.begin(), jobs.end(), [](const Job& job) { return job.task().role == Role::main; });
    compute(f_, {jobs.begin(), for_helper});
    if (helper_) compute(*helper_, {for_helper, jobs.end()});
  }

 private:
  static void compute(const Model& model, std::span<Job> jobs) {
    Rows inputs;
    for (const Job& job : jobs) {
      inputs.width = job.task().input.size();
      for (std::size_t i = 0; i < job.size(); ++i)
        inputs.starts.push_back(job.task(i).input.data());
    }
    std::vector<std::vector<double>> values;
    // If a batch fails, single calls show which of its jobs is to blame.
    if (jobs.size() < 2 || !model.batched || thrown_by([&] { values = model.batched(inputs); })) {
      for (Job& job : jobs) job.run();
      return;
    }
    for (auto next = values.begin(); Job & job : jobs) {
      std::vector<double> reply;
      for (std::size_t i = 0; i < job.size(); ++i, ++next)
        reply.insert(reply.end(), next->begin(), next->end());
      job.reply(std::move(reply));
    }
  }

  Model f_;
  std::optional<Model> helper_;
};

/// The ratio of their quickest calls, which the host's other work has disturbed least. Models that
/// take batches get one, so that the way to them counts for little.
double relative_cost(const Model& helper, const Model& f, std::span<const double> input) {
  Rows inputs(MatrixView(input.data(), 1, input.size()));
  inputs.starts.resize(helper.batched && f.batched ? 8 : 1, input.data());
  using std::chrono::steady_clock;
  const auto seconds_of = [&](const Model& model) {
    const auto began = steady_clock::now();
    static_cast<void>(model.each(inputs));
    return std::chrono::duration<double>(steady_clock::now() - began).count();
  };
  double of_helper = HUGE_VAL;
  double of_f = HUGE_VAL;
  const auto until = steady_clock::now() + std::chrono::milliseconds(300);
  for (int turn = 0; turn < 2 || (turn < 30 && steady_clock::now() < until); ++turn) {
    of_helper = std::min(of_helper, seconds_of(helper));
    of_f = std::min(of_f, seconds_of(f));
  }
  return parse_number(fmt::format("{:.2g}", std::max(of_helper, 1e-9) / std::max(of_f, 1e-9)));
}

}  // namespace

Model Model::of_batches(const BatchFunction& call) {
  Model model([call](std::span<const double> input) {
    return std::move(call(MatrixView(input.data(), 1, input.size())).front());
  });
  model.batched = call;
  return model;
}

std::vector<std::vector<double>> Model::each(const Rows& inputs) const {
  if (batched) return batched(inputs);
  std::vector<std::vector<double>> values;
  values.reserve(inputs.size());
  for (std::size_t k = 0; k < inputs.size(); ++k)
    values.push_back((*this)(Task{.index = k, .input = inputs.row(k)}));
  return values;
}

std::shared_ptr<Executor> make_batching_executor(Model f, std::optional<Model> helper) {
  return std::make_shared<BatchingExecutor>(std::move(f), std::move(helper));
}

Model Helpers::get(const std::string& name, std::size_t group, std::size_t output_width) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = entries_.find({name, group}); found != entries_.end())
    return found->second.model;

  Model model = load_(name, group, {input_.data(), 1, input_.size()});
  if (model.first_output.empty()) model.first_output = model(Task{.input = input_});
  require(model.output_shape == f_.output_shape || model.output_shape.empty() ||
              f_.output_shape.empty(),
          "{} returns shape {}, but f returns {}", name, model.output_shape, f_.output_shape);
  require(model.first_output.size() == output_width, "{} returns {} for an input, but f returns {}",
          name, counted(model.first_output.size(), "value"), output_width);
  entries_.emplace(std::pair(name, group), Entry{model});
  return model;
}

double Helpers::cost(const std::string& name, std::size_t group) {
  if (name.empty() || split_spec(name).first == twin_) return 1;
  const std::scoped_lock lock(mutex_);
  Entry& entry = entries_.at({name, group});
  if (!entry.cost) entry.cost = relative_cost(entry.model, f_, input_);
  return *entry.cost;
}

}  // namespace laggard
