#include "io/json_table.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include <nlohmann/json.hpp>

#include "core/limits.hpp"
#include "core/require.hpp"
#include "core/text.hpp"
#include "io/column_lookup.hpp"
#include "io/json.hpp"

namespace laggard {
namespace {

std::string child_path(const std::string& path, const std::string& key) {
  return path.empty() ? key : path + '.' + key;
}

std::string cell_text(const Json& value) {
  return value.is_string() ? std::string(trim(value.get_ref<const std::string&>())) : value.dump();
}

bool is_list_of_values(const Json& json) {
  return json.is_array() && !json.empty() && json.front().is_primitive();
}

}  // namespace

/// Goes through the file twice, first for its keys and then for its rows. Only one line of JSON
/// Lines is held in parsed form at a time.
class JsonTable::Builder {
 public:
  Builder(JsonTable& table, std::string_view text, std::uint64_t max_memory)
      : table_(table), values_(split_json(text, table.name_)), max_memory_(max_memory) {
    // A parsed value takes up to about 32 bytes for each character, as in "[{},{}]".
    std::size_t longest = 0;
    for (const JsonText& value : values_) longest = std::max(longest, value.text.size());
    spend(2 * text.size() + 32 * longest);
  }

  void build(const ChooseKey& choose) {
    const bool has_lines = values_.size() > 1;
    const std::string root;
    for (const JsonText& value : values_) {
      find_keys(parse_json(value, table_.name_), root, has_lines ? &root : nullptr);
    }
    list_ = choose(keys_).list;
    for (const JsonText& value : values_) {
      line_ = has_lines ? value.line : 0;
      const Json json = parse_json(value, table_.name_);
      if (json.is_array() && !has_lines) {
        for (const Json& item : json) add_item(item, root);
      } else {
        add_item(json, root);
      }
    }
  }

 private:
  struct Cell {
    std::size_t col;
    std::string text;
  };

  /// A list on the way to the rows, and the object that holds it.
  struct InnerList {
    const Json* items = nullptr;
    const Json* owner = nullptr;
    std::string path;
    std::string owner_path;
  };

  void spend(std::size_t bytes) {
    check_memory(table_.name_, spent_ += static_cast<double>(bytes), max_memory_);
  }

  void find_keys(const Json& json, const std::string& path, const std::string* list) {
    if (json.is_array()) {
      for (const Json& item : json) find_keys(item, path, &path);
    } else if (json.is_object()) {
      for (const auto& [key, value] : json.get_ref<const Json::object_t&>()) {
        find_keys(value, child_path(path, key), list);
      }
    } else {
      const auto [entry, is_new] = key_numbers_.try_emplace(path, keys_.size());
      if (is_new) {
        spend(5 * path.size() + 512);
        keys_.push_back({path, list != nullptr ? *list : "", list != nullptr});
      }
      keys_[entry->second].has_number |= json.is_number();
    }
  }

  /// Adds the row that an item is, or the rows that it holds.
  void add_item(const Json& item, const std::string& path) {
    const std::size_t outer_cells = row_.size();
    const bool is_row = path == list_;
    InnerList inner;
    if (item.is_array() && is_row) {
      for (std::size_t i = 0; i < item.size(); ++i) {
        if (item[i].is_primitive()) add_cell(fmt::format("{}[{}]", path, i), {"", path}, item[i]);
      }
    } else {
      add_cells(item, path, !is_row, inner);
    }
    if (is_row) add_row();
    if (inner.items != nullptr) add_items(inner);
    row_.resize(outer_cells);
  }

  void add_items(const InnerList& list) {
    std::vector<std::pair<std::string, const Json*>> siblings;
    for (const auto& [key, value] : list.owner->get_ref<const Json::object_t&>()) {
      if (is_list_of_values(*list.items) && is_list_of_values(value) &&
          value.size() == list.items->size()) {
        siblings.emplace_back(child_path(list.owner_path, key), &value);
      }
    }
    const std::size_t outer_cells = row_.size();
    for (std::size_t i = 0; i < list.items->size(); ++i) {
      for (const auto& [path, sibling] : siblings) {
        if ((*sibling)[i].is_primitive()) add_cell(path, {path}, (*sibling)[i]);
      }
      add_item((*list.items)[i], list.path);
      row_.resize(outer_cells);
    }
  }

  /// Adds the values that are in no list, and notes in `inner` the list that leads to the rows.
  void add_cells(const Json& json, const std::string& path, bool is_shared, InnerList& inner) {
    if (json.is_primitive()) add_cell(path, {path}, json, is_shared);
    if (!json.is_object()) return;
    for (const auto& [key, value] : json.get_ref<const Json::object_t&>()) {
      const std::string child = child_path(path, key);
      if (!value.is_array()) {
        add_cells(value, child, is_shared, inner);
      } else if (is_shared && (list_ == child || list_.starts_with(child + '.'))) {
        inner = {&value, &json, child, path};
      }
    }
  }

  void add_cell(const std::string& id, Table::Column column, const Json& value,
                bool is_shared = false) {
    const auto [entry, is_new] = column_numbers_.try_emplace(id, table_.columns_.size());
    if (is_new) {
      spend(2 * id.size() + 256);
      column.position = entry->second + 1;
      table_.columns_.push_back(std::move(column));
      table_.cells_.push_back({.is_shared = is_shared});
    }
    row_.push_back({entry->second, cell_text(value)});
  }

  void add_row() {
    const std::size_t row = table_.rows();
    std::size_t bytes = sizeof(std::size_t);
    for (const auto& [col, text] : row_) {
      Cells& cells = table_.cells_[col];
      if (cells.ends.size() > row) continue;  // a list is also among its own siblings
      bytes += text.size() + (row + 1 - cells.ends.size()) * sizeof(std::size_t);
      cells.ends.resize(row, cells.text.size());
      cells.ends.push_back((cells.text += text).size());
    }
    table_.lines_.push_back(line_);
    spend(2 * bytes);  // a growing buffer may be twice as large as its content
  }

  JsonTable& table_;
  std::vector<JsonText> values_;
  std::uint64_t max_memory_;
  double spent_ = 0;

  std::vector<JsonKey> keys_;
  std::unordered_map<std::string, std::size_t> key_numbers_;

  /// The path of the list whose items are the rows.
  std::string list_;
  std::unordered_map<std::string, std::size_t> column_numbers_;
  std::vector<Cell> row_;
  std::size_t line_ = 0;
};

JsonTable::JsonTable(std::string_view text, std::string_view name, std::uint64_t max_memory,
                     const ChooseKey& choose)
    : name_(name) {
  Builder(*this, text, max_memory).build(choose);
  require(rows() > 0 && !columns_.empty(), "{} is JSON, but has no list of numbers or of objects",
          name);
}

std::string_view JsonTable::cell(std::size_t row, std::size_t col) const {
  const Cells& cells = cells_[col];
  if (row >= cells.ends.size()) return {};
  const std::size_t start = row == 0 ? 0 : cells.ends[row - 1];
  return std::string_view(cells.text).substr(start, cells.ends[row] - start);
}

std::string JsonTable::locate(std::size_t row, std::size_t col) const {
  return fmt::format("{}, {} {}, {} {}", name_, lines_[row] > 0 ? "line" : "item",
                     lines_[row] > 0 ? lines_[row] : row + 1,
                     columns_[col].name.empty() ? "column" : "key", quote_column(columns_[col]));
}

}  // namespace laggard
