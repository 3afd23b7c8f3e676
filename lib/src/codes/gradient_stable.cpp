// The stable gradient code.
//
// Let r workers hold each subset. Give worker j a vector h_j in R^r, such that any r neighbours on
// the ring are a basis, and give piece u a random vector e_u. A subset's coefficients are the
// coordinates of each e_u in its holders' basis. To decode piece v, find a y with y·e_u = δ_uv and
// y·h_j = 0 for each straggler j, and weigh worker j's message by y·h_j.
//
// Choosing Gaussian h_j gives Ye and Abbe's code over a Gaussian matrix, in which both the bases
// and the stragglers' vectors are sometimes ill-conditioned. Here the entries of h_j are zeros and
// ones, and most h_j are unit vectors. Every basis then has an integer inverse, and only the m
// vectors e_u are random.
#include <algorithm>
#include <utility>

#include "codes/gradient_design.hpp"
#include "core/purpose.hpp"
#include "numerics/dense.hpp"

namespace laggard {
namespace {

/// For each row of a matrix of zeros and ones, the columns of its ones.
using Ones = std::vector<std::vector<std::size_t>>;

/// A matrix in which any `cols` cyclically adjacent rows are independent (Vaddi and Rajan). It is
/// tiled with identity blocks, in the way that Euclid's algorithm tiles a rectangle with squares.
Ones adjacent_independent_rows(std::size_t rows, std::size_t cols) {
  Ones ones(rows);
  for (std::size_t top = 0, left = 0; top < rows && left < cols;) {
    const std::size_t side = std::min(rows - top, cols - left);
    for (std::size_t i = 0; i < side; ++i) ones[top + i].push_back(left + i);
    (side == cols - left ? top : left) += side;
  }
  return ones;
}

/// The coordinates of each row of `rest` in the holders' basis. That basis is triangular in some
/// order, so there is always a column that only one unsolved holder has a one in.
Matrix coordinates_in(const Ones& h, const std::vector<std::size_t>& holders, Matrix rest) {
  // For each column: how many unsolved holders have a one in it, and the sum of their indices. When
  // only one such holder is left, the sum is its index.
  struct Column {
    std::size_t unsolved = 0;
    std::size_t places = 0;
  };
  std::vector<Column> columns(holders.size());
  for (std::size_t place = 0; place < holders.size(); ++place) {
    for (const std::size_t c : h[holders[place]]) {
      ++columns[c].unsolved;
      columns[c].places += place;
    }
  }
  std::vector<std::size_t> ready;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    if (columns[c].unsolved == 1) ready.push_back(c);
  }

  Matrix solved(rest.rows(), holders.size());
  for (std::size_t next = 0; next < ready.size(); ++next) {
    if (columns[ready[next]].unsolved == 0) continue;
    const std::size_t place = columns[ready[next]].places;
    for (std::size_t u = 0; u < rest.rows(); ++u) solved(u, place) = rest(u, ready[next]);
    for (const std::size_t c : h[holders[place]]) {
      for (std::size_t u = 0; u < rest.rows(); ++u) rest(u, c) -= solved(u, place);
      columns[c].places -= place;
      if (--columns[c].unsolved == 1) ready.push_back(c);
    }
  }
  return solved;
}

Matrix gaussian(std::size_t rows, std::size_t cols) {
  RandomStream random(0, Purpose::gradient_code);
  Matrix matrix = Matrix::uninitialized(rows, cols);
  for (double& value : matrix.values()) value = random.normal();
  return matrix;
}

Matrix decoding_weights(const Ones& h, const Matrix& e, std::span<const std::size_t> arrived) {
  // A straggler whose h_j is a unit vector only forces one coordinate of y to zero. The few other
  // stragglers become constraints of the linear system.
  std::vector<bool> is_zero(e.cols());
  std::vector<std::size_t> others;
  for (std::size_t j = 0; j < h.size(); ++j) {
    if (std::ranges::binary_search(arrived, j)) continue;
    if (h[j].size() == 1) {
      is_zero[h[j][0]] = true;
    } else {
      others.push_back(j);
    }
  }

  const std::size_t m = e.rows();
  Matrix constraints(e.cols(), m + others.size());
  Matrix targets(m, constraints.cols());
  for (std::size_t u = 0; u < m; ++u) {
    targets(u, u) = 1;
    for (std::size_t c = 0; c < e.cols(); ++c) constraints(c, u) = is_zero[c] ? 0 : e(u, c);
  }
  for (std::size_t i = 0; i < others.size(); ++i) {
    for (const std::size_t c : h[others[i]]) constraints(c, m + i) = is_zero[c] ? 0 : 1;
  }
  const Matrix y = least_squares_weights(constraints, targets);

  Matrix weights(m, arrived.size());
  for (std::size_t u = 0; u < m; ++u) {
    for (std::size_t i = 0; i < arrived.size(); ++i) {
      for (const std::size_t c : h[arrived[i]]) weights(u, i) += y(u, c);
    }
  }
  return weights;
}

}  // namespace

GradientDesign stable_design(const GradientCode::Options& options) {
  Ones h = adjacent_independent_rows(options.workers, holder_count(options));
  Matrix e = gaussian(options.split, holder_count(options));

  GradientDesign design{options.workers, options.split};
  for (std::size_t i = 0; i < options.subsets; ++i) {
    std::vector<std::size_t> holders = ring_holders(options, i);
    Matrix coefficients = coordinates_in(h, holders, e);
    design.subsets.push_back({std::move(holders), std::move(coefficients)});
  }
  design.weights = [h = std::move(h), e = std::move(e)](std::span<const std::size_t> arrived) {
    return std::optional(decoding_weights(h, e, arrived));
  };
  return design;
}

}  // namespace laggard
