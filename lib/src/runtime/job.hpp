#pragma once

#include <memory>

#include <laggard/runtime/executor.hpp>
#include <laggard/runtime/function.hpp>

#include "runtime/inbox.hpp"

namespace laggard {

/// What the jobs of one round share.
struct Job::Context {
  Function f;
  std::shared_ptr<Inbox> inbox;

  void settle(const Job& job, Result result) const;
};

}  // namespace laggard
