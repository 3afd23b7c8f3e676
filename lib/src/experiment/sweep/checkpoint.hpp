#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "experiment/run/score.hpp"

namespace laggard {

/// The rounds of each of several runs.
using Scores = std::vector<std::vector<RoundScore>>;

/// Finished runs on disk, by a key that describes them fully. Any thread may load or save.
///
/// A file is four lines of text, then doubles in the host's byte order:
///
///     laggard checkpoint 2, and the CRC-32 of all that follows this line
///     the key, without line breaks
///     the names of a round's fields
///     the number of rounds in each run
///
/// Version 1 is the same without the checksum.
class Checkpoints {
 public:
  using Names = std::vector<std::string_view>;

  /// The directory is created by the first save. If its path is empty, nothing is kept.
  explicit Checkpoints(std::filesystem::path directory) : directory_(std::move(directory)) {}

  /// Whether there is a file for this key, even a damaged one.
  [[nodiscard]] bool has(const std::string& key) const { return exists(path_of(key)); }

  /// A matrix for each run, with the given columns; NaN in any that the file lacks. Nothing if
  /// there is no such file, or it is damaged: the runs are then simply done again.
  [[nodiscard]] std::optional<std::vector<Matrix>> load(const std::string& key,
                                                        const Names& columns) const;
  void save(const std::string& key, const Names& columns, const std::vector<Matrix>& runs) const;

  /// Versions of `load` and `save` for round scores.
  [[nodiscard]] std::optional<Scores> load(const std::string& key) const;
  void save(const std::string& key, const Scores& scores) const;

  /// Removes the checkpoints with these keys and any temporary files from an interrupted save. Then
  /// removes the directory if it is empty.
  void remove(const std::vector<std::string>& keys) const;

 private:
  [[nodiscard]] std::filesystem::path path_of(const std::string& key) const;

  std::filesystem::path directory_;
};

/// Hashes input files for a checkpoint's key, so that changing a file invalidates the checkpoint.
class FileFingerprints {
 public:
  /// Returns the files' hashes as text. Each file is read only once, and anything that is not a
  /// regular file is skipped.
  [[nodiscard]] std::string of(const std::vector<std::string>& files);

 private:
  std::map<std::string, std::string> known_;
};

}  // namespace laggard
