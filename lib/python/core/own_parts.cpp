#include "own_parts.hpp"

#include <cmath>

#include <laggard/codes/adapters.hpp>

#include "core/require.hpp"
#include "core/units.hpp"
#include "own_workload.hpp"

namespace laggard::python {
namespace {

class OwnDelay final : public DelayModel {
 public:
  /// `draw` is from the fields of a key to seconds, which are infinite for a lost reply.
  explicit OwnDelay(Shared draw) : draw_(std::move(draw)) {}

  [[nodiscard]] Draw draw(const DrawKey& key) const override {
    const auto time = call_for<double>(draw_, key.seed, key.round, key.worker, key.ordinal);
    if (std::isinf(time)) return {.lost = true};
    return {scaled(std::chrono::seconds(1), time)};
  }

 private:
  Shared draw_;
};

SchemeDescription describe(const std::string& name, const OwnMethods& own);

/// The rounds of one series use one Python object, which is told how each of them went.
class OwnSession final : public Session {
 public:
  OwnSession(SchemeOptions options, const OwnMethods& methods)
      : methods_(methods), code_(code_of(std::move(options), methods)) {}

  /// What this object does not supply is in `scheme`, whose policy was made for the real delays.
  [[nodiscard]] Scheme snapshot(const Scheme& scheme) const override {
    if (methods_.make_policy) return {code_, own_policy(methods_.make_policy)};
    return {code_, [scheme] { return scheme.make_policy(); }};
  }

  void record(const Outcome& outcome) override {
    if (!outcome.encoding || !outcome.has_answer()) return;
    std::vector<std::size_t> arrived;
    for (const Arrival& arrival : outcome.arrived) arrived.push_back(arrival.task);
    call_for<void>(methods_.after_round, Matrix(outcome.replies), arrived,
                   Matrix(outcome.encoding->tasks), Matrix(outcome.outputs));
  }

 private:
  static CodePointer code_of(SchemeOptions options, const OwnMethods& methods) {
    options.own_schemes[options.scheme] =
        std::make_shared<const SchemeDescription>(describe(options.scheme, methods));
    return make_code(std::move(options));
  }

  OwnMethods methods_;
  CodePointer code_;
};

/// A built-in scheme with some options fixed.
SchemeDescription with_fixed_options(Keywords keywords) {
  SchemeDescription scheme = description_of(to_settings(keywords));
  keywords.erase("scheme");
  scheme.fixed_options = std::move(keywords);
  scheme.variants = nullptr;
  return scheme;
}

/// Tasks are handed out by the scheme's own policy, or else by its base's, or else by balancing.
void describe_dispatch(SchemeDescription& scheme, const SchemeDescription& base,
                       const OwnMethods& own) {
  if (own.make_policy) {
    scheme.make_policy = [factory = own_policy(own.make_policy)](auto&, auto&) { return factory; };
    scheme.options = field_ids<&SchemeOptions::tasks>();
  } else if (base.make_policy) {
    scheme.make_policy = base.make_policy;
    if (!own.encode) scheme.approach = base.approach;
    for (const Setting& option : SchemeOptions::table()) {
      if (base.takes(option.id) && !option.has(Trait::code)) scheme.options.push_back(option.id);
    }
  } else {
    scheme.options = balancing_and<>();
  }
}

/// The base's order, placement and decoder wrap the whole code, and not the base alone. So the
/// Python methods and the base's always agree on which task is which.
SchemeDescription written_in_python(const OwnMethods& own) {
  using S = SchemeOptions;
  const S base = to_settings(own.base);
  const SchemeDescription built_in = with_fixed_options(own.base);
  require(!built_in.helper, "{} calls a second model, so it cannot be the base of another scheme",
          base.scheme);
  SchemeDescription scheme{.defence = own.tolerates_liars ? Defence::own : Defence::none,
                           .transforms_replies = own.encode && own.decode};
  describe_dispatch(scheme, built_in, own);
  scheme.make_code = [base, own](const S& options) -> CodePointer {
    S sized = base;
    sized.points = options.points;
    sized.workers = options.task_count();
    sized.input_rounding = options.input_rounding;
    sized.known_nonlinear = options.known_nonlinear;
    sized.tolerate_liars = options.tolerate_liars;
    if (!sized.degree) sized.degree = options.degree;
    CodePointer code = make_own_code(sized, own);
    // A base that needs the inputs decodes by kriging, which must know the real tasks.
    if (own.encode && !own.decode && code->needs_inputs()) code = std::make_shared<Kriged>(code);
    return code;
  };
  if (own.after_round) {
    scheme.make_session = [fresh = own.for_session](const S& options) {
      return std::make_shared<OwnSession>(
          options, call_python(fresh, [](const py::object& parts) { return OwnMethods(parts); }));
    };
  }
  scheme.broken_assumption =
      own.decode ? "the scheme's own decode calls them exact" : built_in.broken_assumption;
  if (own.encode && own.decode) return scheme;

  scheme.layout = built_in.layout;
  scheme.fixed_options = built_in.fixed_options;
  if (!own.encode && !own.decode) scheme.recovery_threshold = built_in.recovery_threshold;
  const auto inherit = [&](FieldId option) {
    if (built_in.takes(option)) scheme.options.push_back(option);
  };
  inherit(field_id<&S::degree>);
  if (!own.decode && base.decoder != DecoderKind::own) inherit(field_id<&S::decoder>);
  if (!own.decode && !own.after_round) inherit(field_id<&S::remember>);
  return scheme;
}

SchemeDescription describe(const std::string& name, const OwnMethods& own) {
  const bool is_built_in = !(own.encode || own.decode || own.enough || own.task_costs ||
                             own.make_policy || own.after_round);
  SchemeDescription scheme = is_built_in ? with_fixed_options(own.base) : written_in_python(own);
  scheme.name = name;
  // The planner always tries it, after the built-in schemes.
  scheme.preference = -1;

  return scheme;
}

Shared method_of(const py::object& parts, const char* name) {
  py::object method = parts.attr(name);
  return method.is_none() ? nullptr : share(std::move(method));
}

}  // namespace

OwnMethods::OwnMethods(const py::object& parts)
    : base(parts.attr("base").cast<Keywords>()),
      encode(method_of(parts, "encode")),
      decode(method_of(parts, "decode")),
      enough(method_of(parts, "enough")),
      task_costs(method_of(parts, "task_costs")),
      make_policy(method_of(parts, "make_policy")),
      after_round(method_of(parts, "after_round")),
      for_session(method_of(parts, "for_session")),
      tolerates_liars(parts.attr("tolerates_liars").cast<bool>()) {}

void add_own_parts(RunSettings& settings, const OwnParts& parts, const OwnWorkload* workload) {
  if (workload != nullptr) settings.own_workload = workload->workload();
  for (const auto& [name, part] : parts) {
    if (PyCallable_Check(part.ptr()) != 0) {
      settings.own_delays[name] = std::make_shared<OwnDelay>(share(part));
    } else {
      settings.own_schemes[name] =
          std::make_shared<const SchemeDescription>(describe(name, OwnMethods(part)));
    }
  }
}

}  // namespace laggard::python
