#include "report/run/coding_json.hpp"

#include "report/json.hpp"

namespace laggard {

bool concerns_coding(const Setting& setting) {
  return setting.has(Trait::code | Trait::limit) ||
         setting.is<&RunSettings::no_header, &RunSettings::ignore_columns>();
}

std::string coding_json(const RunSettings& settings, MatrixView result, const Decoded& decoded) {
  Json json = versioned({{"config", {{"input", settings.input}}}});
  json["config"].update(config_json(settings, concerns_coding));
  json["rows"] = result.rows();
  json["width"] = result.cols();
  if (decoded.decoding != nullptr) {
    json["arrived"] = std::vector(decoded.arrived.begin(), decoded.arrived.end());
    for (const Status status : decoded.decoding->status) {
      json["status"].push_back(name_of(status));
    }
    json["estimated_errors"] = decoded.decoding->estimated_errors;
    json["suspects"] = decoded.decoding->suspects;
  }
  return dump(json, 2);
}

}  // namespace laggard
