#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <laggard/codes/gradient.hpp>

namespace laggard {

/// A way to add up gradients by name, and the options of all of them.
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
  /// How many of the slowest replies it does without, though its code cannot.
  std::size_t dropped = 0;

  /// The replies that it waits for at most.
  [[nodiscard]] std::size_t quorum() const {
    return code.options().workers - code.options().tolerate - dropped;
  }
};

/// Throws InputError.
[[nodiscard]] SumScheme make_sum_scheme(const SumOptions& options);

[[nodiscard]] std::vector<std::string_view> sum_scheme_names();

/// Whether an option, by its flag's name, belongs to particular schemes.
[[nodiscard]] bool is_sum_option(std::string_view option);
/// Whether it belongs to other schemes than this one alone.
[[nodiscard]] bool ignores(const SumOptions& options, std::string_view option);

}  // namespace laggard
