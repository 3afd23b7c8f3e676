#include "core/cgroup.hpp"

#include <algorithm>
#include <fstream>
#include <string>

#include "core/text.hpp"

namespace laggard {
namespace {

/// The lowest number in the files called `name`, from a group up to the top of its hierarchy. Slurm
/// and systemd limit an ancestor, and a container sees its own group as the top.
std::uint64_t lowest_limit(const std::filesystem::path& top, const std::filesystem::path& group,
                           const char* name) {
  std::uint64_t lowest = UINT64_MAX;
  for (auto inner = group.relative_path();; inner = inner.parent_path()) {
    if (std::uint64_t limit = 0; std::ifstream(top / inner / name) >> limit) {
      lowest = std::min(lowest, limit);
    }
    if (inner.empty()) return lowest;
  }
}

}  // namespace

std::uint64_t cgroup_memory_limit(const std::filesystem::path& root) {
  const std::filesystem::path top = root / "sys/fs/cgroup";
  std::uint64_t lowest = UINT64_MAX;
  std::ifstream groups(root / "proc/self/cgroup");
  // Each line is ID:CONTROLLERS:GROUP. That of v2 names no controllers.
  for (std::string line; std::getline(groups, line);) {
    const auto [controllers, group] = split_spec(split_spec(line).second);
    if (controllers.empty()) {
      // Above memory.high a process is not killed, but it all but stops.
      lowest = std::min({lowest, lowest_limit(top, group, "memory.max"),
                         lowest_limit(top, group, "memory.high")});
    } else if (std::ranges::count(split(controllers, ','), "memory") > 0) {
      lowest = std::min(lowest, lowest_limit(top / "memory", group, "memory.limit_in_bytes"));
    }
  }
  return lowest;
}

}  // namespace laggard
