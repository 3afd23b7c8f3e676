#include "faults/seeded.hpp"

#include <cstdlib>

#include "core/text.hpp"
#include "support/catch.hpp"

namespace laggard::simulation {

void for_each_seed(Verdict (*simulate)(std::uint64_t seed)) {
  const char* chosen = std::getenv("LAGGARD_SEEDS");
  const auto ends = split(chosen != nullptr ? chosen : "0-2999", '-');
  REQUIRE(!ends.empty());
  const std::uint64_t last = parse_count(ends.back());
  for (std::uint64_t seed = parse_count(ends.front()); seed <= last; ++seed) {
    INFO("seed " << seed << "; replay it with LAGGARD_SEEDS=" << seed
                 << " faults_tests [simulation]");
    const std::string_view broken = simulate(seed).broken;
    if (!broken.empty()) FAIL("it is not so that " << broken);
  }
  SUCCEED();
}

}  // namespace laggard::simulation
