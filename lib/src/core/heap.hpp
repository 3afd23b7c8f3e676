// Settings of the heap, which are for a program to make and not the library.
#pragma once

#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace laggard {

/// Makes the heap a pool of buffers. By default glibc hands a large round's memory back to the
/// system, and the next round faults it all in again.
inline void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

/// By default each new thread gets a heap, and each heap stays as large as it ever was. One for all
/// is smaller, but the threads take turns at it.
inline void share_one_heap() {
#ifdef __GLIBC__
  mallopt(M_ARENA_MAX, 1);
#endif
}

}  // namespace laggard
