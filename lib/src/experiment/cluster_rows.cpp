#include "experiment/cluster_rows.hpp"

#include "core/require.hpp"

namespace laggard {

double RateSpelling::read(std::string_view text) {
  text = trim(text);
  // Links are sold in bits a second, which people write as 10Mb, 10mb, 10Mbit/s or 10Mbps.
  const std::size_t bits = std::min(text.find('b'), lower_case(text).find("bit"));
  if (bits != std::string_view::npos && bits > 0) {
    const std::string as_bytes = std::string(text.substr(0, bits)) + 'B';
    refuse(
        "'{}' may mean bits, but this is in bytes a second; write {}MB for bits, or {} for bytes",
        text, static_cast<double>(parse_bytes(as_bytes)) / 8e6, as_bytes);
  }
  return text.ends_with('B') ? static_cast<double>(parse_bytes(text)) : parse_number(text);
}

}  // namespace laggard
