/// \file
/// HTTP, through libmicrohttpd, with limits on how large and how slow a request may be.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>

#include "grader/support/files.hpp"

namespace strand::server {

enum Status : unsigned {
    ok = 200,
    see_other = 303,
    bad_request = 400,
    unauthorized = 401,
    forbidden = 403,
    not_found = 404,
    method_not_allowed = 405,
    length_required = 411,
    too_large = 413,
    too_many_requests = 429,
    unavailable = 503,
};

/// Why a request is not served, in words for its sender.
struct Refusal : std::runtime_error {
    Refusal(Status of_kind, const std::string& why, int seconds = 0)
        : runtime_error(why), status(of_kind), retry_seconds(seconds) {}

    Status status;
    int retry_seconds;  ///< Not 0 if the same request may work after so long.
};

struct Request {
    std::string method;
    std::string path;
    std::map<std::string, std::string> headers;  ///< Their names are in lower case.
    std::map<std::string, std::string> cookies;
    bool is_encrypted = false;     ///< By this server, or by a proxy on this machine.
    bool is_confidential = false;  ///< It is encrypted, or has never left this machine.
    std::string body;
    double time = 0;  ///< When all of it was here.

    /// These are empty if there is none.
    [[nodiscard]] std::string header(const std::string& name) const;
    [[nodiscard]] std::string form_field(std::string_view name) const;
};

struct Response {
    Status status = ok;
    std::string type = {};
    std::string body = {};
    std::map<std::string, std::string> headers = {};
    fs::path file = {};  ///< Stands in for the body.
};

/// What is decided from a request's headers, before its body is read.
struct Admission {
    std::size_t most_bytes = 0;
    std::string sender;  ///< Each has a share of the memory for bodies.
    std::function<Response(const Request&)> answer;
};

/// Its members are called from several threads.
class Service {
public:
    virtual ~Service() = default;
    /// May throw, as may the answer.
    virtual Admission admit(const Request& request) = 0;
    /// The response to a request for which that happened.
    virtual Response explain(const Request& request, const std::exception& error) = 0;
};

struct Listening {
    std::string address;           ///< HOST:PORT. With the port 0, any that is free.
    std::string certificate = {};  ///< The text of both is PEM. Without them there is no TLS.
    std::string key = {};
};

class HttpServer {
public:
    /// Throws InputError for an address that cannot be one, and MachineError if it is taken.
    HttpServer(const Listening& listening, Service& service);
    HttpServer(const HttpServer&) = delete;
    HttpServer& operator=(const HttpServer&) = delete;
    ~HttpServer();

    /// With the port that it got.
    [[nodiscard]] const std::string& url() const;
    /// Call about once a second: drops the connections whose request is overdue.
    void drop_slow_connections();

private:
    class Daemon;
    std::unique_ptr<Daemon> daemon_;
};

}  // namespace strand::server
