#include "report/study_check.hpp"

#include <string_view>

#include "core/require.hpp"

namespace laggard {
namespace {

// A shape is an example: a list shows one item, a key that ends in '?' may be absent, and a number
// may be null, as NaN is written.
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

}  // namespace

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

}  // namespace laggard
