#include "grader/technologies/mpi/driver/communicators.hpp"

#include "grader/technologies/mpi/driver/collective.hpp"
#include "grader/technologies/mpi/driver/handles.hpp"

namespace strand::harness::mpi {
namespace {

std::map<MPI_Comm, std::shared_ptr<Communicator>> communicators;

/// Passes on the status of a call that has made `made`, on those ranks that are part of it.
int made_communicator(const Origin& call, int status, const MPI_Comm* made) {
    static std::uint64_t count = 0;
    if (checking() && status == MPI_SUCCESS && *made != MPI_COMM_NULL && !is_inter(*made)) {
        std::uint64_t id = ++count << 32 | rank_in(MPI_COMM_WORLD);
        check_mpi(PMPI_Bcast(&id, 1, MPI_UINT64_T, 0, *made));
        communicators[*made] = std::make_shared<Communicator>(*made, id);
        opened(call, *made, "MPI_Comm_free");
    }
    return status;
}

void forget_communicator(MPI_Comm handle) {
    communicators.erase(handle);
    closed(handle);
}

}  // namespace

Communicator::Communicator(MPI_Comm handle, std::uint64_t shared_id)
    : id(shared_id), rank(rank_in(handle)), world_ranks(size_of(handle)) {
    for (int other = 0; other < std::ssize(world_ranks); ++other) {
        world_ranks[other] = world_rank(handle, other);
    }
}

std::optional<Notice> Communicator::notice_of(int author, const Notice::Key& key) const {
    const bool exists = author >= 0 && author < std::ssize(world_ranks);
    const Page* const page = exists ? page_of(world_ranks[author]) : nullptr;
    return page != nullptr ? page->find(key) : std::nullopt;
}

std::shared_ptr<Communicator> known_communicator(MPI_Comm handle) {
    if (const auto found = communicators.find(handle); found != communicators.end()) {
        return found->second;
    }
    if (handle != MPI_COMM_WORLD && handle != MPI_COMM_SELF) {
        return nullptr;
    }
    const std::uint64_t id = handle == MPI_COMM_WORLD ? 1 : 2;
    return communicators[handle] = std::make_shared<Communicator>(handle, id);
}

}  // namespace strand::harness::mpi

using namespace strand::harness::mpi;

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm* made) {
    const Call call;
    Collective{comm}.join(call);
    return made_communicator(call, PMPI_Comm_dup(comm, made), made);
}

int MPI_Comm_split(MPI_Comm comm, int colour, int key, MPI_Comm* made) {
    const Call call;
    Collective{comm}.join(call);
    return made_communicator(call, PMPI_Comm_split(comm, colour, key, made), made);
}

int MPI_Comm_split_type(MPI_Comm comm, int kind, int key, MPI_Info info, MPI_Comm* made) {
    const Call call;
    Collective{comm}.join(call);
    return made_communicator(call, PMPI_Comm_split_type(comm, kind, key, info, made), made);
}

int MPI_Comm_create(MPI_Comm comm, MPI_Group group, MPI_Comm* made) {
    const Call call;
    Collective{comm}.join(call);
    return made_communicator(call, PMPI_Comm_create(comm, group, made), made);
}

int MPI_Comm_create_group(MPI_Comm comm, MPI_Group group, int tag, MPI_Comm* made) {
    const Call call;
    return made_communicator(call, PMPI_Comm_create_group(comm, group, tag, made), made);
}

int MPI_Cart_create(MPI_Comm comm, int dimensions, const int* sizes, const int* wraps, int reorders,
                    MPI_Comm* made) {
    const Call call;
    Collective{comm}.join(call);
    return made_communicator(call, PMPI_Cart_create(comm, dimensions, sizes, wraps, reorders, made),
                             made);
}

int MPI_Cart_sub(MPI_Comm comm, const int* kept, MPI_Comm* made) {
    const Call call;
    Collective{comm}.join(call);
    return made_communicator(call, PMPI_Cart_sub(comm, kept, made), made);
}

int MPI_Comm_free(MPI_Comm* comm) {
    const Call call;
    forget_communicator(*comm);
    return PMPI_Comm_free(comm);
}

int MPI_Comm_disconnect(MPI_Comm* comm) {
    const Call call;
    forget_communicator(*comm);
    return PMPI_Comm_disconnect(comm);
}
