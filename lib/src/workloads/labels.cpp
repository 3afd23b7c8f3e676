#include "workloads/labels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <variant>

#include "core/require.hpp"
#include "core/text.hpp"
#include "io/array.hpp"
#include "io/bytes.hpp"
#include "io/cell.hpp"
#include "io/table_numbers.hpp"

namespace laggard {
namespace {

/// Numbers sort by value, and before words.
using Class = std::variant<double, std::string>;
using Counts = std::map<Class, std::size_t>;

/// Weka and Python put single quotes around a class.
std::string_view unquoted(std::string_view label) {
  const bool is_quoted = label.size() >= 2 && label.starts_with('\'') && label.ends_with('\'');
  return is_quoted ? label.substr(1, label.size() - 2) : label;
}

Class class_of(std::string_view label) {
  label = unquoted(label);
  const auto number = parse_cell(label);
  if (number && std::isfinite(*number)) return *number + 0.0;  // -0 is 0
  return std::string(label);
}

std::string quote(const Class& name) {
  const auto* number = std::get_if<double>(&name);
  return number != nullptr ? fmt::format("{}", *number) : excerpt(std::get<std::string>(name));
}

std::string list_classes(const Counts& counts) {
  std::vector<std::string> names;
  for (const auto& [name, count] : counts) names.push_back(quote(name));
  return list_some(names);
}

std::array<Class, 2> choose(const Counts& counts, std::string_view source,
                            std::string_view classes) {
  const Class& lowest = counts.begin()->first;
  const Class& highest = counts.rbegin()->first;
  require(counts.size() > 1, "{} has only the class {}; training needs rows of two classes", source,
          quote(lowest));
  if (classes.empty()) {
    require(counts.size() == 2,
            "{} has {} classes: {}; choose the negative and the positive one with --classes A,B",
            source, counts.size(), list_classes(counts));
    return {lowest, highest};
  }

  const std::vector<std::string_view> names = split(classes, ',');
  require(names.size() == 2 && class_of(names[0]) != class_of(names[1]),
          "--classes takes two different classes, the negative one first, as in 0,6; not {}",
          excerpt(classes));
  for (const std::string_view name : names) {
    require(counts.contains(class_of(name)), "{} has no class {} (--classes); it has {}", source,
            excerpt(name), list_classes(counts));
  }
  return {class_of(names[0]), class_of(names[1])};
}

/// A class is called by its column's name, or else by its place among the columns, from 0.
Labels one_hot_labels(const Table& table, std::span<const std::size_t> columns) {
  for (const std::size_t col : columns) {
    const std::string_view cell = table.cell(0, col);
    require(is_missing(cell) || looks_like_value(cell) || parse_boolean(cell),
            "{}: labels are one to a row, or one-hot numbers, but these rows have {} cells; keep "
            "only the column of classes",
            table.locate(0, col), columns.size());
  }
  const Matrix values = read_numbers(table, columns, Gaps::none);
  table.budget().check(table.name(), bytes_of(values.values().size(), sizeof(double)) +
                                         Labels::bytes_for(values.rows()));
  Labels labels{.source = table.name(), .indexes = row_indexes(table)};
  labels.values.reserve(values.rows());
  for (std::size_t i = 0; i < values.rows(); ++i) {
    const std::size_t hot = hot_column(values.row(i), i, table.name());
    const std::string& name = table.columns()[columns[hot]].name;
    labels.values.push_back(name.empty() ? std::to_string(hot) : name);
  }
  return labels;
}

Labels labels_in_text(const Table& table, const DataOptions& options, std::size_t rows) {
  std::vector<std::size_t> columns;
  for (std::size_t col = 0; col < table.cols(); ++col) {
    const bool is_last = col + 1 == table.cols();
    if (is_last || !(table.is_index(col) || is_row_number_column(table, col)))
      columns.push_back(col);
  }
  if (columns.size() > 1) return one_hot_labels(table, columns);
  Labels labels = labels_in(table, columns.front(), options);
  labels.source = table.name();
  labels.indexes = row_indexes(table);

  // In a list of words, the first word is parsed as a header. Treat it as a label instead if the
  // list is one label short and the same word occurs again.
  const std::string& first = table.columns().back().name;
  if (table.rows() + 1 == rows && std::ranges::count(labels.values, first) > 0) {
    labels.values.insert(labels.values.begin(), first);
  }
  return labels;
}

}  // namespace

std::size_t hot_column(std::span<const double> values, std::size_t row, std::string_view name) {
  // Without this check, any table of numbers would pass, such as ids beside classes. The slack
  // allows for probabilities that were rounded.
  constexpr double slack = 0.05;
  const auto largest = std::ranges::max_element(values);
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  require(std::abs(sum - 1) <= slack && std::ranges::min(values) >= 0 &&
              std::ranges::count(values, *largest) == 1,
          "{}, row {}: its {} numbers are no one-hot label, which has one largest entry and adds "
          "up to 1; give each row one class",
          name, row + 1, values.size());
  return largest - values.begin();
}

Labels labels_in(const PackedArray& array, std::string_view name, MemoryBudget budget) {
  const bool is_one_hot = array.cols() > 1 && array.rows() > 1;
  const std::size_t count = is_one_hot ? array.rows() : array.rows() * array.cols();
  budget.check(name, Labels::bytes_for(count) + bytes_of(array.cols(), sizeof(double)));
  Labels labels{.source = std::string(name)};
  labels.values.reserve(count);
  std::vector<double> row(array.cols());
  for (std::size_t i = 0; i < array.rows(); ++i) {
    array.read_row(i, row);
    if (is_one_hot) {
      labels.values.push_back(std::to_string(hot_column(row, i, name)));
      continue;
    }
    for (const double label : row) {
      require(std::isfinite(label), "{}: label {} is {}; give every row a class", name,
              labels.values.size() + 1, label);
      labels.values.push_back(fmt::format("{}", label));
    }
  }
  return labels;
}

Labels labels_in(const Table& table, std::size_t col, const DataOptions& options) {
  table.budget().check(table.name(), Labels::bytes_for(table.rows()));
  Labels labels{.source = fmt::format("{}, {}", table.name(), table.describe(col))};
  labels.values.reserve(table.rows() + 1);  // the header may turn out to be a label
  for (std::size_t i = 0; i < table.rows(); ++i) {
    const std::string_view cell = table.cell(i, col);
    const std::string_view label = unquoted(cell);
    // "None" usually marks a missing value, but it is a valid class name. "?" is the usual mark of
    // an unlabelled row, which --classes leaves out like any other class.
    const bool is_class = lower_case(label) == "none" || (label == "?" && !options.classes.empty());
    if ((is_missing(label) && !is_class) || is_error_value(label)) {
      refuse("{}: the label is {}; fill in the class, or {}", table.locate(i, col),
             cell.empty() ? "empty" : excerpt(cell),
             label == "?" ? "leave such rows out with --classes A,B" : "delete the row");
    }
    labels.values.emplace_back(cell);
  }
  return labels;
}

Labels read_labels(const DataOptions& options, std::size_t rows, std::span<const RowIndex> indexes,
                   MemoryBudget budget) {
  const std::string& name = options.labels;
  const std::string bytes = read_bytes(name, budget);
  const ReadOptions reading{.max_memory = budget.max_memory(), .held_memory = budget.held()};
  Labels labels = is_packed_array(bytes)
                      ? labels_in(parse_packed_array(bytes, name), name, budget.holding(bytes))
                      : labels_in_text(Table(bytes, name, reading), options, rows);
  require(labels.values.size() == rows, "{} has {}, but {} has {}{}", name,
          counted(labels.values.size(), "label"), options.input, counted(rows, "row"),
          explain_label_count(labels.values.size(), rows));
  check_same_order(indexes, labels.indexes);
  return labels;
}

std::string_view explain_label_count(std::size_t labels, std::size_t rows) {
  if (labels != rows + 1) return "";
  return "; if the labels start with the header 0 or 0,1 that pandas writes, delete that line or "
         "save with header=False";
}

ClassSelection select_classes(const Labels& labels, std::string_view classes, MemoryBudget budget) {
  // A class has a node of the map, and a name in the message that refuses too many.
  constexpr std::size_t bytes_per_class = 200;
  Counts counts;
  for (const std::string& label : labels.values) {
    budget.check(labels.source, labels.bytes() + bytes_of(counts.size(), bytes_per_class));
    ++counts[class_of(label)];
  }
  const auto [negative, positive] = choose(counts, labels.source, classes);

  ClassSelection selection;
  selection.rows.reserve(counts[negative] + counts[positive]);
  for (std::size_t i = 0; i < labels.values.size(); ++i) {
    const Class name = class_of(labels.values[i]);
    if (name != negative && name != positive) continue;
    selection.rows.push_back(i);
    selection.positive.push_back(name == positive);
  }
  selection.note = fmt::format("{}: class {} is negative ({}) and {} is positive ({})",
                               labels.source, quote(negative), counted(counts[negative], "row"),
                               quote(positive), counted(counts[positive], "row"));
  if (const std::size_t others = labels.values.size() - selection.rows.size(); others > 0) {
    selection.note += fmt::format("; left out {} of other classes", others);
  }
  return selection;
}

}  // namespace laggard
