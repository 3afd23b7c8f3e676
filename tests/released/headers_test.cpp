// Every declaration of the released headers, used as a program written against them would use it.
// New functions, overloads, enumerators, trailing fields and virtuals with a body leave it passing.

// Each header is named, so that none can go.
#include <laggard/codes/adapters.hpp>
#include <laggard/codes/bacc.hpp>
#include <laggard/codes/code.hpp>
#include <laggard/codes/gradient.hpp>
#include <laggard/codes/kriging.hpp>
#include <laggard/codes/lagrange.hpp>
#include <laggard/codes/letcc.hpp>
#include <laggard/codes/nodes.hpp>
#include <laggard/codes/replication.hpp>
#include <laggard/codes/spline.hpp>
#include <laggard/core/duration.hpp>
#include <laggard/core/error.hpp>
#include <laggard/core/matrix.hpp>
#include <laggard/core/random.hpp>
#include <laggard/delay/delay.hpp>
#include <laggard/delay/faults.hpp>
#include <laggard/io/files.hpp>
#include <laggard/laggard.hpp>
#include <laggard/round/async_compute.hpp>
#include <laggard/round/balance.hpp>
#include <laggard/round/coded_sum.hpp>
#include <laggard/round/compute.hpp>
#include <laggard/round/hedge.hpp>
#include <laggard/round/outcome.hpp>
#include <laggard/round/scheme.hpp>
#include <laggard/runtime/cluster.hpp>
#include <laggard/runtime/events.hpp>
#include <laggard/runtime/executor.hpp>
#include <laggard/runtime/function.hpp>
#include <laggard/runtime/link.hpp>
#include <laggard/runtime/policy.hpp>
#include <laggard/runtime/task.hpp>
#include <laggard/workloads/lenet5.hpp>

#include <array>
#include <future>
#include <initializer_list>
#include <type_traits>

#include <boost/asio/use_future.hpp>

#include "support/catch.hpp"

