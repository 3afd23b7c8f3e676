// Power iteration with stragglers, on a matrix that is encoded once and kept by the workers.
//
// The matrix is cut into 20 blocks of rows, and 25 workers each keep a block or a blend of blocks.
// A step sends only the vector, and any 20 of the products give the whole product exactly.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <iostream>
#include <memory>
#include <numbers>
#include <numeric>
#include <vector>

#include <laggard/codes/mds.hpp>
#include <laggard/codes/replication.hpp>
#include <laggard/round/compute.hpp>

namespace {

constexpr std::size_t size = 200;
constexpr std::size_t blocks = 20;
constexpr std::size_t block_rows = size / blocks;
constexpr std::size_t workers = 25;

double dot(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// The matrix with min(i, j) in row i and column j, as a row of values for each block.
laggard::Matrix matrix_in_blocks() {
  laggard::Matrix matrix(blocks, block_rows * size);
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < size; ++j)
      matrix.values()[i * size + j] = static_cast<double>(std::min(i, j) + 1);
  }
  return matrix;
}

/// Sends the vector to every worker, and decodes the products as it would the coded blocks.
class KeptMatrix final : public laggard::Code {
 public:
  explicit KeptMatrix(const laggard::Encoding& coded)
      : Code(blocks, coded.task_count()), decoder_(coded.decoder), quorum_(coded.quorum) {}

 private:
  [[nodiscard]] laggard::Encoding encode_batch(laggard::MatrixView copies) const override {
    return {.tasks = laggard::Matrix(copies.slice(0, 1)),
            .decoder = decoder_,
            .quorum = quorum_,
            .broadcast = workers()};
  }

  std::shared_ptr<const laggard::Decoder> decoder_;
  laggard::Quorum quorum_;
};

struct Result {
  double eigenvalue = 0;
  std::chrono::duration<double, std::milli> time{};
};

Result power_iteration(const laggard::Code& code) {
  const auto coded = std::make_shared<const laggard::Encoding>(code.encode(matrix_in_blocks()));
  const auto multiply = [coded](std::span<const double> vector, const laggard::Task& task) {
    const std::span<const double> block = coded->tasks.row(task.index);
    std::vector<double> product(block_rows);
    for (std::size_t i = 0; i < block_rows; ++i)
      product[i] = dot(block.subspan(i * size, size), vector);
    return product;
  };
  laggard::Cluster cluster({.workers = workers,
                            .delay = laggard::parse_delay("pareto:5ms,1.5"),
                            .clock = laggard::Clock::virtual_time});

  Result result;
  // A round has an output for each input, so each block's input is the vector.
  laggard::Matrix vector(blocks, size, 1 / std::sqrt(size));
  for (int step = 0; step < 50; ++step) {
    const laggard::Outcome outcome = laggard::compute(cluster, KeptMatrix(*coded), multiply, vector,
                                                      {.deadline = std::chrono::hours(1)});
    const std::span<const double> product = outcome.outputs.values();
    result.eigenvalue = std::sqrt(dot(product, product));
    result.time += outcome.latency;
    for (std::size_t i = 0; i < vector.values().size(); ++i)
      vector.values()[i] = product[i % size] / result.eigenvalue;
  }
  return result;
}

}  // namespace

int main() {
  const Result coded = power_iteration(laggard::Mds(
      {.points = blocks, .workers = workers, .linearity = laggard::Mds::Linearity::known}));
  const Result copied =
      power_iteration(laggard::Replication({.points = blocks, .workers = workers}));
  std::cout << "mds:       " << coded.eigenvalue << " after " << coded.time.count() << " ms\n"
            << "replicate: " << copied.eigenvalue << " after " << copied.time.count() << " ms\n";

  const double exact = 1 / (4 * std::pow(std::sin(std::numbers::pi / (4 * size + 2)), 2));
  return std::abs(coded.eigenvalue / exact - 1) < 1e-10 && coded.time < copied.time ? 0 : 1;
}
