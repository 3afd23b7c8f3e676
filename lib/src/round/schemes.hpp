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

/// The options, by their flags' names, that some schemes heed and this one does not.
[[nodiscard]] std::vector<std::string_view> ignored_options(const SchemeOptions& options);

}  // namespace laggard
