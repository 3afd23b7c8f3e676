#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <laggard/runtime/cluster.hpp>
#include <laggard/runtime/executor.hpp>

/// The default pool, which is null; under ThreadSanitizer, which cannot see into TBB, Asio's.
std::shared_ptr<laggard::Executor> test_executor();

/// An executor on an Asio thread pool.
std::shared_ptr<laggard::Executor> asio_executor(std::size_t threads);

/// Keeps its jobs for the test to settle.
struct ManualExecutor : laggard::Executor {
  void submit(std::vector<laggard::Job> more) override {
    for (laggard::Job& job : more) jobs.push_back(std::move(job));
  }
  std::vector<laggard::Job> jobs;
};

/// A virtual cluster in which worker i always takes `ms[i]`; a negative time is a lost reply.
laggard::ClusterOptions scripted(std::vector<double> ms);
