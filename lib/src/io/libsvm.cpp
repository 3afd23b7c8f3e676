#include "io/libsvm.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>

#include "core/require.hpp"
#include "io/cell.hpp"

namespace laggard {
namespace {

constexpr std::size_t max_index = std::numeric_limits<std::int32_t>::max();
/// For the memory check. Sparse rows need no memory per column, but a model trained on them keeps
/// several doubles for each column.
constexpr std::size_t bytes_per_feature = 8 * sizeof(double);

/// Removes the first line from `text`, and returns it without its comment.
std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line.substr(0, line.find('#'));
}

/// Removes the first word from `line`, and returns it. It is empty if there is none.
std::string_view take_word(std::string_view& line) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  const auto first = std::ranges::find_if_not(line, is_blank);
  const auto end = std::find_if(first, line.end(), is_blank);
  line = {end, line.end()};
  return {first, end};
}

bool looks_like_entry(std::string_view word) {
  const std::size_t colon = word.find(':');
  if (colon == std::string_view::npos || colon == 0 ||
      word.find_first_of(":,;|\"", colon + 1) != std::string_view::npos)
    return false;
  return word.starts_with("qid:") || word.find_first_not_of("-0123456789") == colon;
}

/// This also accepts a list of labels, or an index:value entry in place of the label, so that the
/// parser can report these mistakes precisely.
bool looks_like_label(std::string_view word) {
  return parse_cell(word.substr(0, word.find_first_of(",:"))) && !word.ends_with(',');
}

class Parser {
 public:
  Parser(std::string_view name, MemoryBudget budget) : name_(name), budget_(budget) {}

  Libsvm parse(std::string_view text) {
    reserve(text);
    for (line_ = 1; !text.empty(); ++line_) read_line(take_line(text));
    require(file_.values.cols() > 0, "{} has labels, but no features", name_);
    if (file_.first_index == 1) file_.values.drop_first_column();
    return std::move(file_);
  }

 private:
  using Entry = std::pair<std::size_t, double>;

  [[noreturn]] void refuse_line(std::string_view complaint) const {
    refuse("{}, line {}: {}", name_, line_, complaint);
  }

  void reserve(std::string_view text) {
    const std::size_t rows = std::ranges::count(text, '\n') + 1;
    const std::size_t entries = std::ranges::count(text, ':');
    budget_ = budget_.holding(text).holding(SparseRows::bytes_for(rows, entries) +
                                            bytes_of(rows, sizeof(std::string)));
    budget_.check(name_, 0);
    file_.values.reserve(rows, entries);
    file_.labels.reserve(rows);
  }

  void read_line(std::string_view line) {
    const std::string_view label = take_word(line);
    if (label.empty()) return;
    check_label(label);
    file_.labels.emplace_back(label);

    const std::size_t entries = std::ranges::count(line, ':');
    budget_.check(name_, bytes_of(entries, sizeof(Entry)));
    row_.clear();
    row_.reserve(entries);
    for (auto word = take_word(line); !word.empty(); word = take_word(line)) {
      if (!word.starts_with("qid:")) row_.push_back(read_entry(word));
    }
    std::ranges::sort(row_);
    if (const auto twice = std::ranges::adjacent_find(row_, {}, &Entry::first);
        twice != row_.end()) {
      refuse_line(fmt::format("the index {} comes twice; keep one of its values", twice->first));
    }
    if (!row_.empty()) {
      if (row_.front().first == 0) file_.first_index = 0;
      check_width(row_.back().first);
    }
    for (const auto& [index, value] : row_) file_.values.add(index, value);
    file_.values.end_row();
  }

  void check_label(std::string_view label) const {
    if (label.find(',') != std::string_view::npos) {
      refuse_line(fmt::format("{} is several labels; give each row one", excerpt(label)));
    }
    if (!std::isfinite(parse_cell(label, DecimalMark::point).value_or(NAN))) {
      refuse_line(fmt::format("{} is no label; start the line with its class, as in +1 3:0.5",
                              excerpt(label)));
    }
  }

  [[nodiscard]] Entry read_entry(std::string_view word) const {
    const std::size_t colon = word.find(':');
    if (colon == std::string_view::npos) {
      refuse_line(fmt::format("{} is no index:value; write one like 3:0.5, with no blanks in it",
                              excerpt(word)));
    }
    std::size_t index = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + colon, index);
    if (error != std::errc() || end != word.data() + colon || index > max_index) {
      refuse_line(fmt::format("the index of {} must be a whole number from 0 to {}", excerpt(word),
                              max_index));
    }
    const std::string_view number = word.substr(colon + 1);
    const auto value = parse_cell(number, DecimalMark::point);
    if (!value || !std::isfinite(*value) || number.find(',') != std::string_view::npos) {
      refuse_line(fmt::format("the value of {} must be a finite number, such as -12.5 or 1e-3",
                              excerpt(word)));
    }
    return {index, *value};
  }

  void check_width(std::size_t highest) const {
    if (highest < file_.values.cols()) return;
    budget_.check(fmt::format("{}, line {}: a model with the index {}", name_, line_, highest),
                  bytes_of(highest, bytes_per_feature));
  }

  std::string_view name_;
  MemoryBudget budget_;
  std::size_t line_ = 0;
  std::vector<Entry> row_;
  Libsvm file_;
};

}  // namespace

bool is_libsvm(std::string_view text) {
  // A row may have only a label, so the first line that has a second word decides.
  while (!text.empty()) {
    std::string_view line = take_line(text);
    const std::string_view label = take_word(line);
    if (!label.empty() && !looks_like_label(label)) return false;
    if (const auto word = take_word(line); !word.empty()) return looks_like_entry(word);
  }
  return false;
}

Libsvm parse_libsvm(std::string_view text, std::string_view name, MemoryBudget budget) {
  return Parser(name, budget).parse(text);
}

}  // namespace laggard
