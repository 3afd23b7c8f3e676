// The one file that includes Beast. All of its I/O is on one thread, and scenes are on a pool.
#include "demo/server.hpp"

#include <deque>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket.hpp>

#include "core/require.hpp"
#include "demo/admission.hpp"
#include "demo/scenes.hpp"

namespace laggard::demo {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
namespace websocket = beast::websocket;
using asio::ip::tcp;
using beast::error_code;

/// What all connections share. It outlives them.
struct Site {
  Limits limits;
  asio::thread_pool pool;
  std::size_t connections = 0;
};

/// One client: a request for the page, or a WebSocket. Its pending operations own it.
///
/// At most one of its scenes is being computed or sent at a time, and at most one request per scene
/// is waiting. So a client that asks quickly or reads slowly cannot starve the others, and uses
/// bounded memory.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(tcp::socket socket, Site& site)
      : site_(site),
        socket_(std::move(socket)),
        timer_(socket_.get_executor()),
        rate_(site.limits.messages_a_second) {
    ++site_.connections;
  }
  ~Connection() {
    stop_.request_stop();
    --site_.connections;
  }

  void start() {
    parser_.body_limit(0);
    // A browser sends the cookies of every server on localhost. Beast holds 64 KiB in a field.
    parser_.header_limit(60'000);
    be_patient();
    http::async_read(wire(), buffer_, parser_,
                     [next = then(&Connection::route)](error_code error, std::size_t) {
                       if (error != http::error::header_limit) return next(error);
                       next.self->respond(http::status::request_header_fields_too_large,
                                          "The request is too large. Clear this address's "
                                          "cookies, or use a private window.\n");
                     });
  }

 private:
  [[nodiscard]] tcp::socket& wire() { return socket_.next_layer(); }

  /// A completion handler that calls `next`, or closes the connection on an error. Using one
  /// handler type everywhere reduces the number of Beast template instantiations.
  struct Then {
    std::shared_ptr<Connection> self;
    void (Connection::*next)();
    void operator()(error_code error, std::size_t = 0) const {
      (self.get()->*(error ? &Connection::close : next))();
    }
  };
  [[nodiscard]] Then then(void (Connection::*next)()) { return {shared_from_this(), next}; }

  void be_patient() {
    timer_.expires_after(site_.limits.patience);
    timer_.async_wait([weak = weak_from_this()](error_code cancelled) {
      if (const auto self = weak.lock(); self && !cancelled) self->close();
    });
  }

  void close() {
    stop_.request_stop();
    error_code ignored;
    wire().close(ignored);
  }

  void route() {
    const auto& request = parser_.get();
    const auto text = [](beast::string_view view) {
      return std::string_view(view.data(), view.size());
    };
    error_code error;
    const tcp::endpoint local = wire().local_endpoint(error);
    const std::string_view host = text(request[http::field::host]);
    if (!is_own_host(host, local.address().to_string(), local.address().is_loopback()) ||
        !is_own_origin(text(request[http::field::origin]), host)) {
      return respond(http::status::forbidden, "Open the address that laggard demo printed.\n");
    }
    const std::string_view path = text(request.target()).substr(0, request.target().find('?'));
    if (path == "/socket" && websocket::is_upgrade(request)) return upgrade();
    if (request.method() != http::verb::get)
      return respond(http::status::method_not_allowed, "Only GET.\n");
    if (path == "/favicon.ico") return respond(http::status::no_content, "");
    if (path != "/") return respond(http::status::not_found, "There is only the page at /.\n");
    response_.set(
        "Content-Security-Policy",
        "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; "
        "img-src data: blob:; connect-src 'self'; frame-ancestors 'none'");
    respond(http::status::ok, page());
  }

  /// `body` is not copied, so it must have static storage duration.
  void respond(http::status status, std::string_view body) {
    response_.result(status);
    response_.keep_alive(false);
    response_.set(http::field::content_type,
                  status == http::status::ok ? "text/html; charset=utf-8" : "text/plain");
    response_.set(http::field::cache_control, "no-store");
    response_.body() = {body.data(), body.size()};
    response_.prepare_payload();
    http::async_write(wire(), response_, then(&Connection::close));
  }

  void upgrade() {
    timer_.cancel();
    buffer_.clear();
    socket_.set_option(
        websocket::stream_base::timeout{site_.limits.patience, 2 * site_.limits.patience, true});
    socket_.read_message_max(site_.limits.message_bytes);
    socket_.auto_fragment(false);
    socket_.async_accept(parser_.get(), then(&Connection::listen));
  }

  void listen() { socket_.async_read(buffer_, then(&Connection::take_request)); }

  void take_request() {
    if (!rate_.admits(std::chrono::steady_clock::now())) return close();
    Request request = parse_request(beast::buffers_to_string(buffer_.data()));
    buffer_.clear();
    std::erase_if(waiting_, [&](const Request& older) { return older.scene == request.scene; });
    waiting_.push_back(std::move(request));
    work();
    listen();
  }

  void work() {
    if (busy_ || waiting_.empty()) return;
    busy_ = true;
    // The pool holds only a weak pointer, so a closed connection is destroyed at once.
    asio::post(site_.pool, [weak = weak_from_this(), loop = socket_.get_executor(),
                            stop = stop_.get_token(), request = std::move(waiting_.front())] {
      if (stop.stop_requested()) return;
      asio::post(loop, [weak, text = answer(request, stop)]() mutable {
        if (const auto self = weak.lock()) self->send(std::move(text));
      });
    });
    waiting_.pop_front();
  }

  void send(std::string text) {
    sending_ = std::move(text);
    be_patient();
    socket_.async_write(asio::buffer(sending_), then(&Connection::sent));
  }

  void sent() {
    timer_.cancel();
    sending_ = std::string();
    sending_.shrink_to_fit();
    busy_ = false;
    work();
  }

  Site& site_;
  /// Without compression.
  websocket::stream<tcp::socket, false> socket_;
  asio::steady_timer timer_;
  beast::flat_buffer buffer_;
  http::request_parser<http::empty_body> parser_;
  http::response<http::span_body<const char>> response_;

  RateLimit rate_;
  std::deque<Request> waiting_;
  bool busy_ = false;
  std::string sending_;
  std::stop_source stop_;
};

}  // namespace

