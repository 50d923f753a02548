#include "grader/technologies/mpi/driver/messages.hpp"

#include <algorithm>
#include <list>
#include <unordered_map>

#include "grader/technologies/mpi/driver/schedule.hpp"

namespace strand::harness::mpi {
namespace {

struct PostedReceive {
    MPI_Request request;
    Envelope envelope;
};

/// In the order of posting, until it is known which message each has taken.
using PostedReceives = std::list<PostedReceive>;

struct MessageProbe : Probe {
    /// A send that did not wait for its receive would hand its message to the next case.
    void end_interval(Counters& /*counters*/) override {
        if (!checking()) {
            return;
        }
        int found = 0;
        MPI_Status status;
        check_mpi(PMPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, &status));
        const std::optional<Notice> sent =
            found != 0 ? claim(known_communicator(MPI_COMM_WORLD), status) : std::nullopt;
        if (sent) {
            fail(Fault::rule_broken,
                 text("The message that rank ", status.MPI_SOURCE, " sent to rank ",
                      rank_in(MPI_COMM_WORLD), " with ", sent->origin, " was never received, and ",
                      "the next call would take it for its own. Match every send with a receive."));
        }
    }

    PostedReceives posted;
    std::unordered_map<MPI_Request, PostedReceives::iterator> by_request;
};

Registered<MessageProbe> messages;

std::int64_t received_bytes(const MPI_Status& status) {
    MPI_Count bytes = 0;
    check_mpi(PMPI_Get_elements_x(&status, MPI_BYTE, &bytes));
    return bytes;
}

/// The sender's notice of the message in `status`, which went to the receive at `taker`.
std::optional<Notice> take_notice(Communicator& communicator, const MPI_Status& status,
                                  PostedReceives::iterator taker) {
    const auto could_take_it = [&](const PostedReceive& receive) {
        const Envelope& wanted = receive.envelope;
        return wanted.communicator.get() == &communicator &&
               (wanted.peer == status.MPI_SOURCE || wanted.peer == MPI_ANY_SOURCE) &&
               (wanted.tag == status.MPI_TAG || wanted.tag == MPI_ANY_TAG);
    };
    // An earlier receive that let this message pass has one already, and so will complete. Its
    // message must be counted first.
    PostedReceives& posted = messages.posted;
    for (auto earlier = taker;
         (earlier = std::find_if(posted.begin(), taker, could_take_it)) != taker;) {
        poll_until([request = earlier->request] { return is_complete(request); });
    }
    const std::uint64_t number = communicator.received[{status.MPI_SOURCE, status.MPI_TAG}]++;
    return communicator.notice_of(status.MPI_SOURCE,
                                  {communicator.id, number, communicator.rank, status.MPI_TAG});
}

void check_arrival(PostedReceives::iterator receive, const MPI_Status& status) {
    Envelope envelope = receive->envelope;
    int cancelled = 0;
    check_mpi(PMPI_Test_cancelled(&status, &cancelled));
    const std::optional<Notice> sent =
        cancelled != 0 ? std::nullopt : take_notice(*envelope.communicator, status, receive);
    own_page().open_wildcards -= envelope.peer == MPI_ANY_SOURCE ? 1 : 0;
    messages.by_request.erase(receive->request);
    messages.posted.erase(receive);
    // A call that the checker does not see would throw the count out. The sizes must bear it out.
    const std::int64_t room = envelope.signature.bytes();
    if (sent && std::min(sent->signature.bytes(), room) == std::min(received_bytes(status), room)) {
        envelope.peer = status.MPI_SOURCE;
        compare_message(*sent, envelope);
    }
}

}  // namespace

void announce(const Envelope& send) {
    if (send.communicator && send.peer >= 0 && send.tag >= 0) {
        const std::uint64_t number = send.communicator->sent[{send.peer, send.tag}]++;
        own_page().post(
            {{send.communicator->id, number, send.peer, send.tag}, send.origin, send.signature});
    }
}

void expect(MPI_Request request, const Envelope& receive) {
    if (receive.communicator && receive.peer != MPI_PROC_NULL) {
        messages.by_request[request] =
            messages.posted.insert(messages.posted.end(), {request, receive});
        own_page().open_wildcards += receive.peer == MPI_ANY_SOURCE ? 1 : 0;
    }
}

bool is_complete(MPI_Request request) {
    int done = 0;
    MPI_Status status;
    check_mpi(PMPI_Request_get_status(request, &done, &status));
    if (const auto found = messages.by_request.find(request);
        done != 0 && found != messages.by_request.end()) {
        check_arrival(found->second, status);
    }
    return done != 0;
}

std::optional<Notice> claim(const std::shared_ptr<Communicator>& communicator,
                            const MPI_Status& status) {
    const std::optional<Notice> sent =
        communicator ? take_notice(*communicator, status, messages.posted.end()) : std::nullopt;
    return sent && sent->signature.bytes() == received_bytes(status) ? sent : std::nullopt;
}

void compare_message(const Notice& sent, const Envelope& receive) {
    const Signature::Fit fit = sent.signature.fit(receive.signature);
    if (fit == Signature::Fit::other_types || sent.signature.bytes() > receive.signature.bytes()) {
        fail(Fault::memory_error,
             text("Rank ", receive.peer, " sends ", sent.signature, " with ", sent.origin,
                  ", but rank ", sent.key.peer, " receives ", receive.signature, " with ",
                  receive.origin,
                  fit == Signature::Fit::other_types
                      ? ". The datatypes do not match: both sides must name the same types, in the "
                        "same order."
                      : ". The message would be truncated: a receive's count must be at least the "
                        "send's. MPI_Probe and MPI_Get_count tell a message's size."));
    }
    if (fit == Signature::Fit::harmless) {
        note_harmless_fit(sent.origin, sent.signature, receive.origin, receive.signature);
    }
}

}  // namespace strand::harness::mpi
