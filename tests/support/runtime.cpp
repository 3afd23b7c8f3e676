#include "support/runtime.hpp"

#include <cmath>
#include <utility>

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

#include "core/units.hpp"

using namespace laggard;

namespace {

class AsioExecutor final : public Executor {
 public:
  explicit AsioExecutor(std::size_t threads) : pool_(threads) {}

  void submit(std::vector<Job> jobs) override {
    for (Job& job : jobs) boost::asio::post(pool_, [job = std::move(job)]() mutable { job.run(); });
  }

 private:
  boost::asio::thread_pool pool_;
};

class Script final : public DelayModel {
 public:
  explicit Script(std::vector<double> ms) : ms_(std::move(ms)) {}

  [[nodiscard]] Draw draw(const DrawKey& key) const override {
    const double ms = ms_.at(key.worker);
    return {.time = scaled(std::chrono::milliseconds(1), std::abs(ms)), .lost = ms < 0};
  }

 private:
  std::vector<double> ms_;
};

}  // namespace

#ifdef __SANITIZE_THREAD__
// An exception's reference count is inside libstdc++, where ThreadSanitizer cannot see it. It takes
// the last owner's release for a race with the others' reads. A report shows only one frame of
// libstdc++ at a time, so the destructors that free a message are named beside their caller.
extern "C" const char* __tsan_default_suppressions() {
  return "race:exception_ptr::_M_release\n"
         "race:std::runtime_error::~runtime_error\n"
         "race:std::logic_error::~logic_error\n";
}
#endif

std::shared_ptr<Executor> asio_executor(std::size_t threads) {
  return std::make_shared<AsioExecutor>(threads);
}

std::shared_ptr<Executor> test_executor() {
#ifdef __SANITIZE_THREAD__
  return asio_executor(2);
#else
  return nullptr;
#endif
}

ClusterOptions scripted(std::vector<double> ms) {
  return {.workers = ms.size(),
          .delay = std::make_shared<Script>(std::move(ms)),
          .clock = Clock::virtual_time,
          .executor = test_executor()};
}
