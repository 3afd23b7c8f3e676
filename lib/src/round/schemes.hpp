#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <laggard/codes/nodes.hpp>
#include <laggard/delay/delay.hpp>
#include <laggard/round/scheme.hpp>

namespace laggard {

/// A scheme by name, and the options of all schemes.
struct SchemeOptions {
  std::string scheme = "letcc";
  std::size_t points = 20;
  std::size_t workers = 100;
  Nodes nodes = Nodes::chebyshev;
  double lambda_enc = 0;
  double lambda_dec = 0;
  /// A duration, or a percentile of the delay model such as "p95".
  std::string hedge_after = "p90";
};

/// `delay` is what a percentile refers to. Throws InputError.
[[nodiscard]] Scheme make_scheme(const SchemeOptions& options, const Delay& delay = nullptr);

[[nodiscard]] std::vector<std::string_view> scheme_names();

/// Whether an option, by its flag's name, belongs to particular schemes.
[[nodiscard]] bool is_scheme_option(std::string_view option);
/// Whether it belongs to other schemes than this one alone.
[[nodiscard]] bool ignores(std::string_view scheme, std::string_view option);

}  // namespace laggard
