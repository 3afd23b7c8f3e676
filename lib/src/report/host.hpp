#pragma once

#include <cstddef>
#include <string>

namespace laggard {

/// The machine that made some figures. It leaves out the machine's name, as results get published.
struct Host {
  std::string system;
  std::string cpu;
  std::size_t cores = 0;
};

[[nodiscard]] Host this_host();

}  // namespace laggard
