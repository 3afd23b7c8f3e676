#include <atomic>
#include <chrono>
#include <memory>
#include <utility>

#include <tbb/info.h>
#include <tbb/task_arena.h>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

#include <laggard/codes/replication.hpp>
#include <laggard/round/async_compute.hpp>

#include "cases.hpp"

namespace laggard::bench {
namespace {

namespace asio = boost::asio;
using namespace std::chrono_literals;

constexpr auto timeout = 3ms;

std::size_t cores() { return tbb::info::default_concurrency(); }
double twice(double x) { return 2 * x; }
Matrix in_seconds(std::chrono::duration<double> time) { return {{time.count()}}; }

/// A Laggard cluster whose event loop runs on the calling thread, as Bare's does.
struct Ours {
  explicit Ours(const ClusterOptions& options) : cluster(loop, options) {}

  Outcome run(const Scheme& scheme, const Function& f, const Matrix& inputs,
              const RoundOptions& options) {
    Outcome outcome;
    async_compute(cluster, scheme, f, inputs, options,
                  [&](const std::exception_ptr&, Outcome result) { outcome = std::move(result); });
    loop.restart();
    loop.run();
    return outcome;
  }

  asio::io_context loop{1};
  Cluster cluster;
};

struct Bare {
  asio::io_context loop{1};
  tbb::task_arena pool{static_cast<int>(cores()), 0};
};

Matrix counting(std::size_t count) {
  Matrix numbers(count, 1);
  for (std::size_t i = 0; i < count; ++i) numbers(i, 0) = static_cast<double>(i);
  return numbers;
}

}  // namespace

Case rounds_case(std::istream& words) {
  const auto workers = next<std::size_t>(words);
  return
      [rounds = next<std::size_t>(words), ours = std::make_shared<Ours>(ClusterOptions{workers}),
       scheme = Scheme(Replication({workers, workers})), inputs = counting(workers)](std::size_t) {
        Matrix outputs;
        for (std::size_t round = 0; round < rounds; ++round) {
          outputs = ours->run(scheme, twice, inputs, {.deadline = 1min}).outputs;
        }
        return outputs;
      };
}

Case bare_loop_case(std::istream& words) {
  return
      [inputs = counting(next<std::size_t>(words)), bare = std::make_shared<Bare>()](std::size_t) {
        Matrix outputs(inputs.rows(), 1);
        auto busy = asio::make_work_guard(bare->loop);
        std::size_t left = inputs.rows();
        asio::post(bare->loop, [&] {
          for (std::size_t i = 0; i < inputs.rows(); ++i) {
            bare->pool.enqueue([&, i] {
              asio::post(bare->loop, [&, i, value = twice(inputs(i, 0))] {
                outputs(i, 0) = value;
                if (--left == 0) busy.reset();
              });
            });
          }
        });
        bare->loop.restart();
        bare->loop.run();
        return outputs;
      };
}

Case deadline_case(std::istream& words) {
  // One input gets its answer, so that there is something to decode. The others never do.
  const auto f = [busy = next<bool>(words)](std::span<const double> x, const Task& task) {
    while (busy && task.index > 0 && !task.stop_token.stop_requested()) {
    }
    return x[0];
  };
  struct AllButOneHang final : DelayModel {
    [[nodiscard]] Draw draw(const DrawKey& key) const override {
      return {key.worker == 0 ? 0h : 1h};
    }
  };
  const std::size_t workers = cores() + 1;
  const auto cluster =
      std::make_shared<Cluster>(ClusterOptions{workers, std::make_shared<AllButOneHang>()});
  return [=, scheme = Scheme(Replication({workers, workers})),
          inputs = counting(workers)](std::size_t) {
    return in_seconds(compute(*cluster, scheme, f, inputs, {.deadline = timeout}).latency -
                      timeout);
  };
}

Case bare_timer_case(std::istream& words) {
  return [busy = next<bool>(words), bare = std::make_shared<Bare>()](std::size_t) {
    const auto over = std::make_shared<std::atomic<bool>>(false);
    asio::steady_timer timer(bare->loop, timeout);
    for (std::size_t i = 0; busy && i < cores(); ++i) {
      bare->pool.enqueue([over] {
        while (!*over) {
        }
      });
    }
    Duration late{};
    timer.async_wait([&](auto) { late = std::chrono::steady_clock::now() - timer.expiry(); });
    bare->loop.restart();
    bare->loop.run();
    *over = true;
    return in_seconds(late);
  };
}

}  // namespace laggard::bench
