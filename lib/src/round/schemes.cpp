#include "round/schemes.hpp"

#include <algorithm>

#include <laggard/codes/adapters.hpp>
#include <laggard/codes/guarded.hpp>
#include <laggard/round/kriging_memory.hpp>

#include "core/limits.hpp"
#include "core/require.hpp"

namespace laggard {
namespace {

/// Whether `decoder` replaces the scheme's own.
bool is_kriged(SchemeOptions options) {
  apply_fixed_options(options);
  return options.decoder == DecoderKind::kriging && takes<&SchemeOptions::decoder>(options);
}

void check_defence(const SchemeOptions& options) {
  std::vector<std::string_view> defended;
  for (const SchemeDescription& scheme : built_in_schemes()) {
    if (scheme.defence != Defence::none) defended.emplace_back(scheme.name);
  }
  require(description_of(options).defence != Defence::none,
          "{} has no defence against liars; tolerate-liars is for {}, and for a scheme in Python "
          "whose decode has that parameter",
          options.scheme, list_choices(defended));
  require(!remembers(options), "a decoder that remembers has no defence against liars");
  require(options.task_count() <= options.workers && options.grain == 1 &&
              options.balance == Balance::Rule::in_turn,
          "tolerate-liars counts replies, so each task needs a worker of its own; leave out "
          "tasks, grain and balance");
}

}  // namespace

const SchemeDescription& description_of(const SchemeOptions& options) {
  static const SchemeDescription unknown{
      .options = balancing_and<>(), .make_code = [](const SchemeOptions& named) -> CodePointer {
        refuse_name("scheme", named.scheme, scheme_names());
      }};
  const auto all = built_in_schemes();
  const auto built_in = std::ranges::find(all, options.scheme, &SchemeDescription::name);
  if (built_in != all.end()) return *built_in;
  const auto own = options.own_schemes.find(options.scheme);
  return own != options.own_schemes.end() ? *own->second : unknown;
}

std::vector<std::string_view> scheme_names() { return names_of(built_in_schemes()); }

void apply_fixed_options(SchemeOptions& options) {
  for (const auto& [key, value] : description_of(options).fixed_options) {
    find_setting<SchemeOptions>(key)->set(options, value);
  }
}

bool ignores(const SchemeOptions& options, const Setting& setting) {
  if (!setting.has(Trait::scheme_option)) return false;
  const SchemeDescription& scheme = description_of(options);
  if (setting.is<&SchemeOptions::remember>() && is_kriged(options)) return false;
  return !scheme.takes(setting.id) || scheme.fixed_options.contains(setting.key());
}

bool never_blends(SchemeOptions options) {
  apply_fixed_options(options);
  return description_of(options).only_copies && options.decoder == DecoderKind::own &&
         options.tolerate_liars == 0;
}

CodePointer make_code(SchemeOptions options) {
  using S = SchemeOptions;
  apply_fixed_options(options);
  if (options.tasks && takes<&S::tasks>(options)) check_count("tasks", *options.tasks);
  if (options.tolerate_liars > 0) check_defence(options);
  CodePointer code = description_of(options).make_code(options);
  if (options.order == Order::path && takes<&S::order>(options)) {
    code = std::make_shared<Ordered>(code);
  }
  if (is_kriged(options)) code = std::make_shared<Kriged>(code);
  if (options.placement == Placement::spread && takes<&S::placement>(options)) {
    code = std::make_shared<Spread>(code);
  }
  if (options.tolerate_liars > 0 && description_of(options).defence == Defence::screen) {
    code = std::make_shared<Guarded>(code, options.tolerate_liars);
  }
  return code;
}

Scheme make_scheme(const SchemeOptions& options, const Delay& delay) {
  const CodePointer code = make_code(options);
  if (const auto& make_policy = description_of(options).make_policy) {
    return {code, make_policy(options, delay)};
  }
  if (options.balance == Balance::Rule::in_turn && options.grain == 1 &&
      code->workers() <= options.workers) {
    return {code};
  }
  const bool is_curve = code->layout() == TaskLayout::curve;
  return {code, balance({.rule = options.balance,
                         .grain = options.grain,
                         .interleave = is_curve,
                         .copies_apart = is_curve ? 0 : options.points})};
}

std::size_t replies_taken_on_trust(const SchemeOptions& options) {
  const auto threshold = description_of(options).recovery_threshold;
  const bool trusts =
      threshold != nullptr && !options.degree && !is_kriged(options) && options.tolerate_liars == 0;
  return trusts ? threshold(options, options.points) : 0;
}

bool remembers(const SchemeOptions& options) {
  return options.remember > 0 && (takes<&SchemeOptions::remember>(options) || is_kriged(options));
}

bool has_session(const SchemeOptions& options) {
  return remembers(options) || description_of(options).make_session;
}

std::shared_ptr<Session> make_session(const SchemeOptions& options) {
  if (const auto& make = description_of(options).make_session) return make(options);
  return remembers(options) ? std::make_shared<KrigingMemory>(options.remember) : nullptr;
}

std::vector<SchemeOptions> variants_to_try(const SchemeOptions& base, const SchemeSearch& search) {
  std::vector<const SchemeDescription*> schemes;
  for (const SchemeDescription& scheme : built_in_schemes()) {
    const bool can_be_exact = scheme.only_copies || scheme.recovery_threshold != nullptr;
    if (can_be_exact || !search.only_exact_answers) schemes.push_back(&scheme);
  }
  for (const auto& [name, scheme] : base.own_schemes) schemes.push_back(scheme.get());
  std::ranges::stable_sort(schemes, std::greater(), &SchemeDescription::preference);

  std::vector<SchemeOptions> all;
  for (const SchemeDescription* scheme : schemes) {
    if (scheme->needs_pilot) continue;
    // A pilot is given its workers, and goes by the error alone, so it wants to use them all.
    if (search.is_pilot && scheme->approach != Approach::code) continue;
    SchemeOptions plain = base;
    plain.scheme = scheme->name;
    if (search.bursty_losses && scheme->layout == TaskLayout::curve) {
      plain.placement = Placement::spread;
    }
    std::ranges::move(scheme->variants ? scheme->variants(plain, search) : std::vector{plain},
                      std::back_inserter(all));
  }
  return all;
}

}  // namespace laggard
