#include "demo/admission.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "core/text.hpp"

namespace laggard::demo {

bool is_own_host(std::string_view host, std::string_view address, std::uint16_t port,
                 bool loopback) {
  const std::string suffix = ':' + std::to_string(port);
  if (host.ends_with(suffix)) {
    host.remove_suffix(suffix.size());
  } else if (port != 80) {
    return false;
  }
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  return host == address || (loopback && lower_case(host) == "localhost");
}

bool is_own_origin(std::string_view origin, std::string_view host) {
  return origin.empty() || lower_case(origin) == "http://" + lower_case(host);
}

bool RateLimit::admits(std::chrono::steady_clock::time_point now) {
  const std::chrono::duration<double> elapsed = now - std::exchange(last_, now);
  tokens_ = std::min(tokens_ + elapsed.count() * per_second_, 2 * per_second_);
  if (tokens_ < 1) return false;
  tokens_ -= 1;
  return true;
}

}  // namespace laggard::demo
