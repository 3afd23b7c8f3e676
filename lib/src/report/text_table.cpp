#include "report/text_table.hpp"

#include <algorithm>
#include <string_view>
#include <vector>

namespace laggard {
namespace {

using Row = std::vector<std::string>;

struct Column {
  std::size_t width = 0;
  /// The number of numeric entries minus the number of text entries.
  int lead_of_numbers = 0;
};

/// The width in characters. UTF-8 continuation bytes do not count.
std::size_t width_of(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
}

/// 1 for a number, -1 for a word, and 0 for a blank or a dash.
int vote_of(std::string_view entry) {
  constexpr std::string_view signs = " +-−–—±<>≤≥≈~$.(";
  const std::size_t first = entry.find_first_not_of(signs);
  if (first == std::string_view::npos) return 0;
  return entry[first] >= '0' && entry[first] <= '9' ? 1 : -1;
}

std::string line_of(const Row& row, const std::vector<Column>& columns) {
  std::string line;
  for (std::size_t i = 0; i < row.size(); ++i) {
    const std::string padding(columns[i].width - width_of(row[i]), ' ');
    line += columns[i].lead_of_numbers > 0 ? padding + row[i] : row[i] + padding;
    line += "  ";
  }
  line.erase(line.find_last_not_of(' ') + 1);
  return line + '\n';
}

}  // namespace

std::string to_text(const TextTable& table) {
  std::vector<Column> columns;
  for (const std::string& title : table.header) columns.push_back({.width = width_of(title)});
  for (const Row& row : table.rows) {
    columns.resize(std::max(columns.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      columns[i].width = std::max(columns[i].width, width_of(row[i]));
      columns[i].lead_of_numbers += vote_of(row[i]);
    }
  }
  std::string text = table.header.empty() ? "" : line_of(table.header, columns);
  for (const Row& row : table.rows) text += line_of(row, columns);
  return text;
}

}  // namespace laggard
