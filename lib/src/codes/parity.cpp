#include <laggard/codes/parity.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "codes/assessing_decoder.hpp"
#include "codes/estimates.hpp"
#include "codes/helper_tasks.hpp"
#include "core/limits.hpp"

namespace laggard {
namespace {

std::size_t count_groups(std::size_t inputs, std::size_t group) {
  check_count("group", group);
  return (inputs + group - 1) / group;
}

class ParityDecoder final : public AssessingDecoder {
 public:
  ParityDecoder(std::size_t inputs, std::size_t group) : inputs_(inputs), group_(group) {}

  [[nodiscard]] Assessment assess(std::span<const Reply> replies) const override {
    Assessment answer{exact_answers(replies, inputs_)};
    double squares = 0;
    std::size_t checks = 0;
    for (const Reply& reply : replies) {
      const std::optional<Remainder> left = remainder_of(reply, answer);
      if (!left) continue;
      if (left->times == 0) {
        for (const double error : left->values) squares += error * error;
        ++checks;
        continue;
      }
      std::ranges::transform(left->values, answer.outputs.row(left->lost).begin(),
                             [&](double sum) { return sum / left->times; });
      answer.status[left->lost] = Status::approximate;
    }

    const double scatter = error_of_mean(answer);
    const double error =
        checks > 0 ? squares / static_cast<double>(checks * answer.outputs.cols()) : scatter;
    for (const Status status : answer.status) {
      answer.estimated_errors.push_back(status == Status::exact         ? 0
                                        : status == Status::approximate ? error
                                                                        : scatter);
    }
    if (checks < 2 && std::ranges::count(answer.status, Status::approximate) > 0)
      answer.advice = Assessment::Advice::wait;
    return answer;
  }

 private:
  /// A parity reply less the exact outputs of its group, which leaves `times` the lost one.
  struct Remainder {
    std::vector<double> values;
    std::size_t lost = 0;
    double times = 0;
  };

  /// Nothing if the reply is no parity, or if its group has lost several outputs.
  [[nodiscard]] std::optional<Remainder> remainder_of(const Reply& reply,
                                                      const Decoding& answer) const {
    if (reply.task < inputs_) return std::nullopt;
    Remainder left{{reply.values.begin(), reply.values.end()}};
    for (std::size_t i = 0; i < group_; ++i) {
      const std::size_t k = ((reply.task - inputs_) * group_ + i) % inputs_;
      if (answer.status[k] == Status::exact) {
        std::ranges::transform(left.values, answer.outputs.row(k), left.values.begin(),
                               std::minus());
      } else if (left.times == 0 || left.lost == k) {
        left.lost = k;
        ++left.times;
      } else {
        return std::nullopt;
      }
    }
    return left;
  }

  std::size_t inputs_;
  std::size_t group_;
};

}  // namespace

Parity::Parity(const Options& options)
    : Code(options.points, options.points + count_groups(options.points, options.group)),
      group_(options.group),
      cost_(options.cost) {
  check_helper_cost(cost_);
}

Encoding Parity::encode_batch(MatrixView inputs) const {
  const std::size_t count = inputs.rows();
  const std::size_t groups = count_groups(count, group_);
  Encoding encoding = with_helper_tasks(inputs, groups, cost_);
  for (std::size_t i = 0; i < groups * group_; ++i) {
    const std::span<double> sum = encoding.tasks.row(count + i / group_);
    std::ranges::transform(sum, inputs.row(i % count), sum.begin(), std::plus());
  }
  encoding.decoder = std::make_shared<ParityDecoder>(count, group_);
  return encoding;
}

}  // namespace laggard
