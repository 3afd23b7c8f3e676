#include <laggard/codes/gradient.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include "codes/gradient_solver.hpp"
#include "codes/replies.hpp"
#include "core/finite.hpp"
#include "core/require.hpp"
#include "numerics/combine.hpp"

namespace laggard {
namespace {

GradientDesign make_design(const GradientCode::Options& options) {
  using enum GradientCode::Construction;
  if (options.construction == vandermonde) return vandermonde_design(options);
  return options.construction == fractional ? fractional_design(options) : stable_design(options);
}

}  // namespace

struct GradientCode::Tables {
  explicit Tables(const Options& feasible_options)
      : options(feasible_options),
        solver(make_design(options), options.workers - options.tolerate),
        held(options.workers) {
    for (std::size_t subset = 0; subset < options.subsets; ++subset) {
      for (const std::size_t worker : solver.design().subsets[subset].holders) {
        held[worker].push_back(subset);
      }
    }
  }

  Options options;
  GradientSolver solver;
  /// The subsets that each worker holds.
  std::vector<std::vector<std::size_t>> held;
};

GradientCode::GradientCode(const Options& options)
    : tables_(std::make_shared<const Tables>(feasible(options))) {}

const GradientCode::Options& GradientCode::options() const { return tables_->options; }

std::span<const std::size_t> GradientCode::subsets_of(std::size_t worker) const {
  require(worker < options().workers, "there is no worker {}; the workers are 0 to {}", worker,
          options().workers - 1);
  return tables_->held[worker];
}

std::size_t GradientCode::message_length(std::size_t length) const {
  require(length > 0, "the vectors need at least one value");
  return (length - 1) / options().split + 1;
}

std::vector<double> GradientCode::encode(
    std::size_t worker, std::size_t length,
    const std::function<std::vector<double>(std::size_t)>& vector_of) const {
  std::vector<double> message(message_length(length));
  for (const std::size_t subset : subsets_of(worker)) {
    const std::vector<double> values = vector_of(subset);
    require(values.size() == length, "the vector of subset {} has a length of {} instead of {}",
            subset, values.size(), length);
    const auto& [holders, coefficients] = tables_->solver.design().subsets[subset];
    const std::size_t holder = std::ranges::find(holders, worker) - holders.begin();
    // The last pieces may be short or empty, as if padded with zeros.
    for (std::size_t start = 0; start < length; start += message.size()) {
      const double coefficient = coefficients(start / message.size(), holder);
      const std::size_t count = std::min(message.size(), length - start);
      for (std::size_t i = 0; i < count; ++i) message[i] += coefficient * values[start + i];
    }
  }
  return message;
}

GradientCode::Sum GradientCode::decode(MatrixView messages, std::span<const std::size_t> arrived,
                                       std::size_t length) const {
  return decode(checked_replies(messages, arrived, options().workers), length);
}

GradientCode::Sum GradientCode::decode(std::span<const Reply> replies, std::size_t length) const {
  require(!replies.empty(), "there is no reply to decode");
  Rows messages;
  messages.width = message_length(length);
  std::vector<std::size_t> arrived;
  for (const Reply& reply : replies) {
    require(reply.task < options().workers && (arrived.empty() || arrived.back() < reply.task),
            "the replies must come from workers 0 to {}, in increasing order",
            options().workers - 1);
    require(reply.values.size() == messages.width,
            "the message of worker {} has a length of {}, but one for a sum of {} has {}",
            reply.task, reply.values.size(), length, messages.width);
    arrived.push_back(reply.task);
    messages.starts.push_back(reply.values.data());
  }

  const auto solution = tables_->solver.solve(arrived);
  Sum sum{.values = std::vector<double>(options().split * messages.width),
          .error_bound = solution->error_bound};
  combine(solution->weights, messages, sum.values);
  sum.values.resize(length);
  if (!all_finite(sum.values)) sum.error_bound = HUGE_VAL;
  sum.status = sum.error_bound <= exact_within ? Status::exact : Status::approximate;
  return sum;
}

}  // namespace laggard
