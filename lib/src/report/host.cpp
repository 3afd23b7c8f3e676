#include "report/host.hpp"

#include <sys/utsname.h>

#include <fstream>
#include <thread>

#include "core/text.hpp"

namespace laggard {

Host this_host() {
  utsname names{};
  uname(&names);
  Host host{.system = std::string(names.sysname) + ' ' + names.machine,
            .cpu = names.machine,
            .cores = std::thread::hardware_concurrency()};
  std::ifstream cpu_info("/proc/cpuinfo");
  for (std::string line; std::getline(cpu_info, line);) {
    if (line.starts_with("model name")) host.cpu = trim(line.substr(line.find(':') + 1));
  }
  return host;
}

}  // namespace laggard
