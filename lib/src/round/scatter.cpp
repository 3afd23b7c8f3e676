#include "round/scatter.hpp"

#include <algorithm>
#include <tuple>

namespace laggard {

std::vector<std::size_t> choose_workers(const Control& round, std::size_t tasks) {
  const std::size_t workers = round.workers();
  std::vector<std::size_t> chosen(std::min(tasks, workers));
  for (std::size_t i = 0; i < chosen.size(); ++i) chosen[i] = i * workers / chosen.size();
  const auto is_idle = [&](std::size_t worker) { return round.load(worker) == 0; };
  if (tasks == workers || std::ranges::all_of(chosen, is_idle)) return chosen;

  // Among equal loads, prefer the evenly spaced workers, then the next one after each, and so on.
  std::vector<std::tuple<std::size_t, std::size_t, std::size_t>> ranking;
  ranking.reserve(workers);
  for (std::size_t worker = 0, i = 0; worker < workers; ++worker) {
    if (i + 1 < chosen.size() && chosen[i + 1] == worker) ++i;
    ranking.emplace_back(round.load(worker), worker - chosen[i], worker);
  }
  std::ranges::partial_sort(ranking, ranking.begin() + std::ssize(chosen));
  for (std::size_t i = 0; i < chosen.size(); ++i) chosen[i] = std::get<2>(ranking[i]);
  if (tasks < workers) std::ranges::sort(chosen);
  return chosen;
}

std::vector<std::size_t> send_inputs(Control& round, std::size_t inputs, std::size_t spares) {
  const std::vector<std::size_t> chosen = choose_workers(round, inputs + spares);
  std::vector<std::size_t> others;
  for (std::size_t i = 0, task = 0; i < chosen.size(); ++i) {
    const std::size_t first = task;
    for (; task < inputs && task * chosen.size() / inputs == i; ++task)
      round.dispatch(task, chosen[i]);
    if (task == first) others.push_back(chosen[i]);
  }
  return others;
}

}  // namespace laggard
