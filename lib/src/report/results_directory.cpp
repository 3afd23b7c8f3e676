#include "report/results_directory.hpp"

#include <list>
#include <utility>

#include "core/require.hpp"
#include "io/output_file.hpp"
#include "report/html.hpp"

namespace laggard {

ResultsDirectory::ResultsDirectory(std::filesystem::path path) : path_(std::move(path)) {
  require(!path_.empty(), "--out must name a directory for the results");
  std::error_code error;
  std::filesystem::create_directories(path_, error);
  require(!error, "cannot make the directory '{}': {}", path_.string(), error.message());
  for (const char* name : {"results.json", "results.csv", "report.html"}) {
    const OutputFile probe(path_ / name);
  }
}

void ResultsDirectory::write(const std::string& json, const std::string& csv) const {
  std::list<OutputFile> files;
  const auto prepare = [&](const char* name, std::string_view content) {
    OutputFile& file = files.emplace_back(path_ / name);
    file.write(content);
    file.flush();
  };
  prepare("results.json", json);
  prepare("results.csv", csv);
  prepare("report.html", report_html(json));
  for (OutputFile& file : files) file.commit();
}

std::string ResultsDirectory::pointer() const {
  return fmt::format("The report is {}, with results.csv and results.json beside it.\n",
                     (path_ / "report.html").string());
}

}  // namespace laggard
