#include "experiment/sweep/checkpoint.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "io/bytes.hpp"
#include "io/output_file.hpp"

namespace laggard {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view signature = "laggard checkpoint 1";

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
  return directory_ / (fingerprint(key) + ".checkpoint");
}

std::optional<std::vector<Matrix>> Checkpoints::load(const std::string& key,
                                                     const Names& columns) const {
  std::ifstream file(path_of(key), std::ios::binary);
  std::array<std::string, 4> lines;
  for (std::string& line : lines) std::getline(file, line);
  const Names stored = split(lines[2], ' ');
  if (!file || lines[0] != signature || lines[1] != one_line(key) || stored.empty()) {
    return std::nullopt;
  }

  std::vector<Matrix> runs;
  std::istringstream counts(lines[3]);
  for (std::size_t count = 0; counts >> count;) {
    if (count > fs::file_size(path_of(key)) / stored.size()) return std::nullopt;
    Matrix table = Matrix::uninitialized(count, stored.size());
    if (!file.read(reinterpret_cast<char*>(table.values().data()),
                   static_cast<std::streamsize>(table.values().size_bytes()))) {
      return std::nullopt;
    }
    Matrix& run = runs.emplace_back(count, columns.size(), std::nan(""));
    for (std::size_t column = 0; column < columns.size(); ++column) {
      const std::size_t from = std::ranges::find(stored, columns[column]) - stored.begin();
      for (std::size_t i = 0; from < stored.size() && i < count; ++i)
        run(i, column) = table(i, from);
    }
  }
  return runs;
}

void Checkpoints::save(const std::string& key, const Names& columns,
                       const std::vector<Matrix>& runs) const {
  std::string head = fmt::format("{}\n{}\n{}\n", signature, one_line(key), fmt::join(columns, " "));
  for (const Matrix& run : runs) head += fmt::format("{} ", run.rows());

  fs::create_directories(directory_);
  OutputFile file(path_of(key));
  file.write(head + '\n');
  for (const Matrix& run : runs) {
    file.write({reinterpret_cast<const char*>(run.values().data()), run.values().size_bytes()});
  }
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
