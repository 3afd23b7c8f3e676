#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/array.hpp"
#include "io/heading.hpp"
#include "io/records.hpp"

namespace laggard {

/// Text that has been through decode_text.
struct DecodedText {
  std::string_view text;
};

/// The data of a CSV or TSV file as a rectangle of text cells: without its titles, comments,
/// totals, the empty columns around it and those that the user wants ignored.
///
/// Blank rows are also dropped, unless the options allow gaps. If they do, a row of empty cells is
/// kept. So is a blank line in a single-column file, except at the end of the file.
class Table {
 public:
  struct Column {
    /// Empty if the file gives none.
    std::string name;
    /// From a row of units below the header.
    std::string unit;
    /// The column's position in the file, counting from 1.
    std::size_t position = 0;
  };

  /// `name` identifies the bytes in error messages. Throws InputError if the table is malformed or
  /// has no data.
  Table(std::string_view bytes, std::string_view name, const ReadOptions& options = {});
  Table(DecodedText decoded, std::string_view name, const ReadOptions& options);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] char separator() const { return records_.separator(); }
  [[nodiscard]] bool has_header() const { return has_header_; }
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] std::size_t rows() const { return rows_.size(); }
  [[nodiscard]] std::size_t cols() const { return columns_.size(); }

  [[nodiscard]] std::string_view cell(std::size_t row, std::size_t col) const {
    return records_.cell(rows_[row], columns_[col].position - 1);
  }
  [[nodiscard]] std::size_t line(std::size_t row) const { return records_.line(rows_[row]); }
  [[nodiscard]] bool is_blank(std::size_t row) const {
    return records_.trimmed_width(rows_[row]) == 0;
  }

  /// Whether a column is the unnamed index column that pandas and R write first.
  [[nodiscard]] bool is_index(std::size_t col) const;

  /// For messages: "column 2 ('y')".
  [[nodiscard]] std::string describe(std::size_t col) const;
  /// For messages: "x.csv, line 3, column 2 ('y')".
  [[nodiscard]] std::string locate(std::size_t row, std::size_t col) const;

  /// Sentences about the rows that were left out, or that could be read in another way.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

  /// For the end of a message: how a flag leaves the column out. Empty if the file has no flags.
  [[nodiscard]] std::string advice_to_ignore(std::size_t col) const;

  /// The budget while the table, and the bytes and the text that it came from, are in memory.
  [[nodiscard]] MemoryBudget budget() const { return budget_; }

 private:
  void reserve_memory();
  void ignore_columns(const TableLayout& layout);
  void check_first_row(std::string_view ignored_cell);
  [[nodiscard]] std::size_t skip_summaries(std::size_t first);
  void find_columns(const Heading& heading, std::size_t end);
  void find_rows(const Heading& heading, std::size_t end, Gaps gaps);

  std::string name_;
  MemoryBudget budget_;
  Records records_;
  bool has_flags_;
  bool has_header_ = false;
  std::vector<Column> columns_;
  /// The record of each row.
  std::vector<std::size_t> rows_;
  std::vector<std::string> notes_;
};

}  // namespace laggard
