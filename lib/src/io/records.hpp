#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/memory_budget.hpp"

namespace laggard {

/// Text split into records of cells, following RFC 4180 but with any separator. Cells are unquoted
/// and trimmed, and comments are dropped. Headers get no special treatment, and records may have
/// different numbers of cells.
class Records {
 public:
  /// `text` must come from decode_text, and `budget` must count it. Throws InputError.
  Records(std::string_view text, std::string_view name, MemoryBudget budget);

  [[nodiscard]] char separator() const { return separator_; }
  [[nodiscard]] std::size_t size() const { return records_.size(); }
  /// The memory that the records take.
  [[nodiscard]] double bytes() const;

  /// The line on which a record starts, from 1.
  [[nodiscard]] std::size_t line(std::size_t record) const { return records_[record].line; }
  /// How many cells a record has. A blank line has none, `""` has one, and "," has two.
  [[nodiscard]] std::size_t width(std::size_t record) const { return records_[record].width; }
  /// The width without the empty cells at the end.
  [[nodiscard]] std::size_t trimmed_width(std::size_t record) const;

  /// The text of a cell. It is empty if `column` is beyond the record's width.
  [[nodiscard]] std::string_view cell(std::size_t record, std::size_t column) const {
    if (column >= width(record)) return {};
    const std::size_t i = records_[record].first_cell + column;
    return std::string_view(cells_).substr(bounds_[i], bounds_[i + 1] - bounds_[i]);
  }

  /// The cells of a record that are not empty.
  [[nodiscard]] std::vector<std::string_view> nonempty_cells(std::size_t record) const;

  /// The last comment above the first record, without its '#'.
  [[nodiscard]] const std::string& opening_comment() const { return opening_comment_; }

 private:
  struct Record {
    std::size_t line;
    std::size_t first_cell;
    std::size_t width;
  };

  char separator_;
  /// Every cell's text, end to end: cell i runs from bounds_[i] to bounds_[i + 1].
  std::string cells_;
  std::vector<std::size_t> bounds_{0};
  std::vector<Record> records_;
  std::string opening_comment_;
};

}  // namespace laggard
