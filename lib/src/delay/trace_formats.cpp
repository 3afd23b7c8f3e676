// The table of load tools.
#include "delay/trace_formats.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <string>

#include "core/text.hpp"
#include "io/cell.hpp"

namespace laggard {
namespace {

bool is_digits(std::string_view cell, std::size_t fewest = 1, std::size_t most = 20) {
  return cell.size() >= fewest && cell.size() <= most &&
         cell.find_first_not_of("0123456789") == std::string_view::npos;
}

/// A Unix time in nanoseconds, a status, and three counts.
bool starts_like_vegeta(const TraceTable& table) {
  return table.columns().back().position >= 7 && table.cols() >= 5 &&
         is_digits(table.cell(0, 0), 19, 19) && is_digits(table.cell(0, 1), 1, 3) &&
         is_digits(table.cell(0, 2)) && is_digits(table.cell(0, 3)) && is_digits(table.cell(0, 4));
}

/// A Unix time in milliseconds, a count, and a boolean in the eighth column.
bool starts_like_jmeter(const TraceTable& table) {
  return table.cols() >= 8 && is_digits(table.cell(0, 0), 13, 13) && is_digits(table.cell(0, 1)) &&
         parse_boolean(table.cell(0, 7));
}

/// Whether most latencies are integers of a million or more, which only nanoseconds explain.
bool has_nanoseconds(const TraceTable& table) {
  const auto col = table.find("latency");
  std::size_t large = 0;
  for (std::size_t i = 0; col && i < table.rows(); ++i)
    large += is_digits(table.cell(i, *col), 7) ? 1 : 0;
  return 2 * large > table.rows();
}

/// JMeter writes a row for each transaction, which is the sum of its requests. It also writes rows
/// "X-0", "X-1" and so on for the redirects and embedded resources that are part of a request "X".
void drop_jmeter_overlaps(const TraceTable& table, std::vector<std::size_t>& rows) {
  if (const auto message = table.find("responseMessage")) {
    const auto is_transaction = [&](std::size_t row) {
      return table.cell(row, *message).starts_with("Number of samples in transaction");
    };
    if (!std::ranges::all_of(rows, is_transaction)) std::erase_if(rows, is_transaction);
  }
  if (const auto col = table.find("label")) {
    std::set<std::string, std::less<>> labels;
    for (const std::size_t row : rows) labels.emplace(table.cell(row, *col));
    std::erase_if(rows, [&](std::size_t row) {
      const std::string_view label = table.cell(row, *col);
      const std::size_t dash = label.rfind('-');
      if (dash == std::string_view::npos || !is_digits(label.substr(dash + 1))) return false;
      const std::string parent(label.substr(0, dash));
      return labels.contains(parent) && labels.contains(parent + "-0");
    });
  }
}

constexpr TraceFormat jmeter{.tool = "JMeter",
                             .marks = "timeStamp,elapsed,label",
                             .times = "elapsed,Latency,Connect,IdleTime",
                             .unit = "ms",
                             .ok = "success=true",
                             .ok_otherwise = "responseCode=2xx,3xx",
                             .drop_overlaps = drop_jmeter_overlaps};

constexpr TraceFormat vegeta{.tool = "vegeta",
                             .marks = "code,latency,bytes_out,bytes_in",
                             .times = "latency",
                             .unit = "ns",
                             .ok = "code=2xx,3xx,error="};

/// The same format, recognised in another way.
constexpr TraceFormat variant_of(TraceFormat format, std::string_view marks,
                                 std::string_view header, bool (*fits)(const TraceTable&)) {
  format.marks = marks;
  format.header = header;
  format.fits = fits;
  return format;
}

constexpr auto trace_formats = std::to_array<TraceFormat>({
    {.tool = "k6",
     .marks = "metric_name,metric_value",
     .times = "metric_value",
     .unit = "ms",
     .where = "metric_name=http_req_duration",
     .ok = "expected_response!=false",
     .ok_otherwise = "status=2xx,3xx,error=",
     .series = "metric_name"},
    {.tool = "k6",
     .marks = "metric,type,data.time,data.value",
     .times = "data.value",
     .unit = "ms",
     .where = "type=Point,metric=http_req_duration",
     .ok = "expected_response!=false",
     .ok_otherwise = "status=2xx,3xx,error=",
     .series = "metric",
     .tags = "data.tags."},
    jmeter,
    variant_of(jmeter, "timeStamp,elapsed,success", "", nullptr),
    variant_of(jmeter, "",
               "timeStamp,elapsed,label,responseCode,responseMessage,threadName,dataType,success",
               starts_like_jmeter),
    {.tool = "hey",
     .marks = "response-time,DNS+dialup",
     .times = "response-time,DNS+dialup,DNS,Request-write,Response-delay,Response-read",
     .unit = "s",
     .ok = "status-code=2xx,3xx",
     .caveat = "hey omits requests that timed out or got no response"},
    vegeta,
    variant_of(vegeta, "seq,code,latency", "", has_nanoseconds),
    variant_of(vegeta, "",
               "timestamp,code,latency,bytes_out,bytes_in,error,body,attack,seq,method,url,headers",
               starts_like_vegeta),
    {.tool = "hyperfine",
     .marks = "results.command,results.times",
     .times = "results.times",
     .unit = "s",
     .ok = "results.exit_codes=0",
     .series = "results.command"},
    {.tool = "ApacheBench",
     .marks = "starttime,ctime,dtime,ttime",
     .times = "ttime,ctime,dtime,wait",
     .unit = "ms",
     .caveat = "ApacheBench does not mark failed requests"},
    // Each whole percentile has a row, so the rows are samples of equal weight.
    {.tool = "ApacheBench",
     .marks = "Percentage served,Time in ms",
     .times = "Time in ms",
     .unit = "ms",
     .caveat = "each sample is a percentile, and ApacheBench does not mark failed requests"},
    // The long form that many tools export.
    {.marks = "metric,value", .series = "metric"},
});

bool has_marks(const TraceFormat& format, std::span<const std::string_view> names) {
  return std::ranges::all_of(split(format.marks, ','), [&](std::string_view mark) {
    return std::ranges::any_of(names,
                               [&](std::string_view name) { return is_same_name(name, mark); });
  });
}

}  // namespace

TraceFormat recognise_format(TraceTable& table) {
  std::vector<std::string_view> names;
  for (const Table::Column& column : table.columns()) {
    if (!column.name.empty()) names.emplace_back(column.name);
  }
  for (const TraceFormat& format : trace_formats) {
    if (!(format.header.empty() ? has_marks(format, names) : names.empty())) continue;
    if (format.fits != nullptr && !format.fits(table)) continue;
    table.name_columns(split(format.header, ','));
    table.prefer(format.tags);
    return format;
  }
  return {};
}

std::string_view known_latency_key(std::span<const std::string_view> paths) {
  for (const TraceFormat& format : trace_formats) {
    if (format.header.empty() && has_marks(format, paths))
      return format.times.substr(0, format.times.find(','));
  }
  return {};
}

}  // namespace laggard