namespace released {
namespace {

using namespace laggard;
using namespace std::chrono_literals;

using std::size_t;
using std::uint64_t;
using Path = std::filesystem::path;
using Seconds = std::chrono::duration<double>;
using Values = std::vector<double>;
using Span = std::span<const double>;
using Indices = std::span<const size_t>;
using SharedCode = std::shared_ptr<const Code>;

template <class A, class B>
constexpr bool same = std::is_same_v<A, B>;

/// Asserts that `expression` has exactly this type. Calls are checked, and not addresses, since a
/// function may gain a parameter that has a default.
#define GIVES(expression, ...) static_assert(same<decltype(expression), __VA_ARGS__>)

/// A value for an expression that is never evaluated.
#define A(...) std::declval<__VA_ARGS__>()

/// Whether the enumerators count up from 0.
template <class Underlying, class Enum>
constexpr bool counts(std::initializer_list<Enum> enumerators) {
  int next = 0;
  for (const Enum one : enumerators) {
    if (static_cast<int>(one) != next++) return false;
  }
  return same<std::underlying_type_t<Enum>, Underlying>;
}

template <class T, class... Arguments>
constexpr bool made_from = std::is_constructible_v<T, Arguments...>;

template <class T>
constexpr bool is_a_code = std::is_convertible_v<T*, Code*> && (std::copyable<T>);

// Errors, units and numbers.

static_assert(std::derived_from<Error, std::runtime_error> && made_from<Error, const char*>);
static_assert(std::derived_from<InputError, Error> && made_from<InputError, std::string>);

static_assert(same<Duration, std::chrono::nanoseconds>);
static_assert(same<decltype(max_duration), const Duration> && max_duration == 365 * 24h);
GIVES(parse_duration(A(std::string_view)), Duration);

static_assert(std::semiregular<MatrixView> && made_from<MatrixView, const double*, size_t, size_t>);
GIVES(A(const MatrixView&).rows(), size_t);
GIVES(A(const MatrixView&).cols(), size_t);
GIVES(A(const MatrixView&).values(), Span);
GIVES(A(const MatrixView&).row(A(size_t)), Span);
GIVES(A(const MatrixView&)(A(size_t), A(size_t)), double);
GIVES(A(const MatrixView&).slice(A(size_t), A(size_t)), MatrixView);

static_assert(std::semiregular<Matrix> && made_from<Matrix, MatrixView>);
static_assert(std::is_nothrow_move_constructible_v<Matrix>);
static_assert(std::is_nothrow_move_assignable_v<Matrix>);
static_assert(std::is_convertible_v<const Matrix&, MatrixView>);
GIVES(Matrix::uninitialized(A(size_t), A(size_t)), Matrix);
GIVES(A(const Matrix&).rows(), size_t);
GIVES(A(const Matrix&).cols(), size_t);
GIVES(A(Matrix&).values(), std::span<double>);
GIVES(A(const Matrix&).values(), Span);
GIVES(A(Matrix&).row(A(size_t)), std::span<double>);
GIVES(A(const Matrix&).row(A(size_t)), Span);
GIVES(A(Matrix&)(A(size_t), A(size_t)), double&);
GIVES(A(const Matrix&)(A(size_t), A(size_t)), double);
GIVES(A(const Matrix&).view(), MatrixView);

static_assert(std::copyable<RandomStream>);
GIVES(A(RandomStream&).bits(), uint64_t);
GIVES(A(RandomStream&).uniform(), double);
GIVES(A(RandomStream&).below(A(size_t)), size_t);
GIVES(A(RandomStream&).exponential(), double);
GIVES(A(RandomStream&).normal(), double);

GIVES(read_matrix(A(const Path&)), Matrix);
GIVES(write_matrix(A(const Path&), A(MatrixView)), void);

static_assert(std::semiregular<Lenet5> && made_from<Lenet5, const Path&>);
static_assert(same<decltype(Lenet5::input_width), const size_t> && Lenet5::input_width == 1024);
static_assert(same<decltype(Lenet5::output_width), const size_t> && Lenet5::output_width == 10);
GIVES(A(const Lenet5&)(A(Span)), Values);
GIVES(Lenet5::sample_images(), Matrix);
GIVES(Lenet5::sample_labels(), std::vector<int>);

// Delays.

static_assert(same<Delay, std::shared_ptr<const DelayModel>>);
static_assert(std::has_virtual_destructor_v<DelayModel>);
GIVES(A(const DrawKey&).stream(), RandomStream);
GIVES(A(const DelayModel&).draw(A(const DrawKey&)), Draw);
GIVES(A(const DelayModel&).check_workers(A(size_t)), void);
GIVES(parse_delay(A(std::string_view)), Delay);
GIVES(parse_delay(A(std::string_view), A(const TraceOptions&)), Delay);

// Codes.

static_assert(counts<std::uint8_t>({Status::missing, Status::approximate, Status::exact}));
static_assert(counts<int>({Nodes::chebyshev, Nodes::equispaced, Nodes::systematic}));
static_assert(counts<std::uint8_t>({GradientCode::Construction::stable,
                                    GradientCode::Construction::vandermonde,
                                    GradientCode::Construction::fractional}));

static_assert(std::has_virtual_destructor_v<Decoder> && std::has_virtual_destructor_v<Code>);
GIVES(A(const Decoder&).decode(A(std::span<const Reply>)), Decoding);
GIVES(A(const Encoding&).task_count(), size_t);
GIVES(A(const Encoding&).decode(A(MatrixView), A(Indices)), Decoding);
GIVES(A(const Code&).points(), size_t);
GIVES(A(const Code&).workers(), size_t);
GIVES(A(const Code&).needs_inputs(), bool);
GIVES(A(const Code&).encode(A(MatrixView)), Encoding);
GIVES(A(const Code&).decode(A(MatrixView), A(Indices)), Decoding);

static_assert(is_a_code<Bacc> && made_from<Bacc, const Bacc::Options&>);
static_assert(is_a_code<Letcc> && made_from<Letcc, const Letcc::Options&>);
static_assert(is_a_code<Kriging> && made_from<Kriging, const Kriging::Options&>);
static_assert(is_a_code<Lagrange> && made_from<Lagrange, const Lagrange::Options&>);
static_assert(is_a_code<Replication> && made_from<Replication, const Replication::Options&>);
static_assert(is_a_code<Spline> && made_from<Spline, const Spline::Options&>);
static_assert(is_a_code<Ordered> && made_from<Ordered, SharedCode> && made_from<Ordered, Letcc>);
static_assert(is_a_code<Kriged> && made_from<Kriged, SharedCode> && made_from<Kriged, Letcc>);
GIVES(A(const Lagrange&).threshold(), size_t);

using VectorOf = std::function<Values(size_t)>;
static_assert(std::copyable<GradientCode> && made_from<GradientCode, const GradientCode::Options&>);
static_assert(GradientCode::exact_within == 1e-6);
GIVES(A(const GradientCode&).options(), const GradientCode::Options&);
GIVES(A(const GradientCode&).subsets_of(A(size_t)), Indices);
GIVES(A(const GradientCode&).message_length(A(size_t)), size_t);
GIVES(A(const GradientCode&).encode(A(size_t), A(size_t), A(const VectorOf&)), Values);
GIVES(A(const GradientCode&).decode(A(MatrixView), A(Indices), A(size_t)), GradientCode::Sum);
GIVES(A(const GradientCode&).decode(A(std::span<const Reply>), A(size_t)), GradientCode::Sum);

// The runtime.

static_assert(counts<std::uint8_t>({Clock::wall, Clock::virtual_time}));
static_assert(counts<std::uint8_t>({Failure::Cause::threw, Failure::Cause::not_finite,
                                    Failure::Cause::wrong_shape, Failure::Cause::mailbox_full}));
static_assert(counts<std::uint8_t>({StopReason::all, StopReason::enough, StopReason::wait_for,
                                    StopReason::tolerance, StopReason::deadline,
                                    StopReason::cancelled, StopReason::shutdown}));
static_assert(counts<std::uint8_t>({TaskRecord::Fate::replied, TaskRecord::Fate::failed,
                                    TaskRecord::Fate::lost, TaskRecord::Fate::late,
                                    TaskRecord::Fate::never_started}));

static_assert(made_from<Cluster, const ClusterOptions&>);
static_assert(made_from<Cluster, boost::asio::io_context&, const ClusterOptions&>);
GIVES(A(const Cluster&).context(), boost::asio::io_context&);
GIVES(A(const Cluster&).now(), Duration);
GIVES(A(const Cluster&).late_replies(), uint64_t);
GIVES(A(Cluster&).shutdown(), void);
GIVES(A(Cluster&).pause(), void);
GIVES(A(Cluster&).resume(), void);
GIVES(A(Cluster&).step(), bool);

static_assert(std::is_nothrow_move_constructible_v<Job> && std::is_nothrow_move_assignable_v<Job>);
static_assert(noexcept(A(Job&).run()) && noexcept(A(Job&).reply(A(Values))));
static_assert(noexcept(A(Job&).fail(A(const std::exception_ptr&))));
GIVES(A(const Job&).size(), size_t);
GIVES(A(const Job&).task(), Task);
GIVES(A(const Job&).task(A(size_t)), Task);
GIVES(A(Job&).run(), void);
GIVES(A(Job&).reply(A(const Values&)), void);
GIVES(A(Job&).fail(A(const std::exception_ptr&)), void);

static_assert(std::has_virtual_destructor_v<Executor> && std::has_virtual_destructor_v<Policy>);
GIVES(A(Executor&).submit(A(std::vector<Job>)), void);

static_assert(std::copyable<Function>);
GIVES(A(const Function&)(A(const Task&)), Values);

GIVES(A(const Control&).tasks(), size_t);
GIVES(A(const Control&).workers(), size_t);
GIVES(A(const Control&).replies(), size_t);
GIVES(A(const Control&).has_reply(A(size_t)), bool);
GIVES(A(const Control&).cost(A(TaskRange)), double);
GIVES(A(const Control&).forecast(A(TaskRange), A(size_t)), Forecast);
GIVES(A(Control&).dispatch(A(TaskRange), A(size_t)), void);
GIVES(A(Control&).dispatch(A(size_t), A(size_t)), void);
GIVES(A(Control&).set_timer(A(Duration)), void);
GIVES(A(Control&).request_estimate(), void);
GIVES(A(Control&).stop(A(StopReason)), void);

GIVES(A(Policy&).on_start(A(Control&)), void);
GIVES(A(Policy&).on_reply(A(Control&), A(const Arrival&)), void);
GIVES(A(Policy&).on_failure(A(Control&), A(const Failure&)), void);
GIVES(A(Policy&).on_timer(A(Control&)), void);
GIVES(A(Policy&).on_estimate(A(Control&), A(const Estimate&)), void);

// Rounds.

static_assert(counts<std::uint8_t>({Cancel::at_stop, Cancel::never}));
static_assert(counts<std::uint8_t>({Balance::Rule::in_turn, Balance::Rule::dynamic,
                                    Balance::Rule::priority, Balance::Rule::communication_aware,
                                    Balance::Rule::adaptive}));

static_assert(same<Scheme::PolicyFactory, std::function<std::unique_ptr<Policy>()>>);
static_assert(std::copyable<Scheme>);
static_assert(std::is_convertible_v<SharedCode, Scheme> && std::is_convertible_v<Letcc, Scheme>);
static_assert(made_from<Scheme, SharedCode, Scheme::PolicyFactory>);
static_assert(made_from<Scheme, Letcc, Scheme::PolicyFactory>);
GIVES(A(const Scheme&).code(), const Code&);
GIVES(A(const Scheme&).make_policy(), std::unique_ptr<Policy>);
GIVES(hedge(A(Duration)), Scheme::PolicyFactory);
GIVES(balance(A(const Balance&)), Scheme::PolicyFactory);

static_assert(same<Summand, std::function<Values(size_t, Span)>>);
static_assert(same<decltype(CodedSum::scheme), Scheme> && same<decltype(CodedSum::f), Function>);
GIVES((CodedSum{A(Scheme), A(Function)}), CodedSum);
GIVES(coded_sum(A(const GradientCode&), A(size_t), A(const Summand&)), CodedSum);

GIVES(A(const Outcome&).has_answer(), bool);
GIVES(compute(A(Cluster&), A(const Scheme&), A(const Function&), A(const Matrix&)), Outcome);
GIVES(compute(A(Cluster&), A(Scheme), A(Function), A(Matrix), A(const RoundOptions&)), Outcome);

#undef A
#undef GIVES

// Fields.

/// Converts to T and to nothing else, so it can initialise no field of another type.
template <class T>
struct Exactly {
  template <std::same_as<T> U>
  operator U() const {
    std::terminate();
  }
};

/// Goes through the fields of an aggregate from the first, and checks the type, the place and the
/// default of each. That keeps the meaning of `Aggregate{a, b}` and of `Aggregate{.a = a, .b = b}`.
/// `Seen` are the types of its base class and of the fields so far.
template <class Aggregate, class... Seen>
class Fields {
 public:
  explicit Fields(std::ptrdiff_t end = 0) : end_(end) {}

