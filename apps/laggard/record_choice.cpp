#include "record_choice.hpp"

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include <fmt/ranges.h>

#include "core/golden_sequence.hpp"
#include "core/require.hpp"
#include "core/text.hpp"
#include "round/schemes.hpp"

namespace laggard::cli {
namespace {

namespace fs = std::filesystem;

struct Found {
  /// The coded file.
  std::string name;
  CodingRecord record;
  fs::file_time_type written;
};

/// The flags that define a code, apart from its sizes.
std::string code_flags(const RunSettings& settings) {
  const auto words = changed_flags<&RunSettings::scheme>(settings, [](const Setting& setting) {
    return setting.has(Trait::code) && setting.has(Trait::scheme_option);
  });
  return fmt::format("{}", fmt::join(words, " "));
}

std::string unless_unrelated(const Found& found) {
  return fmt::format(". If the replies have nothing to do with {}, add --no-record", found.name);
}

class RecordChoice {
 public:
  RecordChoice(const Arguments& arguments, MatrixView inputs, const RunSettings& plain)
      : arguments_(arguments),
        inputs_(inputs),
        plain_(plain),
        knows_points_(arguments.has("points") || inputs.rows() > 0) {}

  /// Whether a record that is merely near the replies could be theirs.
  [[nodiscard]] bool could_apply(const Found& found) const {
    if (found.record.tasks() != plain_.workers) return false;
    // Replies cannot be older than their tasks, so flags are not held against a later record.
    return !knows_points_ || (found.record.settings.points == plain_.points && is_older(found));
  }

  /// Says why no nearby record applies, and what is assumed instead. Refuses if one of them fits
  /// the replies in all but their number, as it does when the missing ones were deleted.
  void explain_absence(const std::vector<Found>& nearby) const {
    bool confirms_scheme = false;
    for (const Found& found : nearby) {
      if (knows_points_ && found.record.settings.points != plain_.points) continue;
      if (found.record.tasks() == plain_.workers) {
        confirms_scheme |= found.record.settings.scheme == plain_.scheme;
        continue;
      }
      const std::string message = size_mismatch(found) + unless_unrelated(found);
      RunSettings settings = merged(found);
      settings.workers = found.record.settings.workers;
      require(arguments_.has("workers") || !is_older(found) || !gives_tasks(settings, found.record),
              "{}", message);
      warn(message);
    }
    if (knows_points_ && !arguments_.has("scheme") && !confirms_scheme) {
      note(
          fmt::format("no record from encode fits {}, so decode assumes {}; if encode used another "
                      "scheme, give --scheme or --coded",
                      plain_.input, code_flags(plain_)));
    }
  }

  void check_sizes(const Found& found) const {
    require(found.record.tasks() == plain_.workers, "{}", size_mismatch(found));
    require(!knows_points_ || found.record.settings.points == plain_.points,
            "{} was encoded from {}, not {}", found.name,
            counted(found.record.settings.points, "input"), plain_.points);
  }

  [[nodiscard]] bool flags_alone_fit(const Found& found) const {
    return knows_points_ && gives_tasks(plain_, found.record);
  }

  /// The record's settings under the flags.
  [[nodiscard]] RunSettings merged(const Found& found) const {
    RunSettings settings = arguments_.apply_to(found.record.settings);
    settings.workers = plain_.workers;
    settings.no_header = plain_.no_header;
    settings.ignore_columns = plain_.ignore_columns;
    return settings;
  }

  [[nodiscard]] bool gives_tasks(const RunSettings& settings, const CodingRecord& record) const {
    if (inputs_.rows() == 0) return same_code(settings, record.settings);
    const auto layout = fingerprint(settings, inputs_);
    return layout && layout->matches(record.layout);
  }

  /// Curve codes on the same nodes can decode one another's replies, only less well.
  [[nodiscard]] bool differs_only_in_its_curve(const Found& found) const {
    RunSettings settings = merged(found);
    const auto is_curve = [](const RunSettings& s) {
      return description_of(s).layout == TaskLayout::curve;
    };
    if (!is_curve(settings) || !is_curve(found.record.settings)) return false;
    settings.scheme = found.record.settings.scheme;
    return gives_tasks(settings, found.record);
  }

  [[nodiscard]] std::string contradiction(const Found& found) const {
    const RunSettings& recorded = found.record.settings;
    if (inputs_.rows() > 0 && !gives_tasks(recorded, found.record)) {
      return fmt::format(
          "{} does not give the tasks in {}; --inputs needs what was encoded, {}, in its order and "
          "with all of its digits",
          arguments_.get("inputs"), found.name, recorded.input);
    }
    return fmt::format(
        "{} was encoded with {}, whose tasks are not those of {}; leave those flags out",
        found.name, code_flags(recorded), code_flags(merged(found)));
  }

 private:
  [[nodiscard]] bool is_older(const Found& found) const {
    return found.written <= fs::last_write_time(plain_.input);
  }

