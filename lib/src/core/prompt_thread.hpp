#pragma once

namespace laggard {

/// Tells the scheduler that this thread works in short bursts, and should not wait for a busy
/// core's time slice to end. Its share of the processor stays the same. This has an effect only on
/// Linux 6.12 and later. New threads do not inherit the setting; as a side effect of the flag that
/// ensures this, an unprivileged `chrt` cannot change this thread.
void ask_for_prompt_wake_ups();

}  // namespace laggard
