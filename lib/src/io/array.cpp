#include "io/array.hpp"

#include <algorithm>
#include <cmath>

#include "core/require.hpp"
#include "io/bytes.hpp"
#include "io/csv.hpp"
#include "io/idx.hpp"
#include "io/npy.hpp"
#include "io/table.hpp"

namespace laggard {
namespace {

void check_gaps(MatrixView values, std::string_view name, Gaps gaps) {
  for (std::size_t i = 0; i < values.rows(); ++i) {
    const std::span<const double> row = values.row(i);
    const auto gap = std::ranges::find_if(
        row, [&](double x) { return gaps == Gaps::cells ? std::isinf(x) : !std::isfinite(x); });
    if (gap == row.end()) continue;
    const bool is_missing = std::ranges::all_of(row, [](double x) { return std::isnan(x); });
    if (gaps == Gaps::rows && is_missing) continue;
    refuse("{}, row {}, column {} (counting from 1): the value is {}; {}", name, i + 1,
           gap - row.begin() + 1, std::isnan(*gap) ? "NaN" : "infinite",
           gaps == Gaps::rows ? "a missing reply is a whole row of NaN"
                              : "every value must be a finite number");
  }
}

}  // namespace

bool is_packed_array(std::string_view bytes) { return is_npy(bytes) || is_idx(bytes); }

PackedArray parse_packed_array(std::string_view bytes, std::string_view name) {
  return is_npy(bytes) ? parse_npy(bytes, name) : parse_idx(bytes, name);
}

Array read_array(const std::filesystem::path& path, const ReadOptions& options) {
  return parse_array(read_bytes(path, options.max_memory), path.string(), options);
}

Array parse_array(std::string_view bytes, std::string_view name, const ReadOptions& options) {
  std::string inflated;
  if (is_gzip(bytes)) bytes = inflated = gunzip(bytes, name, options.max_memory);

  if (!is_packed_array(bytes)) return read_numbers(Table(bytes, name, options), options.gaps);
  const PackedArray packed = parse_packed_array(bytes, name);
  const std::size_t size = bytes.size() + packed.rows() * packed.cols() * sizeof(double);
  check_memory(name, static_cast<double>(size), options.max_memory);
  Array array{Matrix::uninitialized(packed.rows(), packed.cols()), packed.shape()};
  for (std::size_t i = 0; i < packed.rows(); ++i) packed.read_row(i, array.values.row(i));
  check_gaps(array.values, name, options.gaps);
  return array;
}

}  // namespace laggard
