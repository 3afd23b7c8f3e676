// What holds for every row of the table of schemes, and for the codes that wrap others.
#include "round/schemes.hpp"

#include <numeric>
#include <set>

#include <laggard/codes/adapters.hpp>
#include <laggard/codes/letcc.hpp>
#include <laggard/codes/replication.hpp>
#include <laggard/round/coded_sum.hpp>

#include "support/catch.hpp"
#include "support/matrices.hpp"
#include "support/rounds.hpp"
#include "support/runtime.hpp"

using namespace laggard;

TEST_CASE("a description agrees with its code, and names only options that exist") {
  std::set<std::string_view> flags;
  for (const Setting& setting : SchemeOptions::table()) CHECK(flags.insert(setting.name).second);
  for (const SchemeDescription& scheme : built_in_schemes()) {
    CAPTURE(scheme.name);
    for (const FieldId option : scheme.options) {
      CHECK(std::ranges::count(SchemeOptions::table(), option, &Setting::id) == 1);
    }
    if (scheme.needs_pilot) continue;
    const SchemeOptions options{.scheme = scheme.name,
                                .order = Order::path,
                                .decoder = DecoderKind::kriging,
                                .degree = 2,
                                .backup_cost = 0.1,
                                .parity_cost = 1};
    CHECK(make_code(options)->layout() == scheme.layout);
  }
}

TEST_CASE("a second model and its cost are options that bear their scheme's name") {
  for (const SchemeDescription& scheme : built_in_schemes()) {
    if (!scheme.helper) continue;
    CAPTURE(scheme.name);
    const auto* model = find_setting<SchemeOptions>(scheme.name);
    const auto* cost = find_setting<SchemeOptions>(scheme.name + "-cost");
    REQUIRE((model != nullptr && cost != nullptr));
    SchemeOptions options;
    model->set(options, "xsinx");
    cost->set(options, "0.25");
    CHECK(options.*scheme.helper->name == "xsinx");
    CHECK(options.*scheme.helper->cost == 0.25);
  }
}

TEST_CASE("a search tries a scheme of the caller's, and spreads the curves under bursts") {
  SchemeOptions base;
  base.own_schemes["mine"] =
      std::make_shared<SchemeDescription>(SchemeDescription{.name = "mine", .preference = 100});
  const std::vector<SchemeOptions> variants = variants_to_try(base, {.bursty_losses = true});
  CHECK(variants.front().scheme == "mine");
  for (const SchemeOptions& variant : variants) {
    CHECK((variant.placement == Placement::spread) ==
          (description_of(variant).layout == TaskLayout::curve));
  }
}

TEST_CASE("a wrapper keeps the inner code's costs, reply share and broadcast") {
  const GradientCode gradient({.workers = 5, .tolerate = 1, .split = 2, .subsets = 7});
  const CodedSum sum = coded_sum(gradient, 4, [](auto, auto) { return std::vector(4, 1.0); });
  const std::shared_ptr<const Code> inner(std::shared_ptr<void>(), &sum.scheme.code());
  const Encoding plain = inner->encode(Matrix{{1, 2}});
  REQUIRE(plain.reply_share == 0.5);
  const std::vector<Scheme> wrapped{Ordered(inner), Kriged(inner), Spread(inner)};
  for (const Scheme& scheme : wrapped) {
    const Encoding encoding = scheme.code().encode(Matrix{{1, 2}});
    CHECK(std::ranges::is_permutation(encoding.costs, plain.costs));
    CHECK(encoding.reply_share == 0.5);
    CHECK(encoding.task_count() == 5);
  }
  CHECK(Spread(Kriged(inner)).needs_inputs());
  CHECK(!Spread(inner).needs_inputs());
}

TEST_CASE("spreading renumbers the tasks, and changes nothing else") {
  const std::size_t workers = GENERATE(1, 2, 13, 60, 256);
  const Letcc code({4, workers});
  const Matrix inputs = random_matrix(4, 2, workers);
  const Encoding given = code.encode(inputs);
  const Encoding spread = Spread(code).encode(inputs);
  std::vector<std::size_t> node_of(workers);
  for (std::size_t task = 0; task < workers; ++task) {
    std::size_t& node = node_of[task];
    while (node < workers && !std::ranges::equal(given.tasks.row(node), spread.tasks.row(task)))
      ++node;
    REQUIRE(node < workers);
  }
  CHECK(std::set(node_of.begin(), node_of.end()).size() == workers);

  std::vector<std::size_t> tasks((workers + 1) / 2);
  std::iota(tasks.begin(), tasks.end(), 0);
  const Matrix replies = random_matrix(tasks.size(), 3, 1);
  CHECK(std::ranges::equal(
      spread.decode(replies, tasks).outputs.values(),
      given.decode(replies, std::span(node_of).first(tasks.size())).outputs.values()));

  // No burst of up to a quarter of the workers takes two neighbouring nodes.
  for (std::size_t a = 0; a < workers; ++a) {
    for (std::size_t b = a + 1; b < std::min(a + workers / 4, workers); ++b) {
      REQUIRE(std::max(node_of[a], node_of[b]) - std::min(node_of[a], node_of[b]) > 1);
    }
  }
}

TEST_CASE("a spread code still knows which replies are enough") {
  Cluster cluster(scripted({1, 2, 3, 4, 5, 6, 7, 8, 9}));
  const Outcome outcome = compute(cluster, Spread(Replication({3, 9})), twice, {{1}, {2}, {3}});
  CHECK(outcome.stop_reason == StopReason::enough);
  CHECK(std::ranges::equal(outcome.outputs.values(), std::vector{2.0, 4.0, 6.0}));
}
