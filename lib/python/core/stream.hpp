#pragma once

#include <memory>

#include "bindings.hpp"
#include "experiment/stream/stream_plan.hpp"
#include "mailboxes.hpp"

namespace laggard::python {

/// A stream whose calls and answers go to Python: straight back to the thread that caused them
/// where that is safe, and otherwise through the mailboxes.
class FetchedStream {
 public:
  FetchedStream(Cluster& cluster, std::shared_ptr<Mailboxes> mailboxes,
                const StreamSettings& settings, const RunPlan& group);

  /// `input` is a buffer of one row, or None if the key is to stand in for it. `deadline` may be
  /// empty. Returns the calls that start at once.
  [[nodiscard]] std::vector<Mailboxes::Work> submit(std::uint64_t key, const py::object& input,
                                                    std::string_view deadline,
                                                    const std::stop_source& stop);

  Stream stream;

 private:
  std::shared_ptr<Mailboxes> mailboxes_;
};

}  // namespace laggard::python
