#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <stop_token>
#include <string>

namespace laggard::demo {

/// What one client may ask of the server.
struct Limits {
  /// Of all clients together. One more is closed at once.
  std::size_t connections = 200;
  std::size_t message_bytes = 16 * 1024;
  /// On average; twice as many may come at once.
  double messages_a_second = 60;
  /// For a request to arrive, an answer to be read, or a ping to be answered.
  std::chrono::milliseconds patience = std::chrono::seconds(20);
};

struct ServerOptions {
  /// An IP address.
  std::string host = "127.0.0.1";
  /// 0 for any free one.
  std::uint16_t port = 0;
  /// How many scenes are worked out at once.
  std::size_t threads = 1;
  Limits limits;
};

/// Serves the page at / and its scenes at /socket.
class Server {
 public:
  /// Listens. Throws InputError for a bad address, and Error if the port is busy.
  explicit Server(const ServerOptions& options);
  ~Server();

  [[nodiscard]] std::string url() const;
  [[nodiscard]] std::uint16_t port() const;
  [[nodiscard]] bool is_loopback() const;

  /// On the calling thread, until it is stopped.
  void run(const std::stop_token& stop_token);

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace laggard::demo
