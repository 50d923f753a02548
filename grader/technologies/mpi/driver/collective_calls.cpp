// Each of MPI's collectives, as who gives what to whom. Arguments that MPI ignores, on other ranks
// than the root or beside MPI_IN_PLACE, may hold anything and are never read.
#include <algorithm>
#include <utility>
#include <vector>

#include "grader/technologies/mpi/driver/collective.hpp"
#include "grader/technologies/mpi/driver/shadow.hpp"

namespace strand::harness::mpi {
namespace {

/// The same elements for each rank from `first` to `last`.
BufferArgument whole(const void* data, int count, MPI_Datatype type, int first, int last) {
    BufferArgument argument = {data, type};
    for (int peer = first; peer <= last; ++peer) {
        argument.shares.push_back({peer, count});
    }
    return argument;
}

BufferArgument whole(const void* data, int count, MPI_Datatype type, MPI_Comm comm) {
    return whole(data, count, type, 0, size_of(comm) - 1);
}

/// The side of a call that has a slice for each rank: of one size, or by counts and displacements.
struct Slices {
    Slices(const void* address, int each, MPI_Datatype of) : data(address), type(of), count(each) {}
    Slices(const void* address, const int* all, const int* where, MPI_Datatype of)
        : data(address), type(of), counts(all), starts(where), is_listed(true) {}

    [[nodiscard]] BufferArgument argument(const Origin& call, MPI_Comm comm) const {
        BufferArgument sliced = {data, type, {}, true};
        const int ranks = is_inter(comm) ? 0 : size_of(comm);
        for (const int* list : {counts, starts}) {
            const auto begin = reinterpret_cast<std::intptr_t>(list);
            const Block block = {begin, begin + ranks * std::intptr_t{sizeof *list}};
            if (is_listed && checking() && ranks > 0) {
                require_unlent(call, Region({block}), Use::reads);
                if (list == nullptr || first_foreign_byte(block)) {
                    fail(Fault::memory_error,
                         text(call, " needs a count and a displacement for each of the ", ranks,
                              " ranks, but one of these two arrays is shorter."));
                }
            }
        }
        for (int peer = 0; peer < ranks; ++peer) {
            sliced.shares.push_back(is_listed ? Share{peer, counts[peer], starts[peer]}
                                              : Share{peer, count, std::int64_t{peer} * count});
        }
        return sliced;
    }

    const void* data;
    MPI_Datatype type;
    int count = 0;
    const int* counts = nullptr;
    const int* starts = nullptr;
    bool is_listed = false;
};

Collective broadcast(const void* data, int count, MPI_Datatype type, int root, MPI_Comm comm) {
    Collective made = {comm, root};
    if (rank_in(comm) == root) {
        made.out = whole(data, count, type, comm);
    } else {
        made.in = whole(data, count, type, root, root);
    }
    return made;
}

Collective scatter(const Origin& call, const Slices& all, const void* own, int count,
                   MPI_Datatype type, int root, MPI_Comm comm) {
    Collective made = {
        .communicator = comm, .root = root, .in = whole(own, count, type, root, root)};
    if (rank_in(comm) == root) {
        made.out = all.argument(call, comm);
        made.lists = {all.counts, all.starts};
        if (own == MPI_IN_PLACE) {
            made.in = {};
            std::erase_if(made.out.shares, [&](const Share& share) { return share.peer == root; });
        }
    }
    return made;
}

Collective gather(const Origin& call, const void* own, int count, MPI_Datatype type,
                  const Slices& all, int root, MPI_Comm comm) {
    Collective made = scatter(call, all, own, count, type, root, comm);
    std::swap(made.out, made.in);
    return made;
}

Collective all_gather(const Origin& call, const void* own, int count, MPI_Datatype type,
                      const Slices& all, MPI_Comm comm) {
    Collective made = {
        .communicator = comm, .in = all.argument(call, comm), .lists = {all.counts, all.starts}};
    made.out = own == MPI_IN_PLACE && !is_inter(comm)
                   ? whole(own, made.in.shares[rank_in(comm)].count, all.type, comm)
                   : whole(own, count, type, comm);
    return made;
}

Collective all_to_all(const Origin& call, Slices out, const Slices& in, MPI_Comm comm) {
    if (out.data == MPI_IN_PLACE) {
        out = in;
        out.data = MPI_IN_PLACE;
    }
    Collective made = {.communicator = comm,
                       .out = out.argument(call, comm),
                       .in = in.argument(call, comm),
                       .lists = {out.counts, out.starts, in.counts, in.starts}};
    made.out.may_read_twice = true;
    return made;
}

Collective reduce(const void* out, const void* in, int count, MPI_Datatype type, MPI_Op operation,
                  int root, MPI_Comm comm) {
    return {comm, root, operation, whole(out, count, type, root, root),
            rank_in(comm) == root ? whole(in, count, type, comm) : BufferArgument()};
}

Collective all_reduce(const void* out, const void* in, int count, MPI_Datatype type,
                      MPI_Op operation, MPI_Comm comm) {
    return {comm, -1, operation, whole(out, count, type, comm), whole(in, count, type, comm)};
}

Collective reduce_and_scatter(const Origin& call, const Slices& all, const void* in,
                              MPI_Op operation, MPI_Comm comm) {
    Collective made = {comm, -1, operation, all.argument(call, comm)};
    std::int64_t start = 0;
    for (Share& share : made.out.shares) {
        share.start = std::exchange(start, start + share.count);
        if (share.peer == rank_in(comm)) {
            made.in = whole(in, share.count, all.type, comm);
        }
    }
    return made;
}

enum class Own { included, left_out };

/// Seen as a chain, in which each rank hands its total to the next.
Collective scan(const void* out, const void* in, int count, MPI_Datatype type, MPI_Op operation,
                MPI_Comm comm, Own own) {
    const int rank = rank_in(comm);
    return {comm, -1, operation,
            whole(out, count, type, rank, std::min(rank + 1, size_of(comm) - 1)),
            whole(in, count, type, std::max(rank - 1, 0), own == Own::included ? rank : rank - 1)};
}

}  // namespace
}  // namespace strand::harness::mpi

