#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "experiment/memory_need.hpp"
#include "experiment/setting_files.hpp"
#include "experiment/supervision.hpp"
#include "experiment/sweep/checkpoint.hpp"

namespace laggard {

/// A run, as another process needs to be told of it.
struct PortableTrial {
  /// Those that are not at their defaults, by key.
  std::map<std::string, std::string> settings;
  std::size_t resample = 0;
};
using PortableJob = std::vector<PortableTrial>;

/// Has the jobs run somewhere else, and calls `done` for each that ends before a stop. The calls
/// come one at a time, in any order.
using Delegate = std::function<void(const std::vector<PortableJob>& jobs,
                                    const std::function<void(std::size_t job, Scores)>& done)>;

struct SweepOptions {
  /// Holds the checkpoints, and the cells' outputs. If it is empty, no checkpoints are kept.
  std::filesystem::path directory;
  /// The most jobs to run at once. Fewer do if memory is short.
  std::size_t threads = 1;
  std::stop_token stop_token;
  ProgressListener on_progress = [](auto, auto) {};
  /// If set, it gets the portable jobs.
  Delegate delegate;
  /// Joins every checkpoint's key. It stands for a caller's own data, which no setting names.
  std::string fingerprint;
};

/// Where a cell's copy of a scenario's `output` or `record` goes: y.npy becomes y-7.npy.
[[nodiscard]] inline std::filesystem::path cell_file(const std::filesystem::path& directory,
                                                     const std::filesystem::path& name,
                                                     std::size_t cell) {
  return directory /
         (name.stem().string() + '-' + std::to_string(cell) + name.extension().string());
}

/// One or more runs that share a checkpoint.
struct SweepJob {
  std::string key;
  std::size_t runs = 1;
  bool on_wall_clock = false;
  /// How many steps it has, and a guess at the time that one takes, in any unit.
  std::size_t steps = 0;
  double step_cost = 1;
  /// Loads the job's results from its checkpoint. Returns false if it is missing or damaged.
  std::function<bool()> resume;
  /// Calls its argument after each step, and saves the checkpoint. Throws Stopped.
  std::function<void(const std::function<void()>& on_step)> run;
  /// Empty if it must run here. Otherwise `accept` takes its results, and saves the checkpoint.
  PortableJob portable;
  std::function<void(Scores)> accept;
};

/// Runs a sweep's jobs, or resumes them from their checkpoints. Jobs on the virtual clock run in
/// parallel, a thread each. One on the wall clock has the host to itself.
class SweepRunner {
 public:
  explicit SweepRunner(SweepOptions given)
      : options(std::move(given)),
        checkpoints(options.directory.empty() ? "" : options.directory / "checkpoints") {}

  /// For a job's key: the settings, and fingerprints of the files that they name.
  template <class Settings>
  [[nodiscard]] std::string key_of(const Settings& settings) {
    return changed_settings(settings) + fingerprints_.of(named_files(settings)) +
           options.fingerprint;
  }

  /// Throws InputError if the sweep cannot fit. Otherwise lowers the threads until it does.
  void fit_into_memory(const MemoryNeed& need) {
    need.check("this sweep");
    options.threads = need.threads_that_fit(options.threads);
    spare_bytes = need.spare(options.threads);
  }

  /// Throws Stopped.
  void run(std::string_view stage, const std::vector<SweepJob>& jobs);

  void remove_checkpoints() const { checkpoints.remove(keys_); }

  SweepOptions options;
  const Checkpoints checkpoints;
  /// What the sweep leaves of its memory limit.
  double spare_bytes = 0;
  std::size_t resumed_runs = 0;
  std::size_t damaged_checkpoints = 0;

 private:
  FileFingerprints fingerprints_;
  std::vector<std::string> keys_;
};

}  // namespace laggard
