#include "terminal.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <memory>
#include <mutex>
#include <string>

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <laggard/core/error.hpp>

namespace laggard::cli {
namespace {

constexpr auto erase_line = "\r\x1b[K";

std::atomic<bool> shows_bar = false;

void erase_bar() {
  if (shows_bar.exchange(false)) std::fputs(erase_line, stderr);
}

spdlog::logger& logger() {
  static spdlog::logger instance = [] {
    spdlog::logger made("laggard", std::make_shared<spdlog::sinks::stderr_color_sink_mt>());
    made.set_pattern("laggard: %^%l%$: %v");
    return made;
  }();
  return instance;
}

void emit(spdlog::level::level_enum level, std::string_view message) {
  if (logger().should_log(level)) erase_bar();
  logger().log(level, spdlog::string_view_t(message.data(), message.size()));
}

std::string time_left(double seconds) {
  const auto whole = std::llround(std::ceil(seconds));
  if (whole < 100) return fmt::format("{} s", whole);
  return fmt::format("{} min {:02} s", whole / 60, whole % 60);
}

}  // namespace

void print(std::string_view text) {
  erase_bar();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
  }
}

void set_verbose(bool verbose) {
  if (!verbose) return;
  logger().set_level(spdlog::level::debug);
  logger().set_pattern("%T.%e %^%l%$: %v");
}

bool is_verbose() { return logger().should_log(spdlog::level::debug); }

void log(std::string_view message) { emit(spdlog::level::debug, message); }
void note(std::string_view message) { emit(spdlog::level::info, message); }
void warn(std::string_view message) { emit(spdlog::level::warn, message); }
void report_error(std::string_view message) { emit(spdlog::level::err, message); }

void show_progress(std::string_view stage, double share_done) {
  static const bool is_terminal = isatty(STDERR_FILENO) != 0;
  if (!is_terminal || is_verbose()) return;
  static std::mutex mutex;
  static std::string current;
  static std::chrono::steady_clock::time_point start, drawn;
  const std::scoped_lock lock(mutex);
  const auto now = std::chrono::steady_clock::now();
  if (stage != current) {
    current = stage;
    start = drawn = now;
  }
  if (now - drawn < std::chrono::milliseconds(100) || share_done <= 0) return;
  drawn = now;

  constexpr int width = 30;
  const double share = std::min(share_done, 1.0);
  const double elapsed = std::chrono::duration<double>(now - start).count();
  // Wrapping is off meanwhile, because only one line can be erased.
  const std::string line =
      fmt::format("{}\x1b[?7l{} [{:<{}}] {:3.0f}%, {} left\x1b[?7h", erase_line, stage,
                  std::string(std::lround(width * share), '='), width, 100 * share,
                  time_left(elapsed * (1 - share) / share));
  std::fputs(line.c_str(), stderr);
  shows_bar = true;
}

}  // namespace laggard::cli
