#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "core/memory_budget.hpp"

namespace laggard {

/// A dense matrix stored in the narrowest type that represents it exactly, because a pass over many
/// rows is limited by memory bandwidth. Arithmetic is done in doubles.
class CompactRows {
 public:
  using ReadRow = std::function<void(std::size_t row, std::span<double> values)>;
  using Storage = std::variant<std::vector<std::uint8_t>, std::vector<float>, std::vector<double>>;

  CompactRows() = default;
  /// Reads each row twice, first to choose the type. Throws an InputError that names `what` if the
  /// matrix exceeds the budget.
  CompactRows(std::size_t rows, std::size_t cols, std::string_view what, MemoryBudget budget,
              const ReadRow& read);

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t cols() const { return cols_; }
  /// In bytes: 1, 4 or 8.
  [[nodiscard]] std::size_t element_size() const;
  [[nodiscard]] double bytes() const;

  /// A copy of some rows, in the order given.
  [[nodiscard]] CompactRows pick(std::span<const std::size_t> rows) const;

  /// Calls `visit(col, value)` for each entry of a row that is not zero.
  template <class Visit>
  void for_each_entry(std::size_t row, const Visit& visit) const {
    std::visit(
        [&](const auto& values) {
          for (std::size_t col = 0; col < cols_; ++col) {
            if (const double value = values[row * cols_ + col]; value != 0) visit(col, value);
          }
        },
        values_);
  }

  /// Sets `products[i]` to the dot product of row `first` + i and `vector`.
  void multiply(std::size_t first, std::span<const double> vector,
                std::span<double> products) const;
  /// Adds `factors[i]` times row `first` + i to `sum`, for every i.
  void accumulate(std::size_t first, std::span<const double> factors, std::span<double> sum) const;

 private:
  std::size_t rows_ = 0;
  std::size_t cols_ = 0;
  Storage values_;
};

}  // namespace laggard
