#include "io/array_writer.hpp"

#include <cmath>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

#include "core/require.hpp"
#include "core/text.hpp"
#include "io/csv_writer.hpp"
#include "io/npy.hpp"

namespace laggard {
namespace {

enum class Format { npy, csv, tsv };

Format format_of(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".npy") return Format::npy;
  if (extension == ".tsv") return Format::tsv;
  require(extension == ".csv" || is_stream(path),
          "cannot tell which format to write to {}; end its name in .npy, .csv or .tsv",
          path.string());
  return Format::csv;
}

void write_npy(OutputFile& file, std::span<const double> values,
               std::span<const std::size_t> shape) {
  file.write(npy_header(shape));
  file.write({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
}

void write_npy(OutputFile& file, MatrixView values, std::span<const std::size_t> row_shape) {
  std::vector<std::size_t> shape{values.rows()};
  for (const std::size_t extent : row_shape) shape.push_back(extent);
  if (row_shape.empty()) shape.push_back(values.cols());
  const std::size_t row_size =
      std::accumulate(shape.begin() + 1, shape.end(), std::size_t{1}, std::multiplies());
  require(row_size == values.cols(), "rows of {} values do not fit a shape of {}", values.cols(),
          row_size);

  write_npy(file, values.values(), shape);
}

void write_text(OutputFile& file, MatrixView values, char separator) {
  std::string line;
  for (std::size_t i = 0; i < values.rows(); ++i) {
    line.clear();
    for (const double value : values.row(i)) {
      if (!line.empty()) line += separator;
      // NaN is spelt out: most readers would skip a blank line, and so shift the rows below it.
      line += std::isnan(value) ? "NaN" : csv_number(value);
      // Write 0 as 0.0, or a first row 0,1,2 would be mistaken for pandas' default header.
      if (i == 0 && line == "0") line += ".0";
    }
    file.write(line += '\n');
  }
}

}  // namespace

void check_array_path(const std::filesystem::path& path) { format_of(path); }

void write_array(OutputFile& file, MatrixView values, std::span<const std::size_t> row_shape) {
  const Format format = format_of(file.path());
  if (format == Format::npy) {
    write_npy(file, values, row_shape);
  } else {
    write_text(file, values, format == Format::tsv ? '\t' : ',');
  }
}

void write_named_values(OutputFile& file, std::span<const double> values,
                        const std::array<std::string_view, 2>& header,
                        const std::function<std::string(std::size_t)>& name) {
  const Format format = format_of(file.path());
  if (format == Format::npy) {
    write_npy(file, values, std::array{values.size()});
    return;
  }
  const char separator = format == Format::tsv ? '\t' : ',';
  file.write(fmt::format("{}{}{}\n", header[0], separator, header[1]));
  for (std::size_t i = 0; i < values.size(); ++i) {
    file.write(fmt::format("{}{}{}\n", csv_text(name(i)), separator, csv_number(values[i])));
  }
}

}  // namespace laggard
