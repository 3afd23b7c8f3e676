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
  /// The limit for all clients together. Further connections are closed at once.
  std::size_t connections = 200;
  std::size_t message_bytes = 16 * 1024;
  /// The average rate. A burst may have twice this many messages.
  double messages_a_second = 60;
  /// The timeout for a request to arrive, an answer to be read, or a ping to be answered.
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

  /// Serves on the calling thread until a stop is requested.
  void run(const std::stop_token& stop_token);

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace laggard::demo
