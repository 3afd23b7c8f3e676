// Reads a trace file and converts its cells to seconds.
#include <cmath>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "core/require.hpp"
#include "core/units.hpp"
#include "delay/trace.hpp"
#include "delay/trace_column_names.hpp"
#include "delay/trace_columns.hpp"
#include "io/array.hpp"
#include "io/bytes.hpp"
#include "io/cell.hpp"
#include "io/number_format.hpp"
#include "io/table.hpp"

namespace laggard {
namespace {

/// A unit, and where it was stated.
struct StatedUnit {
  std::optional<Duration> length;
  std::string source;
};

double to_seconds(double value, Duration unit) {
  return std::chrono::duration<double>(value * unit).count();
}

std::vector<TraceColumn> summarize_columns(MatrixView values) {
  std::vector<TraceColumn> columns(values.cols());
  for (std::size_t j = 0; j < values.cols(); ++j) {
    columns[j].position = j + 1;
    for (std::size_t i = 0; i < values.rows(); ++i) {
      if (!std::isnan(values(i, j))) columns[j].numbers.push_back(values(i, j));
    }
  }
  return columns;
}

Matrix array_seconds(const Array& array, std::string_view name, std::string_view choice,
                     const StatedUnit& option) {
  require(array.shape.size() <= 2, "{} has {} dimensions, but a trace has one or two", name,
          array.shape.size());
  require(option.length.has_value(), "{} does not name its unit of time; pass --trace-unit", name);
  const std::vector<std::size_t> columns =
      latency_columns(summarize_columns(array.values), choice, name);

  Matrix seconds(array.values.rows(), columns.size());
  for (std::size_t i = 0; i < seconds.rows(); ++i) {
    for (std::size_t j = 0; j < columns.size(); ++j) {
      const double value = array.values(i, columns[j]);
      require(
          std::isnan(value) || value >= 0,
          "{}, row {}, column {} (counting from 1): the latency {} is negative; write NaN for a "
          "lost reply",
          name, i + 1, columns[j] + 1, value);
      seconds(i, j) = to_seconds(value, *option.length);
    }
  }
  return seconds;
}

std::vector<TraceColumn> summarize_columns(const Table& table) {
  std::vector<TraceColumn> columns;
  for (std::size_t j = 0; j < table.cols(); ++j) {
    TraceColumn column{table.columns()[j], table.is_index(j)};
    for (std::size_t i = 0; i < table.rows(); ++i) {
      if (is_missing(table.cell(i, j))) continue;
      const Quantity cell = split_unit(table.cell(i, j));
      const auto number = parse_cell(cell.number);
      if (number && (cell.unit.empty() || unit_named(cell.unit))) {
        column.numbers.push_back(*number);
      } else {
        column.has_text = true;
      }
    }
    columns.push_back(std::move(column));
  }
  return columns;
}

/// The column's unit, from --trace-unit, the column's name or the row of units. Throws InputError
/// if they disagree.
StatedUnit column_unit(const Table& table, std::size_t col, StatedUnit stated) {
  for (const std::string& text : {table.columns()[col].name, table.columns()[col].unit}) {
    const auto length = parse_column_name(text).unit;
    if (!length) continue;
    require(!stated.length || stated.length == length,
            "{}: the unit in {} contradicts {}; correct one or drop it", table.name(),
            excerpt(text), stated.source);
    stated = {length, excerpt(text)};
  }
  return stated;
}

double cell_seconds(const Table& table, std::size_t row, std::size_t col,
                    const NumberFormat& number_format, const StatedUnit& stated) {
  const std::string_view cell = table.cell(row, col);
  if (is_missing(cell)) return std::numeric_limits<double>::quiet_NaN();
  const auto fail = [&](const std::string& cause) {
    refuse("{}: {}", table.locate(row, col), cause);
  };

  const auto [number, unit_name] = split_unit(cell);
  const auto unit = unit_name.empty() ? stated.length : unit_named(unit_name);
  const auto value = number_format.read(number);
  if (!value) fail(number_format.explain_rejection(number) + " (a lost reply is an empty cell)");
  if (*value < 0) fail(excerpt(cell) + " is negative; leave the cell empty for a lost reply");
  if (!unit && !unit_name.empty()) fail(excerpt(cell) + " is not in ns, us, ms, s, min or h");
  if (!unit) {
    fail(excerpt(cell) + " has no unit; pass --trace-unit, or name the column like latency_ms");
  }
  if (stated.length && unit != stated.length) {
    fail(fmt::format("the unit in {} contradicts {}; correct one or drop it", excerpt(cell),
                     stated.source));
  }
  return to_seconds(*value, *unit);
}

/// The rows that hold measurements. A blank row counts as a round of lost replies, with two
/// exceptions: if the table has other columns, such as ids, that are blank too, or if it is one of
/// the rows of bare separators that spreadsheets leave at the end.
std::vector<std::size_t> measured_rows(const Table& table, std::size_t latency_cols) {
  std::vector<std::size_t> rows;
  for (std::size_t i = 0; i < table.rows(); ++i) {
    if (latency_cols == table.cols() || !table.is_blank(i)) rows.push_back(i);
  }
  while (table.cols() > 1 && !rows.empty() && table.is_blank(rows.back())) rows.pop_back();
  return rows;
}

Matrix table_seconds(const Table& table, std::string_view choice, const StatedUnit& option) {
  const std::vector<std::size_t> columns =
      latency_columns(summarize_columns(table), choice, table.name());
  const std::vector<std::size_t> rows = measured_rows(table, columns.size());

  NumberFormat number_format(table.separator());
  for (std::size_t i = 0; i < table.rows() && !number_format.is_settled(); ++i) {
    for (const std::size_t col : columns)
      number_format.learn(split_unit(table.cell(i, col)).number);
  }

  Matrix seconds(rows.size(), columns.size());
  for (std::size_t j = 0; j < columns.size(); ++j) {
    const StatedUnit unit = column_unit(table, columns[j], option);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      seconds(i, j) = cell_seconds(table, rows[i], columns[j], number_format, unit);
    }
  }
  return seconds;
}

}  // namespace

Trace read_trace(const std::filesystem::path& path, const TraceOptions& options) {
  StatedUnit unit{.source = "--trace-unit " + options.unit};
  if (!options.unit.empty()) unit.length = time_unit(options.unit);

  const ReadOptions reading{.gaps = Gaps::cells};
  const std::string name = path.string();
  const std::string bytes = read_bytes(path, reading.max_memory);
  if (is_packed_array(bytes)) {
    return {name, array_seconds(parse_array(bytes, name, reading), name, options.column, unit)};
  }
  return {name, table_seconds(Table(bytes, name, reading), options.column, unit)};
}

}  // namespace laggard
