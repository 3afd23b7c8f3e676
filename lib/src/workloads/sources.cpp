#include "workloads/sources.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <memory>
#include <numeric>
#include <utility>

#include "core/require.hpp"
#include "core/sample.hpp"

namespace laggard {
namespace {

Batch pick(const Batch& data, const std::vector<std::size_t>& rows) {
  Batch batch{Matrix::uninitialized(rows.size(), data.inputs.cols())};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::ranges::copy(data.inputs.row(rows[i]), batch.inputs.row(i).begin());
    if (!data.labels.empty()) batch.labels.push_back(data.labels[rows[i]]);
  }
  return batch;
}

Source describe(std::string name, const Batch& data) {
  return {.name = std::move(name), .width = data.inputs.cols(), .labelled = !data.labels.empty()};
}

/// One class below `classes` for each of `rows` inputs.
std::vector<int> to_labels(const Matrix& table, const WorkloadOptions& options, std::size_t rows,
                           std::size_t classes) {
  require(table.cols() == 1 || table.rows() == 1,
          "{}: labels are one number a row, but these rows have {}", options.labels, table.cols());
  require(table.values().size() == rows, "{} has {} labels, but {} has {} inputs", options.labels,
          table.values().size(), options.input, rows);
  std::vector<int> labels;
  for (const double label : table.values()) {
    require(label >= 0 && label < static_cast<double>(classes) && label == std::floor(label),
            "{}: label {} is {}, but the classes are 0 to {}", options.labels, labels.size() + 1,
            label, classes - 1);
    labels.push_back(static_cast<int>(label));
  }
  return labels;
}

}  // namespace

Source from_file(const WorkloadOptions& options, std::size_t classes,
                 const std::function<Matrix(Array&)>& prepare) {
  std::vector<std::string> notes;
  const auto read = [&](const std::string& path) {
    Array array = read_array(path, {.max_memory = options.max_memory});
    notes.insert(notes.end(), array.notes.begin(), array.notes.end());
    return array;
  };
  Array file = read(options.input);
  Batch data{prepare(file)};
  if (!options.labels.empty()) {
    data.labels = to_labels(read(options.labels).values, options, data.inputs.rows(), classes);
  }

  Source source = describe(std::filesystem::path(options.input).filename(), data);
  source.notes = std::move(notes);
  source.rows = data.inputs.rows();
  source.batch = [all = std::make_shared<const Batch>(std::move(data))](
                     std::uint64_t /*seed*/, std::uint64_t round, std::size_t points) {
    const std::size_t size = all->inputs.rows();
    const std::size_t first = round % ((size + points - 1) / points) * points;
    std::vector<std::size_t> rows(std::min(points, size - first));
    std::iota(rows.begin(), rows.end(), first);
    return pick(*all, rows);
  };
  return source;
}

Source sampled(std::string name, Batch data) {
  Source source = describe(std::move(name), data);
  source.batch = [all = std::make_shared<const Batch>(std::move(data))](
                     std::uint64_t seed, std::uint64_t round, std::size_t points) {
    RandomStream random(seed, Purpose::inputs, round);
    const std::size_t size = all->inputs.rows();
    // No row comes twice until every row has come.
    std::vector<std::size_t> rows;
    while (rows.size() < points) {
      const auto more = sample(random, size, std::min(size, points - rows.size()));
      rows.insert(rows.end(), more.begin(), more.end());
    }
    return pick(*all, rows);
  };
  return source;
}

Source numbers(const WorkloadOptions& options, std::size_t width) {
  require(options.weights.empty() && options.labels.empty(),
          "the workload {} takes no weights and no labels", options.workload);
  if (!options.input.empty()) {
    return from_file(options, 0, [](Array& file) { return std::move(file.values); });
  }
  return {.name = "seeded inputs, uniform on [-3, 3]",
          .width = width,
          .batch = [width](std::uint64_t seed, std::uint64_t round, std::size_t points) {
            RandomStream random(seed, Purpose::inputs, round);
            Batch batch{Matrix::uninitialized(points, width)};
            for (double& x : batch.inputs.values()) x = 6 * random.uniform() - 3;
            return batch;
          }};
}

}  // namespace laggard
