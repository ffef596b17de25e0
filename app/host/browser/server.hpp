#pragma once

#include <memory>
#include <string>
#include <thread>

#include "host/browser/endpoint.hpp"

namespace lumascope::host {

class Audience;
class HttpServer;
class Transfers;

/// Answers browsers, on threads of its own. Every request needs "?token=".
///
///     GET  /, /page.js, ...   the page
///     GET  /socket            a tab's WebSocket
///     POST /upload?name=      a dropped file
///     GET  /download?id=      a saved file
class Server {
 public:
  /// Throws InputError if it cannot listen there.
  Server(Endpoint endpoint, Audience& audience, Transfers& transfers);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  /// With the port that it got.
  const Endpoint& endpoint() const { return endpoint_; }
  std::string url() const;

 private:
  void bind();

  Endpoint endpoint_;
  std::string token_;
  std::unique_ptr<HttpServer> http_;
  std::jthread listener_;
};

}  // namespace lumascope::host
