#pragma once

#include <sys/types.h>

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include "workloads/model.hpp"

namespace laggard {

/// Which Python runs models unless LAGGARD_PYTHON names one. At first it is python3.
void set_default_python(std::string program);

/// A Python process that has loaded a user's model; model_host.py is the other side. So Laggard
/// links neither Python nor ONNX Runtime, and outlives a model that crashes.
///
/// Any thread may call it, and calls overlap.
class ModelHost {
 public:
  /// `spec` is onnx:FILE or python:FILE:NAME. Throws InputError if that does not load.
  ModelHost(std::string spec, const InputType& inputs);

  struct Answer {
    /// Those of each input in turn.
    std::vector<double> values;
    /// Whether each output is a vector, as a classifier's is.
    bool are_scores = false;
    /// That of an output, if it has several axes.
    std::string shape;
  };
  /// Throws InputError with what the model raised.
  [[nodiscard]] Answer call(const Rows& inputs);

  /// The relative error of an input as the model gets it.
  [[nodiscard]] double input_rounding() const { return input_rounding_; }
  /// Sentences on what has been assumed of the model so far.
  [[nodiscard]] std::vector<std::string> notes();

 private:
  /// Ends the process, also if the constructor throws.
  struct Process {
    Process() = default;
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    pid_t id = 0;
    std::vector<int> sockets;
  };

  void start(const InputType& inputs);
  [[nodiscard]] Answer exchange(int socket, const Rows& inputs);

  std::string spec_;
  Process process_;
  double input_rounding_ = 0;

  std::mutex mutex_;
  std::condition_variable freed_;
  std::vector<int> idle_sockets_;
  std::vector<std::string> notes_;
};

}  // namespace laggard
