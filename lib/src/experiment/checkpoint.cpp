#include "experiment/checkpoint.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <sstream>

#include <fmt/format.h>

#include "core/text.hpp"
#include "io/output_file.hpp"

namespace laggard {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view signature = "laggard checkpoint 1";

std::string one_line(std::string key) {
  std::ranges::replace(key, '\n', ' ');
  return key;
}

/// For each stored field after `round` and `stop_reason`, where it goes now, if anywhere.
std::vector<double RoundScore::*> members_named(std::string_view names) {
  std::vector<double RoundScore::*> members;
  for (const std::string_view name : split(names, ' ')) {
    const auto field = std::ranges::find_if(score_fields(), [&](auto f) { return f.name == name; });
    members.push_back(field == score_fields().end() ? nullptr : field->member);
  }
  return members;
}

std::optional<RoundScore> read_round(std::istream& file,
                                     const std::vector<double RoundScore::*>& members) {
  std::vector<double> values(members.size());
  file.read(reinterpret_cast<char*>(values.data()),
            static_cast<std::streamsize>(values.size() * sizeof(double)));
  const auto within = [](double value, double most) { return value >= 0 && value <= most; };
  if (!file || values.size() < 2 || !within(values[0], 0x1p53) ||
      !within(values[1], static_cast<double>(StopReason::shutdown))) {
    return std::nullopt;
  }
  RoundScore round{static_cast<std::uint64_t>(values[0]),
                   static_cast<StopReason>(static_cast<int>(values[1]))};
  for (const ScoreField& field : score_fields()) round.*field.member = std::nan("");
  for (std::size_t i = 2; i < members.size(); ++i) {
    if (members[i] != nullptr) round.*members[i] = values[i];
  }
  return round;
}

}  // namespace

std::string fingerprint(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
  for (const unsigned char byte : bytes) hash = (hash ^ byte) * 0x100000001b3;
  return fmt::format("{:016x}", hash);
}

fs::path Checkpoints::path_of(const std::string& key) const {
  return directory_ / (fingerprint(key) + ".checkpoint");
}

std::optional<Scores> Checkpoints::load(const std::string& key) const {
  std::ifstream file(path_of(key), std::ios::binary);
  std::array<std::string, 4> lines;
  for (std::string& line : lines) std::getline(file, line);
  if (!file || lines[0] != signature || lines[1] != one_line(key)) return std::nullopt;

  const auto members = members_named(lines[2]);
  Scores scores;
  std::istringstream counts(lines[3]);
  for (std::size_t count = 0; counts >> count;) {
    std::vector<RoundScore>& run = scores.emplace_back();
    while (run.size() < count) {
      const auto round = read_round(file, members);
      if (!round) return std::nullopt;
      run.push_back(*round);
    }
  }
  return scores;
}

void Checkpoints::save(const std::string& key, const Scores& scores) const {
  std::string head = fmt::format("{}\n{}\nround stop_reason", signature, one_line(key));
  for (const ScoreField& field : score_fields()) head += fmt::format(" {}", field.name);
  head += '\n';
  for (const auto& run : scores) head += fmt::format("{} ", run.size());

  fs::create_directories(directory_);
  OutputFile file(path_of(key));
  file.write(head + '\n');
  std::vector<double> values;
  for (const auto& run : scores) {
    for (const RoundScore& round : run) {
      values = {static_cast<double>(round.round), static_cast<double>(round.stop_reason)};
      for (const ScoreField& field : score_fields()) values.push_back(round.*field.member);
      file.write({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double)});
    }
  }
  file.commit();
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
