#include "report/case_tables.hpp"

#include <cmath>

#include <fmt/format.h>

#include "core/text.hpp"
#include "core/units.hpp"
#include "report/prose.hpp"
#include "report/text_table.hpp"

namespace laggard {
namespace {

TextTable table_of_case(const Results& results, const std::string& name) {
  TextTable table{.header = {"", "work", "mean latency", "exact", "mse"}};
  for (const CellResult& cell : results.cells) {
    if (case_name(cell.place) != name) continue;
    auto& row = table.rows.emplace_back(std::vector{
        cell.series, fmt::format("{:.0f}%", 100 * cell["work_per_input"].value),
        fmt::format("{:.1f} ms", cell["latency_mean_ms"].value),
        percent_text(cell["exact_share"].value), fmt::format("{:.3g}", cell["mse"].value)});
    if (std::isnan(cell["agreement"].value)) continue;
    row.push_back(percent_text(cell["agreement"].value));
    if (table.header.size() < row.size()) table.header.emplace_back("agreement");
  }
  return table;
}

}  // namespace

std::string case_tables(const Results& results) {
  const RunSettings& shared = results.cells.front().settings;
  std::string text = fmt::format(
      "{} a round on {}, with delays of {} and a deadline of {}.\n"
      "Each row is {} on the {} clock. Work is calls of f, and mse is mean squared error.\n",
      counted(shared.points, "input"), counted(shared.workers, "worker"), shared.delay,
      format_duration(shared.deadline), counted(results.cells.front().rounds.size(), "round"),
      name_of(shared.clock));
  for (const Finding& finding : results.findings) {
    TextTable table = table_of_case(results, finding.where);
    table.header.front() = finding.where;
    text += fmt::format("\n{}{}\n", to_text(table), finding.text);
  }
  return text;
}

}  // namespace laggard