using namespace strand::harness::mpi;

int MPI_Barrier(MPI_Comm comm) {
    const Call call;
    Collective{comm}.join(call);
    return PMPI_Barrier(comm);
}

int MPI_Ibarrier(MPI_Comm comm, MPI_Request* request) {
    const Call call;
    Operation begun = Collective{comm}.begin(call);
    return begun.started(PMPI_Ibarrier(comm, request), request);
}

int MPI_Bcast(void* data, int count, MPI_Datatype type, int root, MPI_Comm comm) {
    const Call call;
    broadcast(data, count, type, root, comm).join(call);
    return PMPI_Bcast(data, count, type, root, comm);
}

int MPI_Ibcast(void* data, int count, MPI_Datatype type, int root, MPI_Comm comm,
               MPI_Request* request) {
    const Call call;
    Operation begun = broadcast(data, count, type, root, comm).begin(call);
    return begun.started(PMPI_Ibcast(begun.landing(data), count, type, root, comm, request),
                         request);
}

int MPI_Scatter(const void* out, int out_count, MPI_Datatype out_type, void* in, int in_count,
                MPI_Datatype in_type, int root, MPI_Comm comm) {
    const Call call;
    scatter(call, {out, out_count, out_type}, in, in_count, in_type, root, comm).join(call);
    return PMPI_Scatter(out, out_count, out_type, in, in_count, in_type, root, comm);
}

int MPI_Iscatter(const void* out, int out_count, MPI_Datatype out_type, void* in, int in_count,
                 MPI_Datatype in_type, int root, MPI_Comm comm, MPI_Request* request) {
    const Call call;
    Operation begun =
        scatter(call, {out, out_count, out_type}, in, in_count, in_type, root, comm).begin(call);
    return begun.started(PMPI_Iscatter(out, out_count, out_type, begun.landing(in), in_count,
                                       in_type, root, comm, request),
                         request);
}

int MPI_Scatterv(const void* out, const int* out_counts, const int* out_starts,
                 MPI_Datatype out_type, void* in, int in_count, MPI_Datatype in_type, int root,
                 MPI_Comm comm) {
    const Call call;
    scatter(call, {out, out_counts, out_starts, out_type}, in, in_count, in_type, root, comm)
        .join(call);
    return PMPI_Scatterv(out, out_counts, out_starts, out_type, in, in_count, in_type, root, comm);
}

int MPI_Iscatterv(const void* out, const int* out_counts, const int* out_starts,
                  MPI_Datatype out_type, void* in, int in_count, MPI_Datatype in_type, int root,
                  MPI_Comm comm, MPI_Request* request) {
    const Call call;
    Operation begun =
        scatter(call, {out, out_counts, out_starts, out_type}, in, in_count, in_type, root, comm)
            .begin(call);
    return begun.started(PMPI_Iscatterv(out, out_counts, out_starts, out_type, begun.landing(in),
                                        in_count, in_type, root, comm, request),
                         request);
}

