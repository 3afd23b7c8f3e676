#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <thread>

#include "command.hpp"
#include "core/require.hpp"
#include "core/text.hpp"
#include "demo/server.hpp"
#include "process.hpp"
#include "terminal.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): not every unistd.h has it

namespace laggard::cli {
namespace {

constexpr std::uint16_t default_port = 8642;

/// Starts the browser in its own process group, so that Ctrl-C here does not close it.
void open_in_browser(std::string url) {
#ifdef __APPLE__
  std::string opener = "open";
#else
  std::string opener = "xdg-open";
#endif
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
  }
  // A browser that kept the listening socket would keep the port busy.
  constexpr int low_descriptors = 64;
  for (int file = STDERR_FILENO + 1; file < low_descriptors; ++file)
    fcntl(file, F_SETFD, FD_CLOEXEC);

  pid_t child = 0;
  const std::array<char*, 3> words{opener.data(), url.data()};
  const bool started =
      posix_spawnp(&child, words[0], &files, &attributes, words.data(), environ) == 0;
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&attributes);
  if (!started) return note("no browser was opened, as there is no " + opener);
  std::thread([child] { waitpid(child, nullptr, 0); }).detach();
}

ExitStatus serve(const Arguments& arguments) {
  const std::size_t port = arguments.count("port").value_or(default_port);
  require(port <= UINT16_MAX, "port: {} is no number from 0 to {}", port, UINT16_MAX);
  demo::ServerOptions options{.port = static_cast<std::uint16_t>(port),
                              .threads = std::max<std::size_t>(core_count(), 2)};
  if (arguments.has("host")) options.host = arguments.get("host");
  const std::stop_token stop_token = stop_on_interrupt();

  demo::Server server(options);
  print(server.url() + '\n');
  if (!server.is_loopback())
    warn("anyone who can reach this machine can use the demo, by its IP address");
  note("serving the demo there until Ctrl-C");
  if (!arguments.has("no-open")) open_in_browser(server.url());
  server.run(stop_token);
  return ExitStatus::interrupted;
}

}  // namespace

Command demo_command() {
  return {.name = "demo",
          .summary = "Open interactive lessons on coded computing in a browser",
          .examples = "  laggard demo\n  laggard demo --port 0 --no-open",
          .flags = {{"port", "P",
                     fmt::format("The port to listen on; 0 picks any free one [{}]", default_port)},
                    {"host", "ADDRESS",
                     "The address to listen on; 0.0.0.0 lets other machines connect [127.0.0.1]"},
                    {"no-open", "", "Print the page's address, but do not open a browser"}},
          .run = serve};
}

}  // namespace laggard::cli