  template <class T>
  auto then(std::type_identity_t<T> Aggregate::*field) const {
    static_assert(std::is_aggregate_v<Aggregate> && std::copyable<Aggregate>);
    static_assert(same<decltype(Aggregate{Exactly<Seen>()..., Exactly<T>()}), Aggregate>);
    const std::ptrdiff_t offset = reinterpret_cast<const char*>(&(defaults_.*field)) -
                                  reinterpret_cast<const char*>(&defaults_);
    INFO("field " << sizeof...(Seen) << ", counting from 0, must follow the one before it");
    CHECK(offset >= end_);
    if (end_ > 0 || sizeof...(Seen) == 0) {
      CHECK(offset < end_ + static_cast<std::ptrdiff_t>(alignof(T)));
    }
    return Fields<Aggregate, Seen..., T>(offset + static_cast<std::ptrdiff_t>(sizeof(T)));
  }

  template <class T>
  auto then(std::type_identity_t<T> Aggregate::*field,
            const std::type_identity_t<T>& preset) const {
    return then_if<T>(field, defaults_.*field == preset);
  }

  template <class T>
  auto then_empty(std::type_identity_t<T> Aggregate::*field) const {
    return then_if<T>(field, (defaults_.*field).empty());
  }

  template <class T>
  auto then_null(std::type_identity_t<T> Aggregate::*field) const {
    return then_if<T>(field, !(defaults_.*field));
  }

