#pragma once

#include <cstddef>
#include <filesystem>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include <laggard/round/outcome.hpp>

#include "io/output_file.hpp"

namespace laggard {

/// Rounds in the Chrome trace event format, which Perfetto opens. They are written as they come.
class ChromeTrace {
 public:
  /// Throws InputError if the file cannot be written.
  ChromeTrace(const std::filesystem::path& path, Clock clock);

  void add(const Outcome& outcome);
  void commit();

 private:
  enum Process : int { master = 1, workers, links };
  struct Span {
    Duration from, to;
  };

  void add_task(const Outcome& outcome, const TaskRecord& task);
  void slice(Process process, std::size_t track, std::string_view name, Span span,
             std::string_view args = "");

  OutputFile file_;
  std::set<std::pair<Process, std::size_t>> named_tracks_;
  /// The time at which each track is next free. Slices on a track must not partly overlap, so
  /// concurrent rounds and messages go on separate tracks.
  std::vector<Duration> round_tracks_;
  std::vector<Duration> link_tracks_;
};

}  // namespace laggard
