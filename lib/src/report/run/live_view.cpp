#include "report/run/live_view.hpp"

#include <algorithm>
#include <cmath>

#include "core/units.hpp"
#include "experiment/run/settings.hpp"
#include "report/prose.hpp"

namespace laggard {
namespace {

using Fate = TaskRecord::Fate;

constexpr std::size_t label_width = 11;

const RoundReplay::Frame* frame_at(const RoundReplay& replay, Duration now) {
  const auto after = std::ranges::upper_bound(replay.frames, now, {}, &RoundReplay::Frame::at);
  return after == replay.frames.begin() ? nullptr : &*std::prev(after);
}

std::string state_text(const RoundReplay& replay, Duration now) {
  const Outcome& outcome = replay.outcome;
  const RoundReplay::Frame* frame = frame_at(replay, now);
  std::string text = fmt::format("round {} at {}: ", outcome.round, time_text(to_ms(now)));
  if (frame == nullptr) return text + "no reply";
  text += fmt::format("{} in, mse {:.3g}", frame->replies, frame->mse);
  if (std::isfinite(frame->estimated_mse.value_or(NAN))) {
    text += fmt::format(", estimated {:.3g}", *frame->estimated_mse);
  }
  return text;
}

/// Maps times, from 0 to the round's end, to screen columns.
struct Ruler {
  [[nodiscard]] std::size_t column(Duration at) const {
    const double share = to_ms(std::min(at, end)) / std::max(to_ms(end), 1e-9);
    return static_cast<std::size_t>(std::lround(share * static_cast<double>(width - 1)));
  }

  Duration end;
  std::size_t width;
};

/// Each row stands for some neighbouring workers.
std::vector<std::string> lanes(const Outcome& outcome, std::size_t workers, std::size_t rows,
                               Duration now, const Ruler& ruler) {
  const std::size_t each = (workers + rows - 1) / rows;
  std::vector<std::string> lines((workers + each - 1) / each, std::string(ruler.width, ' '));
  for (const TaskRecord& task : outcome.timeline) {
    if (task.fate == Fate::never_started || task.started > now) continue;
    std::string& line = lines[task.worker / each];
    const std::size_t end = ruler.column(std::min(task.ended, now));
    for (std::size_t i = ruler.column(task.started); i <= end; ++i) {
      if (line[i] == ' ') line[i] = '-';
    }
    if (task.ended <= now || now >= ruler.end)
      line[end] = "o!x>"[static_cast<std::size_t>(task.fate)];
  }
  for (std::size_t row = 0; row < lines.size(); ++row) {
    const std::size_t last = std::min((row + 1) * each, workers) - 1;
    const std::string name =
        last == row * each ? std::to_string(last) : fmt::format("{}-{}", row * each, last);
    lines[row] = fmt::format("{:>{}.{}} {}", name, label_width - 1, label_width - 1, lines[row]);
  }
  return lines;
}

/// The true error on a logarithmic scale, from the round's greatest to its least.
std::vector<std::string> error_chart(const RoundReplay& replay, std::size_t rows, Duration now,
                                     const Ruler& ruler) {
  double high = 0;
  double low = HUGE_VAL;
  for (const RoundReplay::Frame& frame : replay.frames) {
    if (!std::isnormal(frame.mse)) continue;
    high = std::max(high, frame.mse);
    low = std::min(low, frame.mse);
  }
  std::vector<std::string> lines(rows, std::string(ruler.width, ' '));
  for (std::size_t i = 0; i <= ruler.column(now); ++i) {
    const double share = static_cast<double>(i) / static_cast<double>(ruler.width - 1);
    const RoundReplay::Frame* frame = frame_at(replay, scaled(ruler.end, share));
    if (frame == nullptr) continue;
    const double fallen = std::log(high / frame->mse) / std::log(high / low);
    const double depth = std::isnan(fallen) ? 1 : std::clamp(fallen, 0.0, 1.0);
    lines[std::lround(depth * static_cast<double>(rows - 1))][i] = '*';
  }
  for (std::size_t row = 0; row < rows; ++row) {
    const bool is_end = high > 0 && (row == 0 || row + 1 == rows);
    const std::string label = is_end     ? fmt::format("{:.1e}", row == 0 ? high : low)
                              : row == 1 ? "mse"
                                         : "";
    lines[row] = fmt::format("{:>{}} {}", label, label_width - 1, lines[row]);
  }
  return lines;
}

}  // namespace

Duration live_span(const RoundReplay& replay) {
  Duration last{};
  for (const TaskRecord& task : replay.outcome.timeline)
    last = std::max({last, task.ended, task.received});
  if (!replay.frames.empty()) last = std::max(last, replay.frames.back().at);
  return std::min(last, replay.outcome.latency);
}

std::vector<std::string> live_picture(const RoundReplay& replay, std::size_t workers, Duration now,
                                      Screen screen) {
  constexpr std::size_t chart_rows = 5;
  constexpr std::size_t other_rows = chart_rows + 4;
  const std::size_t columns = std::clamp<std::size_t>(screen.columns, 21, 161) - 1;
  const Ruler ruler{live_span(replay), columns - label_width};
  const std::size_t rows = std::clamp<std::size_t>(screen.rows, other_rows + 1, 50) - other_rows;

  std::vector<std::string> lines = lanes(replay.outcome, workers, rows, now, ruler);
  lines.insert(lines.begin(), {state_text(replay, now),
                               "   workers - computing  o replied  x lost  > late  ! failed"});
  lines.push_back(fmt::format("{:>{}}{:_>{}}", "0", label_width + 1,
                              ' ' + time_text(to_ms(ruler.end)), ruler.width - 1));
  std::ranges::move(error_chart(replay, chart_rows, now, ruler), std::back_inserter(lines));
  for (std::string& line : lines) line.resize(std::min(line.size(), columns));
  return lines;
}

std::string live_line(const RoundReplay& replay) {
  return fmt::format("{}; stopped by {}", state_text(replay, replay.outcome.latency),
                     name_of(replay.outcome.stop_reason));
}

}  // namespace laggard
