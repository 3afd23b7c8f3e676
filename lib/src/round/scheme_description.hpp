#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <laggard/delay/delay.hpp>
#include <laggard/round/scheme.hpp>
#include <laggard/round/session.hpp>

#include "round/scheme_options.hpp"

namespace laggard {

using CodePointer = std::shared_ptr<const Code>;

/// How a scheme meets stragglers. The planner reports the best of each approach, whichever wins.
enum class Approach : std::uint8_t { uncoded, hedge, code };

/// How a scheme meets `tolerate_liars`.
enum class Defence : std::uint8_t {
  /// It refuses the option.
  none,
  /// Its encodings have a screen, so Guarded can wrap its code.
  screen,
  /// Its own code reads the option.
  own,
};

/// What `auto` or the planner knows when it asks which variants of a scheme to try.
struct SchemeSearch {
  /// The pilot of `auto` runs each variant once, and the planner searches each at length.
  bool is_pilot = false;
  bool only_exact_answers = false;
  bool noisy_replies = false;
  bool bursty_losses = false;
};

/// A published bound: the error is at most a constant times run^run_power / N^n_power, where the
/// longest run of stragglers is S, or grows as log N (Moradi and Maddah-Ali, arXiv 2502.00645).
struct ErrorBound {
  double run_power, n_power;
  const char* probabilistic;
  const char* fixed;
};

/// The options that name a scheme's second model, and give its cost. For a scheme called NAME,
/// their flags are --NAME and --NAME-cost.
struct HelperOptions {
  std::string SchemeOptions::*name;
  std::optional<double> SchemeOptions::*cost;
};

/// All that the program, the demo and Python know about a scheme.
struct SchemeDescription {
  std::string name;
  Approach approach = Approach::code;
  /// That of its code. A curve code also takes `order` and `placement`.
  TaskLayout layout = TaskLayout::unordered;
  /// The fields of SchemeOptions that it takes, beyond `points` and `workers`.
  std::vector<FieldId> options;
  std::vector<SettingOf<SchemeOptions>> own_options;
  /// Values, by key, that replace the user's. A Python `Code` is a built-in scheme with these.
  std::map<std::string, std::string> fixed_options;

  /// The code before `order`, `decoder` and `placement` have wrapped it. Throws InputError.
  std::function<CodePointer(const SchemeOptions&)> make_code;
  /// For a scheme that hands out its tasks itself. A percentile refers to the given delay.
  std::function<Scheme::PolicyFactory(const SchemeOptions&, const Delay&)> make_policy;
  /// For a scheme that has state of its own: a new session, for one series of rounds.
  std::function<std::shared_ptr<Session>(const SchemeOptions&)> make_session;
  Defence defence = Defence::none;
  /// Whether a reply may have another width than an output.
  bool transforms_replies = false;
  /// For a scheme whose spare workers run a second model.
  std::optional<HelperOptions> helper;
  /// Whether it stands for another scheme, which a pilot must pick first.
  bool needs_pilot = false;
  /// Whether task n is input n mod K, and its own decoder only picks among the replies.
  bool only_copies = false;

  /// Searches try the highest first, and it wins a tie. A search can miss a rare loss, so a scheme
  /// should rank above those that such a loss would hurt more.
  int preference = 0;

  /// The options for a search to try, the likeliest first. If null, it tries `plain` alone.
  std::vector<SchemeOptions> (*variants)(const SchemeOptions& plain, const SchemeSearch&) = nullptr;

  // What reports and warnings can say about it. Each is optional.
  std::optional<ErrorBound> error_bound;
  /// How many replies determine the outputs of so many inputs.
  std::size_t (*recovery_threshold)(const SchemeOptions&, std::size_t inputs) = nullptr;
  /// Why an `f` may defeat it although that many came, such as "f is not linear".
  std::string_view broken_assumption;
  /// Why a tolerance cannot be trusted with these options; empty if it can.
  std::string (*tolerance_warning)(const SchemeOptions&) = nullptr;

  [[nodiscard]] bool takes(FieldId option) const {
    // To ignore it would leave the user to believe in a defence.
    if (option == field_id<&SchemeOptions::tolerate_liars>) return true;
    if (option == field_id<&SchemeOptions::order> ||
        option == field_id<&SchemeOptions::placement>) {
      return layout == TaskLayout::curve;
    }
    return std::ranges::count(options, option) +
               std::ranges::count(own_options, option, &Setting::id) >
           0;
  }
};

/// For `make_code`, with the code's options in braces.
template <class SomeCode>
[[nodiscard]] CodePointer new_code(const typename SomeCode::Options& options) {
  return std::make_shared<SomeCode>(options);
}

/// These fields, and those that let a code's tasks outnumber its workers.
template <auto... fields>
[[nodiscard]] std::vector<FieldId> balancing_and() {
  using S = SchemeOptions;
  return field_ids<&S::tasks, &S::balance, &S::grain, fields...>();
}

}  // namespace laggard
