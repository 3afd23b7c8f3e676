#include "report/saved_results.hpp"

#include <string_view>

#include "core/limits.hpp"
#include "core/require.hpp"
#include "io/bytes.hpp"
#include "report/json.hpp"

namespace laggard {
namespace {

// Each shape is an example of valid JSON. A list shows one item, and a key that ends in '?' is
// optional. A number may also be null, because NaN is written as null.
constexpr std::string_view results_shape = R"({
  "version": "", "kind": "", "host": {"system": "", "cpu": "", "cores": 0},
  "study": {
    "title": "", "description": "", "findings": [""], "warnings": [""],
    "sections": [{"title": "", "text": "",
                  "figures": [{"title": "", "caption": "", "content": {"type": ""}}]}]}})";

constexpr std::string_view content_shapes = R"({
  "plot": {
    "x": {"label": "", "logarithmic": false}, "y": {"label": "", "logarithmic": false},
    "series": [{"name": "", "style": "",
                "points": [{"x": 0, "y": 0, "low?": 0, "high?": 0, "note?": ""}]}],
    "rules": [{"label": "", "at": 0, "vertical": false}],
    "callouts": [{"label": "", "x": 0, "y": 0}]},
  "heat_map": {
    "x_label": "", "y_label": "", "value_label": "",
    "cells": [{"x": 0, "y": 0, "value": 0, "note?": ""}]},
  "stacks": {"value_label": "", "parts": [""], "bars": [{"name": "", "values": [0]}]},
  "lanes": {
    "time_label": "", "end": 0, "lanes": [""],
    "spans": [{"lane": 0, "from": 0, "to": 0, "kind": "", "note?": ""}]},
  "table": {"header": [""], "rows": [[""]]},
  "listing": {"text": ""}})";

void check_shape(const Json& json, const Json& shape, const std::string& path,
                 const std::string& name) {
  const bool alike =
      shape.is_number() ? json.is_number() || json.is_null() : json.type() == shape.type();
  require(alike, "{} is damaged: {} must be of type {}, not {}", name, path, shape.type_name(),
          json.type_name());
  if (shape.is_array()) {
    for (std::size_t i = 0; i < json.size(); ++i) {
      check_shape(json[i], shape.front(), fmt::format("{}[{}]", path, i), name);
    }
  } else if (shape.is_object()) {
    for (const auto& entry : shape.items()) {
      const std::string key = entry.key().substr(0, entry.key().find('?'));
      const std::string inner = path.empty() ? key : fmt::format("{}.{}", path, key);
      if (json.contains(key)) {
        check_shape(json[key], entry.value(), inner, name);
      } else {
        require(entry.key().ends_with('?'), "{} is damaged: {} is missing", name, inner);
      }
    }
  }
}

void check_study(const Json& results, const std::string& name) {
  check_shape(results, Json::parse(results_shape), "", name);
  const Json shapes = Json::parse(content_shapes);
  const Json& sections = results["study"]["sections"];
  for (std::size_t s = 0; s < sections.size(); ++s) {
    const Json& figures = sections[s]["figures"];
    for (std::size_t f = 0; f < figures.size(); ++f) {
      const Json& content = figures[f]["content"];
      const std::string path = fmt::format("study.sections[{}].figures[{}].content", s, f);
      const auto type = content["type"].get<std::string>();
      require(shapes.contains(type), "{} is damaged: {} has the unknown type {}", name, path,
              content["type"].dump());
      check_shape(content, shapes[type], path, name);
    }
  }
}

/// Checks the keys that the report page needs. `at` throws if one is missing.
void check_sweep(const Json& json, const std::string& name) {
  for (const char* list : {"plot", "warnings", "findings", "differences", "slopes", "cells"}) {
    require(json.at(list).is_array(), "{}: {} is not a list", name, list);
  }
  require(!json["cells"].empty(), "{} has no cells", name);
  for (const Json& cell : json["cells"]) {
    for (const char* key : {"series", "at", "config", "metrics", "latency_tail", "warnings"}) {
      require(!cell.at(key).is_null(), "{}: a cell has no {}", name, key);
    }
  }
}

}  // namespace

std::string read_results_json(const std::filesystem::path& path) {
  const std::string name = path;
  const std::string text = read_bytes(path, default_max_memory());
  try {
    const Json json = parse_json({text}, name);
    require(json.is_object() && json.contains("schema") &&
                (json.contains("cells") || json.contains("kind")),
            "{} is not the results.json of a sweep or a study", name);
    require(json["schema"] == results_schema,
            "{} has schema {}, not the number {}; a later format needs a later Laggard", name,
            json["schema"].dump(), results_schema);
    if (json.contains("kind")) {
      check_study(json, name);
    } else {
      check_sweep(json, name);
    }
    return dump(json, -1);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();  // "[json.exception.kind] cause"
    refuse("{} is damaged: {}", name, message.substr(message.find(' ') + 1));
  }
}

}  // namespace laggard
