// The profiling layer's collectives. Bytes are counted as the caller sees them, from the rank that
// has the data to each rank that gets it, whatever route the library takes.
#include "grader/technologies/mpi/driver/monitor.hpp"

using namespace strand::harness;

namespace {

/// Arguments that MPI ignores, on other ranks than the root or beside MPI_IN_PLACE, may hold
/// anything. These helpers read only those that count.
bool is_root(int root, MPI_Comm comm) {
    return rank_in(comm) == root;
}

void count_from_root(int count, MPI_Datatype type, int root, MPI_Comm comm) {
    if (is_root(root, comm)) {
        count_sent_to_all(comm, bytes_of(count, type));
    }
}

void count_from_root(const int* counts, MPI_Datatype type, int root, MPI_Comm comm) {
    if (is_root(root, comm)) {
        count_sent_to_all(comm, counts, type);
    }
}

void count_to_root(int count, MPI_Datatype type, int root, MPI_Comm comm) {
    if (!is_root(root, comm)) {
        count_sent(comm, root, bytes_of(count, type));
    }
}

}  // namespace

int MPI_Barrier(MPI_Comm comm) {
    const Call call;
    call.agree(comm);
    return PMPI_Barrier(comm);
}

int MPI_Bcast(void* data, int count, MPI_Datatype type, int root, MPI_Comm comm) {
    const Call call;
    call.agree(comm, root, bytes_of(count, type));
    count_from_root(count, type, root, comm);
    return PMPI_Bcast(data, count, type, root, comm);
}

int MPI_Ibcast(void* data, int count, MPI_Datatype type, int root, MPI_Comm comm,
               MPI_Request* request) {
    count_from_root(count, type, root, comm);
    return Call().started(PMPI_Ibcast(data, count, type, root, comm, request), request);
}

int MPI_Scatter(const void* out, int out_count, MPI_Datatype out_type, void* in, int in_count,
                MPI_Datatype in_type, int root, MPI_Comm comm) {
    const Call call;
    call.agree(comm, root,
               is_root(root, comm) ? bytes_of(out_count, out_type) : bytes_of(in_count, in_type));
    count_from_root(out_count, out_type, root, comm);
    return PMPI_Scatter(out, out_count, out_type, in, in_count, in_type, root, comm);
}

int MPI_Iscatter(const void* out, int out_count, MPI_Datatype out_type, void* in, int in_count,
                 MPI_Datatype in_type, int root, MPI_Comm comm, MPI_Request* request) {
    count_from_root(out_count, out_type, root, comm);
    return Call().started(
        PMPI_Iscatter(out, out_count, out_type, in, in_count, in_type, root, comm, request),
        request);
}

int MPI_Scatterv(const void* out, const int* counts, const int* starts, MPI_Datatype out_type,
                 void* in, int in_count, MPI_Datatype in_type, int root, MPI_Comm comm) {
    const Call call;
    call.agree(comm, root);
    count_from_root(counts, out_type, root, comm);
    return PMPI_Scatterv(out, counts, starts, out_type, in, in_count, in_type, root, comm);
}

int MPI_Iscatterv(const void* out, const int* counts, const int* starts, MPI_Datatype out_type,
                  void* in, int in_count, MPI_Datatype in_type, int root, MPI_Comm comm,
                  MPI_Request* request) {
    count_from_root(counts, out_type, root, comm);
    return Call().started(
        PMPI_Iscatterv(out, counts, starts, out_type, in, in_count, in_type, root, comm, request),
        request);
}

int MPI_Gather(const void* out, int out_count, MPI_Datatype out_type, void* in, int in_count,
               MPI_Datatype in_type, int root, MPI_Comm comm) {
    const Call call;
    call.agree(comm, root,
               is_root(root, comm) ? bytes_of(in_count, in_type) : bytes_of(out_count, out_type));
    count_to_root(out_count, out_type, root, comm);
    return PMPI_Gather(out, out_count, out_type, in, in_count, in_type, root, comm);
}

int MPI_Igather(const void* out, int out_count, MPI_Datatype out_type, void* in, int in_count,
                MPI_Datatype in_type, int root, MPI_Comm comm, MPI_Request* request) {
    count_to_root(out_count, out_type, root, comm);
    return Call().started(
        PMPI_Igather(out, out_count, out_type, in, in_count, in_type, root, comm, request),
        request);
}

int MPI_Gatherv(const void* out, int out_count, MPI_Datatype out_type, void* in, const int* counts,
                const int* starts, MPI_Datatype in_type, int root, MPI_Comm comm) {
    const Call call;
    call.agree(comm, root);
    count_to_root(out_count, out_type, root, comm);
    return PMPI_Gatherv(out, out_count, out_type, in, counts, starts, in_type, root, comm);
}

int MPI_Igatherv(const void* out, int out_count, MPI_Datatype out_type, void* in, const int* counts,
                 const int* starts, MPI_Datatype in_type, int root, MPI_Comm comm,
                 MPI_Request* request) {
    count_to_root(out_count, out_type, root, comm);
    return Call().started(
        PMPI_Igatherv(out, out_count, out_type, in, counts, starts, in_type, root, comm, request),
        request);
}

