#include "grader/core/run/judge_client.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>

#include "grader/harness/wire.hpp"

namespace strand {
namespace {

/// Nothing if the judge has ended. During a run it works between questions too, and may end then.
std::optional<harness::JudgeReply> converse(Process& judge, int socket,
                                            const harness::JudgeRequest& request) {
    const auto has_hung_up = [&] {
        pollfd state = {socket, 0, 0};
        return ::poll(&state, 1, 0) > 0;
    };
    try {
        wire::send(socket, request);
        while (!judge.watch(socket, POLLIN)) {
        }
        return wire::try_receive<harness::JudgeReply>(socket);
    } catch (const MachineError&) {
        if (!has_hung_up()) {
            throw;
        }
        return std::nullopt;
    }
}

}  // namespace

std::unique_ptr<Process> JudgeClient::start() {
    const fs::path executable = build_();
    std::array<int, 2> ends{};
    checked(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "make a socket");
    socket_ = Descriptor(ends[0]);
    const Descriptor judges_end(ends[1]);
    return std::make_unique<Process>(
        Command{.arguments = {executable}, .channel = judges_end.get()});
}

harness::JudgeReply JudgeClient::ask(const harness::JudgeRequest& request) {
    constexpr double most_seconds = 3600;
    const std::scoped_lock lock(mutex_);
    // Only a judge that has answered is kept. Any other is dead, or would answer the next question
    // with what it owes for this one.
    std::unique_ptr<Process> judge = idle_ ? std::move(idle_) : start();
    judge->reset_limits({.seconds = most_seconds});
    const std::optional<harness::JudgeReply> reply = converse(*judge, socket_.get(), request);
    if (!reply) {
        judge->wait();
        throw MachineError(fmt::format(
            "the assignment's judge ended with status {}. Either the machine ran out of memory, or "
            "the judge is at fault and its author should hear of it.\n{}",
            judge->status(), excerpt(judge->output())));
    }
    idle_ = std::move(judge);
    if (reply->outcome == harness::Outcome::bad_input) {
        throw InputError(reply->text);
    }
    if (reply->outcome == harness::Outcome::judge_failed) {
        throw MachineError("the assignment's judge failed: " + reply->text);
    }
    return *reply;
}

}  // namespace strand
