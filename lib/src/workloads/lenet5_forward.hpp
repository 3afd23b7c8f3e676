#pragma once

#include "workloads/lenet5_weights.hpp"

namespace laggard {

/// Writes the 10 logits of a 32x32 image, with the best instruction set that the processor has.
/// It allocates nothing. A NaN pixel makes every logit NaN.
void lenet5_forward(const Lenet5Weights& weights, const double* image, double* logits);

}  // namespace laggard
