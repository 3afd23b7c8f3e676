// What `encode` and `decode` share.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "command.hpp"
#include "io/array.hpp"
#include "io/output_file.hpp"
#include "report/run/coding_json.hpp"

namespace laggard::cli {

/// One file in, through a code, and one file out.
class FileCoding {
 public:
  [[nodiscard]] static std::vector<Flag> flags(const std::string& input_help,
                                               const std::string& output_help);

  explicit FileCoding(const Arguments& arguments);

  /// Reads the file that a flag names, and says what was left out of it.
  [[nodiscard]] Array read(std::string_view flag, const TableLayout& layout,
                           Gaps gaps = Gaps::none);

  /// Sets `count` to `rows`, the number of rows in `file`. Refuses if `flag` gave a different
  /// count.
  void take_count(std::size_t& count, std::string_view flag, std::size_t rows,
                  std::string_view file) const;

  /// Refuses if rows of this width would not fit in memory.
  [[nodiscard]] Scheme make_scheme(std::size_t width) const;

  /// Writes `result` with the row shape of `source`, under a temporary name.
  void write(MatrixView result, const Array& source);
  /// Gives the file its name, and reports.
  void finish(MatrixView result, const Decoded& decoded);

  RunSettings settings;

 private:
  const Arguments& arguments_;
  OutputFile output_;
  /// The bytes of the arrays that have been read.
  double held_memory_ = 0;
};

}  // namespace laggard::cli
