#include "workloads/dataset.hpp"

#include <filesystem>
#include <utility>

#include "core/require.hpp"
#include "embedded/shirt_labels.hpp"
#include "embedded/shirts.hpp"
#include "io/array.hpp"
#include "io/bytes.hpp"
#include "io/encoding.hpp"
#include "io/libsvm.hpp"
#include "io/unsupported_formats.hpp"
#include "workloads/labels.hpp"
#include "workloads/table_features.hpp"

namespace laggard {
namespace {

Dataset labelled(Dataset data, ClassSelection selection) {
  data.positive = std::move(selection.positive);
  data.notes.push_back(std::move(selection.note));
  return data;
}

void refuse_table_options(const DataOptions& options, std::string_view format) {
  require(options.label_column.empty() && options.categorical.empty(),
          "{} is for CSV and TSV, but {} is {}; leave it out",
          options.label_column.empty() ? "--categorical" : "--label-column", options.input, format);
  options.table_layout().refuse_for(options.input, format);
}

/// Flattened images are recognised by having many columns, with values that are all bytes or all
/// between 0 and 1.
bool looks_like_pixels(const Features& features) {
  constexpr std::size_t smallest_image = 8 * 8;
  const auto* rows = std::get_if<CompactRows>(&features);
  if (rows == nullptr || rows->cols() < smallest_image) return false;
  if (rows->element_size() == 1) return true;
  bool in_range = true;
  for (std::size_t i = 0; i < rows->rows() && in_range; ++i) {
    rows->for_each_entry(i, [&](std::size_t /*col*/, double x) { in_range &= x >= 0 && x <= 1; });
  }
  return in_range;
}

/// Only the rows of the two classes are ever decoded.
Dataset from_array(const PackedArray& array, std::string_view name, const Labels& labels,
                   const DataOptions& options, MemoryBudget budget) {
  ClassSelection selection = select_classes(labels, options.classes, budget);
  const auto read = [&](std::size_t i, std::span<double> values) {
    array.read_row(selection.rows[i], values);
    check_gaps(values, selection.rows[i], name, Gaps::none);
  };
  Dataset data{.notes = array.notes(name),
               .values = CompactRows(selection.rows.size(), array.cols(), name,
                                     budget.holding(labels.bytes()), read),
               .is_images = array.shape().size() > 2};
  return labelled(std::move(data), std::move(selection));
}

Dataset from_packed(std::string_view bytes, const DataOptions& options) {
  refuse_table_options(options, "an array");
  const PackedArray array = parse_packed_array(bytes, options.input);
  require(!options.labels.empty(),
          "{} holds no classes; give --labels a file with one for each row", options.input);
  const MemoryBudget budget = MemoryBudget(options.max_memory).holding(bytes);
  return from_array(array, options.input, read_labels(options, array.rows(), {}, budget), options,
                    budget);
}

Dataset from_libsvm(std::string_view text, const DataOptions& options) {
  refuse_table_options(options, "a LIBSVM file");
  require(options.labels.empty(),
          "{} is a LIBSVM file, which has its own labels; leave out --labels", options.input);
  Libsvm file = parse_libsvm(text, options.input, options.max_memory);
  const MemoryBudget budget =
      MemoryBudget(options.max_memory).holding(text).holding(file.values.bytes());
  const Labels labels{options.input, std::move(file.labels)};
  ClassSelection selection = select_classes(labels, options.classes, budget);
  budget.check(options.input, labels.bytes() + file.values.bytes());
  Dataset data{
      .notes = {fmt::format("{}: read as LIBSVM, with indices from {} to {}", options.input,
                            file.first_index, file.first_index + file.values.cols() - 1)},
      .values = file.values.pick(selection.rows),
      .first_feature = file.first_index};
  return labelled(std::move(data), std::move(selection));
}

Dataset from_table(std::string_view text, const DataOptions& options) {
  require(options.labels.empty() || options.label_column.empty(),
          "--labels and --label-column both say where the classes are; give one of them");
  refuse_unsupported_text(text, options.input);
  const Table table(DecodedText{text}, options.input,
                    {.max_memory = options.max_memory, .layout = options.table_layout()});
  const ColumnRoles columns = classify_columns(table, options);
  const Labels labels =
      columns.label ? labels_in(table, *columns.label, options)
                    : read_labels(options, table.rows(), row_indexes(table), table.budget());
  ClassSelection selection = select_classes(labels, options.classes, table.budget());
  Dataset data =
      table_features(table, columns, selection.rows, table.budget().holding(labels.bytes()));
  data.notes.insert(data.notes.begin(), columns.notes.begin(), columns.notes.end());
  return labelled(std::move(data), std::move(selection));
}

Dataset from_file(const DataOptions& options) {
  std::string content = read_bytes(options.input, options.max_memory);
  if (is_packed_array(content)) return from_packed(content, options);
  content = decode_text(content, options.input, options.max_memory);
  return is_libsvm(content) ? from_libsvm(content, options) : from_table(content, options);
}

Dataset built_in(const DataOptions& options) {
  require(options.labels.empty() && options.label_column.empty() && options.categorical.empty() &&
              !options.no_header && options.ignore_columns.empty(),
          "--labels, --label-column, --categorical, --no-header and --ignore-columns describe a "
          "file; name it with --input");
  constexpr std::string_view name = "the built-in data";
  const std::string images = gunzip(embedded::shirts(), name, options.max_memory);
  const std::string labels = gunzip(embedded::shirt_labels(), name, options.max_memory);
  Dataset data = from_array(parse_packed_array(images, name), name,
                            labels_in(parse_packed_array(labels, name), name, options.max_memory),
                            options, options.max_memory);
  data.name = "Fashion-MNIST's T-shirts and shirts at 14x14";
  data.notes.clear();
  return data;
}

}  // namespace

std::size_t Dataset::features() const {
  return std::visit([](const auto& matrix) { return matrix.cols(); }, values);
}

std::string Dataset::feature_name(std::size_t feature) const {
  return feature_names.empty() ? std::to_string(first_feature + feature) : feature_names[feature];
}

double Dataset::training_bytes() const {
  // A model keeps a shuffled copy of the rows. It needs a few numbers for each row to split and
  // score them, and for each feature to scale it.
  constexpr std::size_t bytes_per_row = 5 * sizeof(double);
  constexpr std::size_t bytes_per_feature = 12 * sizeof(double);
  return 2 * std::visit([](const auto& matrix) { return matrix.bytes(); }, values) +
         bytes_of(rows(), bytes_per_row) + bytes_of(features(), bytes_per_feature) +
         bytes_of(feature_names.size(), sizeof(std::string));
}

Dataset read_dataset(const DataOptions& options) {
  if (options.input.empty()) return built_in(options);
  Dataset data = from_file(options);
  check_memory("training on " + options.input, data.training_bytes(), options.max_memory);
  data.name = std::filesystem::path(options.input).filename();
  if (!data.is_images && looks_like_pixels(data.values)) {
    data.is_images = true;
    data.notes.push_back(options.input +
                         ": the features look like pixels, so they share one scale");
  }
  return data;
}

}  // namespace laggard
