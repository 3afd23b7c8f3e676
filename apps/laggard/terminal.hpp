// Results go to standard output. Everything else goes to standard error.
#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <string_view>

namespace laggard::cli {

/// Throws Error if writing to standard output fails.
void print(std::string_view text);

void set_verbose(bool verbose);
[[nodiscard]] bool is_verbose();

/// Shown only under -v.
void log(std::string_view message);
void note(std::string_view message);
void warn(std::string_view message);
void report_error(std::string_view message);

/// A progress bar with the time left, shown only on a terminal. It erases itself when destroyed.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// A new stage starts a new bar. Any thread may call it.
  void show(std::string_view stage, double share_done);

 private:
  using Clock = std::chrono::steady_clock;

  const bool visible_;
  std::mutex mutex_;
  std::string stage_;
  Clock::time_point start_;
  Clock::time_point drawn_;
};

}  // namespace laggard::cli
