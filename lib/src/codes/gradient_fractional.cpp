// Fractional repetition: each group of s + 1 neighbours holds the same subsets and sends their sum.
#include <numeric>

#include "codes/gradient_design.hpp"

namespace laggard {

GradientDesign fractional_design(const GradientCode::Options& options) {
  const std::size_t size = options.tolerate + 1;
  const std::size_t groups = options.workers / size;

  GradientDesign design{options.workers, 1};
  for (std::size_t i = 0; i < options.subsets; ++i) {
    std::vector<std::size_t> holders(size);
    std::iota(holders.begin(), holders.end(), i * groups / options.subsets * size);
    design.subsets.push_back({std::move(holders), Matrix(1, size, 1)});
  }
  design.weights = [size](std::span<const std::size_t> arrived) {
    Matrix weights(1, arrived.size());
    for (std::size_t i = 0; i < arrived.size(); ++i) {
      const bool first_of_group = i == 0 || arrived[i] / size != arrived[i - 1] / size;
      weights(0, i) = first_of_group ? 1 : 0;
    }
    return std::optional(weights);
  };
  return design;
}

}  // namespace laggard
