#include "io/array.hpp"

#include <algorithm>
#include <cmath>

#include "core/finite.hpp"
#include "core/require.hpp"
#include "io/bytes.hpp"
#include "io/idx.hpp"
#include "io/npy.hpp"
#include "io/table.hpp"
#include "io/table_numbers.hpp"

namespace laggard {

void check_gaps(std::span<const double> values, std::size_t row, std::string_view name, Gaps gaps) {
  if (all_finite(values)) return;
  if (gaps == Gaps::rows && std::ranges::all_of(values, [](double x) { return std::isnan(x); }))
    return;
  const auto gap = std::ranges::find_if(
      values, [&](double x) { return gaps == Gaps::cells ? std::isinf(x) : !std::isfinite(x); });
  if (gap == values.end()) return;
  refuse("{}, row {}, column {} (counting from 1): the value is {}; {}", name, row + 1,
         gap - values.begin() + 1, std::isnan(*gap) ? "NaN" : "infinite",
         gaps == Gaps::rows ? "a missing reply is a whole row of NaN"
                            : "every value must be a finite number");
}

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
  Array array{Matrix::uninitialized(packed.rows(), packed.cols()), packed.shape(),
              packed.notes(name), packed.element().rounding()};
  for (std::size_t i = 0; i < packed.rows(); ++i) {
    packed.read_row(i, array.values.row(i));
    check_gaps(array.values.row(i), i, name, options.gaps);
  }
  return array;
}

}  // namespace laggard
