#include "report/json.hpp"

#include <cmath>

#include "core/overloaded.hpp"
#include "core/text.hpp"
#include "report/host.hpp"

namespace laggard {

Json value_json(const SettingValue& value) {
  return std::visit(Overloaded{[](std::monostate) { return Json(); },
                               [](const auto& plain) { return Json(plain); }},
                    value);
}

Json number_json(double value) {
  const bool whole = std::abs(value) < 0x1p53 && value == std::trunc(value);
  return whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

Json host_json() {
  const Host host = this_host();
  return {{"system", host.system}, {"cpu", host.cpu}, {"cores", host.cores}};
}

Json& figure_in(Json& object, std::string_view name) {
  return name.starts_with("latency_") ? object["latency_ms"][std::string(split(name, '_').at(1))]
                                      : object[std::string(name)];
}

Json versioned(const Json& rest) {
  Json json{{"schema", 1}, {"version", LAGGARD_VERSION}};
  json.update(rest);
  return json;
}

std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace laggard
