#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <utility>

#include <laggard/codes/code.hpp>
#include <laggard/runtime/policy.hpp>

namespace laggard {

/// A code, and the policy that hands out its tasks. Any code converts to one.
class Scheme {
 public:
  /// Makes the policy for one round.
  using PolicyFactory = std::function<std::unique_ptr<Policy>()>;

  /// With no policy, each task is sent once, at the start, to the workers with the least load;
  /// on an idle cluster they are evenly spaced. The stop rules and the code's quorum apply on top
  /// of any policy.
  Scheme(std::shared_ptr<const Code> code, PolicyFactory policy = nullptr);

  template <std::derived_from<Code> SomeCode>
  Scheme(SomeCode code, PolicyFactory policy = nullptr)
      : Scheme(std::make_shared<const SomeCode>(std::move(code)), std::move(policy)) {}

  [[nodiscard]] const Code& code() const { return *code_; }
  [[nodiscard]] std::unique_ptr<Policy> make_policy() const;

 private:
  std::shared_ptr<const Code> code_;
  PolicyFactory policy_;
};

}  // namespace laggard
