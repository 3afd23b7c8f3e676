// Results go to standard output. Everything else goes to standard error.
#pragma once

#include <chrono>
#include <cstddef>
#include <mutex>
#include <string_view>

namespace laggard::cli {

/// Throws Error if standard output does not take it.
void print(std::string_view text);

void set_verbose(bool verbose);
[[nodiscard]] bool is_verbose();

/// Shown only under -v.
void log(std::string_view message);
void note(std::string_view message);
void warn(std::string_view message);
void report_error(std::string_view message);

/// A bar with the time left, on a terminal; elsewhere nothing. It erases itself.
class Progress {
 public:
  explicit Progress(std::size_t total_rounds);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Counts one round. Any thread may call it.
  void tick();

 private:
  using Clock = std::chrono::steady_clock;

  std::mutex mutex_;
  std::size_t total_;
  std::size_t done_ = 0;
  bool visible_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point drawn_ = start_;
};

}  // namespace laggard::cli
