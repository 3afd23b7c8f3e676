#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "experiment/score.hpp"

namespace laggard {

/// The rounds of each of several runs.
using Scores = std::vector<std::vector<RoundScore>>;

/// Finished runs on disk, by a key that describes them fully. Any thread may load or save.
///
/// A file is four lines of text, then doubles in the host's byte order:
///
///     laggard checkpoint 1
///     the key, without line breaks
///     the names of a round's fields
///     the number of rounds in each run
class Checkpoints {
 public:
  /// The directory is made by the first save.
  explicit Checkpoints(std::filesystem::path directory) : directory_(std::move(directory)) {}

  /// Nothing if there is no such file, or it is damaged: the runs are then simply done again.
  [[nodiscard]] std::optional<Scores> load(const std::string& key) const;
  void save(const std::string& key, const Scores& scores) const;

  /// Removes these, what a killed save left behind, and then the directory if it is empty.
  void remove(const std::vector<std::string>& keys) const;

 private:
  [[nodiscard]] std::filesystem::path path_of(const std::string& key) const;

  std::filesystem::path directory_;
};

/// Sixteen hexadecimal digits that are the same on every host and in every release.
[[nodiscard]] std::string fingerprint(std::string_view bytes);

}  // namespace laggard
