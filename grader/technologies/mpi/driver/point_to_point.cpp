// Sends, receives and probes. While checking, a blocking call is its nonblocking twin and a wait.
#include <map>
#include <vector>

#include "grader/technologies/mpi/driver/buffer.hpp"
#include "grader/technologies/mpi/driver/requests.hpp"
#include "grader/technologies/mpi/driver/schedule.hpp"

namespace strand::harness::mpi {
namespace {

/// The arguments that all sends and receives have.
struct Transfer {
    const void* data;
    int count;
    MPI_Datatype type;
    int peer;
    int tag;
    MPI_Comm comm;

    /// With MPI_PROC_NULL nothing is moved, so the buffer may be anything.
    [[nodiscard]] Buffer buffer(const Origin& call, Use use) const {
        Buffer found(call, data, peer == MPI_PROC_NULL ? 0 : count, type, use);
        found.check_memory();
        return found;
    }

    [[nodiscard]] Envelope envelope(const Origin& call, const Buffer& buffer) const {
        return {call, known_communicator(comm), peer, tag, buffer.signature()};
    }

    [[nodiscard]] Operation operation(const Origin& call, Use use) const {
        Operation made = {call};
        if (checking()) {
            const Buffer checked = buffer(call, use);
            made.loans.push_back(checked.loan());
            (use == Use::reads ? made.send : made.receive) = envelope(call, checked);
        }
        return made;
    }

    void count_as_sent() const { count_sent(comm, peer, count, type); }

    int pass_to(auto function, auto... more) const {
        return function(data, count, type, peer, tag, comm, more...);
    }
};

using BlockingSend = decltype(&PMPI_Send);
using RequestSend = decltype(&PMPI_Isend);

RequestSend standard_send() {
    return sends_wait() ? PMPI_Issend : PMPI_Isend;
}

/// Starts a send that `call` will wait for itself, so that nothing needs to be lent.
MPI_Request post_send(const Origin& call, const Transfer& send, const Buffer& buffer,
                      RequestSend start) {
    send.count_as_sent();
    steer_send(send.comm, send.peer);
    announce(send.envelope(call, buffer));
    MPI_Request request = MPI_REQUEST_NULL;
    check_mpi(send.pass_to(start, &request));
    return request;
}

int send_and_wait(const Origin& call, const Transfer& send, BlockingSend plain, RequestSend start) {
    if (!checking()) {
        send.count_as_sent();
        return send.pass_to(plain);
    }
    MPI_Request request = post_send(call, send, send.buffer(call, Use::reads), start);
    return wait_for(call, &request, MPI_STATUS_IGNORE);
}

int start_send(const Origin& call, const Transfer& send, RequestSend start, MPI_Request* request) {
    Operation operation = send.operation(call, Use::reads);
    send.count_as_sent();
    steer_send(send.comm, send.peer);
    operation.begin();
    return operation.started(send.pass_to(start, request), request);
}

int prepare_send(const Origin& call, const Transfer& send, RequestSend make, MPI_Request* request) {
    Operation operation = send.operation(call, Use::reads);
    const int status = operation.made_persistent(send.pass_to(make, request), request);
    remember_send(*request, send.comm, send.peer, send.count, send.type);
    return status;
}

int receive_and_wait(const Origin& call, void* data, Transfer receive, const Buffer& buffer,
                     MPI_Status* status) {
    auto& [address, count, type, from, tag, comm] = receive;
    from = steer_source(call, comm, from, tag, Patience::waits_for_one);
    MPI_Request request = MPI_REQUEST_NULL;
    check_mpi(PMPI_Irecv(data, count, type, from, tag, comm, &request));
    expect(request, receive.envelope(call, buffer));
    return wait_for(call, &request, status);
}

/// Waits for a message, and returns the source to name for it.
int await_message(const Origin& call, int from, int tag, MPI_Comm comm) {
    from = steer_source(call, comm, from, tag, Patience::waits_for_one);
    if (checking()) {
        poll_until([&] { return has_message(comm, from, tag); });
    }
    return from;
}

/// The same for a probe that does not wait.
int look_for_message(const Origin& call, int from, int tag, MPI_Comm comm) {
    if (checking() && !has_message(comm, from, tag)) {
        own_page().count_idle_poll();
        return from;
    }
    return steer_source(call, comm, from, tag, Patience::takes_what_comes);
}

/// What matched probes have taken, until it is received.
struct ProbedMessage {
    Notice sent;
    int source;
};

std::map<MPI_Message, ProbedMessage> probed_messages;

void keep_probed(MPI_Comm comm, MPI_Message message, const MPI_Status& found, MPI_Status* status) {
    if (status != MPI_STATUS_IGNORE) {
        *status = found;
    }
    if (checking() && message != MPI_MESSAGE_NO_PROC) {
        if (const std::optional<Notice> sent = claim(known_communicator(comm), found)) {
            probed_messages.insert_or_assign(message, ProbedMessage{*sent, found.MPI_SOURCE});
        }
    }
}

int start_probed(const Origin& call, void* data, int count, MPI_Datatype type, MPI_Message* message,
                 MPI_Request* request) {
    Operation operation = {call};
    if (checking() && *message != MPI_MESSAGE_NO_PROC) {
        const Buffer buffer(call, data, count, type, Use::writes);
        buffer.check_memory();
        if (const auto entry = probed_messages.extract(*message)) {
            const auto& [sent, source] = entry.mapped();
            compare_message(sent, {call, nullptr, source, 0, buffer.signature()});
        }
        operation.loans.push_back(buffer.loan());
    }
    operation.begin();
    return operation.started(PMPI_Imrecv(operation.landing(data), count, type, message, request),
                             request);
}

}  // namespace
}  // namespace strand::harness::mpi

