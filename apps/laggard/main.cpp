#include <array>
#include <exception>
#include <mutex>
#include <new>
#include <set>
#include <string>

#include <laggard/core/error.hpp>

#include "command_line.hpp"
#include "core/heap.hpp"
#include "delay/trace.hpp"
#include "process.hpp"
#include "terminal.hpp"

namespace {

/// Says what was read from a trace: once, though a sweep may read it for every cell.
void announce(const laggard::Trace& trace) {
  static std::mutex mutex;
  static std::set<std::string> said;
  const std::string summary = summary_of(trace);
  const std::scoped_lock lock(mutex);
  if (!said.insert(summary).second) return;
  laggard::cli::note(summary);
  if (!trace.warning.empty()) laggard::cli::warn(trace.warning);
}

}  // namespace

int main(int argc, char** argv) {
  laggard::keep_freed_memory();
  using namespace laggard::cli;
  survive_failed_writes();
  laggard::set_trace_listener(announce);
  ExitStatus status = ExitStatus::failed;
  try {
    const Command plan{
        .name = "plan",
        .summary = "Work out which scheme and how many workers to use, before you run",
        .examples = "  laggard plan gradient --workers 8",
        .subcommands = {plan_gradient_command(), plan_speedup_command(), plan_round_command(),
                        plan_stream_command()}};
    const std::array commands{showcase_command(),
                              run_command(),
                              compare_command(),
                              stream_command(),
                              encode_command(),
                              decode_command(),
                              train_command(),
                              sweep_command(),
                              reproduce_command(),
                              report_command(),
                              scale_command(),
                              demo_command(),
                              plan};
    status = dispatch(commands, argc, argv);
  } catch (const laggard::InputError& error) {
    report_error(error.what());
    status = ExitStatus::bad_input;
  } catch (const laggard::Stopped& stop) {
    warn(stop.what());
    status = ExitStatus::interrupted;
  } catch (const std::bad_alloc&) {
    report_error("out of memory");
  } catch (const std::exception& error) {
    report_error(error.what());
  }
  return static_cast<int>(status);
}
