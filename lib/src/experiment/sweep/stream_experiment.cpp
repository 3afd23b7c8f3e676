#include "experiment/sweep/stream_experiment.hpp"

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "experiment/run/memo.hpp"

namespace laggard {
namespace {

/// A column for each figure. The rows are its value and the ends of its interval.
Matrix figures_matrix(const StreamFigures& figures) {
  const auto entries = StreamFigures::entries();
  Matrix matrix(3, entries.size());
  for (std::size_t j = 0; j < entries.size(); ++j) {
    const auto [value, low, high] = figures.*entries[j].member;
    matrix(0, j) = value;
    matrix(1, j) = low;
    matrix(2, j) = high;
  }
  return matrix;
}

StreamFigures figures_from(MatrixView matrix) {
  StreamFigures figures;
  for (std::size_t j = 0; const auto& entry : StreamFigures::entries()) {
    figures.*entry.member = {matrix(0, j), matrix(1, j), matrix(2, j)};
    ++j;
  }
  return figures;
}

}  // namespace

void StreamExperiment::check(const CellOf<StreamSettings>& cell) {
  // Its plan, and its share of the JSON, the charts and the page.
  constexpr double bytes_per_stream_cell = 40'000;
  for (const StreamSettings& candidate : cell.candidates) {
    need_.add_job(make_stream_plan(candidate, maker_).memory_bytes(), candidate.max_memory);
    need_.kept += bytes_per_stream_cell;
  }
  if (cell.best_by)
    static_cast<void>(find_named(StreamFigures::entries(), "figure", cell.best_by->name));
}

std::vector<StreamFigures> StreamExperiment::run_pilots(std::vector<StreamSettings> candidates) {
  for (StreamSettings& candidate : candidates) candidate.clock = Clock::virtual_time;
  return run_all("choosing", candidates);
}

std::size_t StreamExperiment::best_of(const CellOf<StreamSettings>& cell,
                                      std::span<const StreamFigures> pilots) {
  const auto entry = find_named(StreamFigures::entries(), "figure", cell.best_by->name);
  const auto badness = [&](const StreamFigures& figures) {
    // Giving up on requests must not be a way to win.
    const double unanswered = std::max(1 - figures.answered_share.value, 0.01);
    return std::pair(unanswered, cell.best_by->loss((figures.*entry.member).value));
  };
  return std::ranges::min_element(pilots, {}, badness) - pilots.begin();
}

StreamResults StreamExperiment::run(const Cells& cells, const std::vector<StreamSettings>& chosen) {
  const auto figures = run_all("streaming", chosen);
  StreamResults results{scenario_};
  for (std::size_t i = 0; i < cells.size(); ++i) {
    throw_if_stopped(runner_.options.stop_token);
    const StreamPlan plan = make_stream_plan(chosen[i], maker_);
    results.cells.push_back(
        {cells[i].series, cells[i].place, plan, figures[i], stream_warnings(plan, figures[i])});
  }
  return results;
}

std::vector<StreamFigures> StreamExperiment::run_all(std::string_view stage,
                                                     const std::vector<StreamSettings>& all) {
  constexpr double most_memo_bytes = 256e6;
  Memo memo(std::min(runner_.spare_bytes, most_memo_bytes));
  const Checkpoints::Names columns = names_of(StreamFigures::entries());
  std::vector<StreamFigures> figures(all.size());
  std::vector<SweepJob> jobs;
  for (std::size_t i = 0; i < all.size(); ++i) {
    throw_if_stopped(runner_.options.stop_token);
    StreamPlan plan = make_stream_plan(all[i], maker_);
    plan.group = memo.applied_to(std::move(plan.group));
    const std::string key =
        "stream " + runner_.key_of(all[i]) + runner_.key_of(plan.group.settings);
    const auto resume = [&, i, key] {
      const auto saved = runner_.checkpoints.load(key, columns);
      if (!saved || saved->size() != 1 || saved->front().rows() != 3) return false;
      figures[i] = figures_from(saved->front());
      return true;
    };
    constexpr std::size_t step = 1000;
    const auto run = [&, i, key, plan](const std::function<void()>& on_step) {
      const std::stop_token& stop = runner_.options.stop_token;
      figures[i] = run_stream(plan, {stop, [&](const Answer&, const RequestScore& score) {
                                       if (score.request % step == 0) on_step();
                                     }});
      throw_if_stopped(stop);
      runner_.checkpoints.save(key, columns, {figures_matrix(figures[i])});
    };
    jobs.push_back({.key = key,
                    .on_wall_clock = all[i].clock == Clock::wall,
                    .steps = (plan.all_requests() + step - 1) / step,
                    .resume = resume,
                    .run = run});
  }
  runner_.run(stage, jobs);
  return figures;
}

}  // namespace laggard
