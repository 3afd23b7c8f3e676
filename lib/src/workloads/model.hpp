// A function as experiments hold it, and the second models that go with one.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <laggard/runtime/executor.hpp>
#include <laggard/runtime/function.hpp>

#include "numerics/rows.hpp"

namespace laggard {

/// What a model is told of its inputs.
struct InputType {
  /// Of one input.
  std::vector<std::size_t> shape;
  bool is_single = false;
  /// For a parity model, how many inputs each is the sum of.
  std::size_t group = 0;
};

/// From several inputs to the values of each.
using BatchFunction = std::function<std::vector<std::vector<double>>(const Rows& inputs)>;

struct Model : Function {
  using Function::Function;
  Model(Function f) : Function(std::move(f)) {}

  /// A model whose single calls are batches of one.
  [[nodiscard]] static Model of_batches(const BatchFunction& call);

  /// The values for each input, in one call if the model takes batches.
  [[nodiscard]] std::vector<std::vector<double>> each(const Rows& inputs) const;

  /// Whether it is a user's. The built-in ones are too quick to be worth a memo.
  [[nodiscard]] bool is_users() const { return !first_output.empty(); }

  /// Set if one call for many inputs is quicker than a call for each.
  BatchFunction batched;
  /// For a user's model, its values for the first input when it was loaded. If a later call gives
  /// others, the model is random or has been changed.
  std::vector<double> first_output;
  /// As text, if it is known to have several axes.
  std::string output_shape;
};

/// Computes the jobs that start together in one call of each model. It blocks the event loop, so it
/// is only for the virtual clock.
[[nodiscard]] std::shared_ptr<Executor> make_batching_executor(Model f,
                                                               std::optional<Model> helper);

/// The second models of one `f`, each loaded and timed once. Any thread may use it.
class Helpers {
 public:
  /// `group` is 0 for a backup model. An empty name asks for a built-in model.
  using Load = std::function<Model(const std::string& name, std::size_t group, MatrixView input)>;

  /// The models are tried on `input`. Those of the kind `twin` cost what `f` does.
  Helpers(Model f, std::vector<double> input, Load load, std::string twin = {})
      : f_(std::move(f)),
        input_(std::move(input)),
        load_(std::move(load)),
        twin_(std::move(twin)) {}

  /// Throws InputError unless the model loads, and returns `output_width` values.
  [[nodiscard]] Model get(const std::string& name, std::size_t group, std::size_t output_width);
  /// What a call of a model that has been got costs on this host, in calls of `f`.
  [[nodiscard]] double cost(const std::string& name, std::size_t group);

 private:
  struct Entry {
    Model model;
    std::optional<double> cost;
  };

  Model f_;
  std::vector<double> input_;
  Load load_;
  std::string twin_;
  std::mutex mutex_;
  std::map<std::pair<std::string, std::size_t>, Entry> entries_;
};

}  // namespace laggard
