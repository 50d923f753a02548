#include "grader/apps/remote/connection.hpp"

#include <fmt/format.h>

#include <array>
#include <climits>
#include <nlohmann/json.hpp>
#include <set>

#include "grader/support/interrupt.hpp"
#include "grader/support/progress.hpp"

namespace strand::remote {

Connection::Connection(Account account) : account_(std::move(account)) {
    if (!find_program("curl")) {
        throw MachineError("the program curl is not installed. Install the package curl.");
    }
}

int Connection::try_once(const std::string& path, bool has_body, Completed& failure) const {
    // Other users can read a command line, so the token goes through a pipe.
    std::array<int, 2> ends{};
    checked(::pipe2(ends.data(), O_CLOEXEC), "make a pipe");
    const Descriptor headers(ends[0]);
    const std::string text = fmt::format(
        "Authorization: Bearer {}\nContent-Type: application/octet-stream\n", account_.token);
    write_all(Descriptor(ends[1]).get(), text.data(), std::min<std::size_t>(text.size(), PIPE_BUF));

    // --disable keeps ~/.curlrc from turning on redirects, or turning off the check of
    // certificates.
    Arguments arguments = {"curl", "--disable", "--silent", "--show-error", "--globoff"};
    arguments += {"--connect-timeout", "10", "--speed-limit", "100", "--speed-time", "30"};
    arguments +=
        {"--header", "@-", "--output", folder_.path() / "answer", "--write-out", "%{http_code}"};
    arguments += account_.address.starts_with("http:") ? Arguments{"--noproxy", "*"} : Arguments{};
    arguments += has_body ? Arguments{"--data-binary", "@" + (folder_.path() / "body").string()}
                          : Arguments{};
    write_file(folder_.path() / "answer", "");
    failure = run(
        {.arguments = arguments + Arguments{account_.address + path}, .channel = headers.get()});
    return failure.succeeded() ? parse_number<int>(trim(failure.output)).value_or(0) : 0;
}

fs::path Connection::request(const std::string& path, const std::string& body, double patience) {
    constexpr int ok = 200;
    constexpr int first_server_error = 500;
    const std::set<int> of_a_busy_proxy = {408, 429, 502, 503, 504};
    constexpr int curl_distrusts_certificate = 60;
    fs::path answer = folder_.path() / "answer";
    write_file(folder_.path() / "body", body);
    for (const Stopwatch watch;;) {
        Completed failure;
        const int status = try_once(path, !body.empty(), failure);
        if (status == ok) {
            return answer;
        }
        const auto said = nlohmann::json::parse(read_file(answer), nullptr, false);
        const bool is_explained = status != 0 && said.is_object() && said.contains("error");
        const std::string why =
            is_explained ? said.value("error", "")
            : status != 0
                ? fmt::format(
                      "{} answered with the HTTP status {}. The server may be down, or "
                      "this may not be its address.",
                      account_.address, status)
                : fmt::format("{} cannot be reached. Check the address and your network.\n{}",
                              account_.address,
                              failure.output.substr(0, failure.output.find('\n')));
        const bool may_pass = is_explained  ? said.value("retry_seconds", 0) > 0
                              : status != 0 ? of_a_busy_proxy.contains(status)
                                            : failure.status != curl_distrusts_certificate;
        if (!may_pass && is_explained && status < first_server_error) {
            throw InputError(why);
        }
        if (!may_pass || watch.seconds() > patience) {
            throw MachineError(why);
        }
        progress("the server does not answer; trying again");
        pause_for(1);
    }
}

}  // namespace strand::remote
