#include "report/json.hpp"

#include "core/overloaded.hpp"
#include "report/host.hpp"

namespace laggard {

Json value_json(const SettingValue& value) {
  return std::visit(Overloaded{[](std::monostate) { return Json(); },
                               [](const auto& plain) { return Json(plain); }},
                    value);
}

Json config_json(const RunSettings& settings) {
  Json config;
  for (const Setting& setting : all_settings()) {
    config[setting.key()] = value_json(setting.get(settings));
  }
  return config;
}

Json host_json() {
  const Host host = this_host();
  return {{"system", host.system}, {"cpu", host.cpu}, {"cores", host.cores}};
}

std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace laggard
