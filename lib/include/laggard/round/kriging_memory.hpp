#pragma once

#include <cstddef>
#include <memory>
#include <mutex>

#include <laggard/round/session.hpp>

namespace laggard {

class Recollection;

/// Lets kriging predict from the replies of earlier rounds too. A round with this session is
/// decoded as by Kriging. If that is its code, the spare workers copy the inputs that the memory
/// predicts worst; any other code keeps its tasks. Use one memory for each `f`.
///
/// It keeps the newest replies and drops the oldest, so it follows inputs that drift. It starts
/// afresh if the width of the inputs or of the replies changes. Any thread may use it.
class KrigingMemory final : public Session {
 public:
  /// Throws InputError unless `capacity` is from 1 to 100,000 replies.
  explicit KrigingMemory(std::size_t capacity);

  /// How many replies it holds. Replies for equal tasks count once.
  [[nodiscard]] std::size_t size() const;
  /// Drops all that it holds. Call it between rounds, when `f` has changed.
  void forget();

  [[nodiscard]] Scheme snapshot(const Scheme& scheme) const override;
  void record(const Outcome& outcome) override;
  void learn() noexcept override;

 private:
  [[nodiscard]] std::shared_ptr<const Recollection> current() const;

  std::size_t capacity_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Recollection> past_;
  /// Held while a model is being fitted.
  std::mutex learning_;
};

}  // namespace laggard
