// Reads JSON and JSON Lines as a table of text cells.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/table.hpp"

namespace laggard {

/// A place in a file at which there are numbers, strings, booleans or nulls.
struct JsonKey {
  /// The keys that lead to it, joined by dots: "data.tags.status". Lists add nothing to a path.
  std::string path;
  /// The path of the innermost list that holds it. The lines of JSON Lines count as a list.
  std::string list;
  bool is_in_list = false;
  bool has_number = false;
};

/// One key decides what the rows are: there is a row for each item of its list.
///
/// A row has the values in its item, those in the objects around the item, and the matching items
/// of sibling lists of the same length. Other lists are left out. An item that is itself a list
/// gives unnamed columns. A key that a row lacks is an empty cell, and null is "null".
class JsonTable {
 public:
  using ChooseKey = std::function<JsonKey(std::span<const JsonKey>)>;

  /// `choose` gets every key in the file. Throws InputError.
  JsonTable(std::string_view text, std::string_view name, std::uint64_t max_memory,
            const ChooseKey& choose);

  /// A column's name is its path. An unnamed column has its list's path as its unit.
  [[nodiscard]] const std::vector<Table::Column>& columns() const { return columns_; }
  [[nodiscard]] std::size_t rows() const { return lines_.size(); }
  [[nodiscard]] std::string_view cell(std::size_t row, std::size_t col) const;

  /// Whether a column comes from an object around the rows, and so describes many of them.
  [[nodiscard]] bool is_shared(std::size_t col) const { return cells_[col].is_shared; }

  /// For messages: "x.jsonl, line 3, key 'y'", or "x.json, item 3, key 'y'".
  [[nodiscard]] std::string locate(std::size_t row, std::size_t col) const;

 private:
  class Builder;

  struct Cells {
    /// Row i's cell ends at ends[i], and starts where the row before it ends.
    std::string text;
    std::vector<std::size_t> ends;
    bool is_shared = false;
  };

  std::string name_;
  std::vector<Table::Column> columns_;
  std::vector<Cells> cells_;
  /// The line of each row, or 0 if the file is a single value.
  std::vector<std::size_t> lines_;
};

}  // namespace laggard
