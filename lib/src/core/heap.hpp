// Heap settings. They affect the whole process, so only programs call them, never the library.
#pragma once

#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace laggard {

/// Keeps freed memory in the heap for reuse. By default glibc returns a large round's memory to the
/// system, and the next round pays for the page faults again.
inline void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

/// Makes all threads share one heap. By default each new thread gets its own, which stays at its
/// peak size. A shared heap uses less memory, but the threads contend for its lock.
inline void share_one_heap() {
#ifdef __GLIBC__
  mallopt(M_ARENA_MAX, 1);
#endif
}

}  // namespace laggard
