#include "delay/trace_summaries.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "core/require.hpp"
#include "core/text.hpp"
#include "delay/trace_column_names.hpp"
#include "io/column_lookup.hpp"

namespace laggard {
namespace {

struct ToolOutput {
  /// Both must occur near the start of the file.
  std::string_view mark;
  std::string_view second_mark;
  std::string_view what;
  std::string_view fix;
};

constexpr std::string_view log_requests =
    "log each request's latency, or measure with k6, JMeter, hey or vegeta";
constexpr std::string_view k6_output = "run k6 with --out csv=FILE or --out json=FILE";
constexpr std::string_view jmeter_output =
    "run jmeter with -l FILE -Jjmeter.save.saveservice.output_format=csv";
constexpr std::string_view vegeta_output = "convert the attack's results with vegeta encode";
constexpr std::string_view hyperfine_output = "run hyperfine with --export-json FILE";

constexpr auto tool_outputs = std::to_array<ToolOutput>({
    {"\006Result", "\010BytesOut", "vegeta's binary output", vegeta_output},
    {"\"99th\"", "\"status_codes\"", "vegeta's summary", vegeta_output},
    {"Latencies ", "[total, rate", "vegeta's summary", vegeta_output},
    {"<testResults", "", "JMeter's XML", jmeter_output},
    {"# Samples", "Error %", "JMeter's summary", jmeter_output},
    {"sampler_label", "aggregate_report", "JMeter's summary", jmeter_output},
    {"\"pct1ResTime\"", "", "JMeter's summary", jmeter_output},
    {"\"metrics\"", "\"p(95)\"", "k6's summary", k6_output},
    {"med=", "p(95)=", "k6's summary", k6_output},
    {"Response time histogram:", "", "hey's summary", "run hey with -o csv"},
    {"command,mean,stddev", "", "hyperfine's summary", hyperfine_output},
    {"| Command | Mean", "", "hyperfine's summary", hyperfine_output},
    {"Time (mean", "Range (min", "hyperfine's summary", hyperfine_output},
    {"Concurrency Level:", "Time per request:", "ApacheBench's summary", "run ab with -g FILE"},
    {"Requests/s", "Failures/s", "Locust's summary",
     "log each response_time from a listener on its request event"},
    {"Percentile", "TotalCount", "a percentile table from HdrHistogram or wrk2", log_requests},
    {"Interval_Compressed_Histogram", "", "an HdrHistogram log", log_requests},
    {"Thread Stats", "Req/Sec", "wrk's summary", log_requests},
});

/// Whether there is a row for each whole percentile, which gives all rows the same weight.
bool has_every_percentile(std::span<const double> numbers) {
  return numbers.size() >= 99 && numbers.front() <= 1 && numbers.back() <= 100 &&
         counts_up(numbers);
}

}  // namespace

void refuse_tool_output(std::string_view content, std::string_view file) {
  const std::string_view start = content.substr(0, 16'384);
  for (const ToolOutput& output : tool_outputs) {
    require(start.find(output.mark) == std::string_view::npos ||
                start.find(output.second_mark) == std::string_view::npos,
            "{} is {}, but a trace is CSV or JSON with a latency for each request; {}", file,
            output.what, output.fix);
  }
}

void refuse_summary_table(std::span<const TraceColumn> columns, bool has_chosen,
                          std::string_view file) {
  require(
      columns.size() != 2 || columns[0].name != "Percentage served" ||
          std::ranges::is_sorted(columns[1].numbers),
      "{} is a percentile table whose times do not increase, as ApacheBench can write after few "
      "requests; run ab with -g FILE",
      file);

  using Summary = ColumnName::Summary;
  std::vector<std::string> statistics;
  const TraceColumn* weights = nullptr;
  bool has_bins = false;
  bool has_samples = false;
  bool has_latencies = false;
  bool has_time_statistic = false;
  for (const TraceColumn& column : columns) {
    require(!column.names_statistics || has_chosen,
            "{} is a summary, by the statistics in its column {}, but a trace has a latency for "
            "each request; {}",
            file, quote_column(column), log_requests);
    if (column.is_label || has_every_percentile(column.numbers)) continue;
    const ColumnName name = parse_column_name(column.name);
    require(name.summary != Summary::rank,
            "{} is a percentile table, by its column {}, so its rows are not equally likely; {}",
            file, quote_column(column), log_requests);
    if (column.numbers.empty()) continue;
    // In a file of one column, "min" is as likely to mean minutes or the best of a few tries.
    const bool is_lone_min = columns.size() == 1 && name.stem.find("min") != std::string::npos;
    if (name.summary == Summary::statistic && !is_lone_min) {
      statistics.push_back(quote_column(column));
      has_time_statistic |= name.is_time();
    }
    if (name.summary == Summary::weight && !counts_up(column.numbers)) weights = &column;
    if (name.summary != Summary::none || name.kind == ColumnName::Kind::label) continue;
    const bool is_sorted = is_increasing(column.numbers, 3);
    (is_sorted ? has_bins : has_samples) = true;
    has_latencies |= name.is_time() && !is_sorted;
  }
  if (weights != nullptr && has_bins && !has_samples && statistics.empty()) {
    refuse(
        "{} is a histogram or a percentile table, by its column {}, so its rows are not equally "
        "likely; {}",
        file, quote_column(*weights), log_requests);
  }
  // A hundred workers may be called p0 to p99.
  const bool are_many = statistics.size() >= 2 && 4 * statistics.size() >= columns.size();
  const bool is_summary = are_many || has_time_statistic || (!statistics.empty() && !has_samples);
  require(has_chosen || has_latencies || !is_summary,
          "{} is a summary, with statistics in {}, but a trace has a latency for each request; {}",
          file, list_some(statistics), log_requests);
}

}  // namespace laggard
