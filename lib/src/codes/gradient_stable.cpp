// The stable gradient code.
//
// Let r workers hold each subset. Give worker j a vector h_j in R^r, such that any r neighbours on
// the ring are a basis, and give piece u a random vector e_u. A subset's coefficients are the
// coordinates of each e_u in its holders' basis. To decode piece v, find a y with y·e_u = δ_uv and
// y·h_j = 0 for each straggler j, and weigh worker j's message by y·h_j.
//
// Gaussian h_j are Ye and Abbe's code over a Gaussian matrix, where both the bases and the
// stragglers' vectors are ill-conditioned now and then. Here the h_j are zeros and ones, and mostly
// unit vectors. Then every basis inverts in whole numbers, and only m random dimensions are left to
// chance.
#include <algorithm>
#include <utility>

#include <laggard/core/random.hpp>

#include "codes/gradient_design.hpp"
#include "core/parallel.hpp"
#include "numerics/combine.hpp"
#include "numerics/dense.hpp"

namespace laggard {
namespace {

/// A matrix in which any `cols` cyclically adjacent rows are independent (Vaddi and Rajan):
/// identity blocks that tile it as the squares of Euclid's algorithm do.
Matrix adjacent_independent_rows(std::size_t rows, std::size_t cols) {
  Matrix matrix(rows, cols);
  for (std::size_t top = 0, left = 0; top < rows && left < cols;) {
    const std::size_t side = std::min(rows - top, cols - left);
    for (std::size_t i = 0; i < side; ++i) matrix(top + i, left + i) = 1;
    (side == cols - left ? top : left) += side;
  }
  return matrix;
}

Matrix gaussian(std::size_t rows, std::size_t cols) {
  RandomStream random(0, Purpose::gradient_code);
  Matrix matrix = Matrix::uninitialized(rows, cols);
  for (double& value : matrix.values()) value = random.normal();
  return matrix;
}

Matrix decoding_weights(const Matrix& h, const Matrix& e, std::span<const std::size_t> arrived) {
  Rows constraints(e);
  for (std::size_t j = 0; j < h.rows(); ++j) {
    if (!std::ranges::binary_search(arrived, j)) constraints.starts.push_back(h.row(j).data());
  }
  Matrix targets(e.rows(), constraints.size());
  for (std::size_t u = 0; u < e.rows(); ++u) targets(u, u) = 1;

  const Matrix y = least_squares_weights(transposed(constraints.to_matrix()), targets);
  return combine(y, transposed(Rows(h).pick({arrived.begin(), arrived.end()}).to_matrix()));
}

}  // namespace

GradientDesign stable_design(const GradientCode::Options& options) {
  const std::size_t r = holder_count(options);
  Matrix h = adjacent_independent_rows(options.workers, r);
  Matrix e = gaussian(options.split, r);

  GradientDesign design{options.workers, options.split};
  design.subsets.resize(options.subsets);
  const Rows vectors(h);
  for_each_block(options.subsets, 1, options.subsets * r * r * r, [&](std::size_t i, std::size_t) {
    auto& [holders, coefficients] = design.subsets[i];
    holders = ring_holders(options, i);
    coefficients = coordinates(vectors.pick(holders).to_matrix(), e);
  });
  design.weights = [h = std::move(h), e = std::move(e)](std::span<const std::size_t> arrived) {
    return std::optional(decoding_weights(h, e, arrived));
  };
  return design;
}

}  // namespace laggard
