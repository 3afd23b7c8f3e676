// What every command with --out shares.
#pragma once

#include <filesystem>
#include <string>

#include "command.hpp"

namespace laggard::cli {

class ResultsDirectory {
 public:
  /// Creates the directory. Refuses an unusable one now, rather than after all the work.
  explicit ResultsDirectory(std::filesystem::path path);

  /// Writes results.json, the report that is drawn from it, and results.csv. If the disk fills up,
  /// all three stay as they were.
  void write(const std::string& json, const std::string& csv) const;
  /// A sentence that tells the user where the results are.
  [[nodiscard]] std::string pointer() const;

 private:
  std::filesystem::path path_;
};

[[nodiscard]] Flag out_flag();

}  // namespace laggard::cli
