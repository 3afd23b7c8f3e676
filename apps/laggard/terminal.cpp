#include "terminal.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <memory>
#include <string>

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <laggard/core/error.hpp>

namespace laggard::cli {
namespace {

constexpr auto erase_line = "\r\x1b[K";

spdlog::logger& logger() {
  static spdlog::logger instance = [] {
    spdlog::logger made("laggard", std::make_shared<spdlog::sinks::stderr_color_sink_mt>());
    made.set_pattern("laggard: %^%l%$: %v");
    return made;
  }();
  return instance;
}

void emit(spdlog::level::level_enum level, std::string_view message) {
  // A progress bar may be on the line.
  if (logger().should_log(level) && isatty(STDERR_FILENO) != 0) std::fputs(erase_line, stderr);
  logger().log(level, spdlog::string_view_t(message.data(), message.size()));
}

std::string time_left(double seconds) {
  const auto whole = std::llround(std::ceil(seconds));
  if (whole < 100) return fmt::format("{} s", whole);
  return fmt::format("{} min {:02} s", whole / 60, whole % 60);
}

}  // namespace

void print(std::string_view text) {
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

Progress::Progress() : visible_(isatty(STDERR_FILENO) != 0 && !is_verbose()) {}

Progress::~Progress() {
  if (visible_) std::fputs(erase_line, stderr);
}

void Progress::show(std::string_view stage, double share_done) {
  if (!visible_) return;
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (stage != stage_) {
    stage_ = stage;
    start_ = drawn_ = now;
  }
  if (now - drawn_ < std::chrono::milliseconds(100) || share_done <= 0) return;
  drawn_ = now;

  constexpr int width = 30;
  const double share = std::min(share_done, 1.0);
  const double elapsed = std::chrono::duration<double>(now - start_).count();
  const std::string line = fmt::format("{}{} [{:<{}}] {:3.0f}%, {} left", erase_line, stage,
                                       std::string(std::lround(width * share), '='), width,
                                       100 * share, time_left(elapsed * (1 - share) / share));
  std::fputs(line.c_str(), stderr);
}

}  // namespace laggard::cli
