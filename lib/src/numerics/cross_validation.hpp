#pragma once

#include <span>

#include "numerics/rows.hpp"

namespace laggard {

/// The cubic spline's λ that minimises the generalised cross-validation score of Craven and Wahba,
///
///     ‖y - Ay‖² / (n - tr A)²,    where A maps the values to their fit,
///
/// over all the coordinates together. Returns 0 if the score is still improving at the smallest λ
/// that is tried.
[[nodiscard]] double cross_validated_lambda(std::span<const double> knots, const Rows& values);

}  // namespace laggard
