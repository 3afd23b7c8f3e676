// Where the program's --out, and Python's out=, put their results.
#pragma once

#include <filesystem>
#include <string>

namespace laggard {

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

}  // namespace laggard
