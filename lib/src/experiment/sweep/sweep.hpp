#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/require.hpp"
#include "core/text.hpp"
#include "experiment/sweep/run_experiment.hpp"
#include "experiment/sweep/stream_experiment.hpp"
#include "experiment/sweep/train_experiment.hpp"

namespace laggard {

/// Runs every cell of a scenario, and keeps checkpoints as it goes. `Experiment` is RunExperiment,
/// TrainExperiment or StreamExperiment, and says what it means to check, pilot and run a cell.
template <class Experiment>
class SweepOf {
  using Settings = typename Experiment::Settings;

 public:
  /// Checks every cell, and the memory for them all, before any runs. Throws InputError and
  /// Stopped.
  SweepOf(Scenario scenario, SweepOptions options)
      : scenario_(std::move(scenario)),
        runner_(std::move(options)),
        experiment_(scenario_, runner_),
        cells_(experiment_.make_cells()) {
    check_cells();
    MemoryNeed need = experiment_.memory();
    need.kept += file_bytes();
    runner_.fit_into_memory(need);
  }

  [[nodiscard]] std::size_t cell_count() const { return cells_.size(); }
  [[nodiscard]] std::size_t threads() const { return runner_.options.threads; }

  /// Nothing if it was stopped. Finished cells are then on disk, and a new sweep starts from them.
  [[nodiscard]] std::optional<typename Experiment::Results> run() try {
    // Choose the best candidate on a separate seed. Choosing it on the reported rounds would bias
    // the results.
    std::vector<Settings> candidates;
    for (const CellOf<Settings>& cell : cells_) {
      for (std::size_t i = 0; cell.best_by && i < cell.candidates.size(); ++i) {
        candidates.emplace_back(cell.candidates[i]).seed = pilot_seed(cell.candidates[i].seed);
      }
    }
    const auto pilots = experiment_.run_pilots(candidates);

    std::vector<Settings> chosen;
    std::span rest(pilots);
    for (const CellOf<Settings>& cell : cells_) {
      const std::size_t tried = cell.best_by ? cell.candidates.size() : 0;
      chosen.push_back(
          cell.candidates[tried > 0 ? experiment_.best_of(cell, rest.first(tried)) : 0]);
      rest = rest.subspan(tried);
    }

    auto results = experiment_.run(cells_, chosen);
    throw_if_stopped(runner_.options.stop_token);

    results.warnings.insert(results.warnings.begin(), notes_.begin(), notes_.end());
    for (const std::string& key : keys_that_all_ignore()) {
      results.warnings.push_back("no scheme of this sweep takes notice of " + key);
    }
    return results;
  } catch (const Stopped&) {
    return std::nullopt;
  }

  [[nodiscard]] std::size_t resumed_runs() const { return runner_.resumed_runs; }
  [[nodiscard]] std::size_t damaged_checkpoints() const { return runner_.damaged_checkpoints; }
  /// Call this once the results have been written.
  void remove_checkpoints() const { runner_.remove_checkpoints(); }

 private:
  /// Leaves out the cells whose schemes do not fit them, unless that is all of them.
  void check_cells() {
    std::vector<std::string> misfits;
    std::set<std::string> schemes;
    std::vector<std::string> of_other_series;
    for (CellOf<Settings>& cell : cells_) {
      throw_if_stopped(runner_.options.stop_token);
      const std::string name = fmt::format("for {}{}{}", cell.series,
                                           cell.place.empty() ? "" : " at ", describe(cell.place));
      try {
        const std::string scheme = cell.candidates.front().scheme;
        const std::string reason = drop_misfits(cell);
        if (cell.candidates.empty()) {
          misfits.push_back(fmt::format("{}: {}", name, reason));
          if (schemes.insert(scheme).second && misfits.size() > 1)
            of_other_series.push_back("also left out, " + misfits.back());
        } else {
          experiment_.check(cell);
        }
      } catch (const InputError& error) {
        refuse("{}: {}: {}", scenario_.file, name, error.what());
      }
    }
    if (misfits.empty()) return;
    require(misfits.size() < cells_.size(), "{}: {}", scenario_.file, misfits.front());
    notes_.push_back(fmt::format("{} of {} cells {} left out; the first: {}", misfits.size(),
                                 cells_.size(), is_or_are(misfits.size()), misfits.front()));
    std::ranges::move(of_other_series, std::back_inserter(notes_));
    std::erase_if(cells_, [](const auto& cell) { return cell.candidates.empty(); });
  }

  /// Returns why the last candidate that it dropped does not fit.
  std::string drop_misfits(CellOf<Settings>& cell) {
    std::string reason;
    std::erase_if(cell.candidates, [&](const Settings& candidate) {
      try {
        experiment_.try_scheme(candidate);
        return false;
      } catch (const SchemeMisfit& misfit) {
        reason = misfit.what();
        return true;
      }
    });
    return reason;
  }

  [[nodiscard]] std::set<std::string> keys_that_all_ignore() const {
    std::set<std::string> keys;
    for (const Case& one : scenario_.cases) {
      for (const Key& key : one.keys) {
        const auto ignores_it = [&](const CellOf<Settings>& cell) {
          return std::ranges::all_of(cell.candidates, [&](const Settings& candidate) {
            return ignores(candidate, *key.setting);
          });
        };
        if (std::ranges::all_of(cells_, ignores_it)) keys.insert(key.setting->key());
      }
    }
    return keys;
  }

  /// Each file is read whole twice, to be parsed and to be hashed, and the heap may keep both.
  [[nodiscard]] double file_bytes() const {
    std::set<std::string> files;
    for (const CellOf<Settings>& cell : cells_) {
      for (const std::string& file : named_files(cell.candidates.front())) files.insert(file);
    }
    std::uintmax_t largest = 0;
    for (const std::string& file : files) {
      if (std::filesystem::is_regular_file(file)) {
        largest = std::max(largest, std::filesystem::file_size(file));
      }
    }
    return 2 * static_cast<double>(largest);
  }

  Scenario scenario_;
  SweepRunner runner_;
  Experiment experiment_;
  std::vector<CellOf<Settings>> cells_;
  std::vector<std::string> notes_;
};

using Sweep = SweepOf<RunExperiment>;
using StreamSweep = SweepOf<StreamExperiment>;
using TrainSweep = SweepOf<TrainExperiment>;

}  // namespace laggard