class Server::Listener {
 public:
  explicit Listener(const ServerOptions& options)
      : site{options.limits, asio::thread_pool(options.threads)} {
    error_code error;
    const auto address =
        asio::ip::make_address(options.host == "localhost" ? "127.0.0.1" : options.host, error);
    require(!error, "host: '{}' is no IP address, such as 127.0.0.1", options.host);
    const tcp::endpoint wanted(address, options.port);
    acceptor_.open(wanted.protocol(), error);
    if (!error) acceptor_.set_option(tcp::acceptor::reuse_address(true), error);
    if (!error) acceptor_.bind(wanted, error);
    if (!error) acceptor_.listen(tcp::acceptor::max_listen_connections, error);
    if (error == asio::error::address_in_use) {
      throw Error(
          fmt::format("port {} is in use, perhaps by another demo; choose one with --port, "
                      "or let --port 0 find one",
                      options.port));
    }
    require(!error, "cannot listen on {}, port {}: {}", options.host, options.port,
            error.message());
    endpoint = acceptor_.local_endpoint();
    accept();
  }

  ~Listener() {
    // A finished scene posts to the loop, so stop the pool before the loop is destroyed.
    site.pool.stop();
    site.pool.join();
  }

  Site site;
  asio::io_context loop{1};
  tcp::endpoint endpoint;

 private:
  void accept() {
    acceptor_.async_accept([this](error_code error, tcp::socket socket) {
      if (error) {
        // Out of descriptors, most likely. Trying again at once would spin.
        pause_.expires_after(std::chrono::milliseconds(100));
        return pause_.async_wait([this](error_code) { accept(); });
      }
      if (site.connections < site.limits.connections) {
        socket.set_option(tcp::no_delay(true), error);
        std::make_shared<Connection>(std::move(socket), site)->start();
      }
      accept();
    });
  }

  tcp::acceptor acceptor_{loop};
  asio::steady_timer pause_{loop};
};

Server::Server(const ServerOptions& options) : listener_(std::make_unique<Listener>(options)) {}
Server::~Server() = default;

std::string Server::url() const {
  const asio::ip::address address = listener_->endpoint.address();
  const std::string name = address.is_unspecified() ? "localhost" : address.to_string();
  return fmt::format("http://{}:{}/", name.find(':') == std::string::npos ? name : '[' + name + ']',
                     port());
}

std::uint16_t Server::port() const { return listener_->endpoint.port(); }
bool Server::is_loopback() const { return listener_->endpoint.address().is_loopback(); }

void Server::run(const std::stop_token& stop_token) {
  const std::stop_callback stop(stop_token, [this] { listener_->loop.stop(); });
  listener_->loop.run();
}

}  // namespace laggard::demo
