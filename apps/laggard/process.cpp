#include "process.hpp"

#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include <tbb/global_control.h>
#include <tbb/info.h>

#include <laggard/core/error.hpp>

#include "command.hpp"

namespace laggard::cli {
namespace {

/// Very few calls are safe in a signal handler, so it only writes to a pipe that a thread reads.
std::array<int, 2> signal_pipe;

extern "C" void on_signal(int /*signal*/) {
  [[maybe_unused]] const auto written = write(signal_pipe[1], "", 1);
}

}  // namespace

void survive_failed_writes() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

std::stop_token stop_on_interrupt() {
  if (pipe(signal_pipe.data()) != 0) throw Error("cannot open a pipe");
  const std::stop_source source;
  std::thread([source]() mutable {
    char signal = 0;
    if (read(signal_pipe[0], &signal, 1) == 1) source.request_stop();
    // Some senders, such as timeout(1), signal the process and then its group. So signals within
    // 100 ms of the first count as the same one.
    const auto first = std::chrono::steady_clock::now();
    while (read(signal_pipe[0], &signal, 1) == 1) {
      if (std::chrono::steady_clock::now() - first > std::chrono::milliseconds(100)) {
        std::_Exit(static_cast<int>(ExitStatus::interrupted));
      }
    }
  }).detach();
  std::signal(SIGINT, on_signal);
  std::signal(SIGTERM, on_signal);
  return source.get_token();
}

void exit_interrupted() {
  std::fflush(nullptr);
  std::_Exit(static_cast<int>(ExitStatus::interrupted));
}

std::size_t core_count() { return tbb::info::default_concurrency(); }

std::size_t allow_threads(std::optional<std::size_t> threads) {
  static std::optional<tbb::global_control> control;
  const std::size_t count = threads.value_or(core_count());
  // Add one, because TBB's limit includes the calling thread, which never joins the pool here.
  control.emplace(tbb::global_control::max_allowed_parallelism, count + 1);
  return count;
}

Supervision supervise(std::optional<std::size_t> threads) {
  return {allow_threads(threads), stop_on_interrupt(), show_progress};
}

}  // namespace laggard::cli
