#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <laggard/codes/nodes.hpp>
#include <laggard/delay/delay.hpp>
#include <laggard/round/balance.hpp>
#include <laggard/round/scheme.hpp>

namespace laggard {

/// The scheme that an experiment picks by a pilot. It is no scheme to `make_scheme`.
inline constexpr std::string_view auto_scheme = "auto";

enum class Order : std::uint8_t { given, path };
enum class DecoderKind : std::uint8_t { own, kriging };

/// A λ, or the wish to have it chosen.
struct Smoothing {
  double lambda = 0;
  bool automatic = false;
};

/// A scheme by name, and the options of all schemes.
struct SchemeOptions {
  std::string scheme = "letcc";
  std::size_t points = 20;
  std::size_t workers = 100;
  Nodes nodes = Nodes::chebyshev;
  Order order = Order::given;
  DecoderKind decoder = DecoderKind::own;
  /// Inputs are not noisy, so the encoder's automatic λ is 0.
  Smoothing lambda_enc;
  Smoothing lambda_dec;
  std::optional<std::size_t> degree;
  /// A duration, or a percentile of the delay model such as "p95".
  std::string hedge_after = "p90";
  /// How many tasks a code makes, if not one a worker.
  std::optional<std::size_t> tasks;
  Balance::Rule balance = Balance::Rule::in_turn;
  std::size_t grain = 1;
  bool no_estimate = false;

  /// The caller's own codes, by the names that `scheme` may then have.
  std::map<std::string,
           std::function<std::shared_ptr<const Code>(std::size_t points, std::size_t tasks)>>
      own_codes;
};

/// `delay` is what a percentile refers to. Throws InputError.
[[nodiscard]] Scheme make_scheme(const SchemeOptions& options, const Delay& delay = nullptr);

[[nodiscard]] std::vector<std::string_view> scheme_names();

/// Whether an option, by its flag's name, belongs to particular schemes.
[[nodiscard]] bool is_scheme_option(std::string_view option);
/// Whether it belongs to other schemes than this one alone.
[[nodiscard]] bool ignores(std::string_view scheme, std::string_view option);

}  // namespace laggard