int MPI_Gather(const void* out, int out_count, MPI_Datatype out_type, void* in, int in_count,
               MPI_Datatype in_type, int root, MPI_Comm comm) {
    const Call call;
    gather(call, out, out_count, out_type, {in, in_count, in_type}, root, comm).join(call);
    return PMPI_Gather(out, out_count, out_type, in, in_count, in_type, root, comm);
}

int MPI_Igather(const void* out, int out_count, MPI_Datatype out_type, void* in, int in_count,
                MPI_Datatype in_type, int root, MPI_Comm comm, MPI_Request* request) {
    const Call call;
    Operation begun =
        gather(call, out, out_count, out_type, {in, in_count, in_type}, root, comm).begin(call);
    return begun.started(PMPI_Igather(out, out_count, out_type, begun.landing(in), in_count,
                                      in_type, root, comm, request),
                         request);
}

int MPI_Gatherv(const void* out, int out_count, MPI_Datatype out_type, void* in,
                const int* in_counts, const int* in_starts, MPI_Datatype in_type, int root,
                MPI_Comm comm) {
    const Call call;
    gather(call, out, out_count, out_type, {in, in_counts, in_starts, in_type}, root, comm)
        .join(call);
    return PMPI_Gatherv(out, out_count, out_type, in, in_counts, in_starts, in_type, root, comm);
}

int MPI_Igatherv(const void* out, int out_count, MPI_Datatype out_type, void* in,
                 const int* in_counts, const int* in_starts, MPI_Datatype in_type, int root,
                 MPI_Comm comm, MPI_Request* request) {
    const Call call;
    Operation begun =
        gather(call, out, out_count, out_type, {in, in_counts, in_starts, in_type}, root, comm)
            .begin(call);
    return begun.started(PMPI_Igatherv(out, out_count, out_type, begun.landing(in), in_counts,
                                       in_starts, in_type, root, comm, request),
                         request);
}

int MPI_Allgather(const void* out, int out_count, MPI_Datatype out_type, void* in, int in_count,
                  MPI_Datatype in_type, MPI_Comm comm) {
    const Call call;
    all_gather(call, out, out_count, out_type, {in, in_count, in_type}, comm).join(call);
    return PMPI_Allgather(out, out_count, out_type, in, in_count, in_type, comm);
}

int MPI_Iallgather(const void* out, int out_count, MPI_Datatype out_type, void* in, int in_count,
                   MPI_Datatype in_type, MPI_Comm comm, MPI_Request* request) {
    const Call call;
    Operation begun =
        all_gather(call, out, out_count, out_type, {in, in_count, in_type}, comm).begin(call);
    return begun.started(PMPI_Iallgather(out, out_count, out_type, begun.landing(in), in_count,
                                         in_type, comm, request),
                         request);
}

int MPI_Allgatherv(const void* out, int out_count, MPI_Datatype out_type, void* in,
                   const int* in_counts, const int* in_starts, MPI_Datatype in_type,
                   MPI_Comm comm) {
    const Call call;
    all_gather(call, out, out_count, out_type, {in, in_counts, in_starts, in_type}, comm)
        .join(call);
    return PMPI_Allgatherv(out, out_count, out_type, in, in_counts, in_starts, in_type, comm);
}

int MPI_Iallgatherv(const void* out, int out_count, MPI_Datatype out_type, void* in,
                    const int* in_counts, const int* in_starts, MPI_Datatype in_type, MPI_Comm comm,
                    MPI_Request* request) {
    const Call call;
    Operation begun =
        all_gather(call, out, out_count, out_type, {in, in_counts, in_starts, in_type}, comm)
            .begin(call);
    return begun.started(PMPI_Iallgatherv(out, out_count, out_type, begun.landing(in), in_counts,
                                          in_starts, in_type, comm, request),
                         request);
}

int MPI_Alltoall(const void* out, int out_count, MPI_Datatype out_type, void* in, int in_count,
                 MPI_Datatype in_type, MPI_Comm comm) {
    const Call call;
    all_to_all(call, {out, out_count, out_type}, {in, in_count, in_type}, comm).join(call);
    return PMPI_Alltoall(out, out_count, out_type, in, in_count, in_type, comm);
}

int MPI_Ialltoall(const void* out, int out_count, MPI_Datatype out_type, void* in, int in_count,
                  MPI_Datatype in_type, MPI_Comm comm, MPI_Request* request) {
    const Call call;
    Operation begun =
        all_to_all(call, {out, out_count, out_type}, {in, in_count, in_type}, comm).begin(call);
    return begun.started(PMPI_Ialltoall(out, out_count, out_type, begun.landing(in), in_count,
                                        in_type, comm, request),
                         request);
}

