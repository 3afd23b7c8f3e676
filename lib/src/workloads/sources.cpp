#include "workloads/sources.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <memory>
#include <numeric>
#include <utility>

#include "core/purpose.hpp"
#include "core/require.hpp"
#include "core/sample.hpp"
#include "core/text.hpp"
#include "workloads/labels.hpp"

namespace laggard {
namespace {

Batch pick(const Batch& data, const std::vector<std::size_t>& rows) {
  Batch batch{Matrix::uninitialized(rows.size(), data.inputs.cols()), {}, rows};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::ranges::copy(data.inputs.row(rows[i]), batch.inputs.row(i).begin());
    if (!data.labels.empty()) batch.labels.push_back(data.labels[rows[i]]);
  }
  return batch;
}

/// Seeded samples of the `count` rows from `first` on.
Source sample_rows(std::string name, const std::shared_ptr<const Batch>& all, std::size_t first,
                   std::size_t count) {
  Source source{.name = std::move(name), .width = all->inputs.cols()};
  source.batch = [=](std::uint64_t seed, std::uint64_t round, std::size_t points) {
    RandomStream random(seed, Purpose::inputs, round);
    // No row is repeated until every row has been used.
    std::vector<std::size_t> rows;
    while (rows.size() < points) {
      for (const std::size_t row : sample(random, count, std::min(count, points - rows.size()))) {
        rows.push_back(first + row);
      }
    }
    return pick(*all, rows);
  };
  return source;
}

/// Inputs for a pilot run: the rows of the file that the main run does not use. If there are too
/// few of those, new rows are interpolated a tenth of the way from one row to another.
Source rows_for_pilot(const std::string& name, const std::shared_ptr<const Batch>& all,
                      std::size_t used) {
  constexpr std::size_t enough = 100;
  const std::size_t rows = all->inputs.rows();
  if (used + enough <= rows) return sample_rows("unused rows of " + name, all, used, rows - used);

  Source source = sample_rows("blends of the rows of " + name, all, 0, rows);
  source.batch = [whole = source.batch](std::uint64_t seed, std::uint64_t round,
                                        std::size_t points) {
    const Matrix drawn = whole(seed, round, points + 1).inputs;
    Batch batch{Matrix::uninitialized(points, drawn.cols())};
    for (std::size_t k = 0; k < points; ++k) {
      for (std::size_t c = 0; c < drawn.cols(); ++c)
        batch.inputs(k, c) = std::lerp(drawn(k, c), drawn(k + 1, c), 0.1);
    }
    return batch;
  };
  return source;
}

/// Converts `table` to labels. It must hold one integer in [0, classes) for each of `rows` inputs,
/// or a one-hot row.
std::vector<int> to_labels(const Matrix& table, const WorkloadOptions& options, std::size_t rows,
                           std::size_t classes) {
  const bool is_one_hot = table.cols() > 1 && (table.rows() > 1 || rows == 1);
  require(!is_one_hot || table.cols() == classes,
          "{}: labels are one number a row, or one-hot rows of {}, but these rows have {}",
          options.labels, classes, table.cols());
  const std::size_t count = is_one_hot ? table.rows() : table.values().size();
  require(count == rows, "{} has {}, but {} has {}{}", options.labels, counted(count, "label"),
          options.input, counted(rows, "input"), explain_label_count(count, rows));
  std::vector<int> labels;
  for (std::size_t i = 0; i < rows; ++i) {
    const double label = is_one_hot
                             ? static_cast<double>(hot_column(table.row(i), i, options.labels))
                             : table.values()[i];
    require(label >= 0 && label < static_cast<double>(classes) && label == std::floor(label),
            "{}: label {} is {}, but the classes are 0 to {}", options.labels, labels.size() + 1,
            label, classes - 1);
    labels.push_back(static_cast<int>(label));
  }
  return labels;
}

}  // namespace

InputType input_type_of(const Array& file) {
  return {{file.shape.begin() + (file.shape.empty() ? 0 : 1), file.shape.end()}, file.is_single};
}

Source from_file(const WorkloadOptions& options, const std::function<Inputs(Array&)>& prepare) {
  std::vector<std::string> notes;
  const auto read = [&](const std::string& path, const ReadOptions& reading) {
    Array array = read_array(path, reading);
    notes.insert(notes.end(), array.notes.begin(), array.notes.end());
    return array;
  };
  Inputs inputs;
  std::vector<RowIndex> indexes;
  {
    Array file =
        read(options.input, {.max_memory = options.max_memory, .layout = options.table_layout()});
    indexes = std::move(file.indexes);
    inputs = prepare(file);
  }
  Batch data{std::move(inputs.rows)};
  if (!options.labels.empty()) {
    const double held = bytes_of(data.inputs.values().size(), sizeof(double));
    const Array file =
        read(options.labels, {.max_memory = options.max_memory, .held_memory = held});
    data.labels = to_labels(file.values, options, data.inputs.rows(), inputs.classes);
    check_same_order(indexes, file.indexes);
  }

  Source source = from_rows(std::filesystem::path(options.input).filename(), std::move(data));
  source.notes = std::move(notes);
  source.type = std::move(inputs.type);
  return source;
}

Source from_rows(std::string name, Batch data) {
  Source source{.name = std::move(name), .width = data.inputs.cols(), .rows = data.inputs.rows()};
  const auto all = std::make_shared<const Batch>(std::move(data));
  source.others = [all, name = source.name](std::size_t used) {
    return rows_for_pilot(name, all, used);
  };
  source.batch = [all](std::uint64_t /*seed*/, std::uint64_t round, std::size_t points) {
    const std::size_t size = all->inputs.rows();
    const std::size_t first = round % ((size + points - 1) / points) * points;
    std::vector<std::size_t> rows(std::min(points, size - first));
    std::iota(rows.begin(), rows.end(), first);
    return pick(*all, rows);
  };
  return source;
}

Source sampled(const std::string& name, Batch data, std::size_t count) {
  const auto all = std::make_shared<const Batch>(std::move(data));
  Source source = sample_rows(name, all, 0, count);
  source.repeats = true;
  source.others = [=](std::size_t /*used*/) {
    return sample_rows("other " + name, all, count, all->inputs.rows() - count);
  };
  return source;
}

Source numbers(const WorkloadOptions& options, std::size_t width) {
  return numbers(options, std::vector(width, ColumnRange{-3, 3}), "[-3, 3]");
}

Source numbers(const WorkloadOptions& options, std::vector<ColumnRange> box,
               std::string_view name) {
  require(options.weights.empty() && options.labels.empty(),
          "the workload {} takes no weights and no labels", options.workload);
  if (!options.input.empty()) {
    return from_file(options, [](Array& file) {
      const InputType type = input_type_of(file);
      return Inputs{std::move(file.values), 0, type};
    });
  }
  Source source{.name = fmt::format("seeded inputs, uniform on {}", name), .width = box.size()};
  source.type.shape = {box.size()};
  source.batch = [box = std::move(box)](std::uint64_t seed, std::uint64_t round,
                                        std::size_t points) {
    RandomStream random(seed, Purpose::inputs, round);
    Batch batch{Matrix::uninitialized(points, box.size())};
    for (std::size_t k = 0; k < points; ++k) {
      for (std::size_t c = 0; c < box.size(); ++c)
        batch.inputs(k, c) = (box[c].high - box[c].low) * random.uniform() + box[c].low;
    }
    return batch;
  };
  source.others = [same = source](std::size_t /*used*/) { return same; };
  return source;
}

}  // namespace laggard
