#include "experiment/run/run_plan.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "core/limits.hpp"
#include "core/purpose.hpp"
#include "core/require.hpp"
#include "core/text.hpp"
#include "delay/percentile.hpp"
#include "experiment/run/score.hpp"
#include "round/stop_rules.hpp"

namespace laggard {
namespace {

constexpr std::size_t default_rounds = 100;

std::size_t batches_in(std::size_t rows, std::size_t points) {
  return (rows + points - 1) / points;
}

/// The most rounds that can be on the cluster at once.
double rounds_at_once(const RunSettings& s) {
  const double deadline = std::chrono::duration<double>(s.deadline).count();
  const double most = s.rate ? std::ceil(*s.rate * deadline) + 1 : static_cast<double>(s.in_flight);
  return std::min(most, static_cast<double>(s.warmup + *s.rounds));
}

/// A task's cost is drawn from a hash of its input, so that copies have the same cost. The input is
/// first rounded to single precision, so that rounding errors in a coded input do not change its
/// cost.
std::function<double(std::span<const double>)> uneven_costs(double sigma, std::uint64_t seed) {
  if (sigma == 0) return nullptr;
  return [=](std::span<const double> input) {
    std::uint64_t hash = 0;
    for (const double value : input) {
      hash = (hash ^ std::bit_cast<std::uint32_t>(static_cast<float>(value))) * 0x100000001b3;
    }
    return std::exp(sigma * (RandomStream(seed, Purpose::task_cost, hash).normal() - sigma / 2));
  };
}

/// Loads the second model of the settings' scheme, and measures its cost unless they give it.
std::optional<Model> load_helper(RunSettings& settings, const Workload& workload) {
  const std::optional<HelperOptions>& options = description_of(settings).helper;
  if (!options) return std::nullopt;
  if (!workload.helpers) return workload.f;  // an executor of the caller's computes both
  const std::string& name = settings.*options->name;
  const std::size_t group = takes<&SchemeOptions::group>(settings) ? settings.group : 0;
  Model helper = workload.helpers->get(name, group, workload.output_width);
  std::optional<double>& cost = settings.*options->cost;
  if (!cost) cost = workload.helpers->cost(name, group);
  return helper;
}

Scheme scheme_for(const RunSettings& settings, const Delay& delay) {
  const SchemeDescription& description = description_of(settings);
  try {
    const bool stands_in = description.needs_pilot && settings.tolerate_liars == 0;
    Scheme scheme = make_scheme(
        stands_in ? SchemeOptions{.points = settings.points, .workers = settings.workers}
                  : SchemeOptions(settings),
        delay);
    check(RoundOptions{.wait_for = settings.wait_for.value_or(0)}, scheme.code().workers());
    return scheme;
  } catch (const InputError& error) {
    if (description.name.empty()) throw;
    throw SchemeMisfit(error.what());
  }
}

}  // namespace

void measure_helpers(RunSettings& settings, const Workload& workload) {
  const std::string own_scheme = settings.scheme;
  for (const SchemeDescription& scheme : built_in_schemes()) {
    if (!scheme.helper || (settings.*scheme.helper->name).empty()) continue;
    settings.scheme = scheme.name;
    load_helper(settings, workload);
  }
  settings.scheme = own_scheme;
}

void check(const RunSettings& s) {
  check_count("points", s.points);
  check(s, s.workers);
  check_count("group", s.group);
  check_count("in-flight", s.in_flight);
  require(s.rounds != 0U, "rounds must be 1 or more");
  require(s.warmup <= 1'000'000'000, "warmup is at most a billion rounds, not {}", s.warmup);
  if (remembers(s)) static_cast<void>(make_session(s));
  require(s.wait_for != 0U, "wait-for must be 1 or more");
  require(s.deadline > Duration::zero(), "the deadline must be above 0");
  require(s.uneven >= 0 && s.uneven <= 10, "uneven must be from 0 to 10, not {}", s.uneven);
  require(!s.tolerance || !s.no_estimate || !takes<&SchemeOptions::no_estimate>(s) ||
              s.decoder == DecoderKind::kriging,
          "a tolerance needs the estimate that no-estimate leaves out");
  require(
      !s.worst || (s.stragglers > 0 && !s.contiguous && s.burst == 0),
      "worst chooses which workers straggle, so it needs stragglers, and no contiguous or burst");
  require(!s.rate || *s.rate > 0, "rate must be above 0");
  require(!s.rate || s.in_flight == 1,
          "rate and in-flight both say when rounds are submitted; give one of them");
}

RunPlan make_plan(RunSettings settings, Workload workload, Delay delay,
                  std::shared_ptr<const Trace> trace) {
  apply_fixed_options(settings);
  check(settings);
  delay->check_workers(settings.workers);
  if (!settings.rounds) {
    const auto rows = workload.source.rows;
    const std::size_t batches = batches_in(rows.value_or(0), settings.points);
    require(!rows || batches > settings.warmup,
            "{} has inputs for {}, so a warmup of {} leaves none to score; lower it, or set rounds",
            workload.source.name, counted(batches, "round"), settings.warmup);
    settings.rounds = rows ? batches - settings.warmup : default_rounds;
  }
  require(
      !settings.rate || static_cast<double>(settings.warmup + *settings.rounds) / *settings.rate <=
                            std::chrono::duration<double>(max_duration).count(),
      "at this rate the rounds would take over a year");

  settings.input_rounding = workload.input_rounding;
  settings.known_nonlinear = workload.known_nonlinear;
  if (workload.on_worker) settings.random_f = true;
  // With no delay injected, the wall clock measures only `f`.
  if (settings.clock == Clock::wall && takes<&SchemeOptions::hedge_after>(settings) &&
      parse_time_or_percentile("p100", delay, settings.workers) == Duration::zero()) {
    settings.real_stragglers = true;
  }
  if (!settings.degree) settings.degree = workload.degree;
  require(settings.degree >= workload.degree, "{} has degree {}, not {}", settings.workload,
          workload.degree.value_or(0), settings.degree.value_or(0));
  if (description_of(settings).needs_pilot && workload.helpers) measure_helpers(settings, workload);
  std::optional<Model> helper = load_helper(settings, workload);
  Scheme scheme = scheme_for(settings, delay);
  Model f = workload.on_worker.value_or(workload.f);
  RunPlan plan{std::move(settings), std::move(workload), std::move(f),     std::move(delay),
               std::move(trace),    std::move(scheme),   std::move(helper)};
  check(plan.round_options(), plan.scheme.code().workers());
  check_memory("this run", plan.memory_bytes(), plan.settings.max_memory);
  return plan;
}

ClusterOptions RunPlan::cluster_options(bool single_threaded) const {
  ClusterOptions options = settings.cluster_options(settings.workers, delay);
  options.single_threaded = single_threaded;
  if (settings.worst) options.faults.stragglers = 0;  // they are the lost workers
  // Do not limit the rounds in flight: the run's memory estimate has already been checked.
  options.max_rounds = all_rounds();
  const std::size_t tasks = scheme.code().workers();
  if (tasks > settings.workers) options.mailbox = std::max(options.mailbox, tasks);
  if (settings.clock == Clock::virtual_time && f.batched)
    options.executor = make_batching_executor(f, helper);
  return options;
}

RoundOptions RunPlan::round_options() const {
  return {.deadline = settings.deadline,
          .wait_for = settings.wait_for.value_or(0),
          .tolerance = settings.tolerance,
          .cancel = settings.cancel,
          .output_width = description_of(settings).transforms_replies ? 0 : workload.output_width,
          .task_cost = uneven_costs(settings.uneven, settings.seed),
          .helper = helper ? std::optional<Function>(*helper) : std::nullopt};
}

std::size_t RunPlan::inputs_before(std::size_t round) const {
  const std::size_t rows = workload.source.rows.value_or(settings.points);
  const std::size_t batches = batches_in(rows, settings.points);
  return round / batches * rows + round % batches * settings.points;
}

double RunPlan::cluster_bytes() const {
  constexpr double bytes_per_worker = 250;
  return static_cast<double>(settings.workers) * bytes_per_worker;
}

double RunPlan::round_bytes() const {
  // A task's job, events, records and share of the decoder's tables.
  constexpr double bytes_per_task = 1000;
  const auto size = [](std::size_t n) { return static_cast<double>(n); };
  const double row = sizeof(double) * size(workload.source.width + workload.output_width);
  // A code that depends on the data holds two copies of the tasks, and briefly a number for each
  // pair of inputs.
  const double copies = scheme.code().needs_inputs() ? 2 : 1;
  const double pairs = (copies - 1) * size(settings.points * settings.points * sizeof(double));
  const double round = pairs + size(scheme.code().workers()) * (copies * row + bytes_per_task) +
                       2 * size(settings.points) * row;
  // Beside its values, a remembered reply has pointers to them in the memory and in its snapshots.
  const double remembered = remembers(settings) ? size(settings.remember) * (row + 300) : 0;
  return rounds_at_once(settings) * round + remembered;
}

double RunPlan::input_bytes() const {
  const Source& source = workload.source;
  return static_cast<double>(source.rows.value_or(0) * source.width) * sizeof(double);
}

double RunPlan::memory_bytes() const {
  return cluster_bytes() + round_bytes() + input_bytes() +
         static_cast<double>(rounds()) * sizeof(RoundScore);
}

}  // namespace laggard
