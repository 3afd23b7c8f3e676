#include "remote.hpp"

#include <cstring>
#include <type_traits>

#include "core/require.hpp"

namespace laggard::python {
namespace {

// Both sides have checked that they are of one version, so a run's scores travel as their bytes.
static_assert(std::is_trivially_copyable_v<RoundScore>);

Scores scores_of(const std::vector<std::string>& runs) {
  Scores scores;
  for (const std::string& bytes : runs) {
    require(bytes.size() % sizeof(RoundScore) == 0, "a worker has another build of Laggard");
    void* rounds = scores.emplace_back(bytes.size() / sizeof(RoundScore)).data();
    std::memcpy(rounds, bytes.data(), bytes.size());
  }
  return scores;
}

}  // namespace

Delegate delegate_to(const py::object& run_jobs) {
  return [run_jobs = share(run_jobs)](const std::vector<PortableJob>& jobs, const auto& done) {
    std::vector<PlainJob> plain(jobs.size());
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      for (const PortableTrial& trial : jobs[i])
        plain[i].emplace_back(trial.settings, trial.resample);
    }
    const py::gil_scoped_acquire gil;
    (*run_jobs)(plain, py::cpp_function([&](std::size_t job, const std::vector<std::string>& runs) {
                  done(job, scores_of(runs));
                }));
  };
}

std::vector<py::bytes> run_job(JobRunner& runner, const PlainJob& job) {
  PortableJob portable;
  for (const auto& [settings, resample] : job) portable.push_back({settings, resample});
  const Scores scores = [&] {
    const py::gil_scoped_release released;
    return runner.run(portable);
  }();
  std::vector<py::bytes> runs;
  for (const std::vector<RoundScore>& rounds : scores)
    runs.emplace_back(reinterpret_cast<const char*>(rounds.data()), std::span(rounds).size_bytes());
  return runs;
}

}  // namespace laggard::python
