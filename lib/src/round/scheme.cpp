#include <laggard/round/scheme.hpp>

#include "core/require.hpp"
#include "round/scatter.hpp"

namespace laggard {

Scheme::Scheme(std::shared_ptr<const Code> code, PolicyFactory policy)
    : code_(std::move(code)), policy_(std::move(policy)) {
  require(code_ != nullptr, "a scheme needs a code");
}

std::unique_ptr<Policy> Scheme::make_policy() const {
  std::unique_ptr<Policy> policy = policy_ ? policy_() : std::make_unique<Scatter>();
  require(policy != nullptr, "the scheme's policy factory returned no policy");
  return policy;
}

}  // namespace laggard
