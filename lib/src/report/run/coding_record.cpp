#include "report/run/coding_record.hpp"

#include <cmath>

#include "core/limits.hpp"
#include "core/require.hpp"
#include "io/bytes.hpp"
#include "report/json.hpp"
#include "report/run/coding_json.hpp"

namespace laggard {
namespace {

constexpr int record_schema = 1;

bool is_recorded(const Setting& setting) {
  return concerns_coding(setting) && !setting.has(Trait::limit);
}

CodingRecord record_from(const Json& json) {
  require(json.at("schema") == record_schema, "it has schema {}, and this version reads {}",
          json.at("schema").dump(), record_schema);
  CodingRecord record{.input_offset = json.at("input_offset")};
  record.settings.input = json.at("input");
  for (const auto& [key, value] : json.at("config").items()) {
    const auto* setting = find_setting<RunSettings>(key);
    require(setting != nullptr && is_recorded(*setting), "'{}' is no option of a code", key);
    if (value.is_null()) continue;
    setting->set(record.settings, value.is_string() ? value.get<std::string>() : value.dump());
  }
  for (const Json& input : json.at("layout").at("copy_of")) {
    record.layout.copy_of.push_back(input.is_null() ? std::nullopt
                                                    : std::optional(input.get<std::size_t>()));
  }
  json.at("layout").at("positions").get_to(record.layout.positions);
  record.layout.input_positions = json.at("layout").value("input_positions", std::vector<double>());
  require(record.input_offset >= 1 && record.layout.copy_of.size() == record.tasks(),
          "its parts do not fit together");
  return record;
}

}  // namespace

CodingRecord CodingRecord::read(const std::filesystem::path& path) {
  const std::string text = read_bytes(path, default_max_memory());
  const auto broken = [&](const std::exception& error) {
    return InputError(
        fmt::format("{} is not a record as encode writes it: {}; encode again, or add "
                    "--no-record and give the scheme and its options",
                    path.string(), error.what()));
  };
  try {
    return record_from(parse_json({text}, "it"));
  } catch (const Json::exception& error) {
    throw broken(error);
  } catch (const InputError& error) {
    throw broken(error);
  }
}

std::string CodingRecord::json() const {
  const auto rounded = [](double position) { return std::round(position * 1e6) / 1e6; };
  Json json{{"schema", record_schema},
            {"version", LAGGARD_VERSION},
            {"input", settings.input},
            {"config", config_json(settings, is_recorded)},
            {"input_offset", input_offset}};
  for (std::size_t task = 0; task < tasks(); ++task) {
    const auto& input = layout.copy_of[task];
    json["layout"]["copy_of"].push_back(input ? Json(*input) : Json());
    json["layout"]["positions"].push_back(rounded(layout.positions[task]));
  }
  for (const double position : layout.input_positions)
    json["layout"]["input_positions"].push_back(rounded(position));
  return dump(json, -1);
}

}  // namespace laggard
