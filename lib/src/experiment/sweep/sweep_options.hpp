#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <stop_token>
#include <string>
#include <string_view>

namespace laggard {

struct SweepOptions {
  /// Holds the checkpoints, and the cells' outputs.
  std::filesystem::path directory;
  std::size_t threads = 1;
  std::stop_token stop_token;
  /// Gets a stage's name and the share of it that is done, from any thread.
  std::function<void(std::string_view stage, double share)> on_progress = [](auto, auto) {};
};

/// Where a cell's copy of a scenario's `output` or `record` goes: y.npy becomes y-7.npy.
[[nodiscard]] inline std::filesystem::path cell_file(const std::filesystem::path& directory,
                                                     const std::filesystem::path& name,
                                                     std::size_t cell) {
  return directory /
         (name.stem().string() + '-' + std::to_string(cell) + name.extension().string());
}

}  // namespace laggard
