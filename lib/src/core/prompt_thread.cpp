#include "core/prompt_thread.hpp"

#ifdef __linux__
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>
#endif

#include <cstdint>

namespace laggard {

void ask_for_prompt_wake_ups() {
#ifdef __linux__
  // The kernel's sched_attr, which glibc declares only from 2.41 on.
  struct {
    std::uint32_t size, policy;
    std::uint64_t flags;
    std::int32_t nice;
    std::uint32_t priority;
    std::uint64_t slice_ns, deadline_ns, period_ns;
  } attributes{};
  if (syscall(SYS_sched_getattr, 0, &attributes, sizeof(attributes), 0) != 0) return;
  if (attributes.policy != SCHED_OTHER || attributes.nice < 0) return;
  constexpr std::uint64_t not_for_new_threads = 1;
  attributes.flags |= not_for_new_threads;
  attributes.slice_ns = 100'000;
  syscall(SYS_sched_setattr, 0, &attributes, 0);
#endif
}

}  // namespace laggard