int MPI_Alltoallv(const void* out, const int* out_counts, const int* out_starts,
                  MPI_Datatype out_type, void* in, const int* in_counts, const int* in_starts,
                  MPI_Datatype in_type, MPI_Comm comm) {
    const Call call;
    all_to_all(call, {out, out_counts, out_starts, out_type}, {in, in_counts, in_starts, in_type},
               comm)
        .join(call);
    return PMPI_Alltoallv(out, out_counts, out_starts, out_type, in, in_counts, in_starts, in_type,
                          comm);
}

int MPI_Ialltoallv(const void* out, const int* out_counts, const int* out_starts,
                   MPI_Datatype out_type, void* in, const int* in_counts, const int* in_starts,
                   MPI_Datatype in_type, MPI_Comm comm, MPI_Request* request) {
    const Call call;
    Operation begun = all_to_all(call, {out, out_counts, out_starts, out_type},
                                 {in, in_counts, in_starts, in_type}, comm)
                          .begin(call);
    return begun.started(PMPI_Ialltoallv(out, out_counts, out_starts, out_type, begun.landing(in),
                                         in_counts, in_starts, in_type, comm, request),
                         request);
}

int MPI_Reduce(const void* out, void* in, int count, MPI_Datatype type, MPI_Op operation, int root,
               MPI_Comm comm) {
    const Call call;
    reduce(out, in, count, type, operation, root, comm).join(call);
    return PMPI_Reduce(out, in, count, type, operation, root, comm);
}

int MPI_Ireduce(const void* out, void* in, int count, MPI_Datatype type, MPI_Op operation, int root,
                MPI_Comm comm, MPI_Request* request) {
    const Call call;
    Operation begun = reduce(out, in, count, type, operation, root, comm).begin(call);
    return begun.started(
        PMPI_Ireduce(out, begun.landing(in), count, type, operation, root, comm, request), request);
}

int MPI_Allreduce(const void* out, void* in, int count, MPI_Datatype type, MPI_Op operation,
                  MPI_Comm comm) {
    const Call call;
    all_reduce(out, in, count, type, operation, comm).join(call);
    return PMPI_Allreduce(out, in, count, type, operation, comm);
}

int MPI_Iallreduce(const void* out, void* in, int count, MPI_Datatype type, MPI_Op operation,
                   MPI_Comm comm, MPI_Request* request) {
    const Call call;
    Operation begun = all_reduce(out, in, count, type, operation, comm).begin(call);
    return begun.started(
        PMPI_Iallreduce(out, begun.landing(in), count, type, operation, comm, request), request);
}

int MPI_Scan(const void* out, void* in, int count, MPI_Datatype type, MPI_Op operation,
             MPI_Comm comm) {
    const Call call;
    scan(out, in, count, type, operation, comm, Own::included).join(call);
    return PMPI_Scan(out, in, count, type, operation, comm);
}

int MPI_Iscan(const void* out, void* in, int count, MPI_Datatype type, MPI_Op operation,
              MPI_Comm comm, MPI_Request* request) {
    const Call call;
    Operation begun = scan(out, in, count, type, operation, comm, Own::included).begin(call);
    return begun.started(PMPI_Iscan(out, begun.landing(in), count, type, operation, comm, request),
                         request);
}

int MPI_Exscan(const void* out, void* in, int count, MPI_Datatype type, MPI_Op operation,
               MPI_Comm comm) {
    const Call call;
    scan(out, in, count, type, operation, comm, Own::left_out).join(call);
    return PMPI_Exscan(out, in, count, type, operation, comm);
}

int MPI_Iexscan(const void* out, void* in, int count, MPI_Datatype type, MPI_Op operation,
                MPI_Comm comm, MPI_Request* request) {
    const Call call;
    Operation begun = scan(out, in, count, type, operation, comm, Own::left_out).begin(call);
    return begun.started(
        PMPI_Iexscan(out, begun.landing(in), count, type, operation, comm, request), request);
}

int MPI_Reduce_scatter(const void* out, void* in, const int* counts, MPI_Datatype type,
                       MPI_Op operation, MPI_Comm comm) {
    const Call call;
    reduce_and_scatter(call, {out, counts, counts, type}, in, operation, comm).join(call);
    return PMPI_Reduce_scatter(out, in, counts, type, operation, comm);
}

int MPI_Reduce_scatter_block(const void* out, void* in, int count, MPI_Datatype type,
                             MPI_Op operation, MPI_Comm comm) {
    const Call call;
    reduce_and_scatter(call, {out, count, type}, in, operation, comm).join(call);
    return PMPI_Reduce_scatter_block(out, in, count, type, operation, comm);
}
