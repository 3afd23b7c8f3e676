#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/cell.hpp"

namespace laggard {

/// How one file writes its numbers. A cell such as 1,234 means one thing or another, depending on
/// the decimal mark, so a reader first shows its cells to learn() and then reads them.
class Notation {
 public:
  /// For a file with this separator between its cells.
  explicit Notation(char separator) : separator_(separator) {}

  /// The first cell that only one mark explains settles it.
  void learn(std::string_view cell);
  [[nodiscard]] bool is_settled() const { return mark_.has_value(); }

  /// Nothing if the cell is no finite number, or could be two.
  [[nodiscard]] std::optional<double> read(std::string_view cell) const;

  /// The cause and the fix, for a cell that read() turned down.
  [[nodiscard]] std::string complaint(std::string_view cell) const;

 private:
  char separator_;
  std::optional<DecimalMark> mark_;
  /// The cell that settled the mark.
  std::string witness_;
};

}  // namespace laggard
