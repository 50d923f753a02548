#include "grader/apps/server/http.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <microhttpd.h>
#include <netdb.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <vector>

#include "grader/apps/server/limits.hpp"
#include "grader/apps/server/store.hpp"
#include "grader/support/csv.hpp"
#include "grader/support/stopwatch.hpp"
#include "grader/support/text.hpp"

namespace strand::server {
namespace {

constexpr int most_connections = 4096;
/// One that waits for the disk holds up its share of the connections.
constexpr int http_threads = 32;
constexpr double header_seconds = 10;
constexpr int idle_seconds = 30;
constexpr double slowest_bytes_per_second = 20e3;
constexpr std::size_t body_bytes_of_all = 256 * mebibyte;
constexpr std::size_t body_bytes_of_each = 50 * mebibyte;

constexpr std::string_view too_slow =
    "HTTP/1.1 408 Request Timeout\r\nConnection: close\r\nContent-Type: application/json\r\n\r\n"
    "{\"error\": \"the request came too slowly. Try a better connection.\", \"retry_seconds\": "
    "1}\n";

bool is_loopback(const sockaddr* address) {
    if (address->sa_family == AF_INET) {
        return ntohl(reinterpret_cast<const sockaddr_in*>(address)->sin_addr.s_addr) >> 24 ==
               IN_LOOPBACKNET;
    }
    const in6_addr& peer = reinterpret_cast<const sockaddr_in6*>(address)->sin6_addr;
    return IN6_IS_ADDR_LOOPBACK(&peer) ||
           (IN6_IS_ADDR_V4MAPPED(&peer) && peer.s6_addr[12] == IN_LOOPBACKNET);
}

Descriptor listen_at(const std::string& address) {
    const std::size_t colon = address.rfind(':');
    std::string host = address.substr(0, colon);
    const std::string port = colon == std::string::npos ? "" : address.substr(colon + 1);
    std::erase_if(host, [](char one) { return one == '[' || one == ']'; });
    addrinfo wanted = {};
    wanted.ai_socktype = SOCK_STREAM;
    addrinfo* found = nullptr;
    // Of the two that "localhost" may have, every client tries this one.
    if (!parse_number<std::uint16_t>(port) ||
        ::getaddrinfo(host.empty() || host == "localhost" ? "127.0.0.1" : host.c_str(),
                      port.c_str(), &wanted, &found) != 0) {
        throw InputError(fmt::format(
            "cannot listen on '{}'. Write HOST:PORT, as in 127.0.0.1:8080.", printable(address)));
    }
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, ::freeaddrinfo);
    const std::string action = "listen on " + printable(address) + " (see --listen)";
    Descriptor listener(
        checked(::socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), action));
    const int yes = 1;
    checked(::setsockopt(listener.get(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes), action);
    checked(::bind(listener.get(), found->ai_addr, found->ai_addrlen), action);
    checked(::listen(listener.get(), SOMAXCONN), action);
    return listener;
}

int port_of(const Descriptor& listener) {
    sockaddr_in6 address = {};  // The port lies at the same place in both families.
    socklen_t size = sizeof address;
    checked(::getsockname(listener.get(), reinterpret_cast<sockaddr*>(&address), &size),
            "read the port");
    return ntohs(address.sin6_port);
}

void allow_many_descriptors() {
    rlimit limit = {};
    checked(::getrlimit(RLIMIT_NOFILE, &limit), "read a resource limit");
    limit.rlim_cur = std::clamp<rlim_t>(2 * most_connections, limit.rlim_cur, limit.rlim_max);
    checked(::setrlimit(RLIMIT_NOFILE, &limit), "set a resource limit");
}

std::map<std::string, std::string> values_of(MHD_Connection* connection, MHD_ValueKind kind) {
    std::map<std::string, std::string> values;
    const auto add = [](void* all, MHD_ValueKind, const char* name, const char* value) {
        static_cast<decltype(values)*>(all)->emplace(csv::lower_case(name),
                                                     value != nullptr ? value : "");
        return MHD_YES;
    };
    ::MHD_get_connection_values(connection, kind, add, &values);
    return values;
}

MHD_Result send_response(MHD_Connection* connection, Response response) {
    MHD_Response* made = nullptr;
    if (response.file.empty()) {
        made = ::MHD_create_response_from_buffer(response.body.size(), response.body.data(),
                                                 MHD_RESPMEM_MUST_COPY);
    } else {
        Descriptor file = open_file(response.file, O_RDONLY);
        const off_t size = checked(::lseek(file.get(), 0, SEEK_END), "measure a file");
        made = ::MHD_create_response_from_fd(size, file.release());
    }
    const std::unique_ptr<MHD_Response, void (*)(MHD_Response*)> owner(made,
                                                                       ::MHD_destroy_response);
    response.headers.insert({{"Content-Type", response.type.empty() ? "text/plain" : response.type},
                             {"Cache-Control", "no-store"},
                             {"Content-Security-Policy",
                              "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; "
                              "frame-ancestors 'none'; base-uri 'none'"},
                             {"Referrer-Policy", "same-origin"},
                             {"X-Content-Type-Options", "nosniff"}});
    for (const auto& [name, value] : response.headers) {
        if (made == nullptr ||
            ::MHD_add_response_header(made, name.c_str(), value.c_str()) != MHD_YES) {
            return MHD_NO;
        }
    }
    return ::MHD_queue_response(connection, response.status, made);
}

}  // namespace

