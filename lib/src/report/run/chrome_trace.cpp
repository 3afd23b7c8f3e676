#include "report/run/chrome_trace.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "experiment/run/settings.hpp"

namespace laggard {
namespace {

constexpr std::array process_names{"", "master", "workers", "links"};
constexpr std::array track_names{"", "rounds", "worker", "messages"};

std::size_t take_track(std::vector<Duration>& tracks, Duration from, Duration to) {
  auto free = std::ranges::find_if(tracks, [&](Duration end) { return end <= from; });
  if (free == tracks.end()) free = tracks.insert(free, to);
  *free = to;
  return free - tracks.begin();
}

/// The format counts in microseconds.
std::string microseconds(Duration time) {
  return fmt::format("{}.{:03}", time.count() / 1000, time.count() % 1000);
}

}  // namespace

ChromeTrace::ChromeTrace(const std::filesystem::path& path, Clock clock) : file_(path) {
  file_.write(fmt::format(
      R"({{"displayTimeUnit":"ms","otherData":{{"schema":1,"version":"{}","clock":"{}"}},"traceEvents":[)",
      LAGGARD_VERSION, name_of(clock)));
  for (const Process process : {master, workers, links}) {
    file_.write(fmt::format(
        R"({}{{"ph":"M","name":"process_name","pid":{},"args":{{"name":"{}"}}}})",
        process == master ? "\n" : ",\n", static_cast<int>(process), process_names.at(process)));
  }
}

void ChromeTrace::add(const Outcome& outcome) {
  const Duration start = outcome.submitted;
  const Duration end = start + outcome.latency;
  const std::size_t track = take_track(round_tracks_, start, end);
  slice(master, track, fmt::format("round {}", outcome.round), {start, end},
        fmt::format(R"("stop_reason":"{}","replies":{})", name_of(outcome.stop_reason),
                    outcome.arrived.size()));
  if (outcome.clock == Clock::wall) {
    const Span collect{start + outcome.phases.encode, end - outcome.phases.decode};
    slice(master, track, "encode", {start, collect.from});
    slice(master, track, "collect", collect);
    slice(master, track, "decode", {collect.to, end});
  }
  for (const TaskRecord& task : outcome.timeline) add_task(outcome, task);
}

void ChromeTrace::add_task(const Outcome& outcome, const TaskRecord& task) {
  const std::string args =
      fmt::format(R"("round":{},"task":{},"count":{},"worker":{},"attempt":{})", outcome.round,
                  task.task, task.count, task.worker, task.attempt);
  const auto span = [&](Duration from, Duration to) {
    return Span{outcome.submitted + from, outcome.submitted + to};
  };
  const auto message = [&](std::string_view name, Span flight) {
    if (flight.to <= flight.from) return;
    slice(links, take_track(link_tracks_, flight.from, flight.to), name, flight, args);
  };

  message("task", span(task.dispatched, task.delivered));
  if (task.fate == TaskRecord::Fate::never_started) return;
  slice(workers, task.worker, name_of(task.fate), span(task.started, task.ended), args);
  if (const Duration ended = std::min(task.computation.ended, task.ended);
      ended > task.computation.began) {
    slice(workers, task.worker, "f", span(task.computation.began, ended));
  }
  message("reply", span(task.ended, task.received));
}

void ChromeTrace::slice(Process process, std::size_t track, std::string_view name, Span span,
                        std::string_view args) {
  // A thread's id is unique across processes, and never 0.
  const std::string ids =
      fmt::format(R"("pid":{},"tid":{})", static_cast<int>(process), 4 * (track + 1) + process);
  if (named_tracks_.emplace(process, track).second) {
    file_.write(
        fmt::format(",\n"
                    R"({{"ph":"M","name":"thread_name",{},"args":{{"name":"{} {}"}}}})",
                    ids, track_names.at(process), track));
  }
  file_.write(
      fmt::format(",\n"
                  R"({{"ph":"X","name":"{}",{},"ts":{},"dur":{},"args":{{{}}}}})",
                  name, ids, microseconds(span.from), microseconds(span.to - span.from), args));
}

void ChromeTrace::commit() {
  file_.write("\n]}\n");
  file_.commit();
}

}  // namespace laggard
