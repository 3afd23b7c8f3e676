#include "io/array.hpp"

#include <algorithm>
#include <cmath>

#include "core/finite.hpp"
#include "core/require.hpp"
#include "io/bytes.hpp"
#include "io/encoding.hpp"
#include "io/idx.hpp"
#include "io/npy.hpp"
#include "io/table.hpp"
#include "io/table_numbers.hpp"
#include "io/unsupported_formats.hpp"

namespace laggard {
namespace {

Array unpack(std::string_view bytes, std::string_view name, const ReadOptions& options) {
  if (options.layout) options.layout->refuse_for(name, "an array");
  const PackedArray packed = parse_packed_array(bytes, name);
  options.budget().holding(bytes).check(name,
                                        bytes_of(packed.rows() * packed.cols(), sizeof(double)));
  Array array{.values = Matrix::uninitialized(packed.rows(), packed.cols()),
              .shape = packed.shape(),
              .notes = packed.notes(name)};
  array.is_single = packed.element().kind == ElementType::Kind::real && packed.element().size == 4;
  for (std::size_t i = 0; i < packed.rows(); ++i) {
    packed.read_row(i, array.values.row(i));
    check_gaps(array.values.row(i), i, name, options.gaps);
  }
  return array;
}

Array parse_plain_array(std::string_view bytes, std::string_view name, const ReadOptions& options) {
  if (is_packed_array(bytes)) return unpack(bytes, name, options);
  const std::string text = decode_text(bytes, name, options.budget());
  refuse_unsupported_text(text, name);
  return read_numbers(Table(DecodedText{text}, name, options.holding(bytes)), options.gaps);
}

}  // namespace

void TableLayout::refuse_for(std::string_view name, std::string_view format) const {
  require(!no_header && ignore_columns.empty(), "{} is for CSV and TSV, but {} is {}; leave it out",
          no_header ? "--no-header" : "--ignore-columns", name, format);
}

ReadOptions ReadOptions::holding(std::string_view bytes) const {
  ReadOptions options = *this;
  options.held_memory = budget().holding(bytes).held();
  return options;
}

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
  return parse_array(read_bytes(path, options.budget()), path.string(), options);
}

Array parse_array(std::string_view bytes, std::string_view name, const ReadOptions& options) {
  if (!is_gzip(bytes)) return parse_plain_array(bytes, name, options);
  return parse_plain_array(gunzip(bytes, name, options.budget()), name, options.holding(bytes));
}

}  // namespace laggard
