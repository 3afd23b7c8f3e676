#pragma once

#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace laggard {

/// Makes the heap a pool of buffers. By default glibc hands a large round's memory back to the
/// system, and the next round faults it all in again. It is for a program to call, not the library.
inline void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

}  // namespace laggard
