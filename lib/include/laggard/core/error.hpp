#pragma once

#include <stdexcept>

namespace laggard {

/// Something failed at run time, such as a write to a full disk. The message is a sentence for
/// the user.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An option, an argument or a file is wrong. The message names the cause.
class InputError : public Error {
 public:
  using Error::Error;
};

}  // namespace laggard
