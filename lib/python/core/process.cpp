// Ending a process in which threads are still at work, or whose threads were lost in a fork.
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <thread>

#include "bindings.hpp"
#include "core/parallel.hpp"

namespace laggard::python {
namespace {

/// Set when the exit begins.
std::atomic<std::thread::id> exiting_thread;

/// A dying interpreter ends any thread that asks for the GIL, by unwinding its stack. If that
/// thread is inside C++, as in PyTorch, the unwinding calls std::terminate. This lets the thread
/// sleep instead, as Python itself does from 3.14 on.
void park_late_threads() {
  exiting_thread = std::this_thread::get_id();
  static const std::terminate_handler previous = std::set_terminate([] {
    ParkIfLate::check();
    previous();
  });
}

/// Makes the process end as soon as Python has finalised, with the status that it was to have.
/// The destructors of native libraries then cannot free what a running thread still uses.
void skip_native_teardown() {
#ifdef __GLIBC__
  on_exit(
      [](int status, void*) {
        std::fflush(nullptr);
        _exit(status);
      },
      nullptr);
#endif
}

}  // namespace

void ParkIfLate::check() {
  while (Py_IsInitialized() == 0 && std::this_thread::get_id() != exiting_thread.load()) pause();
}

void bind_process(py::module_& module) {
  module.def("can_use_tbb", can_use_tbb);
  module.def("park_late_threads", park_late_threads);
  module.def("skip_native_teardown", skip_native_teardown);
}

}  // namespace laggard::python