  [[nodiscard]] std::string size_mismatch(const Found& found) const {
    return fmt::format(
        "{} has {}, but {} had {}; keep a row for each worker, with NaN for a missing reply",
        plain_.input, counted(plain_.workers, "row"), found.name,
        counted(found.record.tasks(), "task"));
  }

  /// Nothing if the settings make no code, as when an option that the record has is left out.
  static std::optional<TaskFingerprint> fingerprint(const RunSettings& settings,
                                                    MatrixView inputs) {
    try {
      return TaskFingerprint::of(inputs, make_code(settings)->encode(inputs).tasks);
    } catch (const InputError&) {
      return std::nullopt;
    }
  }

  /// Options that only concern the decoder may differ, so this compares what they make of a batch.
  static bool same_code(const RunSettings& a, const RunSettings& b) {
    if (code_flags(a) == code_flags(b)) return true;
    Matrix probe(b.points, 1);
    for (std::size_t k = 0; k < b.points; ++k) probe(k, 0) = golden_sequence(k);
    const auto first = fingerprint(a, probe);
    const auto second = fingerprint(b, probe);
    return first && second && first->matches(*second);
  }

  const Arguments& arguments_;
  MatrixView inputs_;
  RunSettings plain_;
  bool knows_points_;
};

/// The record that the user has pointed to, if any.
std::optional<Found> named_record(const Arguments& arguments) {
  const std::string coded = arguments.get(arguments.has("coded") ? "coded" : "input");
  const fs::path path =
      coded.ends_with(CodingRecord::suffix) ? fs::path(coded) : CodingRecord::beside(coded);
  std::error_code ignored;
  if (fs::exists(path, ignored)) return Found{coded, CodingRecord::read(path)};
  require(
      !arguments.has("coded"),
      "there is no {}, which encode writes beside its output; without it, leave --coded out and "
      "give the scheme and its options",
      path.string());
  return std::nullopt;
}

/// The records in the directory of the replies, the newest first.
std::vector<Found> nearby_records(const fs::path& replies) {
  std::error_code ignored;
  if (!fs::is_regular_file(replies, ignored)) return {};
  std::vector<Found> found;
  for (const auto& file : fs::directory_iterator(fs::absolute(replies).parent_path(), ignored)) {
    const fs::path name = replies.parent_path() / file.path().filename();
    if (!name.string().ends_with(CodingRecord::suffix)) continue;
    found.push_back({(name.parent_path() / name.stem().stem()).string(), CodingRecord::read(name),
                     file.last_write_time(ignored)});
  }
  std::ranges::sort(found, std::greater(), &Found::written);
  return found;
}

}  // namespace

TableLayout recorded_layout(const Arguments& arguments) {
  if (arguments.has("no-record")) return {};
  const std::optional<Found> named = named_record(arguments);
  for (const Found& found : named ? std::vector{*named} : nearby_records(arguments.get("input"))) {
    const RunSettings& recorded = found.record.settings;
    if (fs::path(recorded.input).filename() == fs::path(arguments.get("inputs")).filename())
      return recorded.table_layout();
  }
  return {};
}

std::optional<CodingRecord> follow_record(const Arguments& arguments, MatrixView inputs,
                                          RunSettings& settings) {
  if (arguments.has("no-record")) {
    require(!arguments.has("coded"),
            "--coded names a record, and --no-record ignores it; give one of them");
    return std::nullopt;
  }
  const RecordChoice choice(arguments, inputs, settings);
  const std::optional<Found> named = named_record(arguments);
  if (named) choice.check_sizes(*named);
  const std::vector<Found> records = named ? std::vector{*named} : nearby_records(settings.input);
  std::vector<Found> candidates = records;
  if (!named)
    std::erase_if(candidates, [&](const Found& found) { return !choice.could_apply(found); });
  if (candidates.empty()) {
    choice.explain_absence(records);
    return std::nullopt;
  }

  std::vector<const Found*> fitting;
  for (const Found& found : candidates) {
    if (choice.flags_alone_fit(found)) return found.record;
    if (choice.gives_tasks(choice.merged(found), found.record)) fitting.push_back(&found);
  }
  if (fitting.empty()) {
    const Found& newest = candidates.front();
    const std::string message =
        choice.contradiction(newest) + (named ? "" : unless_unrelated(newest));
    require(!named && choice.differs_only_in_its_curve(newest), "{}", message);
    warn(message);
    return std::nullopt;
  }

  const Found& found = *fitting.front();
  settings = choice.merged(found);
  for (const Found* other : fitting) {
    require(other->record.settings.points == settings.points &&
                choice.gives_tasks(settings, other->record),
            "{} could be the replies to {} or to {}; say which with --coded", settings.input,
            found.name, other->name);
  }
  note(fmt::format("decoding {} with {}, as recorded for {}", counted(settings.points, "input"),
                   code_flags(settings), found.name));
  return found.record;
}

}  // namespace laggard::cli
