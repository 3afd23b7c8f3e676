#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/cell.hpp"

namespace laggard {

/// The number format of one file. The value of a cell such as 1,234 depends on the file's decimal
/// mark, so pass the cells to learn() first, and then parse them with read().
class NumberFormat {
 public:
  /// For a file with this separator between its cells.
  explicit NumberFormat(char separator) : separator_(separator) {}

  /// The first cell that parses with only one of the two decimal marks decides the file's mark.
  void learn(std::string_view cell);
  [[nodiscard]] bool is_settled() const { return mark_.has_value(); }

  /// Returns nothing if the cell is not a finite number, or if its value is ambiguous.
  [[nodiscard]] std::optional<double> read(std::string_view cell) const;

  /// Explains why read() rejected a cell, and how to fix it.
  [[nodiscard]] std::string explain_rejection(std::string_view cell) const;

 private:
  char separator_;
  std::optional<DecimalMark> mark_;
  /// The cell that decided the decimal mark, for error messages.
  std::string deciding_cell_;
};

}  // namespace laggard
