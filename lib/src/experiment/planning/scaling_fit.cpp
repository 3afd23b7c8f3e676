#include "experiment/planning/scaling_fit.hpp"

#include <algorithm>
#include <set>

namespace laggard {

ContentionFit fit_contention(std::span<const Speedup> measured) {
  // The law is y = σa + κb, with y = N/S - 1, a = N - 1 and b = N(N - 1). Each is scaled by S/N.
  double aa = 0;
  double ab = 0;
  double bb = 0;
  double ay = 0;
  double by = 0;
  std::set<double> counts;
  for (const auto [n, speedup] : measured) {
    if (n <= 1) continue;
    counts.insert(n);
    const double a = (n - 1) * speedup / n;
    const double b = n * a;
    const double y = 1 - speedup / n;
    aa += a * a;
    ab += a * b;
    bb += b * b;
    ay += a * y;
    by += b * y;
  }
  if (counts.empty()) return {};
  if (counts.size() == 1) return {std::max(ay / aa, 0.0)};

  const double determinant = aa * bb - ab * ab;
  const double contention = (ay * bb - by * ab) / determinant;
  const double coherence = (by * aa - ay * ab) / determinant;
  if (contention >= 0 && coherence >= 0) return {contention, coherence};
  // A coefficient is negative, so the constrained optimum has one coefficient at 0. Keep the one
  // that reduces the squared error more.
  ay = std::max(ay, 0.0);
  by = std::max(by, 0.0);
  return ay * ay / aa >= by * by / bb ? ContentionFit{ay / aa, 0} : ContentionFit{0, by / bb};
}

std::optional<double> fit_serial_share(std::span<const Speedup> measured) {
  // Fit N - S = α(N - 1). Both sides are divided by N, so that the largest count does not dominate.
  double aa = 0;
  double ay = 0;
  for (const auto [n, speedup] : measured) {
    aa += (1 - 1 / n) * (1 - 1 / n);
    ay += (1 - 1 / n) * (1 - speedup / n);
  }
  return aa > 0 ? std::optional(std::max(ay / aa, 0.0)) : std::nullopt;
}

}  // namespace laggard
