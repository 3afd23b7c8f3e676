#include "io/records.hpp"

#include <algorithm>

#include "core/require.hpp"
#include "core/text.hpp"
#include "io/cell.hpp"
#include "io/separator.hpp"

namespace laggard {
namespace {

/// Walks through text a cell at a time, and counts the lines.
class Scanner {
 public:
  Scanner(std::string_view text, char separator, std::string_view name)
      : rest_(text), separator_(separator), name_(name) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }
  [[nodiscard]] std::size_t line() const { return line_; }
  [[nodiscard]] std::string_view rest_of_line() const { return rest_.substr(0, rest_.find('\n')); }

  void next_line() {
    rest_.remove_prefix(std::min(rest_of_line().size() + 1, rest_.size()));
    ++line_;
  }

  /// Skips spaces and tabs that pad a cell. Returns whether anything remains on the line.
  bool skip_padding() {
    while (!done() && is_padding(rest_.front())) rest_.remove_prefix(1);
    return !at_line_end();
  }

  /// Appends the next cell to `cells`. Returns whether another cell follows on the same line.
  bool append_cell(std::string& cells) {
    skip_padding();
    if (!rest_.starts_with('"') || !append_quoted(cells)) {
      std::size_t size = 0;
      while (size < rest_.size() && !ends_cell(rest_[size])) ++size;
      std::string_view cell = rest_.substr(0, size);
      while (!cell.empty() && is_padding(cell.back())) cell.remove_suffix(1);
      cells += cell;
      rest_.remove_prefix(size);
    }
    if (separator_ == blank_separator) return skip_padding();
    if (at_line_end()) return false;
    rest_.remove_prefix(1);
    return true;
  }

 private:
  [[nodiscard]] bool at_line_end() const { return done() || rest_.front() == '\n'; }
  [[nodiscard]] bool is_padding(char c) const { return c == ' ' || (c == '\t' && separator_ != c); }
  [[nodiscard]] bool ends_cell(char c) const {
    return c == separator_ || c == '\n' || (c == '\t' && separator_ == blank_separator);
  }

  /// Appends a quoted cell. Returns false and consumes nothing if the quotes enclose only part of
  /// the cell, as in `"Fast" workers`.
  bool append_quoted(std::string& cells) {
    std::size_t close = rest_.find('"', 1);
    while (close != std::string_view::npos && rest_.substr(close).starts_with("\"\"")) {
      close = rest_.find('"', close + 2);
    }
    if (close == std::string_view::npos) {
      refuse(
          "{}, line {}: the quote in {} is never closed; close it, or see if the file is cut off",
          name_, line_, excerpt(rest_of_line()));
    }
    std::size_t end = close + 1;
    while (end < rest_.size() && !ends_cell(rest_[end]) && is_padding(rest_[end])) ++end;
    if (end < rest_.size() && !ends_cell(rest_[end])) return false;

    const std::string_view quoted = rest_.substr(1, close - 1);
    const std::string_view content = trim(quoted);
    for (std::size_t i = 0; i < content.size(); i += content[i] == '"' ? 2 : 1) cells += content[i];
    line_ += std::ranges::count(quoted, '\n');
    rest_.remove_prefix(end);
    return true;
  }

  std::string_view rest_;
  char separator_;
  std::string_view name_;
  std::size_t line_ = 1;
};

/// Cells may also start with '#', as in #1, #N/A and #ff0000. Inside the table, a line is therefore
/// a comment only if its '#' stands alone or before a space. Above the table, it is also a comment
/// if its first cell does not look like a value.
bool is_comment(std::string_view line, char separator, bool within_table) {
  if (!line.starts_with('#') || separator == '#') return false;
  if (line.size() == 1 || line[1] == ' ') return true;
  const std::string_view first = line.substr(0, line.find(separator));
  return !within_table && !is_error_value(first) && !looks_like_value(first.substr(1));
}

}  // namespace

Records::Records(std::string_view text, std::string_view name, MemoryBudget budget)
    : separator_(find_separator(text, name)) {
  const std::size_t lines = std::ranges::count(text, '\n') + 1;
  const std::size_t cells =
      lines + (separator_ == no_separator ? 0 : std::ranges::count(text, separator_)) +
      (separator_ == blank_separator ? std::ranges::count(text, '\t') : 0);
  // Each cell needs an offset, and nearly every caller will make a double of it.
  budget.holding(text).check(name, bytes_of(cells, sizeof(std::size_t) + sizeof(double)) +
                                       bytes_of(lines, sizeof(Record)));
  cells_.reserve(text.size());
  bounds_.reserve(cells + 1);
  records_.reserve(lines);

  Scanner scanner(text, separator_, name);
  if (declared_separator(text)) scanner.next_line();
  for (; !scanner.done(); scanner.next_line()) {
    bool has_cell = scanner.skip_padding();
    const std::string_view line = scanner.rest_of_line();
    const bool within_table = bounds_.size() > 1;
    if (line.starts_with("```")) continue;  // the fence around a table pasted from Markdown
    if (is_comment(line, separator_, within_table)) {
      if (!within_table) {
        opening_comment_ = line.substr(1);
        records_.clear();
      }
      continue;
    }
    Record record{.line = scanner.line(), .first_cell = bounds_.size() - 1, .width = 0};
    for (; has_cell; ++record.width) {
      has_cell = scanner.append_cell(cells_);
      bounds_.push_back(cells_.size());
    }
    records_.push_back(record);
  }
}

double Records::bytes() const {
  return static_cast<double>(cells_.size() + opening_comment_.size()) +
         bytes_of(bounds_.size(), sizeof(std::size_t)) + bytes_of(size(), sizeof(Record));
}

std::size_t Records::trimmed_width(std::size_t record) const {
  std::size_t count = width(record);
  while (count > 0 && cell(record, count - 1).empty()) --count;
  return count;
}

std::vector<std::string_view> Records::nonempty_cells(std::size_t record) const {
  std::vector<std::string_view> cells;
  for (std::size_t j = 0; j < width(record); ++j) {
    if (!cell(record, j).empty()) cells.push_back(cell(record, j));
  }
  return cells;
}

}  // namespace laggard