std::string Request::header(const std::string& name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? "" : found->second;
}

std::string Request::form_field(std::string_view name) const {
    for (const std::string_view field : split(body, '&')) {
        if (field.starts_with(std::string(name) + "=")) {
            std::string value(field.substr(name.size() + 1));
            std::ranges::replace(value, '+', ' ');
            value.resize(::MHD_http_unescape(value.data()));
            return value;
        }
    }
    return "";
}

class HttpServer::Daemon {
public:
    Daemon(const Listening& listening, Service& service)
        : service_(service), listening_(listening), has_tls_(!listening.key.empty()) {
        allow_many_descriptors();
        Descriptor listener = listen_at(listening.address);
        const std::string host = listening.address.substr(0, listening.address.rfind(':'));
        url = fmt::format("{}://{}:{}", has_tls_ ? "https" : "http",
                          host.empty() ? "127.0.0.1" : host, port_of(listener));
        std::vector<MHD_OptionItem> options = {
            {MHD_OPTION_LISTEN_SOCKET, listener.release(), nullptr},
            {MHD_OPTION_THREAD_POOL_SIZE, http_threads, nullptr},
            {MHD_OPTION_CONNECTION_LIMIT, most_connections, nullptr},
            {MHD_OPTION_CONNECTION_TIMEOUT, idle_seconds + 5, nullptr},
            {MHD_OPTION_NOTIFY_CONNECTION, reinterpret_cast<std::intptr_t>(&on_connection), this},
            {MHD_OPTION_NOTIFY_COMPLETED, reinterpret_cast<std::intptr_t>(&on_completion), this}};
        if (has_tls_) {
            options.push_back({MHD_OPTION_HTTPS_MEM_CERT, 0, listening_.certificate.data()});
            options.push_back({MHD_OPTION_HTTPS_MEM_KEY, 0, listening_.key.data()});
        }
        options.push_back({MHD_OPTION_END, 0, nullptr});
        const unsigned flags =
            MHD_USE_EPOLL_INTERNAL_THREAD | MHD_USE_ITC | (has_tls_ ? MHD_USE_TLS : MHD_NO_FLAG);
        daemon_.reset(::MHD_start_daemon(flags, 0, nullptr, nullptr, &on_request, this,
                                         MHD_OPTION_ARRAY, options.data(), MHD_OPTION_END));
        if (!daemon_ && has_tls_) {
            throw InputError(
                "TLS does not start. --certificate and --key must be PEM files that belong "
                "together, and the key must have no password.");
        }
        if (!daemon_) {
            throw MachineError("the HTTP server does not start: " + error_text());
        }
    }

    void drop_slow_connections() {
        const std::scoped_lock lock(mutex_);
        for (auto& [connection, visit] : visits_) {
            // Where bytes wait to be read, it is the server that is slow.
            if (int unread = 0; visit.since.seconds() > visit.seconds_allowed &&
                                ::ioctl(visit.socket, FIONREAD, &unread) == 0 && unread == 0) {
                // Both only fail if the peer has gone already.
                if (!has_tls_) {
                    ::send(visit.socket, too_slow.data(), too_slow.size(),
                           MSG_NOSIGNAL | MSG_DONTWAIT);
                }
                ::shutdown(visit.socket, SHUT_RDWR);
                visit.seconds_allowed = HUGE_VAL;
            }
        }
    }

    std::string url;

private:
    /// A connection. The library's own timeout would let one that sends a byte now and then stay.
    struct Visit {
        int socket = -1;
        Stopwatch since = {};
        double seconds_allowed = header_seconds;
    };

    /// A request, from its headers until its response has gone.
    struct Exchange {
        Request request;
        Admission admission;
        std::size_t reserved_bytes = 0;
        bool is_answered = false;
    };