 private:
  template <class T>
  auto then_if(T Aggregate::*field, bool has_its_default) const {
    INFO("field " << sizeof...(Seen) << ", counting from 0");
    CHECK(has_its_default);
    return then<T>(field);
  }

  Aggregate defaults_{};
  std::ptrdiff_t end_;
};

TEST_CASE("the fields of DrawKey") {
  Fields<DrawKey>()
      .then<uint64_t>(&DrawKey::seed, 0)
      .then<uint64_t>(&DrawKey::round, 0)
      .then<size_t>(&DrawKey::worker, 0)
      .then<size_t>(&DrawKey::ordinal, 0);
}

TEST_CASE("the fields of Draw") {
  Fields<Draw>().then<Duration>(&Draw::time, 0ns).then<bool>(&Draw::lost, false);
}

TEST_CASE("the fields of TraceOptions") {
  Fields<TraceOptions>()
      .then_empty<std::string>(&TraceOptions::column)
      .then_empty<std::string>(&TraceOptions::unit)
      .then<size_t>(&TraceOptions::block, 1);
}

TEST_CASE("the fields of Faults") {
  Fields<Faults>()
      .then<double>(&Faults::drop, 0)
      .then<size_t>(&Faults::stragglers, 0)
      .then<bool>(&Faults::contiguous, false)
      .then<double>(&Faults::burst, 0)
      .then<double>(&Faults::slow_share, 0)
      .then<double>(&Faults::slow_factor, 10);
}

TEST_CASE("the fields of Link") {
  Fields<Link>()
      .then<Duration>(&Link::latency, 0ns)
      .then<double>(&Link::bandwidth, 0)
      .then<bool>(&Link::shared, false);
}

TEST_CASE("the fields of ClusterOptions") {
  Fields<ClusterOptions>()
      .then<size_t>(&ClusterOptions::workers, 0)
      .then_null<Delay>(&ClusterOptions::delay)
      .then<Faults>(&ClusterOptions::faults)
      .then<Clock>(&ClusterOptions::clock, Clock::wall)
      .then<uint64_t>(&ClusterOptions::seed, 1)
      .then<size_t>(&ClusterOptions::threads, 0)
      .then_null<std::shared_ptr<Executor>>(&ClusterOptions::executor)
      .then_null<Delay>(&ClusterOptions::comm)
      .then<Link>(&ClusterOptions::link)
      .then<size_t>(&ClusterOptions::mailbox, 1024)
      .then<size_t>(&ClusterOptions::max_rounds, 10'000)
      .then<Duration>(&ClusterOptions::shutdown_wait, 1s);
}

TEST_CASE("the fields of Task") {
  Fields<Task>()
      .then<uint64_t>(&Task::round, 0)
      .then<size_t>(&Task::index, 0)
      .then<size_t>(&Task::attempt, 0)
      .then<size_t>(&Task::worker, 0)
      .then<double>(&Task::cost, 1)
      .then_empty<Span>(&Task::input)
      .then_null<std::shared_ptr<const void>>(&Task::payload)
      .then<MatrixView>(&Task::batch)
      .then<std::stop_token>(&Task::stop_token);
}

TEST_CASE("the fields of Arrival") {
  Fields<Arrival>()
      .then<size_t>(&Arrival::task, 0)
      .then<size_t>(&Arrival::worker, 0)
      .then<Duration>(&Arrival::at, 0ns);
}

TEST_CASE("the fields of Failure") {
  Fields<Failure>()
      .then<size_t>(&Failure::task, 0)
      .then<size_t>(&Failure::worker, 0)
      .then<Duration>(&Failure::at, 0ns)
      .then<Failure::Cause>(&Failure::cause, Failure::Cause::threw)
      .then_empty<std::string>(&Failure::message)
      .then_null<std::exception_ptr>(&Failure::exception);
}

TEST_CASE("the fields of Estimate") {
  Fields<Estimate>().then<double>(&Estimate::mse, 0).then<bool>(&Estimate::exact, false);
}

TEST_CASE("the fields of TaskRecord::Computation") {
  Fields<TaskRecord::Computation>()
      .then<Duration>(&TaskRecord::Computation::handed_over, 0ns)
      .then<Duration>(&TaskRecord::Computation::began, 0ns)
      .then<Duration>(&TaskRecord::Computation::ended, 0ns);
}

TEST_CASE("the fields of TaskRecord") {
  Fields<TaskRecord>()
      .then<size_t>(&TaskRecord::task, 0)
      .then<size_t>(&TaskRecord::count, 1)
      .then<size_t>(&TaskRecord::worker, 0)
      .then<size_t>(&TaskRecord::attempt, 0)
      .then<Duration>(&TaskRecord::dispatched, 0ns)
      .then<Duration>(&TaskRecord::delivered, 0ns)
      .then<Duration>(&TaskRecord::started, 0ns)
      .then<Duration>(&TaskRecord::ended, 0ns)
      .then<Duration>(&TaskRecord::received, 0ns)
      .then<Duration>(&TaskRecord::delay, 0ns)
      .then<TaskRecord::Computation>(&TaskRecord::computation)
      .then<TaskRecord::Fate>(&TaskRecord::fate, TaskRecord::Fate::never_started);
}

TEST_CASE("the fields of TaskRange") {
  Fields<TaskRange>().then<size_t>(&TaskRange::first, 0).then<size_t>(&TaskRange::count, 1);
}

TEST_CASE("the fields of Forecast") {
  Fields<Forecast>()
      .then<Duration>(&Forecast::sending, 0ns)
      .then<Duration>(&Forecast::working, 0ns)
      .then<Duration>(&Forecast::replying, 0ns)
      .then<Duration>(&Forecast::latency, 0ns)
      .then<bool>(&Forecast::shared_link, false);
}

TEST_CASE("the fields of Decoding") {
  Fields<Decoding>()
      .then<Matrix>(&Decoding::outputs)
      .then_empty<std::vector<Status>>(&Decoding::status)
      .then_empty<Values>(&Decoding::estimated_errors);
}

TEST_CASE("the fields of Reply") {
  Fields<Reply>().then<size_t>(&Reply::task, 0).then_empty<Span>(&Reply::values);
}

TEST_CASE("the fields of Quorum") {
  Fields<Quorum>()
      .then_null<std::optional<size_t>>(&Quorum::replies)
      .then<bool>(&Quorum::verify, false)
      .then<size_t>(&Quorum::originals, 0)
      .then_empty<std::vector<std::optional<size_t>>>(&Quorum::copy_of);
}

TEST_CASE("the fields of Encoding") {
  Fields<Encoding>()
      .then<Matrix>(&Encoding::tasks)
      .then_null<std::shared_ptr<const Decoder>>(&Encoding::decoder)
      .then<Quorum>(&Encoding::quorum)
      .then<size_t>(&Encoding::broadcast, 0)
      .then_empty<Values>(&Encoding::costs)
      .then<double>(&Encoding::reply_share, 1);
}

TEST_CASE("the fields of Bacc::Options") {
  Fields<Bacc::Options>()
      .then<size_t>(&Bacc::Options::points, 0)
      .then<size_t>(&Bacc::Options::workers, 0)
      .then<Nodes>(&Bacc::Options::nodes, Nodes::chebyshev)
      .then<bool>(&Bacc::Options::no_estimate, false);
}

TEST_CASE("the fields of Letcc::Options") {
  Fields<Letcc::Options>()
      .then<size_t>(&Letcc::Options::points, 0)
      .then<size_t>(&Letcc::Options::workers, 0)
      .then<Nodes>(&Letcc::Options::nodes, Nodes::chebyshev)
      .then<double>(&Letcc::Options::lambda_enc, 0)
      .then<double>(&Letcc::Options::lambda_dec, 0)
      .then<bool>(&Letcc::Options::cross_validate, false)
      .then<bool>(&Letcc::Options::no_estimate, false);
}

TEST_CASE("the fields of Kriging::Options") {
  Fields<Kriging::Options>()
      .then<size_t>(&Kriging::Options::points, 0)
      .then<size_t>(&Kriging::Options::workers, 0);
}

TEST_CASE("the fields of Lagrange::Options") {
  Fields<Lagrange::Options>()
      .then<size_t>(&Lagrange::Options::points, 0)
      .then<size_t>(&Lagrange::Options::workers, 0)
      .then<size_t>(&Lagrange::Options::degree, 0);
}

TEST_CASE("the fields of Replication::Options") {
  Fields<Replication::Options>()
      .then<size_t>(&Replication::Options::points, 0)
      .then<size_t>(&Replication::Options::workers, 0)
      .then<size_t>(&Replication::Options::copies, 0);
}

TEST_CASE("the fields of Spline::Options") {
  Fields<Spline::Options>()
      .then<size_t>(&Spline::Options::points, 0)
      .then<size_t>(&Spline::Options::workers, 0);
}

TEST_CASE("the fields of GradientCode::Options") {
  Fields<GradientCode::Options>()
      .then<size_t>(&GradientCode::Options::workers, 0)
      .then<size_t>(&GradientCode::Options::tolerate, 0)
      .then<size_t>(&GradientCode::Options::split, 1)
      .then<size_t>(&GradientCode::Options::subsets, 0)
      .then<size_t>(&GradientCode::Options::load, 0)
      .then<GradientCode::Construction>(&GradientCode::Options::construction,
                                        GradientCode::Construction::stable);
}

TEST_CASE("the fields of GradientCode::Sum") {
  Fields<GradientCode::Sum>()
      .then_empty<Values>(&GradientCode::Sum::values)
      .then<Status>(&GradientCode::Sum::status, Status::missing)
      .then<double>(&GradientCode::Sum::error_bound, 0);
}

TEST_CASE("the fields of Balance") {
  Fields<Balance>()
      .then<Balance::Rule>(&Balance::rule, Balance::Rule::dynamic)
      .then<size_t>(&Balance::grain, 1)
      .then_empty<Values>(&Balance::priorities)
      .then<bool>(&Balance::interleave, false)
      .then<size_t>(&Balance::copies_apart, 0);
}

TEST_CASE("the fields of RoundOptions") {
  Fields<RoundOptions>()
      .then<Duration>(&RoundOptions::deadline, 1s)
      .then<size_t>(&RoundOptions::wait_for, 0)
      .then_null<std::optional<double>>(&RoundOptions::tolerance)
      .then_null<std::function<void(const Refinement&)>>(&RoundOptions::subscriber)
      .then<Cancel>(&RoundOptions::cancel, Cancel::at_stop)
      .then<std::stop_token>(&RoundOptions::stop_token)
      .then<size_t>(&RoundOptions::output_width, 0)
      .then_null<std::function<double(Span)>>(&RoundOptions::task_cost);
}

TEST_CASE("the fields of Phases") {
  Fields<Phases>()
      .then<Duration>(&Phases::encode, 0ns)
      .then<Duration>(&Phases::collect, 0ns)
      .then<Duration>(&Phases::decode, 0ns)
      .then<Duration>(&Phases::dispatch, 0ns)
      .then<Duration>(&Phases::queueing, 0ns)
      .then<Duration>(&Phases::compute, 0ns)
      .then<Duration>(&Phases::transfer, 0ns)
      .then<Duration>(&Phases::waiting, 0ns);
}

TEST_CASE("the fields of Cost") {
  Fields<Cost>()
      .then<size_t>(&Cost::tasks_started, 0)
      .then<Seconds>(&Cost::worker_time, 0s)
      .then<Seconds>(&Cost::pool_time, 0s)
      .then<uint64_t>(&Cost::bytes, 0);
}

TEST_CASE("the fields of Refinement") {
  Fields<Refinement, Decoding>()
      .then<Duration>(&Refinement::at, 0ns)
      .then<size_t>(&Refinement::replies, 0)
      .then_null<std::optional<double>>(&Refinement::estimated_mse);
}

TEST_CASE("the fields of Outcome") {
  Fields<Outcome, Decoding>()
      .then<uint64_t>(&Outcome::round, 0)
      .then<Clock>(&Outcome::clock, Clock::wall)
      .then<StopReason>(&Outcome::stop_reason, StopReason::all)
      .then_null<std::optional<double>>(&Outcome::estimated_mse)
      .then<Duration>(&Outcome::submitted, 0ns)
      .then<Duration>(&Outcome::latency, 0ns)
      .then<Phases>(&Outcome::phases)
      .then<Cost>(&Outcome::cost)
      .then_empty<std::vector<Arrival>>(&Outcome::arrived)
      .then_empty<std::vector<Failure>>(&Outcome::failed)
      .then_empty<std::vector<TaskRecord>>(&Outcome::timeline)
      .then<size_t>(&Outcome::repeated_replies, 0)
      .then<size_t>(&Outcome::held_up_replies, 0);
}

// A user's classes. The first of each pair overrides only what it must, and the second the rest.

class FirstReply final : public Decoder {
 public:
  [[nodiscard]] Decoding decode(std::span<const Reply> replies) const override {
    return {.outputs = Matrix(1, 1, replies[0].values[0]), .status = {Status::exact}};
  }
};

class Twice : public Code {
 public:
  Twice() : Code(1, 2) {}

 private:
  [[nodiscard]] Encoding encode_batch(MatrixView inputs) const override {
    return {.tasks = Matrix(2, 1, inputs(0, 0)), .decoder = std::make_shared<FirstReply>()};
  }
};

class TwiceWithInputs final : public Twice {
 public:
  [[nodiscard]] bool needs_inputs() const override { return true; }
};

class Staircase : public DelayModel {
 public:
  [[nodiscard]] Draw draw(const DrawKey& key) const override {
    return {.time = 1ms * static_cast<int>(key.worker + 1)};
  }
};

class ShortStaircase final : public Staircase {
 public:
  void check_workers(size_t workers) const override {
    if (workers > 2) throw InputError("too many workers");
  }
};

class SendFirst : public Policy {
 public:
  void on_start(Control& round) override { round.dispatch(0, 0); }
};

class SendSecondToo final : public SendFirst {
 public:
  void on_reply(Control& round, const Arrival& arrival) override {
    if (arrival.task == 0) round.set_timer(5ms);
  }
  void on_failure(Control& round, const Failure&) override { round.request_estimate(); }
  void on_timer(Control& round) override { round.dispatch(TaskRange{1}, 1); }
  void on_estimate(Control& round, const Estimate&) override { round.stop(StopReason::enough); }
};

class Inline final : public Executor {
 public:
  void submit(std::vector<Job> jobs) override {
    for (Job& job : jobs) job.run();
  }
};

/// What a user would test a policy against.
class Recorder final : public Control {
 public:
  virtual ~Recorder() = default;

  [[nodiscard]] size_t tasks() const override { return 2; }
  [[nodiscard]] size_t workers() const override { return 2; }
  [[nodiscard]] size_t replies() const override { return 0; }
  [[nodiscard]] bool has_reply(size_t) const override { return false; }
  [[nodiscard]] double cost(TaskRange) const override { return 1; }
  [[nodiscard]] Forecast forecast(TaskRange, size_t) const override { return {}; }
  void dispatch(TaskRange range, size_t) override { dispatched += range.count; }
  void set_timer(Duration) override {}
  void request_estimate() override {}
  void stop(StopReason) override {}

  size_t dispatched = 0;
};

static_assert(is_a_code<Twice> && is_a_code<TwiceWithInputs>);

double twice(double x) { return 2 * x; }

TEST_CASE("a user's classes take part in a round") {
  Cluster cluster({.workers = 2,
                   .delay = std::make_shared<Staircase>(),
                   .clock = Clock::virtual_time,
                   .executor = std::make_shared<Inline>()});
  const Scheme first(Twice(), [] { return std::make_unique<SendFirst>(); });
  const Outcome one = compute(cluster, first, twice, Matrix{{3}});
  CHECK(one.outputs(0, 0) == 6);
  CHECK(one.latency == 1ms);

  const Scheme both(TwiceWithInputs(), [] { return std::make_unique<SendSecondToo>(); });
  CHECK(compute(cluster, both, twice, Matrix{{3}}).latency == 8ms);
  CHECK(both.code().needs_inputs());
  CHECK_FALSE(first.code().needs_inputs());
  CHECK_THROWS_AS(Cluster({.workers = 3, .delay = std::make_shared<ShortStaircase>()}), InputError);

  Recorder recorder;
  first.make_policy()->on_start(recorder);
  CHECK(recorder.dispatched == 1);
}

TEST_CASE("a function is made from each kind of callable") {
  const Values input{1, 2};
  const auto call = [&](const Function& f) { return f({.index = 7, .input = input}); };
  CHECK(call([](Span, const Task& task) { return task.index; }) == Values{7});
  CHECK(call([](Span x) { return std::array{x[1], x[0]}; }) == Values{2, 1});
  CHECK(call([](Values x) { return x; }) == input);
  CHECK(call(twice) == Values{2, 4});
}

TEST_CASE("async_compute takes a callback or another completion token") {
  boost::asio::io_context context;
  Cluster cluster(context, {.workers = 2, .clock = Clock::virtual_time});
  bool answered = false;
  async_compute(cluster, Twice(), twice, Matrix{{3}}, {},
                [&](const std::exception_ptr& error, const Outcome& outcome) {
                  answered = !error && outcome.has_answer();
                });
  std::future<Outcome> future =
      async_compute(cluster, Twice(), twice, Matrix{{4}}, {}, boost::asio::use_future);
  context.run();
  CHECK(answered);
  CHECK(future.get().outputs(0, 0) == 8);
}

TEST_CASE("default arguments keep their values") {
  CHECK(Matrix(1, 2)(0, 1) == 0);
  CHECK(Matrix{{1, 2}, {3, 4}}(1, 0) == 3);
  CHECK(RandomStream(1, Purpose{1}).bits() == RandomStream(1, Purpose{1}, 0, 0, 0).bits());
}

TEST_CASE("a key gives the numbers that it gave") {
  CHECK(DrawKey{1, 2, 3, 4}.stream().bits() == 0xeb2f4cb65556f1d);
}

}  // namespace
}  // namespace released
