// The profiling layer's sends, receives and requests. While checking, every standard send waits
// for its receive, as the standard allows: a deadlock that only large messages would show then
// shows on the smallest case.
#include "grader/technologies/mpi/driver/monitor.hpp"

using namespace strand::harness;

int MPI_Send(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
    const Call call(to, tag);
    count_sent(comm, to, bytes_of(count, type));
    return (checking() ? PMPI_Ssend : PMPI_Send)(data, count, type, to, tag, comm);
}

int MPI_Ssend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
    const Call call(to, tag);
    count_sent(comm, to, bytes_of(count, type));
    return PMPI_Ssend(data, count, type, to, tag, comm);
}

int MPI_Bsend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
    count_sent(comm, to, bytes_of(count, type));
    return PMPI_Bsend(data, count, type, to, tag, comm);
}

int MPI_Rsend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
    count_sent(comm, to, bytes_of(count, type));
    return PMPI_Rsend(data, count, type, to, tag, comm);
}

int MPI_Isend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request* request) {
    const Call call(to, tag);
    count_sent(comm, to, bytes_of(count, type));
    const auto send = checking() ? PMPI_Issend : PMPI_Isend;
    return call.started(send(data, count, type, to, tag, comm, request), request);
}

int MPI_Issend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
               MPI_Request* request) {
    const Call call(to, tag);
    count_sent(comm, to, bytes_of(count, type));
    return call.started(PMPI_Issend(data, count, type, to, tag, comm, request), request);
}

int MPI_Send_init(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
                  MPI_Request* request) {
    count_sent(comm, to, bytes_of(count, type));
    return PMPI_Send_init(data, count, type, to, tag, comm, request);
}

int MPI_Recv(void* data, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
             MPI_Status* status) {
    const Call call(from, tag);
    return PMPI_Recv(data, count, type, from, tag, comm, status);
}

int MPI_Irecv(void* data, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
              MPI_Request* request) {
    const Call call(from, tag);
    return call.started(PMPI_Irecv(data, count, type, from, tag, comm, request), request);
}

int MPI_Sendrecv(const void* out, int out_count, MPI_Datatype out_type, int to, int out_tag,
                 void* in, int in_count, MPI_Datatype in_type, int from, int in_tag, MPI_Comm comm,
                 MPI_Status* status) {
    const Call call;
    count_sent(comm, to, bytes_of(out_count, out_type));
    return PMPI_Sendrecv(out, out_count, out_type, to, out_tag, in, in_count, in_type, from, in_tag,
                         comm, status);
}

int MPI_Sendrecv_replace(void* data, int count, MPI_Datatype type, int to, int out_tag, int from,
                         int in_tag, MPI_Comm comm, MPI_Status* status) {
    const Call call;
    count_sent(comm, to, bytes_of(count, type));
    return PMPI_Sendrecv_replace(data, count, type, to, out_tag, from, in_tag, comm, status);
}

int MPI_Probe(int from, int tag, MPI_Comm comm, MPI_Status* status) {
    const Call call(from, tag);
    return PMPI_Probe(from, tag, comm, status);
}

int MPI_Put(const void* data, int count, MPI_Datatype type, int target, MPI_Aint offset,
            int target_count, MPI_Datatype target_type, MPI_Win window) {
    count_one_sided(window, target, Direction::to_target, bytes_of(count, type));
    return PMPI_Put(data, count, type, target, offset, target_count, target_type, window);
}

int MPI_Accumulate(const void* data, int count, MPI_Datatype type, int target, MPI_Aint offset,
                   int target_count, MPI_Datatype target_type, MPI_Op operation, MPI_Win window) {
    count_one_sided(window, target, Direction::to_target, bytes_of(count, type));
    return PMPI_Accumulate(data, count, type, target, offset, target_count, target_type, operation,
                           window);
}

int MPI_Get(void* data, int count, MPI_Datatype type, int target, MPI_Aint offset, int target_count,
            MPI_Datatype target_type, MPI_Win window) {
    count_one_sided(window, target, Direction::from_target, bytes_of(count, type));
    return PMPI_Get(data, count, type, target, offset, target_count, target_type, window);
}

int MPI_Wait(MPI_Request* request, MPI_Status* status) {
    const Call call;
    const Completions completions(request, 1);
    return PMPI_Wait(request, status);
}

int MPI_Waitall(int count, MPI_Request* requests, MPI_Status* statuses) {
    const Call call;
    const Completions completions(requests, count);
    return PMPI_Waitall(count, requests, statuses);
}

int MPI_Waitany(int count, MPI_Request* requests, int* index, MPI_Status* status) {
    const Call call;
    const Completions completions(requests, count);
    return PMPI_Waitany(count, requests, index, status);
}

int MPI_Waitsome(int count, MPI_Request* requests, int* done, int* indices, MPI_Status* statuses) {
    const Call call;
    const Completions completions(requests, count);
    return PMPI_Waitsome(count, requests, done, indices, statuses);
}

int MPI_Test(MPI_Request* request, int* done, MPI_Status* status) {
    const Completions completions(request, 1);
    return PMPI_Test(request, done, status);
}

int MPI_Testall(int count, MPI_Request* requests, int* done, MPI_Status* statuses) {
    const Completions completions(requests, count);
    return PMPI_Testall(count, requests, done, statuses);
}

int MPI_Testany(int count, MPI_Request* requests, int* index, int* done, MPI_Status* status) {
    const Completions completions(requests, count);
    return PMPI_Testany(count, requests, index, done, status);
}

int MPI_Testsome(int count, MPI_Request* requests, int* done, int* indices, MPI_Status* statuses) {
    const Completions completions(requests, count);
    return PMPI_Testsome(count, requests, done, indices, statuses);
}

int MPI_Request_free(MPI_Request* request) {
    const Completions completions(request, 1);
    return PMPI_Request_free(request);
}
