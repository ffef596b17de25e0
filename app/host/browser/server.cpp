#include "host/browser/server.hpp"

#include "core/text.hpp"
#include "host/browser/access.hpp"
#include "host/browser/audience.hpp"
#include "host/browser/http.hpp"
#include "host/browser/page.hpp"
#include "host/browser/transfers.hpp"

namespace lumascope::host {
namespace {

using httplib::Request;
using httplib::Response;
using httplib::StatusCode;

/// The page loads nothing from elsewhere, no other site can frame it, and the token in its address
/// is neither cached nor passed on.
httplib::Headers protective_headers() {
  return {{"Content-Security-Policy",
           "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
           "img-src data:; base-uri 'none'; frame-ancestors 'self'"},
          {"X-Content-Type-Options", "nosniff"},
          {"Referrer-Policy", "same-origin"},
          {"Cache-Control", "no-store"}};
}

void refuse(Response& response, StatusCode status, std::string_view why) {
  response.status = status;
  response.set_content(formatted("{}\n", why), "text/plain; charset=utf-8");
}

/// Empty if the request may go on.
std::string_view objection_to(const Request& request, std::string_view token) {
  if (!is_secret(request.get_param_value("token"), token)) {
    return "Open the whole address that Lumascope printed, with its token.";
  }
  const Provenance provenance{request.get_header_value("Origin"), request.get_header_value("Host"),
                              request.get_header_value("X-Forwarded-Host"),
                              request.get_header_value("Sec-Fetch-Site")};
  return provenance.is_another_site() ? "Requests from other sites are refused." : "";
}

void serve_tab(Audience& audience, httplib::ws::WebSocket& socket) {
  using httplib::ws::CloseStatus;
  const Audience::Parting parting = audience.attend(
      {[&](std::string& message) { return socket.read(message) != httplib::ws::Fail; },
       [&](const std::string& message) { return socket.send(message.data(), message.size()); }});
  if (parting == Audience::Parting::no_room) {
    socket.close(CloseStatus::PolicyViolation, formatted("{} tabs are open already.", kMaxTabs));
  } else if (parting == Audience::Parting::bad_message) {
    socket.close(CloseStatus::UnsupportedData, "A message was not understood.");
  }
}

void take_upload(Audience& audience, Transfers& transfers, const Request& request,
                 Response& response, const httplib::ContentReader& content) {
  const auto bytes = parse_number<std::uint64_t>(request.get_header_value("Content-Length"));
  if (!bytes || request.has_header("Transfer-Encoding") || request.is_multipart_form_data()) {
    return refuse(response, StatusCode::LengthRequired_411, "send the bare file, with its length");
  }
  if (!transfers.has_room_for(*bytes)) {
    return refuse(response, StatusCode::PayloadTooLarge_413,
                  formatted("uploads are limited to {} GiB each, and {} GiB in all",
                            kMaxUploadBytes >> 30U, kMaxUploadBytesInAll >> 30U));
  }
  try {
    audience.drop(transfers.receive(request.get_param_value("name"), *bytes, [&](const auto& take) {
      return content([&](const char* piece, std::size_t count) {
        take({piece, count});
        return true;
      });
    }));
    response.status = StatusCode::NoContent_204;
  } catch (const InputError& error) {
    refuse(response, StatusCode::BadRequest_400, error.what());
  }
}

void give_download(const Transfers& transfers, const Request& request, Response& response) {
  const auto file = transfers.find_offered(request.get_param_value("id"));
  if (!file) return refuse(response, StatusCode::NotFound_404, "There is no such download.");
  // The page gives the file its name, which therefore never enters a header.
  response.set_header("Content-Disposition", "attachment");
  response.set_file_content(*file, "application/octet-stream");
}

void give_page(std::string_view token, const Request& request, Response& response) {
  const auto file = page_file(request.path == "/" ? "index.html" : request.path.substr(1), token);
  if (!file) return refuse(response, StatusCode::NotFound_404, "There is no such page.");
  response.set_content(file->text, file->media_type);
}

}  // namespace

Server::Server(Endpoint endpoint, Audience& audience, Transfers& transfers)
    : endpoint_(std::move(endpoint)),
      token_(make_secret()),
      http_(std::make_unique<HttpServer>(
          [this](const Request& request) { return objection_to(request, token_).empty(); })) {
  http_->set_default_headers(protective_headers());
  http_->set_pre_routing_handler([this](const Request& request, Response& response) {
    const std::string_view objection = objection_to(request, token_);
    if (objection.empty()) return HttpServer::HandlerResponse::Unhandled;
    refuse(response, StatusCode::Forbidden_403, objection);
    return HttpServer::HandlerResponse::Handled;
  });
  http_->WebSocket("/socket", [&](const Request& /*request*/, httplib::ws::WebSocket& socket) {
    serve_tab(audience, socket);
  });
  http_->Post("/upload",
              [&](const Request& request, Response& response, const httplib::ContentReader& body) {
                take_upload(audience, transfers, request, response, body);
              });
  http_->Get("/download", [&](const Request& request, Response& response) {
    give_download(transfers, request, response);
  });
  http_->Get("/[a-z.]{0,32}", [this](const Request& request, Response& response) {
    give_page(token_, request, response);
  });

  bind();
  listener_ = std::jthread([this] { http_->listen_after_bind(); });
  // Until then, it would not notice being stopped.
  http_->wait_until_ready();
}

Server::~Server() {
  http_->hang_up();
}

void Server::bind() {
  auto& [address, port] = endpoint_;
  if (port == 0) {
    port = http_->bind_to_any_port(address);
    if (port > 0) return;
  } else if (http_->bind_to_port(address, port)) {
    return;
  }
  if (errno == EADDRINUSE) {
    throw InputError("port {} is in use: give --serve another, or 0 for any free one", port);
  }
  throw InputError("cannot listen on {}, port {}: {}", address, std::max(port, 0),
                   std::strerror(errno));
}

std::string Server::url() const {
  return formatted("http://{}/?token={}", endpoint_.authority(), token_);
}

}  // namespace lumascope::host
