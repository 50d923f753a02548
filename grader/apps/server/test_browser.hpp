/// \file
/// Headless Chromium, driven through the pipe of its DevTools protocol.
#pragma once

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <nlohmann/json.hpp>

#include "grader/support/files.hpp"
#include "grader/support/process.hpp"

namespace strand::server {

class Browser {
public:
    using Json = nlohmann::json;

    static std::string program() {
        for (const char* name : {"chromium", "chromium-browser", "google-chrome"}) {
            if (find_program(name)) {
                return name;
            }
        }
        return "";
    }

    Browser() {
        std::array<int, 2> ends{};
        checked(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "make a socket");
        socket_ = Descriptor(ends[0]);
        const Descriptor theirs(ends[1]);
        process_ = std::make_unique<Process>(Command{
            .arguments = {"sh", "-c", "exec \"$@\" 3<&0 4>&0", "sh", program(), "--headless",
                          "--no-sandbox", "--hide-scrollbars", "--disable-gpu",
                          "--disable-background-networking", "--no-proxy-server",
                          "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                          "--remote-debugging-pipe", "--user-data-dir=" + profile_.path().string()},
            .channel = theirs.get()});
        const Json tab = call("Target.createTarget", {{"url", "about:blank"}}).at("targetId");
        session_ =
            call("Target.attachToTarget", {{"targetId", tab}, {"flatten", true}}).at("sessionId");
        call("Page.enable", Json::object());
    }

    /// Returns when the result has come, and with `loads` also a new page.
    Json call(const std::string& method, const Json& parameters, bool loads = false) {
        Json message = {{"id", ++calls_}, {"method", method}, {"params", parameters}};
        if (!session_.empty()) {
            message["sessionId"] = session_;
        }
        const std::string text = message.dump();
        write_all(socket_.get(), text.c_str(), text.size() + 1);
        Json result;
        while (result.is_null() || loads) {
            const Json heard = next_message();
            result = heard.value("id", 0) == calls_ ? heard.value("result", heard) : result;
            loads = loads && heard.value("method", "") != "Page.loadEventFired";
        }
        return result;
    }

    void visit(const std::string& url) { call("Page.navigate", {{"url", url}}, true); }

    Json evaluate(const std::string& script, bool loads = false) {
        return call("Runtime.evaluate", {{"expression", script}, {"returnByValue", true}}, loads)
            .value("/result/value"_json_pointer, Json());
    }

    /// Presses the button or follows the link with this text.
    void click(const std::string& label) {
        evaluate("[...document.querySelectorAll('a, button')].find(one => one.textContent == " +
                     Json(label).dump() + ").click()",
                 true);
    }

    std::string text() { return evaluate("document.body.innerText"); }

private:
    Json next_message() {
        for (const Stopwatch watch; received_.find('\0') == std::string::npos;) {
            if (!process_->running() || watch.seconds() > 300) {
                throw MachineError("the browser does not answer.\n" + excerpt(process_->output()));
            }
            if (std::array<char, 1 << 16> block; process_->watch(socket_.get(), POLLIN)) {
                received_.append(
                    block.data(),
                    checked(::read(socket_.get(), block.data(), block.size()), "read"));
            }
        }
        const std::size_t end = received_.find('\0');
        Json message = Json::parse(received_.substr(0, end));
        received_.erase(0, end + 1);
        return message;
    }

    TemporaryDirectory profile_;
    Descriptor socket_;
    std::unique_ptr<Process> process_;
    std::string session_;
    std::string received_;
    int calls_ = 0;
};

}  // namespace strand::server
