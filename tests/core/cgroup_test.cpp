#include "core/cgroup.hpp"

#include <fstream>
#include <map>
#include <string>

#include "support/catch.hpp"
#include "support/scratch.hpp"

using namespace laggard;

namespace {

/// `files` are under /sys/fs/cgroup, in a tree that stands in for the root.
std::uint64_t limit_in(const std::string& groups, const std::map<std::string, std::string>& files) {
  const Scratch root;
  const auto write = [&](const std::string& name, const std::string& text) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text << '\n';
  };
  write("proc/self/cgroup", groups);
  for (const auto& [name, text] : files) write("sys/fs/cgroup/" + name, text);
  return cgroup_memory_limit(root / "");
}

}  // namespace

TEST_CASE("the memory limit is the lowest of a cgroup and its ancestors") {
  CHECK(limit_in("0::/slurm/job:1/step", {{"slurm/memory.max", "9000"},
                                          {"slurm/job:1/memory.max", "4000"},
                                          {"slurm/job:1/step/memory.max", "max"},
                                          {"slurm/other/memory.max", "10"}}) == 4000);
  CHECK(limit_in("0::/a.slice", {{"a.slice/memory.max", "90"}, {"a.slice/memory.high", "70"}}) ==
        70);
  CHECK(limit_in("0::/a", {{"a/memory.max", "max"}}) == UINT64_MAX);
  CHECK(limit_in("", {}) == UINT64_MAX);
}

TEST_CASE("cgroup v1 has a hierarchy for memory") {
  CHECK(limit_in("5:cpu:/other\n4:blkio,memory:/job/step\n0::/",
                 {{"memory/memory.limit_in_bytes", "9223372036854771712"},
                  {"memory/job/memory.limit_in_bytes", "3000"},
                  {"memory/other/memory.limit_in_bytes", "10"}}) == 3000);
}

TEST_CASE("a container sees its own cgroup at the top") {
  CHECK(limit_in("0::/", {{"memory.max", "500"}}) == 500);
  CHECK(limit_in("4:memory:/docker/abc", {{"memory/memory.limit_in_bytes", "600"}}) == 600);
}
