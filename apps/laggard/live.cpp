#include "live.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <thread>

#include "core/units.hpp"
#include "report/run/live_view.hpp"

namespace laggard::cli {
namespace {

std::optional<Screen> screen() {
  const char* kind = std::getenv("TERM");
  winsize size{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) return std::nullopt;
  // Do not animate if standard output is a pipe: its reader may be writing to the same terminal.
  if (isatty(STDOUT_FILENO) == 0 || (kind != nullptr && std::string_view(kind) == "dumb"))
    return std::nullopt;
  return size.ws_col > 0 ? Screen{size.ws_col, size.ws_row} : Screen();
}

}  // namespace

void LiveDisplay::show(const RoundReplay& replay, const std::stop_token& stop_token) {
  constexpr auto frame_time = std::chrono::milliseconds(33);
  const std::optional<Screen> size = screen();
  if (!size) {
    std::fputs((live_line(replay) + '\n').c_str(), stderr);
    return;
  }
  const std::size_t frames = 60 / ++rounds_shown_;
  for (std::size_t frame = std::min<std::size_t>(frames, 1);
       frame <= frames && !stop_token.stop_requested(); ++frame) {
    const double share = frames > 0 ? static_cast<double>(frame) / static_cast<double>(frames) : 1;
    const auto lines = live_picture(replay, workers_, scaled(live_span(replay), share), *size);
    std::string text = lines_drawn_ > 0 ? "\x1b[" + std::to_string(lines_drawn_) + 'F' : "";
    for (const std::string& line : lines) text += line + "\x1b[K\n";
    std::fputs(text.c_str(), stderr);
    lines_drawn_ = lines.size();
    if (frames > 0) std::this_thread::sleep_for(frame_time);
  }
}

}  // namespace laggard::cli
