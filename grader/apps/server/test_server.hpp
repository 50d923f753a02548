/// \file
/// The real `strand serve` on a data folder, with ways to talk to it.
#pragma once

#include <arpa/inet.h>
#include <fmt/format.h>
#include <sys/socket.h>

#include "grader/apps/server/test_data.hpp"
#include "grader/support/testing.hpp"

namespace strand::server {

struct Reply {
    int status = 0;
    std::string text;  ///< Headers and body.
};

class ServerFixture : public DataFixture {
protected:
    [[nodiscard]] Command strand(const Arguments& arguments, Number person = 0) const {
        return {
            Arguments{testing::strand_program()} + arguments, work.path(),
            variables + Arguments{"STRAND_COURSE=" + course.string(),
                                  "XDG_CONFIG_HOME=" + work.path().string(), "STRAND_SERVER=" + url,
                                  "STRAND_TOKEN=" + (person != 0 ? tokens.at(person) : "")}};
    }

    /// Waits until `process` has printed `words`, and returns the rest of that line.
    static std::string await_words(Process& process, const std::string& words) {
        for (const Stopwatch watch; process.running() && watch.seconds() < 600; process.watch()) {
            const std::string output = process.output();
            if (const std::size_t at = output.find(words); at != std::string::npos) {
                const std::string rest = output.substr(at + words.size());
                return rest.substr(0, rest.find('\n'));
            }
        }
        throw MachineError("it never said '" + words + "':\n" + process.output());
    }

    /// On the same port as before, if there was one.
    void start(const Arguments& options = {}) {
        // The shell becomes the server, and so tells its id.
        Command command = strand(
            Arguments{"serve", "--data", data, "--listen", fmt::format("127.0.0.1:{}", port)} +
            options);
        command.arguments =
            Arguments{"sh", "-c", "echo id $$; exec \"$@\"", "sh"} + command.arguments;
        server = std::make_unique<Process>(command);
        url = await_words(*server, "listening on ");
        server_id = std::stoi(await_words(*server, "id "));
        port = std::stoi(url.substr(url.rfind(':') + 1));
    }

    [[nodiscard]] Descriptor connect() const {
        Descriptor socket(
            checked(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "make a socket"));
        sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
        checked(::connect(socket.get(), reinterpret_cast<sockaddr*>(&address), sizeof address),
                "reach the server");
        return socket;
    }

    static Reply reply_on(const Descriptor& socket) {
        Reply reply;
        std::array<char, 4096> block{};
        for (ssize_t count = 0; (count = ::read(socket.get(), block.data(), block.size())) > 0;) {
            reply.text.append(block.data(), count);
        }
        reply.status = reply.text.starts_with("HTTP/1.1 ") ? std::stoi(reply.text.substr(9)) : 0;
        return reply;
    }

    [[nodiscard]] Reply send(const std::string& text) const {
        const Descriptor socket = connect();
        ::send(socket.get(), text.data(), text.size(),
               MSG_NOSIGNAL);  // A refusal may cut it short.
        return reply_on(socket);
    }

    /// `route` is a method and a path. Each of the `headers` ends its line.
    [[nodiscard]] Reply request(const std::string& route, const std::string& headers = "",
                                const std::string& body = "") const {
        return send(fmt::format(
            "{} HTTP/1.1\r\nHost: server\r\nConnection: close\r\nContent-Length: {}\r\n{}\r\n{}",
            route, body.size(), headers, body));
    }

    [[nodiscard]] std::string as(Number person) const {
        return person == 0 ? "" : "Authorization: Bearer " + tokens.at(person) + "\r\n";
    }

    std::map<Number, std::string> tokens = {{ann, store.replace_token(ann)},
                                            {bo, store.replace_token(bo)},
                                            {cy, store.replace_token(cy)}};
    Arguments variables;  ///< For every command.
    std::unique_ptr<Process> server;
    pid_t server_id = 0;
    int port = 0;
    std::string url;
};

}  // namespace strand::server
