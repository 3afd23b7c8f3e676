#include "codes/helper_tasks.hpp"

#include <algorithm>
#include <cmath>

#include "core/require.hpp"

namespace laggard {

void check_helper_cost(double cost) {
  require(cost > 0 && cost <= 1000,
          "a second model must cost above 0 and at most 1000 calls of f, not {}", cost);
}

Encoding with_helper_tasks(MatrixView inputs, std::size_t count, double cost) {
  const std::size_t own = inputs.rows();
  Encoding encoding{.tasks = Matrix(own + count, inputs.cols()), .quorum = {.originals = own}};
  std::ranges::copy(inputs.values(), encoding.tasks.values().begin());
  for (std::size_t task = 0; task < own + count; ++task) {
    encoding.costs.push_back(task < own ? 1 : cost);
    encoding.roles.push_back(task < own ? Role::main : Role::helper);
    if (task < own) encoding.quorum.copy_of.emplace_back(task);
  }
  return encoding;
}

Decoding exact_answers(std::span<const Reply> replies, std::size_t inputs) {
  Decoding answer{Matrix(inputs, replies.front().values.size(), std::nan("")),
                  std::vector(inputs, Status::missing)};
  for (const Reply& reply : replies) {
    if (reply.task >= inputs) break;
    std::ranges::copy(reply.values, answer.outputs.row(reply.task).begin());
    answer.status[reply.task] = Status::exact;
  }
  return answer;
}

}  // namespace laggard
