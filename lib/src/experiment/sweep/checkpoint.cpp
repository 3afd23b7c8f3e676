#include "experiment/sweep/checkpoint.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <zlib.h>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "io/bytes.hpp"
#include "io/output_file.hpp"

namespace laggard {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view unchecked_signature = "laggard checkpoint 1";

std::string signature_of(std::string_view content) {
  const auto* bytes = reinterpret_cast<const Bytef*>(content.data());
  return fmt::format("laggard checkpoint 2 {:08x}", crc32_z(0, bytes, content.size()));
}

/// Removes the first line from `text`, and returns it.
std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::string one_line(std::string key) {
  std::ranges::replace(key, '\n', ' ');
  return key;
}

/// Sixteen hexadecimal digits that are the same on every host and in every release.
std::string fingerprint(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
  for (const unsigned char byte : bytes) hash = (hash ^ byte) * 0x100000001b3;
  return fmt::format("{:016x}", hash);
}

Checkpoints::Names score_columns() {
  Checkpoints::Names names = names_of(score_fields());
  names.emplace_back("round");
  names.emplace_back("stop_reason");
  return names;
}

}  // namespace

std::string FileFingerprints::of(const std::vector<std::string>& files) {
  std::string text;
  for (const std::string& file : files) {
    if (!fs::is_regular_file(file)) continue;
    std::string& known = known_[file];
    if (known.empty()) known = fingerprint(read_bytes(file, default_max_memory()));
    text += known + ' ';
  }
  return text;
}

fs::path Checkpoints::path_of(const std::string& key) const {
  return directory_.empty() ? "" : directory_ / (fingerprint(key) + ".checkpoint");
}

std::optional<std::vector<Matrix>> Checkpoints::load(const std::string& key,
                                                     const Names& columns) const {
  std::ostringstream file;
  file << std::ifstream(path_of(key), std::ios::binary).rdbuf();
  const std::string bytes = std::move(file).str();
  std::string_view rest = bytes;
  const std::string_view signature = take_line(rest);
  if (signature != unchecked_signature && signature != signature_of(rest)) return std::nullopt;
  if (take_line(rest) != one_line(key)) return std::nullopt;
  const Names stored = split(take_line(rest), ' ');
  const std::size_t row_bytes = stored.size() * sizeof(double);

  std::vector<Matrix> runs;
  std::istringstream counts(std::string(take_line(rest)));
  for (std::size_t count = 0; counts >> count; rest.remove_prefix(count * row_bytes)) {
    if (stored.empty() || count > rest.size() / row_bytes) return std::nullopt;
    Matrix& run = runs.emplace_back(count, columns.size(), std::nan(""));
    for (std::size_t column = 0; column < columns.size(); ++column) {
      const std::size_t from = std::ranges::find(stored, columns[column]) - stored.begin();
      for (std::size_t i = 0; from < stored.size() && i < count; ++i) {
        std::memcpy(&run(i, column), &rest[i * row_bytes + from * sizeof(double)], sizeof(double));
      }
    }
  }
  return rest.empty() ? std::optional(std::move(runs)) : std::nullopt;
}

void Checkpoints::save(const std::string& key, const Names& columns,
                       const std::vector<Matrix>& runs) const {
  if (directory_.empty()) return;
  std::string content = fmt::format("{}\n{}\n", one_line(key), fmt::join(columns, " "));
  for (const Matrix& run : runs) content += fmt::format("{} ", run.rows());
  content += '\n';
  for (const Matrix& run : runs) {
    content.append(reinterpret_cast<const char*>(run.values().data()), run.values().size_bytes());
  }
  fs::create_directories(directory_);
  OutputFile file(path_of(key));
  file.write(signature_of(content) + '\n');
  file.write(content);
  file.commit();
}

std::optional<Scores> Checkpoints::load(const std::string& key) const {
  const auto runs = load(key, score_columns());
  if (!runs) return std::nullopt;
  const auto within = [](double value, double most) { return value >= 0 && value <= most; };
  Scores scores;
  for (const Matrix& run : *runs) {
    std::vector<RoundScore>& rounds = scores.emplace_back(from_matrix(run, score_fields()));
    for (std::size_t i = 0; i < rounds.size(); ++i) {
      const std::span<const double> tail = run.row(i).last(2);
      if (!within(tail[0], 0x1p53) || !within(tail[1], static_cast<double>(StopReason::shutdown))) {
        return std::nullopt;
      }
      // With no checksum, this is what shows a block of zeros in version 1.
      if (i > 0 && tail[0] <= static_cast<double>(rounds[i - 1].round)) return std::nullopt;
      rounds[i].round = static_cast<std::uint64_t>(tail[0]);
      rounds[i].stop_reason = static_cast<StopReason>(static_cast<int>(tail[1]));
    }
  }
  return scores;
}

void Checkpoints::save(const std::string& key, const Scores& scores) const {
  std::vector<Matrix> runs;
  for (const auto& rounds : scores) {
    Matrix& run = runs.emplace_back(to_matrix(rounds, score_fields(), 2));
    for (std::size_t i = 0; i < rounds.size(); ++i) {
      const std::span<double> tail = run.row(i).last(2);
      tail[0] = static_cast<double>(rounds[i].round);
      tail[1] = static_cast<double>(rounds[i].stop_reason);
    }
  }
  save(key, score_columns(), runs);
}

void Checkpoints::remove(const std::vector<std::string>& keys) const {
  std::error_code ignored;
  for (const std::string& key : keys) fs::remove(path_of(key), ignored);
  for (const auto& entry : fs::directory_iterator(directory_, ignored)) {
    if (entry.path().filename().string().starts_with(".laggard-")) fs::remove(entry, ignored);
  }
  fs::remove(directory_, ignored);
}

}  // namespace laggard
