#include "delay/trace_rows.hpp"

#include <algorithm>
#include <numeric>

#include "core/require.hpp"
#include "core/text.hpp"
#include "delay/trace_column_names.hpp"
#include "io/cell.hpp"
#include "io/column_lookup.hpp"

namespace laggard {
namespace {

/// Files that were joined end to end have a header at each joint.
bool repeats_header(const TraceTable& table, std::size_t row) {
  for (std::size_t j = 0; j < table.cols(); ++j) {
    if (table.cell(row, j) != table.columns()[j].name) return false;
  }
  return !table.is_json() && !looks_like_value(table.cell(row, table.cols() - 1)) &&
         !is_missing(table.cell(row, table.cols() - 1));
}

bool concerns(const Conditions& conditions, std::size_t col) {
  return std::ranges::count(conditions, col, &Condition::col) > 0;
}

/// Keeps the rows in which the conditions hold. Throws InputError if there are none.
void keep_rows(const TraceTable& table, const Conditions& conditions, std::string_view flag,
               std::vector<std::size_t>& rows) {
  for (const Condition& condition : conditions) {
    const auto fails = [&](std::size_t row) { return !condition.holds(table, row); };
    if (std::ranges::all_of(rows, fails)) {
      refuse("{} has no request with {} ({}): that column has {}", table.name(),
             describe({condition}, table), flag,
             list_some(distinct_cells(table, condition.col, rows)));
    }
    std::erase_if(rows, fails);
  }
}

}  // namespace

RowSelection select_rows(const TraceTable& table, const TraceFormat& format,
                         const TraceOptions& options) {
  std::vector<std::size_t> rows(table.rows());
  std::iota(rows.begin(), rows.end(), 0);
  std::erase_if(rows, [&](std::size_t row) { return repeats_header(table, row); });
  require(!rows.empty(), "{} has a header, but no rows of data below it", table.name());

  const Conditions asked = parse_conditions(options.where, table, "--trace-where");
  Conditions where = default_conditions(format.where, table);
  // Someone who names the column of a file with one metric has already chosen that metric.
  std::erase_if(where, [&](const Condition& condition) {
    return concerns(asked, condition.col) ||
           (!options.column.empty() && distinct_cells(table, condition.col, rows).size() == 1);
  });
  where.insert(where.end(), asked.begin(), asked.end());
  keep_rows(table, where, "--trace-where", rows);

  if (const auto col = table.find(format.series); col && !concerns(asked, *col)) {
    std::vector<std::string> series = distinct_cells(table, *col, rows);
    std::erase(series, excerpt(""));
    require(series.size() <= 1,
            "{} mixes {}; pick the one with the latencies by --trace-where {}=NAME", table.name(),
            list_some(series), format.series.substr(format.series.rfind('.') + 1));
  }

  const std::size_t all = rows.size();
  if (format.drop_overlaps != nullptr) format.drop_overlaps(table, rows);
  const std::size_t overlaps = all - rows.size();
  return {std::move(rows), std::move(where), overlaps};
}

Conditions success_conditions(const TraceTable& table, const TraceFormat& format,
                              const TraceOptions& options, std::span<const std::size_t> rows) {
  Conditions ok = parse_conditions(options.ok, table, "--trace-ok");
  for (const std::string_view preset : {format.ok, format.ok_otherwise}) {
    if (!ok.empty()) break;
    ok = default_conditions(preset, table);
    std::erase_if(ok, [&](const Condition& condition) {
      return std::ranges::all_of(
          rows, [&](std::size_t row) { return table.cell(row, condition.col).empty(); });
    });
  }
  std::vector<std::size_t> replies(rows.begin(), rows.end());
  keep_rows(table, ok, "--trace-ok, so every reply is lost", replies);
  return ok;
}

std::string failure_warning(const TraceTable& table, std::span<const TraceColumn> columns,
                            std::span<const std::size_t> replies) {
  for (std::size_t j = 0; j < table.cols(); ++j) {
    const ColumnName name = parse_column_name(columns[j].name);
    const bool looks_like_status =
        !name.is_time() &&
        (are_http_statuses(columns[j].numbers) || (name.may_hold_outcomes && columns[j].has_text));
    if (name.kind != ColumnName::Kind::status && !looks_like_status) continue;
    const Condition is_http_success{j, false, {"2xx", "3xx"}};
    const Condition is_http_failure{j, false, {"4xx", "5xx"}};
    const auto all = [&](const Condition& condition) {
      return std::ranges::all_of(replies, [&](std::size_t i) { return condition.holds(table, i); });
    };
    const std::vector<std::string> cells = distinct_cells(table, j, replies);
    if (cells.size() > 1 ? all(is_http_success) : !all(is_http_failure)) continue;
    return fmt::format(
        "{}: failed requests count as replies, though column {} has {}; say which succeeded with "
        "--trace-ok COLUMN=VALUE",
        table.name(), quote_column(table.columns()[j]), list_some(cells));
  }
  return {};
}

}  // namespace laggard
