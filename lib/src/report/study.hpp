// A report made of figures and tables. It is used for every result except a sweep of rounds.
#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace laggard {

struct Axis {
  /// With its unit.
  std::string label;
  bool logarithmic = false;
};

/// Curves and points over two numeric axes.
struct Plot {
  struct Point {
    double x = 0;
    double y = 0;
    /// The interval of y, if it has one.
    double low = NAN;
    double high = NAN;
    /// Shown when the pointer hovers over the point.
    std::string note;
  };
  enum class Style : std::uint8_t { line, marked_line, marks, dashed };
  struct Series {
    /// Series of one name have one colour and one shape throughout a study.
    std::string name;
    Style style = Style::marked_line;
    std::vector<Point> points;
  };
  /// A straight line across the plot, such as a goal.
  struct Rule {
    std::string label;
    double at = 0;
    bool vertical = false;
  };
  /// A ring and a label that highlight a point mentioned in the text.
  struct Callout {
    std::string label;
    double x = 0;
    double y = 0;
  };

  Axis x;
  Axis y;
  std::vector<Series> series;
  std::vector<Rule> rules;
  std::vector<Callout> callouts;
};

/// A grid of values, of which the least is marked as the best.
struct HeatMap {
  struct Cell {
    double x = 0;
    double y = 0;
    double value = 0;
    std::string note;
  };

  std::string x_label;
  std::string y_label;
  std::string value_label;
  /// The cells have integer coordinates, and the grid may have gaps.
  std::vector<Cell> cells;
};

/// Horizontal bars, each a stack of the same parts.
struct Stacks {
  struct Bar {
    std::string name;
    std::vector<double> values;
  };

  std::string value_label;
  std::vector<std::string> parts;
  std::vector<Bar> bars;
};

/// What each worker does over time.
struct Lanes {
  struct Span {
    std::size_t lane = 0;
    double from = 0;
    double to = 0;
    /// Spans of one kind are drawn alike.
    std::string kind;
    std::string note;
  };

  std::string time_label;
  /// Where the time axis ends, so that several figures can share it.
  double end = 0;
  std::vector<std::string> lanes;
  std::vector<Span> spans;
};

struct TextTable {
  std::vector<std::string> header;
  std::vector<std::vector<std::string>> rows;
};

/// A command for the reader to copy.
struct Listing {
  std::string text;
};

struct Figure {
  std::string title;
  /// How to read it, and which clock made it.
  std::string caption;
  std::variant<Plot, HeatMap, Stacks, Lanes, TextTable, Listing> content;
};

struct Section {
  std::string title;
  std::string text;
  std::vector<Figure> figures;
};

struct Study {
  std::string title;
  std::string description;
  /// What was found, a sentence or two each.
  std::vector<std::string> findings;
  std::vector<std::string> warnings;
  std::vector<Section> sections;
};

}  // namespace laggard
