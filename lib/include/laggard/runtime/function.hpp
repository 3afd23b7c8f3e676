#pragma once

#include <concepts>
#include <functional>
#include <iterator>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <laggard/runtime/task.hpp>

namespace laggard {

/// The `f` that workers compute. It is made from any callable that takes, in order of preference,
///
///     (std::span<const double> input, const Task& task)
///     (std::span<const double> input)
///     (std::vector<double> input)
///     (double x)                            applied to each coordinate
///
/// and returns a number or a range of them. Copies share the callable. It is called from several
/// threads at once, and a straggler may call it after its round has ended.
class Function {
 public:
  template <class F>
  requires(!std::derived_from<F, Function>) Function(F f)
      : call_([shared = std::make_shared<F>(std::move(f))](const Task& task) {
          return call(*shared, task);
        }) {}

  [[nodiscard]] std::vector<double> operator()(const Task& task) const { return call_(task); }

 private:
  template <class F>
  static std::vector<double> call(F& f, const Task& task) {
    using Input = std::span<const double>;
    if constexpr (std::invocable<F&, Input, const Task&>) {
      return to_values(f(task.input, task));
    } else if constexpr (std::invocable<F&, Input>) {
      return to_values(f(task.input));
    } else if constexpr (std::invocable<F&, std::vector<double>>) {
      return to_values(f(to_values(task.input)));
    } else {
      static_assert(std::invocable<F&, double>, "f must take a span, a vector or a double");
      std::vector<double> values = to_values(task.input);
      for (double& value : values) value = f(value);
      return values;
    }
  }

  template <class Result>
  static std::vector<double> to_values(Result result) {
    if constexpr (std::same_as<Result, std::vector<double>>) {
      return result;
    } else if constexpr (std::is_arithmetic_v<Result>) {
      return {static_cast<double>(result)};
    } else {
      return std::vector<double>(std::begin(result), std::end(result));
    }
  }

  std::function<std::vector<double>(const Task&)> call_;
};

}  // namespace laggard
