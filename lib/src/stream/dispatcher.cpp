#include "stream/dispatcher.hpp"

#include <algorithm>
#include <iterator>

#include "core/purpose.hpp"
#include "core/require.hpp"
#include "core/thrown_by.hpp"
#include "delay/task_draw.hpp"

namespace laggard::streaming {
namespace {

/// A dead worker fails at once, so it is always free and would attract most of the calls. From its
/// third failure in a row on, it rests for 1 ms, then for 2, and so on up to about a second.
Duration rest_after(std::size_t failures_in_a_row) {
  if (failures_in_a_row < 3) return {};
  return std::chrono::milliseconds(1 << std::min<std::size_t>(failures_in_a_row - 3, 10));
}

/// The executor keeps jobs, and jobs keep their stream, so a stream must not keep the executor.
ClusterOptions without_executor(ClusterOptions options) {
  options.single_threaded = options.single_threaded && !options.executor;
  options.executor = nullptr;
  return options;
}

}  // namespace

Dispatcher::Dispatcher(const ClusterOptions& cluster, const StreamOptions& options, Outbox& outbox,
                       std::function<void(Call&)> on_sent)
    : model_(without_executor(cluster)),
      rule_(options.dispatch),
      cancels_running_(options.cancel == Cancel::at_stop),
      outbox_(outbox),
      on_sent_(std::move(on_sent)),
      actors_(cluster.workers),
      random_(cluster.seed, Purpose::dispatch) {
  require(!cluster.link.shared, "a stream gives each worker a link of its own, not a shared one");
  for (Actor& actor : actors_) idle_.push_back(actor);
}

void Dispatcher::send(Call& call, Duration now) {
  const std::optional<std::size_t> worker =
      rule_ == DispatchRule::first_free ? idle_worker_for(call) : choose(call);
  if (!worker) return shared_.of(call).push_back(call);
  assign(call, *worker, now);
  Actor& actor = actors_[*worker];
  actor.idle.is_linked() ? start(call, *worker, now) : actor.queues.of(call).push_back(call);
}

void Dispatcher::cancel(Call& call, Duration now) {
  if (call.in_queue.is_linked()) return leave_queue(call);
  if (cancels_running_ && call.started && actors_[*call.worker].running.call == &call)
    cut_short(*call.worker, now);
}

void Dispatcher::cancel_all(Duration now) {
  for (std::size_t worker = 0; worker < actors_.size(); ++worker) {
    if (actors_[worker].running.call != nullptr) cut_short(worker, now);
  }
}

void Dispatcher::computed(std::size_t worker, Result result, Duration now) {
  Actor& actor = actors_[worker];
  if (!actor.lost) actor.due += model_.network.sending_time(worker, result.values.size());
  actor.running.result = std::move(result);
  dues_.emplace(actor.due = std::max(actor.due, now), worker);
}

std::pair<std::size_t, Dispatcher::Finished> Dispatcher::finish_next() {
  const auto [now, worker] = dues_.extract(dues_.begin()).value();
  Actor& actor = actors_[worker];
  if (std::exchange(actor.is_shunned, false)) --shunned_;
  Finished finished = std::exchange(actor.running, {});
  if (finished.call == nullptr) return {worker, std::move(finished)};

  --actor.load;
  finished.service_time = now - actor.started;
  cost_.worker_time += finished.service_time;
  actor.due = now;
  if (actor.lost) {
    finished.result.reset();
  } else if (finished.result->fault) {
    actor.due += rest_after(++actor.failures_in_a_row);
  } else {
    actor.failures_in_a_row = 0;
    mean_service_ += (finished.service_time - mean_service_) / 32;
    cost_.bytes += sizeof(double) * finished.result->values.size();
  }
  return {worker, std::move(finished)};
}

void Dispatcher::resume(std::size_t worker, Duration now) {
  Actor& actor = actors_[worker];
  // If most workers fail, the fault is more likely in the requests.
  if (actor.due > now && 2 * (shunned_ + 1) <= actors_.size()) {
    dues_.emplace(actor.due, worker);
    return shun(worker, now);
  }
  Call* call = next_call_for(worker, now);
  if (call == nullptr) return idle_.push_back(actor);
  call->in_queue.unlink();
  if (!call->worker) assign(*call, worker, now);
  start(*call, worker, now);
}

std::size_t Dispatcher::busy_workers() const {
  return std::ranges::count_if(actors_,
                               [](const Actor& one) { return one.running.call != nullptr; });
}

bool Dispatcher::suits(std::size_t worker, const Call& call) const {
  if (actors_[worker].is_shunned && shunned_ < actors_.size()) return false;
  const auto& used = call.group->workers;
  const bool must_be_new = call.is_spare || call.task;
  if (!must_be_new || used.size() + shunned_ >= actors_.size()) return true;
  // In a shared queue, a first attempt that waited for a new worker would hold up all others.
  if (!call.is_spare && rule_ == DispatchRule::first_free) return true;
  return std::ranges::find(used, worker) == used.end();
}

std::size_t Dispatcher::choose(const Call& call) {
  const auto lighter = [this](std::size_t a, std::size_t b) {
    return actors_[b].load < actors_[a].load ? b : a;
  };
  const auto in_turn = [&] {
    while (!suits(next_in_turn_ % actors_.size(), call)) ++next_in_turn_;
    return next_in_turn_++ % actors_.size();
  };
  if (rule_ == DispatchRule::round_robin) return in_turn();
  if (rule_ == DispatchRule::least_loaded) {
    if (const auto idle = idle_worker_for(call)) return *idle;
    std::size_t best = in_turn();
    for (std::size_t worker = 0; worker < actors_.size(); ++worker) {
      if (lighter(best, worker) != best && suits(worker, call)) best = worker;
    }
    return best;
  }
  const std::size_t first = random_worker_for(call);
  return rule_ == DispatchRule::random ? first : lighter(first, random_worker_for(call));
}

std::optional<std::size_t> Dispatcher::idle_worker_for(const Call& call) {
  for (const Actor& actor : idle_) {
    const auto worker = static_cast<std::size_t>(&actor - actors_.data());
    if (suits(worker, call)) return worker;
  }
  return std::nullopt;
}

std::size_t Dispatcher::random_worker_for(const Call& call) {
  while (true) {
    if (const std::size_t worker = random_.below(actors_.size()); suits(worker, call))
      return worker;
  }
}

void Dispatcher::assign(Call& call, std::size_t worker, Duration now) {
  auto& used = call.group->workers;
  if (std::ranges::find(used, worker) == used.end()) used.push_back(worker);
  ++actors_[worker].load;
  if (std::exchange(call.worker, worker)) return;
  call.sent = now;
  on_sent_(call);
}

void Dispatcher::leave_queue(Call& call) {
  call.in_queue.unlink();
  if (call.worker) --actors_[*call.worker].load;
}

Call* Dispatcher::next_call_for(std::size_t worker, Duration now) {
  const bool is_shared = rule_ == DispatchRule::first_free;
  auto& [first_attempts, spares] = is_shared ? shared_ : actors_[worker].queues;
  while (!first_attempts.empty()) {
    Call& call = first_attempts.front();
    if (&call == &first_attempts.back() || !is_hopeless(call, now)) return &call;
    leave_queue(call);  // to the master it is lost
  }
  for (Call& call : spares) {
    if (!is_shared || suits(worker, call)) return &call;
  }
  return nullptr;
}

/// In an overload the oldest call is always about to expire. Workers that took it would be busy
/// all the time and answer nothing, so it gives way to a call that still has time.
bool Dispatcher::is_hopeless(const Call& call, Duration now) const {
  const auto has_time = [&](const Request& request) {
    return request.is_waiting() &&
           request.deadline - now >= std::min(2 * mean_service_, now - request.arrival);
  };
  if (!call.task) return !has_time(*call.request);
  // A task of a code serves its whole group, whose last request is the likeliest to have time.
  const auto& requests = call.group->requests;
  return std::none_of(requests.rbegin(), requests.rend(),
                      [&](const auto& request) { return has_time(*request); });
}

void Dispatcher::start(Call& call, std::size_t worker, Duration now) {
  Actor& actor = actors_[worker];
  actor.idle.unlink();
  call.started = true;
  ++cost_.tasks_started;
  cost_.work += call.work;
  cost_.bytes += sizeof(double) * call.input.size();

  Draw draw;
  const std::exception_ptr error = thrown_by([&] { draw = draw_for(call); });
  actor.running = {.group = call.group->shared_from_this(), .call = &call, .error = error};
  actor.started = now;
  actor.due = now + draw.time;
  actor.lost = draw.lost || error;
  // Where computing takes no time, a lost reply need not be computed.
  if (error || (draw.lost && model_.options.clock == Clock::virtual_time))
    return computed(worker, {}, now);

  // On a single thread, a computation is over before anything could stop it.
  if (!model_.options.single_threaded) actor.stop = {};
  outbox_.tasks.push_back({.round = call.group->number,
                           .index = call.ordinal,
                           .attempt = call.attempt,
                           .worker = worker,
                           .cost = call.cost,
                           .input = call.input,
                           .payload = actor.running.group,
                           .batch = {call.input.data(), 1, call.input.size()},
                           .stop_token = actor.stop.get_token(),
                           .role = call.role});
}

Draw Dispatcher::draw_for(const Call& call) const {
  const ClusterOptions& cluster = model_.options;
  const std::size_t worker = *call.worker;
  const DrawKey key{cluster.seed, call.group->number, worker, call.ordinal};
  const Draw draw = draw_task(cluster.delay, cluster.comm, key).at(call.cost, 1);
  const Duration link =
      2 * model_.network.latency(worker) + model_.network.sending_time(worker, call.input.size());
  return {scaled(draw.time, model_.faults.slowness(worker)) + link,
          draw.lost || model_.faults.loses(key)};
}

void Dispatcher::cut_short(std::size_t worker, Duration now) {
  Actor& actor = actors_[worker];
  const bool is_computed = actor.running.result.has_value();
  if (is_computed) dues_.erase({actor.due, worker});
  actor.lost = true;
  actor.due = std::min(actor.due, now);
  if (is_computed) return void(dues_.emplace(actor.due, worker));
  if (actor.is_shunned) return;
  outbox_.stops.push_back(std::move(actor.stop));
  shun(worker, now);
}

void Dispatcher::shun(std::size_t worker, Duration now) {
  Actor& actor = actors_[worker];
  actor.is_shunned = true;
  ++shunned_;
  Queue waiting;
  waiting.splice(waiting.end(), actor.queues.first_attempts);
  waiting.splice(waiting.end(), actor.queues.spares);
  while (!waiting.empty()) {
    Call& call = waiting.front();
    leave_queue(call);
    send(call, now);
  }
}

}  // namespace laggard::streaming
