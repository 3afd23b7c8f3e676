#include "workloads/labels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <variant>

#include "core/require.hpp"
#include "core/text.hpp"
#include "io/array.hpp"
#include "io/bytes.hpp"
#include "io/cell.hpp"

namespace laggard {
namespace {

/// Numbers sort by value, and before words.
using Class = std::variant<double, std::string>;
using Counts = std::map<Class, std::size_t>;

Class class_of(std::string_view label) {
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

Labels labels_in_text(std::string_view bytes, const DataOptions& options, std::size_t rows) {
  const Table table(bytes, options.labels, {.max_memory = options.max_memory});
  require(table.cols() == (table.is_index(0) ? 2 : 1),
          "{}: labels are one to a row, but these rows have {} cells", table.name(), table.cols());
  Labels labels = labels_in(table, table.cols() - 1);
  labels.source = table.name();

  // In a list of words, the first word is parsed as a header. Treat it as a label instead if the
  // list is one label short and the same word occurs again.
  const std::string& first = table.columns().back().name;
  if (table.rows() + 1 == rows && std::ranges::count(labels.values, first) > 0) {
    labels.values.insert(labels.values.begin(), first);
  }
  return labels;
}

}  // namespace

Labels labels_in(const PackedArray& array, std::string_view name) {
  require(array.cols() == 1 || array.rows() == 1,
          "{}: labels are one number a row, but these rows have {}", name, array.cols());
  Labels labels{.source = std::string(name)};
  std::vector<double> row(array.cols());
  for (std::size_t i = 0; i < array.rows(); ++i) {
    array.read_row(i, row);
    for (const double label : row) {
      require(std::isfinite(label), "{}: label {} is {}; give every row a class", name,
              labels.values.size() + 1, label);
      labels.values.push_back(fmt::format("{}", label));
    }
  }
  return labels;
}

Labels labels_in(const Table& table, std::size_t col) {
  Labels labels{.source = fmt::format("{}, {}", table.name(), table.describe(col))};
  for (std::size_t i = 0; i < table.rows(); ++i) {
    const std::string_view cell = table.cell(i, col);
    // "None" usually marks a missing value, but it is a valid class name.
    if ((is_missing(cell) && lower_case(cell) != "none") || is_error_value(cell)) {
      refuse("{}: the label is {}; fill in the class, or delete the row", table.locate(i, col),
             cell.empty() ? "empty" : excerpt(cell));
    }
    labels.values.emplace_back(cell);
  }
  return labels;
}

Labels read_labels(const DataOptions& options, std::size_t rows) {
  const std::string bytes = read_bytes(options.labels, options.max_memory);
  Labels labels = is_packed_array(bytes)
                      ? labels_in(parse_packed_array(bytes, options.labels), options.labels)
                      : labels_in_text(bytes, options, rows);
  require(labels.values.size() == rows, "{} has {}, but {} has {}", options.labels,
          counted(labels.values.size(), "label"), options.input, counted(rows, "row"));
  return labels;
}

ClassSelection select_classes(const Labels& labels, std::string_view classes) {
  Counts counts;
  for (const std::string& label : labels.values) ++counts[class_of(label)];
  const auto [negative, positive] = choose(counts, labels.source, classes);

  ClassSelection selection;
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