using namespace strand::harness::mpi;

int MPI_Send(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
    return send_and_wait(Call(to, tag), {data, count, type, to, tag, comm}, PMPI_Send,
                         standard_send());
}

int MPI_Ssend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
    return send_and_wait(Call(to, tag), {data, count, type, to, tag, comm}, PMPI_Ssend,
                         PMPI_Issend);
}

int MPI_Bsend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
    return send_and_wait(Call(to, tag), {data, count, type, to, tag, comm}, PMPI_Bsend,
                         PMPI_Ibsend);
}

int MPI_Rsend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
    return send_and_wait(Call(to, tag), {data, count, type, to, tag, comm}, PMPI_Rsend,
                         PMPI_Irsend);
}

int MPI_Isend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request* request) {
    return start_send(Call(to, tag), {data, count, type, to, tag, comm}, standard_send(), request);
}

int MPI_Issend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
               MPI_Request* request) {
    return start_send(Call(to, tag), {data, count, type, to, tag, comm}, PMPI_Issend, request);
}

int MPI_Ibsend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
               MPI_Request* request) {
    return start_send(Call(to, tag), {data, count, type, to, tag, comm}, PMPI_Ibsend, request);
}

int MPI_Irsend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
               MPI_Request* request) {
    return start_send(Call(to, tag), {data, count, type, to, tag, comm}, PMPI_Irsend, request);
}

int MPI_Send_init(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
                  MPI_Request* request) {
    return prepare_send(Call(to, tag), {data, count, type, to, tag, comm},
                        sends_wait() ? PMPI_Ssend_init : PMPI_Send_init, request);
}

int MPI_Ssend_init(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
                   MPI_Request* request) {
    return prepare_send(Call(to, tag), {data, count, type, to, tag, comm}, PMPI_Ssend_init,
                        request);
}

int MPI_Bsend_init(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
                   MPI_Request* request) {
    return prepare_send(Call(to, tag), {data, count, type, to, tag, comm}, PMPI_Bsend_init,
                        request);
}

int MPI_Rsend_init(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
                   MPI_Request* request) {
    return prepare_send(Call(to, tag), {data, count, type, to, tag, comm}, PMPI_Rsend_init,
                        request);
}

int MPI_Recv(void* data, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
             MPI_Status* status) {
    const Call call(from, tag);
    if (!checking()) {
        return PMPI_Recv(data, count, type, from, tag, comm, status);
    }
    const Transfer receive = {data, count, type, from, tag, comm};
    return receive_and_wait(call, data, receive, receive.buffer(call, Use::writes), status);
}

int MPI_Irecv(void* data, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
              MPI_Request* request) {
    const Call call(from, tag);
    from = steer_source(call, comm, from, tag, Patience::takes_what_comes);
    Operation operation = Transfer{data, count, type, from, tag, comm}.operation(call, Use::writes);
    operation.begin();
    return operation.started(
        PMPI_Irecv(operation.landing(data), count, type, from, tag, comm, request), request);
}