    static void on_connection(void* self, MHD_Connection* connection, void** /*context*/,
                              MHD_ConnectionNotificationCode code) {
        auto& daemon = *static_cast<Daemon*>(self);
        const std::scoped_lock lock(daemon.mutex_);
        if (code == MHD_CONNECTION_NOTIFY_STARTED) {
            daemon.visits_[connection] = {
                ::MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)
                    ->connect_fd};
        } else {
            daemon.visits_.erase(connection);
        }
    }

    static void on_completion(void* self, MHD_Connection* connection, void** context,
                              MHD_RequestTerminationCode /*code*/) {
        auto& daemon = *static_cast<Daemon*>(self);
        const std::unique_ptr<Exchange> exchange(
            static_cast<Exchange*>(std::exchange(*context, nullptr)));
        daemon.allow(connection, idle_seconds);
        if (exchange) {
            const std::scoped_lock lock(daemon.mutex_);
            daemon.reserved_bytes_ -= exchange->reserved_bytes;
            daemon.bytes_of_sender_[exchange->admission.sender] -= exchange->reserved_bytes;
        }
    }

    /// The library calls this for the headers, for each piece of the body, and at the end.
    static MHD_Result on_request(void* self, MHD_Connection* connection, const char* path,
                                 const char* method, const char* /*version*/, const char* piece,
                                 std::size_t* piece_size, void** context) {
        auto& daemon = *static_cast<Daemon*>(self);
        try {
            const bool is_first = *context == nullptr;
            if (is_first) {
                *context = std::make_unique<Exchange>().release();
            }
            auto& exchange = *static_cast<Exchange*>(*context);
            if (is_first) {
                exchange.request = daemon.read_headers(connection, method, path);
            } else if (const std::size_t size = std::exchange(*piece_size, 0); size > 0) {
                exchange.request.body.append(piece, exchange.is_answered ? 0 : size);
                return MHD_YES;
            }
            return exchange.is_answered ? MHD_YES : daemon.proceed(connection, exchange, is_first);
        } catch (const std::exception&) {
            return MHD_NO;  // Closes the connection.
        }
    }

    Request read_headers(MHD_Connection* connection, const char* method, const char* path) const {
        Request request;
        request.method = method;
        request.path = path;
        request.headers = values_of(connection, MHD_HEADER_KIND);
        request.cookies = values_of(connection, MHD_COOKIE_KIND);
        const bool is_local = is_loopback(
            ::MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr);
        const std::string proxied_as = request.header("x-forwarded-proto");
        request.is_encrypted = has_tls_ || (is_local && proxied_as == "https");
        request.is_confidential = request.is_encrypted || (is_local && proxied_as.empty());
        return request;
    }

    MHD_Result proceed(MHD_Connection* connection, Exchange& exchange, bool is_first) {
        Response response;
        allow(connection, HUGE_VAL);
        try {
            if (is_first) {
                exchange.admission = service_.admit(exchange.request);
                make_room(exchange);
                allow(connection, header_seconds + static_cast<double>(exchange.reserved_bytes) /
                                                       slowest_bytes_per_second);
                return MHD_YES;
            }
            exchange.request.time = now();
            response = exchange.admission.answer(exchange.request);
        } catch (const std::exception& error) {
            response = service_.explain(exchange.request, error);
        }
        exchange.is_answered = true;
        return send_response(connection, std::move(response));
    }

    void make_room(Exchange& exchange) {
        if (exchange.request.headers.contains("transfer-encoding")) {
            throw Refusal(length_required, "a request must give its length in Content-Length.");
        }
        const std::string length = exchange.request.header("content-length");
        const auto bytes =
            length.empty() ? 0 : parse_number<std::size_t>(length).value_or(SIZE_MAX);
        if (bytes > exchange.admission.most_bytes) {
            throw Refusal(too_large, fmt::format("this request may have at most {}.",
                                                 counted(exchange.admission.most_bytes, "byte")));
        }
        const std::scoped_lock lock(mutex_);
        std::size_t& senders_bytes = bytes_of_sender_[exchange.admission.sender];
        if (reserved_bytes_ + bytes > body_bytes_of_all ||
            senders_bytes + bytes > body_bytes_of_each) {
            throw Refusal(unavailable, "the server is busy with other uploads.", 1);
        }
        reserved_bytes_ += bytes;
        senders_bytes += bytes;
        exchange.reserved_bytes = bytes;
    }

    void allow(MHD_Connection* connection, double seconds) {
        const std::scoped_lock lock(mutex_);
        if (const auto visit = visits_.find(connection); visit != visits_.end()) {
            visit->second = {visit->second.socket, {}, seconds};
        }
    }

    Service& service_;
    Listening listening_;
    bool has_tls_;
    std::mutex mutex_;
    std::map<MHD_Connection*, Visit> visits_;
    std::size_t reserved_bytes_ = 0;
    std::map<std::string, std::size_t> bytes_of_sender_;
    /// Last, so that its threads end first.
    std::unique_ptr<MHD_Daemon, void (*)(MHD_Daemon*)> daemon_{nullptr, ::MHD_stop_daemon};
};

HttpServer::HttpServer(const Listening& listening, Service& service)
    : daemon_(std::make_unique<Daemon>(listening, service)) {}

HttpServer::~HttpServer() = default;

const std::string& HttpServer::url() const {
    return daemon_->url;
}

void HttpServer::drop_slow_connections() {
    daemon_->drop_slow_connections();
}

}  // namespace strand::server
