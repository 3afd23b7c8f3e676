#include "workloads/lenet5_parity.hpp"

#include <array>

#include <laggard/workloads/lenet5.hpp>

#include "core/require.hpp"
#include "embedded/lenet5_parity2.hpp"
#include "embedded/lenet5_parity4.hpp"
#include "workloads/lenet5_forward.hpp"
#include "workloads/lenet5_weights.hpp"

namespace laggard {

Function lenet5_parity(std::size_t group) {
  require(group == 2 || group == 4,
          "the built-in parity models are for a group of 2 or 4, not {}; train another, and name "
          "it with --parity lenet5:FILE",
          group);
  const std::string_view bytes =
      group == 2 ? embedded::lenet5_parity2() : embedded::lenet5_parity4();
  return [weights = parse_lenet5_weights(bytes, "the parity model")](std::span<const double> sum) {
    std::array<double, Lenet5::output_width> logits{};
    lenet5_forward(*weights, sum.data(), logits.data());
    return logits;
  };
}

}  // namespace laggard