int MPI_Recv_init(void* data, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
                  MPI_Request* request) {
    const Call call(from, tag);
    is_wildcard(call, comm, from);
    Operation operation = Transfer{data, count, type, from, tag, comm}.operation(call, Use::writes);
    return operation.made_persistent(
        PMPI_Recv_init(operation.landing(data), count, type, from, tag, comm, request), request);
}

int MPI_Sendrecv(const void* out, int out_count, MPI_Datatype out_type, int to, int out_tag,
                 void* in, int in_count, MPI_Datatype in_type, int from, int in_tag, MPI_Comm comm,
                 MPI_Status* status) {
    const Call call;
    const Transfer send = {out, out_count, out_type, to, out_tag, comm};
    const Transfer receive = {in, in_count, in_type, from, in_tag, comm};
    if (!checking()) {
        send.count_as_sent();
        return PMPI_Sendrecv(out, out_count, out_type, to, out_tag, in, in_count, in_type, from,
                             in_tag, comm, status);
    }
    const Buffer read = send.buffer(call, Use::reads);
    const Buffer written = receive.buffer(call, Use::writes);
    read.require_apart_from(written);
    MPI_Request request = post_send(call, send, read, standard_send());
    const int result = receive_and_wait(call, in, receive, written, status);
    check_mpi(wait_for(call, &request, MPI_STATUS_IGNORE));
    return result;
}

int MPI_Sendrecv_replace(void* data, int count, MPI_Datatype type, int to, int out_tag, int from,
                         int in_tag, MPI_Comm comm, MPI_Status* status) {
    const Call call;
    const Transfer send = {data, count, type, to, out_tag, comm};
    const Transfer receive = {data, count, type, from, in_tag, comm};
    if (!checking()) {
        send.count_as_sent();
        return PMPI_Sendrecv_replace(data, count, type, to, out_tag, from, in_tag, comm, status);
    }
    const Buffer read = send.buffer(call, Use::reads);
    std::vector<char> packed(read.signature().bytes());
    int size = 0;
    if (!packed.empty()) {
        check_mpi(PMPI_Pack(data, count, type, packed.data(), static_cast<int>(packed.size()),
                            &size, comm));
    }
    MPI_Request request = post_send(call, {packed.data(), size, MPI_PACKED, to, out_tag, comm},
                                    read, standard_send());
    const int result =
        receive_and_wait(call, data, receive, receive.buffer(call, Use::writes), status);
    check_mpi(wait_for(call, &request, MPI_STATUS_IGNORE));
    return result;
}

int MPI_Probe(int from, int tag, MPI_Comm comm, MPI_Status* status) {
    const Call call(from, tag);
    return PMPI_Probe(await_message(call, from, tag, comm), tag, comm, status);
}

int MPI_Iprobe(int from, int tag, MPI_Comm comm, int* found, MPI_Status* status) {
    const Look call;
    return PMPI_Iprobe(look_for_message(call, from, tag, comm), tag, comm, found, status);
}

int MPI_Mprobe(int from, int tag, MPI_Comm comm, MPI_Message* message, MPI_Status* status) {
    const Call call(from, tag);
    MPI_Status own;
    check_mpi(PMPI_Mprobe(await_message(call, from, tag, comm), tag, comm, message, &own));
    keep_probed(comm, *message, own, status);
    return MPI_SUCCESS;
}

int MPI_Improbe(int from, int tag, MPI_Comm comm, int* found, MPI_Message* message,
                MPI_Status* status) {
    const Look call;
    MPI_Status own;
    check_mpi(
        PMPI_Improbe(look_for_message(call, from, tag, comm), tag, comm, found, message, &own));
    if (*found != 0) {
        keep_probed(comm, *message, own, status);
    }
    return MPI_SUCCESS;
}

int MPI_Mrecv(void* data, int count, MPI_Datatype type, MPI_Message* message, MPI_Status* status) {
    const Call call;
    if (!checking()) {
        return PMPI_Mrecv(data, count, type, message, status);
    }
    MPI_Request request = MPI_REQUEST_NULL;
    check_mpi(start_probed(call, data, count, type, message, &request));
    return wait_for(call, &request, status);
}

int MPI_Imrecv(void* data, int count, MPI_Datatype type, MPI_Message* message,
               MPI_Request* request) {
    return start_probed(Call(), data, count, type, message, request);
}
