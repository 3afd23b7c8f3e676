// Refuses what load tools write beside their per-request output. The rows of a summary are not
// equally likely, so sampling them would give a wrong distribution.
#pragma once

#include <span>
#include <string_view>

#include "delay/trace_column_facts.hpp"

namespace laggard {

/// Throws InputError if the content is a known tool's summary, or output in a form that cannot be
/// read. The message says how to get a trace from that tool.
void refuse_tool_output(std::string_view content, std::string_view file);

/// Throws InputError if the columns are those of a percentile table or a histogram. Unless the user
/// `has_chosen` a column, it also refuses columns of statistics.
void refuse_summary_table(std::span<const TraceColumn> columns, bool has_chosen,
                          std::string_view file);

}  // namespace laggard
