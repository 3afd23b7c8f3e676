// The file that `encode` leaves beside its output, so that `decode` need not be told the same
// again.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "codes/task_fingerprint.hpp"
#include "experiment/run/settings.hpp"

namespace laggard {

struct CodingRecord {
  /// It is added to the name of the coded file.
  static constexpr std::string_view suffix = ".laggard.json";

  /// The settings that define the code, and the name and the layout of the file of inputs.
  RunSettings settings;
  /// The `offset_ratio` of the inputs, on which the exactness of a decoding can depend.
  double input_offset = 1;
  TaskFingerprint layout;

  [[nodiscard]] static std::filesystem::path beside(std::filesystem::path coded) {
    return coded += suffix;
  }
  /// Throws InputError.
  [[nodiscard]] static CodingRecord read(const std::filesystem::path& path);

  [[nodiscard]] std::size_t tasks() const { return layout.positions.size(); }
  [[nodiscard]] std::string json() const;
};

}  // namespace laggard
