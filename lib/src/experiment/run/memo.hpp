#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "experiment/run/run_plan.hpp"

namespace laggard {

/// What models have returned, so that many runs call each once for each distinct input. Once it is
/// full, it keeps what it has. Any thread may use it, and plans may outlive it.
class Memo {
 public:
  explicit Memo(double bytes);

  /// Makes the plan use this memo wherever a call's time does not count. If `f` is random, it
  /// leaves the plan's models alone, and adds a warning unless the settings have said so. A plan
  /// must not use the memo already.
  [[nodiscard]] RunPlan applied_to(RunPlan plan);

 private:
  class Store;
  std::shared_ptr<Store> store_;
  std::mutex mutex_;
  std::map<std::string, bool> repeatable_;
};

}  // namespace laggard
