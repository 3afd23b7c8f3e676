#pragma once

namespace laggard {

/// Tells the system that this thread works in short bursts, and should not wait for a busy core's
/// time slice to end. Its share of the processor stays the same. Only Linux heeds it, from 6.12 on.
/// New threads do not inherit it; the flag for that stops an unprivileged `chrt` of this thread.
void ask_for_prompt_wake_ups();

}  // namespace laggard
