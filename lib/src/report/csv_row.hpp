#pragma once

#include <string>
#include <string_view>

#include "core/setting.hpp"
#include "core/text.hpp"
#include "experiment/run/bootstrap.hpp"
#include "io/csv_writer.hpp"
#include "report/host.hpp"

namespace laggard {

/// A row of a CSV file, and the header that goes with it.
class CsvRow {
 public:
  void add(std::string_view name, const std::string& cell) {
    const char* comma = header_.empty() ? "" : ",";
    header_.append(comma).append(name);
    cells_.append(comma).append(cell);
  }

  /// Three columns: `name`, and the ends of its interval.
  void add_interval(std::string_view name, const Interval& interval) {
    add(name, csv_number(interval.value));
    add(fmt::format("{}_low", name), csv_number(interval.low));
    add(fmt::format("{}_high", name), csv_number(interval.high));
  }

  /// The columns that say which cell of a sweep this is.
  void add_cell(std::string_view sweep, std::string_view case_name, std::string_view series) {
    add("cell", std::to_string(number_));
    add("name", csv_text(sweep));
    add("case", csv_text(case_name));
    add("series", csv_text(series));
  }

  /// By default, the options that the scheme ignores are left empty.
  template <class Settings>
  void add_settings(const Settings& settings, bool blank_if_ignored = true) {
    for (const auto& setting : Settings::table()) {
      if (setting.has(Trait::limit)) continue;
      const SettingValue value =
          blank_if_ignored && ignores(settings, setting) ? SettingValue() : setting.get(settings);
      const bool is_text = std::holds_alternative<std::string>(value);
      add(setting.key(), is_text ? csv_text(to_text(value)) : to_text(value));
    }
  }

  template <class Row>
  void add_fields(const Row& row) {
    for (const auto& field : Row::fields()) add(field.name, csv_number(row.*field.member));
  }

  void add_provenance(int schema) {
    static const Host host = this_host();
    add("schema", std::to_string(schema));
    add("version", LAGGARD_VERSION);
    add("host", csv_text(host.cpu + "; " + counted(host.cores, "core") + "; " + host.system));
  }

  /// A file with a row for each item, which `fill(row, item)` writes.
  template <class Items, class Fill>
  [[nodiscard]] static std::string file_of(const Items& items, const Fill& fill) {
    std::string csv;
    for (std::size_t number = 0; const auto& item : items) {
      CsvRow row;
      row.number_ = number++;
      fill(row, item);
      if (csv.empty()) csv = row.header_ + '\n';
      csv += row.cells_ + '\n';
    }
    return csv;
  }

 private:
  std::size_t number_ = 0;
  std::string header_;
  std::string cells_;
};

}  // namespace laggard
