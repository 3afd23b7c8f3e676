// What the master spends on a round: ordering, encoding, decoding and estimating the error, for 20
// LeNet-5 images on 100 workers. Each round has new images and new survivors, and the schemes take
// turns, so that the ratios hold on a busy host.
#include <algorithm>
#include <chrono>
#include <cstddef>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "core/sample.hpp"
#include "round/schemes.hpp"
#include "workloads/workload.hpp"

namespace {

using namespace laggard;

constexpr std::size_t points = 20;
constexpr std::size_t workers = 100;
constexpr std::size_t rounds = 200;

struct Entrant {
  std::string_view name;
  Scheme scheme;
  std::vector<double> encode_us;
  std::vector<double> decode_us;
};

template <class Work>
auto timed(std::vector<double>& times_us, const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  auto result = work();
  times_us.push_back(
      std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count());
  return result;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

Matrix replies_to(const Function& f, const Matrix& tasks, const std::vector<std::size_t>& arrived) {
  std::vector<double> values;
  for (const std::size_t task : arrived) {
    for (const double value : f(Task{.input = tasks.row(task)})) values.push_back(value);
  }
  return Matrix(MatrixView(values.data(), arrived.size(), values.size() / arrived.size()));
}

}  // namespace

int main() {
  const Workload workload = make_workload({.workload = "lenet5"});
  const auto entrant = [](std::string_view name, SchemeOptions options) {
    options.points = points;
    options.workers = workers;
    return Entrant{name, make_scheme(options)};
  };
  std::vector<Entrant> entrants{
      entrant("letcc", {.scheme = "letcc"}),
      entrant("bacc", {.scheme = "bacc"}),
      entrant("kriging", {.scheme = "kriging"}),
      entrant("spline", {.scheme = "spline"}),
      entrant("lagrange, degree 2", {.scheme = "lagrange", .degree = 2}),
      entrant("letcc, ordered", {.scheme = "letcc", .order = Order::path}),
      entrant("letcc, lambda auto", {.scheme = "letcc", .lambda_dec = {.automatic = true}}),
      entrant("letcc, ordered, kriged",
              {.scheme = "letcc", .order = Order::path, .decoder = DecoderKind::kriging}),
      entrant("replicate, kriged", {.scheme = "replicate", .decoder = DecoderKind::kriging}),
  };

  std::vector<double> exact_us;
  for (std::size_t round = 0; round < rounds; ++round) {
    const Matrix inputs = workload.source.batch(1, round, points).inputs;
    // So few survive that nearly every round has an input to predict: the costly case.
    RandomStream random(1, Purpose::stragglers, round);
    const std::vector<std::size_t> arrived = sample(random, workers, workers * 2 / 5);
    timed(exact_us, [&] { return replies_to(workload.f, inputs, sample(random, points, points)); });
    for (Entrant& one : entrants) {
      const Encoding encoding =
          timed(one.encode_us, [&] { return one.scheme.code().encode(inputs); });
      const Matrix replies = replies_to(workload.f, encoding.tasks, arrived);
      timed(one.decode_us, [&] { return encoding.decode(replies, arrived); });
    }
  }

  fmt::print(
      "Median microseconds a round; K = {}, N = {}, 40 replies. The last column is the total\n"
      "over the {:.0f} us that f takes on the K inputs themselves.\n\n"
      "{:<24}{:>8}{:>8}{:>8}{:>8}\n",
      points, workers, median(exact_us), "", "encode", "decode", "total", "ratio");
  for (const Entrant& one : entrants) {
    const double total = median(one.encode_us) + median(one.decode_us);
    fmt::print("{:<24}{:8.0f}{:8.0f}{:8.0f}{:8.2f}\n", one.name, median(one.encode_us),
               median(one.decode_us), total, total / median(exact_us));
  }
}
