#include "workloads/matvec.hpp"

#include <cmath>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "core/purpose.hpp"
#include "core/require.hpp"
#include "core/text.hpp"
#include "workloads/sources.hpp"

namespace laggard {
namespace {

constexpr std::size_t matvec_size = 500;

Matrix seeded_matrix(std::size_t cols, std::uint64_t max_memory) {
  check_memory("the matrix of matvec", bytes_of(cols, matvec_size * sizeof(double)), max_memory);
  RandomStream random(0, Purpose::matvec);
  Matrix matrix = Matrix::uninitialized(matvec_size, cols);
  for (double& entry : matrix.values())
    entry = random.normal() / std::sqrt(static_cast<double>(cols));
  return matrix;
}

}  // namespace

Workload matvec(const WorkloadOptions& options) {
  const bool own_matrix = !options.weights.empty();
  Array file =
      own_matrix ? read_array(options.weights, {.max_memory = options.max_memory}) : Array();
  WorkloadOptions of_inputs = options;
  of_inputs.weights.clear();
  Source source = numbers(of_inputs, own_matrix ? file.values.cols() : matvec_size);
  source.notes.insert(source.notes.end(), file.notes.begin(), file.notes.end());

  const auto matrix = std::make_shared<const Matrix>(
      own_matrix ? std::move(file.values) : seeded_matrix(source.width, options.max_memory));
  require(source.width == matrix->cols(), "{} has {}, but the rows of {} have {}", options.weights,
          counted(matrix->cols(), "column"), options.input, counted(source.width, "value"));
  const auto f = [matrix](std::span<const double> x) {
    std::vector<double> product(matrix->rows());
    for (std::size_t i = 0; i < product.size(); ++i)
      product[i] = std::transform_reduce(x.begin(), x.end(), matrix->row(i).begin(), 0.0);
    return product;
  };
  return {.f = f, .output_width = matrix->rows(), .degree = 1, .source = std::move(source)};
}

}  // namespace laggard
