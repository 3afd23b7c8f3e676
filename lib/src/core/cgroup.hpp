#pragma once

#include <cstdint>
#include <filesystem>

namespace laggard {

/// The lowest memory limit of this process's control groups and of their ancestors, under cgroup v1
/// or v2. UINT64_MAX if there is none. `root` is the directory that holds proc and sys.
[[nodiscard]] std::uint64_t cgroup_memory_limit(const std::filesystem::path& root = "/");

}  // namespace laggard
