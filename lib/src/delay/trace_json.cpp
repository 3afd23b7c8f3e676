#include "delay/trace_json.hpp"

#include <algorithm>
#include <iterator>
#include <string>
#include <vector>

#include "core/require.hpp"
#include "core/text.hpp"
#include "delay/trace_column_names.hpp"
#include "delay/trace_formats.hpp"
#include "delay/trace_table.hpp"
#include "io/cell.hpp"

namespace laggard {
namespace {

/// The keys that could hold the latencies, by the first rule that any key meets.
std::vector<JsonKey> candidate_keys(std::span<const JsonKey> keys, std::string_view choice) {
  std::vector<JsonKey> found;
  const auto otherwise = [&](const auto& rule) {
    if (found.empty()) std::ranges::copy_if(keys, std::back_inserter(found), rule);
  };

  std::vector<std::string_view> paths;
  for (const JsonKey& key : keys) paths.emplace_back(key.path);
  for (const std::string_view wanted : {choice, known_latency_key(paths)}) {
    if (wanted.empty()) continue;
    otherwise([&](const JsonKey& key) { return key.path == wanted; });
    otherwise([&](const JsonKey& key) { return ends_in_key(key.path, wanted); });
  }
  otherwise([](const JsonKey& key) {
    const ColumnName name = parse_column_name(key.path);
    return key.is_in_list && (name.is_time() || name.edge != ColumnName::Edge::none);
  });
  otherwise([](const JsonKey& key) { return key.is_in_list && key.has_number; });
  otherwise([](const JsonKey& key) { return key.is_in_list; });
  return found;
}

}  // namespace

JsonTable read_json_trace(std::string_view text, std::string_view name, std::string_view choice,
                          std::uint64_t max_memory) {
  std::vector<JsonKey> candidates;
  JsonTable table(text, name, max_memory, [&](std::span<const JsonKey> keys) {
    candidates = candidate_keys(keys, trim(choice));
    require(!candidates.empty(),
            "{} is JSON with no list of requests, such as a summary; a trace is a list of numbers, "
            "a list of objects, or an object on each line (in pandas, orient='records')",
            name);
    return candidates.front();
  });

  std::vector<std::string_view> in_rows;
  for (std::size_t j = 0; j < table.columns().size(); ++j) {
    const Table::Column& column = table.columns()[j];
    if (!table.is_shared(j)) in_rows.emplace_back(column.name.empty() ? column.unit : column.name);
  }
  std::ranges::sort(in_rows);
  for (const JsonKey& key : candidates) {
    require(std::ranges::binary_search(in_rows, std::string_view(key.path)),
            "{}: the JSON keys {} and {} are in separate lists; name the one that has a latency "
            "for each request with --trace-column",
            name, excerpt(candidates.front().path), excerpt(key.path));
  }
  return table;
}

}  // namespace laggard
