#include <laggard/runtime/cluster.hpp>

#include <algorithm>
#include <utility>

#include "core/require.hpp"
#include "runtime/runtime.hpp"

namespace laggard {

Cluster::Cluster(const ClusterOptions& options)
    : runtime_(std::make_shared<Runtime>(options, nullptr)) {}

Cluster::Cluster(boost::asio::io_context& context, const ClusterOptions& options)
    : runtime_(std::make_shared<Runtime>(options, &context)) {}

Cluster::~Cluster() {
  runtime_->shutdown();
  runtime_->loop().join();
}

boost::asio::io_context& Cluster::context() const { return runtime_->loop().context(); }
Duration Cluster::now() const { return runtime_->now(); }
std::uint64_t Cluster::late_replies() const { return runtime_->late_replies(); }

void Cluster::call_at(Duration time, std::function<void()> callback) {
  require(callback != nullptr, "call_at needs a function to call");
  require(time <= now() + max_duration, "call_at reaches at most a year ahead");
  runtime_->call_at(std::max(time, now()), std::move(callback));
}

void Cluster::shutdown() { runtime_->shutdown(); }

void Cluster::pause() { runtime_->set_paused(true); }
void Cluster::resume() { runtime_->set_paused(false); }
bool Cluster::step() { return runtime_->step(); }

Runtime& runtime_of(Cluster& cluster) { return *cluster.runtime_; }

}  // namespace laggard
