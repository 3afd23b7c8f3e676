#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace laggard {

/// A matrix that stores only the entries that are not zero, row after row.
class SparseRows {
 public:
  /// The memory for this many rows and entries.
  [[nodiscard]] static double bytes_for(std::size_t rows, std::size_t entries);

  [[nodiscard]] std::size_t rows() const { return starts_.size() - 1; }
  [[nodiscard]] std::size_t cols() const { return cols_; }
  [[nodiscard]] std::size_t entries() const { return values_.size(); }
  [[nodiscard]] double bytes() const { return bytes_for(rows(), entries()); }

  void reserve(std::size_t rows, std::size_t entries);
  /// Sets an entry of the row that is being built, and widens the matrix to hold it.
  void add(std::size_t col, double value);
  void end_row() { starts_.push_back(entries()); }
  /// Removes the first column, which must hold no entry.
  void drop_first_column();

  /// A copy of some rows, in the order given.
  [[nodiscard]] SparseRows pick(std::span<const std::size_t> rows) const;

  /// Calls `visit(col, value)` for each entry of a row that is not zero.
  template <class Visit>
  void for_each_entry(std::size_t row, const Visit& visit) const {
    for (std::size_t k = starts_[row]; k < starts_[row + 1]; ++k) visit(columns_[k], values_[k]);
  }

  /// Sets `products[i]` to the dot product of row `first` + i and `vector`.
  void multiply(std::size_t first, std::span<const double> vector,
                std::span<double> products) const;
  /// Adds `factors[i]` times row `first` + i to `sum`, for every i.
  void accumulate(std::size_t first, std::span<const double> factors, std::span<double> sum) const;

 private:
  std::size_t cols_ = 0;
  /// Row i has the entries from starts_[i] up to starts_[i + 1].
  std::vector<std::size_t> starts_{0};
  std::vector<std::uint32_t> columns_;
  std::vector<double> values_;
};

}  // namespace laggard