int MPI_Allgather(const void* out, int out_count, MPI_Datatype out_type, void* in, int in_count,
                  MPI_Datatype in_type, MPI_Comm comm) {
    const Call call;
    call.agree(comm, -1, bytes_of(in_count, in_type));
    count_sent_to_all(comm, bytes_of(in_count, in_type));
    return PMPI_Allgather(out, out_count, out_type, in, in_count, in_type, comm);
}

int MPI_Iallgather(const void* out, int out_count, MPI_Datatype out_type, void* in, int in_count,
                   MPI_Datatype in_type, MPI_Comm comm, MPI_Request* request) {
    count_sent_to_all(comm, bytes_of(in_count, in_type));
    return Call().started(
        PMPI_Iallgather(out, out_count, out_type, in, in_count, in_type, comm, request), request);
}

int MPI_Allgatherv(const void* out, int out_count, MPI_Datatype out_type, void* in,
                   const int* counts, const int* starts, MPI_Datatype in_type, MPI_Comm comm) {
    const Call call;
    call.agree(comm);
    count_sent_to_all(comm, bytes_of(counts[rank_in(comm)], in_type));
    return PMPI_Allgatherv(out, out_count, out_type, in, counts, starts, in_type, comm);
}

int MPI_Iallgatherv(const void* out, int out_count, MPI_Datatype out_type, void* in,
                    const int* counts, const int* starts, MPI_Datatype in_type, MPI_Comm comm,
                    MPI_Request* request) {
    count_sent_to_all(comm, bytes_of(counts[rank_in(comm)], in_type));
    return Call().started(
        PMPI_Iallgatherv(out, out_count, out_type, in, counts, starts, in_type, comm, request),
        request);
}

int MPI_Alltoall(const void* out, int out_count, MPI_Datatype out_type, void* in, int in_count,
                 MPI_Datatype in_type, MPI_Comm comm) {
    const Call call;
    call.agree(comm, -1, bytes_of(in_count, in_type));
    count_sent_to_all(comm, bytes_of(in_count, in_type));
    return PMPI_Alltoall(out, out_count, out_type, in, in_count, in_type, comm);
}

int MPI_Alltoallv(const void* out, const int* out_counts, const int* out_starts,
                  MPI_Datatype out_type, void* in, const int* in_counts, const int* in_starts,
                  MPI_Datatype in_type, MPI_Comm comm) {
    const Call call;
    call.agree(comm);
    const bool in_place = out == MPI_IN_PLACE;
    count_sent_to_all(comm, in_place ? in_counts : out_counts, in_place ? in_type : out_type);
    return PMPI_Alltoallv(out, out_counts, out_starts, out_type, in, in_counts, in_starts, in_type,
                          comm);
}

int MPI_Reduce(const void* out, void* in, int count, MPI_Datatype type, MPI_Op operation, int root,
               MPI_Comm comm) {
    const Call call;
    call.agree(comm, root, bytes_of(count, type), operation);
    count_to_root(count, type, root, comm);
    return PMPI_Reduce(out, in, count, type, operation, root, comm);
}

int MPI_Ireduce(const void* out, void* in, int count, MPI_Datatype type, MPI_Op operation, int root,
                MPI_Comm comm, MPI_Request* request) {
    count_to_root(count, type, root, comm);
    return Call().started(PMPI_Ireduce(out, in, count, type, operation, root, comm, request),
                          request);
}

int MPI_Allreduce(const void* out, void* in, int count, MPI_Datatype type, MPI_Op operation,
                  MPI_Comm comm) {
    const Call call;
    call.agree(comm, -1, bytes_of(count, type), operation);
    count_sent_to_all(comm, bytes_of(count, type));
    return PMPI_Allreduce(out, in, count, type, operation, comm);
}

int MPI_Iallreduce(const void* out, void* in, int count, MPI_Datatype type, MPI_Op operation,
                   MPI_Comm comm, MPI_Request* request) {
    count_sent_to_all(comm, bytes_of(count, type));
    return Call().started(PMPI_Iallreduce(out, in, count, type, operation, comm, request), request);
}

int MPI_Scan(const void* out, void* in, int count, MPI_Datatype type, MPI_Op operation,
             MPI_Comm comm) {
    const Call call;
    call.agree(comm, -1, bytes_of(count, type), operation);
    count_sent(comm, rank_in(comm) + 1, bytes_of(count, type));
    return PMPI_Scan(out, in, count, type, operation, comm);
}

int MPI_Exscan(const void* out, void* in, int count, MPI_Datatype type, MPI_Op operation,
               MPI_Comm comm) {
    const Call call;
    call.agree(comm, -1, bytes_of(count, type), operation);
    count_sent(comm, rank_in(comm) + 1, bytes_of(count, type));
    return PMPI_Exscan(out, in, count, type, operation, comm);
}

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm* copy) {
    const Call call;
    call.agree(comm);
    return PMPI_Comm_dup(comm, copy);
}

int MPI_Comm_split(MPI_Comm comm, int colour, int key, MPI_Comm* part) {
    const Call call;
    call.agree(comm);
    return PMPI_Comm_split(comm, colour, key, part);
}
