#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <laggard/codes/gradient.hpp>

#include "core/setting.hpp"

namespace laggard {

/// A scheme for adding up gradients, by name, and the options of all such schemes.
struct SumOptions {
  std::string scheme = "ye-abbe";
  std::size_t workers = 8;
  std::size_t tolerate = 1;
  std::size_t split = 2;
  std::optional<std::size_t> subsets;
  std::optional<std::size_t> load;
  GradientCode::Construction construction = GradientCode::Construction::stable;
};

struct SumScheme {
  GradientCode code;
  /// How many of the slowest replies it does not wait for, although its code cannot replace them.
  std::size_t dropped = 0;
  /// Whether reports compare the other schemes with it.
  bool is_baseline = false;

  /// The replies that it waits for at most.
  [[nodiscard]] std::size_t quorum() const {
    return code.options().workers - code.options().tolerate - dropped;
  }
};

/// Throws InputError.
[[nodiscard]] SumScheme make_sum_scheme(const SumOptions& options);

[[nodiscard]] std::vector<std::string_view> sum_scheme_names();

/// Whether the setting is an option of other schemes, but not of this one.
[[nodiscard]] bool ignores(const SumOptions& options, const Setting& setting);

}  // namespace laggard
