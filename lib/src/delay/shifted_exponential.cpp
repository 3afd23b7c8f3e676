#include "delay/shifted_exponential.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/text.hpp"

namespace laggard {

std::optional<ShiftedExponential> as_shifted_exponential(std::string_view spec) {
  const auto [name, rest] = split_spec(spec);
  const std::vector<std::string_view> p = split(rest, ',');
  if (name == "const") return ShiftedExponential{.shift = parse_duration(p.at(0))};
  if (name == "exp") return ShiftedExponential{.mean = parse_duration(p.at(0))};
  if (name != "shifted-exp") return std::nullopt;
  return ShiftedExponential{parse_duration(p.at(0)), parse_duration(p.at(1))};
}

// In units of the larger mean, and with δ = a/b - 1, a single time exceeds t with probability Q =
// e^-t (1 + (1 - e^-δt)/δ), and its density is proportional to e^-t (1 - e^-δt). The density of the
// order statistic has the extra factor (1 - Q)^(rank - 1) Q^(count - rank). As a function of ln t,
// that density is smooth and has one peak, so the trapezoidal rule converges geometrically.
double expected_order_statistic(double a, double b, std::size_t rank, std::size_t count) {
  if (a < b) std::swap(a, b);
  if (a == 0) return 0;
  const double delta = b > 0 ? std::max(a / b - 1, 1e-12) : HUGE_VAL;
  const auto earlier = static_cast<double>(rank - 1);
  const auto later = static_cast<double>(count - rank);
  const auto log_density = [&](double x) {
    const double t = std::exp(x);
    const double rise = -std::expm1(-delta * t);
    const double log_q = std::log1p(rise / delta) - t;
    const double log_done = rank > 1 ? std::log(-std::expm1(log_q)) : 0;
    return x - t + std::log(rise) + earlier * log_done + later * log_q;
  };

  const double step = std::min(0.1, 0.3 / std::sqrt(static_cast<double>(count)));
  double top = 0;
  for (double stride = 1; stride > step; stride /= 2) {
    while (log_density(top + stride) > log_density(top)) top += stride;
    while (log_density(top - stride) > log_density(top)) top -= stride;
  }

  const double peak = log_density(top);
  double mass = 1;
  double moment = std::exp(top);
  for (const double stride : {step, -step}) {
    double x = top;
    for (double density = 1; density > 1e-16;) {
      density = std::exp(log_density(x += stride) - peak);
      mass += density;
      moment += density * std::exp(x);
    }
  }
  return a * moment / mass;
}

}  // namespace laggard
