// Which record of `encode` applies to a file of replies, and what `decode` takes from it.
#pragma once

#include <optional>

#include "command.hpp"
#include "report/run/coding_record.hpp"

namespace laggard::cli {

/// How `encode` was told to read the table that --inputs names, if a record says so.
[[nodiscard]] TableLayout recorded_layout(const Arguments& arguments);

/// Finds the record that --coded names, or that is beside --input. Failing those, it looks at the
/// records in the directory of the replies that have as many tasks. One with another number is a
/// warning, or an error if it fits in all else.
///
/// `settings` holds the flags, with the sizes that the files have. If they give the recorded tasks
/// as they are, they are left alone; if not, the record fills in what the flags leave out. Throws
/// InputError if a flag or the `inputs`, which may be empty, contradict the record.
[[nodiscard]] std::optional<CodingRecord> follow_record(const Arguments& arguments,
                                                        MatrixView inputs, RunSettings& settings);

}  // namespace laggard::cli
