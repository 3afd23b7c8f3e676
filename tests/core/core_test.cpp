#include <algorithm>
#include <cmath>
#include <set>

#include <laggard/core/matrix.hpp>

#include "core/limits.hpp"
#include "core/purpose.hpp"
#include "core/sample.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "support/catch.hpp"

using namespace laggard;
using namespace std::chrono_literals;

TEST_CASE("a matrix is a value") {
  Matrix a{{1, 2, 3}, {4, 5, 6}};
  const Matrix copy = a;
  a(1, 2) = 0;
  CHECK(copy(1, 2) == 6);
  CHECK(copy.view().slice(1, 1)(0, 0) == 4);
  CHECK_REFUSED((Matrix{{1, 2}, {3}}), "row 1 has a length of 1");
  CHECK_REFUSED(Matrix(1ULL << 40, 1ULL << 40), "too large");
}

TEST_CASE("durations are read with their unit") {
  CHECK(parse_duration("20ms") == 20ms);
  CHECK(parse_duration(" 1.5 s") == 1500ms);
  CHECK(parse_duration("2e2us") == 200us);
  CHECK(parse_duration("3µs") == 3us);
  CHECK(parse_duration("0") == 0s);
  CHECK_REFUSED(parse_duration("20"), "no unit");
  CHECK_REFUSED(parse_duration("-1ms"), "negative");
  CHECK_REFUSED(parse_duration("soon"), "no number");
  CHECK_REFUSED(parse_duration("3days"), "unknown unit of time 'days'");
  CHECK_REFUSED(parse_duration("1e30s"), "a year");
}

TEST_CASE("a formatted duration reads back exactly") {
  CHECK(format_duration(1500us) == "1.5ms");
  RandomStream random(1, Purpose::inputs);
  for (int i = 0; i < 1000; ++i) {
    const Duration duration(random.bits() >> (20 + random.below(44)));
    REQUIRE(parse_duration(format_duration(duration)) == duration);
  }
}

TEST_CASE("counts and sizes") {
  CHECK(parse_count("1e6") == 1'000'000);
  CHECK(parse_count("18446744073709551615") == UINT64_MAX);
  CHECK_REFUSED(parse_count("-1"), "whole number");
  CHECK_REFUSED(parse_count("2.5"), "whole number");
  CHECK_REFUSED(parse_number("nan"), "finite");
  CHECK(parse_bytes("1.5GB") == 1'500'000'000);
  CHECK(parse_bytes("2 KiB") == 2048);
  CHECK(parse_bytes("3m") == 3'000'000);
  CHECK_REFUSED(check_memory("this", 2e9, 1'000'000),
                "about 2 GB of memory, over the limit of 1 MB");
}

TEST_CASE("a name is suggested only if it is near") {
  const std::vector<std::string_view> names{"workers", "deadline", "degree", "target-p99"};
  CHECK(likely_meant("Wrokers", names) == "workers");
  CHECK(likely_meant("p99", names) == "target-p99");
  CHECK(likely_meant("dead", {"delay", "deadline"}) == "deadline");
  CHECK(!likely_meant("delay", names));
  CHECK(list_choices({"a", "b", "c"}) == "a, b or c");
}

TEST_CASE("a count agrees with its noun") {
  CHECK(counted(1, "reply") == "1 reply");
  CHECK(counted(2, "reply") == "2 replies");
  CHECK(counted(0, "row") == "0 rows");
}

TEST_CASE("every part of a key changes the stream") {
  std::set<std::uint64_t> firsts;
  for (unsigned key = 0; key < 32; ++key) {
    const Purpose purpose = (key & 1) != 0 ? Purpose::delay : Purpose::drop;
    firsts.insert(RandomStream(key & 2, purpose, (key >> 1) & 2, (key >> 2) & 2, key >> 4).bits());
  }
  CHECK(firsts.size() == 32);
}

TEST_CASE("a sample is uniform and has no repeats") {
  RandomStream random(1, Purpose::stragglers);
  std::vector<int> hits(10);
  for (int i = 0; i < 10'000; ++i) {
    const auto members = sample(random, 10, 3);
    REQUIRE(std::set(members.begin(), members.end()).size() == 3);
    for (const std::size_t member : members) ++hits[member];
  }
  for (const int count : hits) CHECK(std::abs(count - 3000) < 4 * std::sqrt(10'000 * 0.3 * 0.7));
}
