#include "core/limits.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "core/cgroup.hpp"
#include "core/require.hpp"
#include "core/units.hpp"

namespace laggard {

void check_count(std::string_view name, std::size_t count) {
  require(count >= 1 && count <= max_workers, "{} must be from 1 to {}, not {}", name, max_workers,
          count);
}

std::uint64_t default_max_memory() {
  static const std::uint64_t half = [] {
    auto bytes = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) {
      bytes = std::min<std::uint64_t>(bytes, limit.rlim_cur);
    }
    return std::min(bytes, cgroup_memory_limit()) / 2;
  }();
  return half;
}

void check_memory(std::string_view what, double bytes, std::uint64_t max_memory) {
  const auto limit = static_cast<double>(max_memory);
  require(bytes <= limit, "{} needs about {} of memory, over the limit of {} (--max-memory)", what,
          format_bytes(bytes), format_bytes(limit));
}

}  // namespace laggard
