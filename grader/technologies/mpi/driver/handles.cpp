#include "grader/technologies/mpi/driver/handles.hpp"

#include <map>
#include <set>

namespace strand::harness::mpi {
namespace {

struct HandleProbe : Probe {
    struct Handle {
        Origin origin;
        const char* freed_by;
        int run;
    };

    void begin_case(const CaseHeader& /*header*/) override { ++run; }

    /// A handle that is made once and kept is no leak, also if a helper makes a few such.
    void end_interval(Counters& /*counters*/) override {
        constexpr std::size_t runs_that_show_a_leak = 3;
        std::map<std::uint64_t, std::set<int>> runs_by_caller;
        for (const auto& [address, handle] : open) {
            std::set<int>& runs = runs_by_caller[handle.origin.caller];
            if (runs.insert(handle.run).second && runs.size() == runs_that_show_a_leak) {
                remark(
                    Remark::Kind::note,
                    text(handle.origin, " leaks a handle: it makes a new one in every case, and ",
                         "none is freed. That costs no marks, but a long run would use up MPI's ",
                         "handles. Call ", handle.freed_by, " after the last use."));
            }
        }
    }

    std::multimap<const void*, Handle> open;  ///< The same group may be handed out twice.
    int run = 0;
};

Registered<HandleProbe> handles;

/// Passes on the status of a call that has made `group`.
int made_group(const Origin& call, int status, const MPI_Group* group) {
    if (status == MPI_SUCCESS && *group != MPI_GROUP_EMPTY) {
        opened(call, *group, "MPI_Group_free");
    }
    return status;
}

}  // namespace

void opened(const Origin& call, const void* handle, const char* freed_by) {
    if (checking()) {
        handles.open.insert({handle, {call, freed_by, handles.run}});
    }
}

void closed(const void* handle) {
    if (const auto [first, end] = handles.open.equal_range(handle); first != end) {
        handles.open.erase(std::prev(end));
    }
}

}  // namespace strand::harness::mpi

using namespace strand::harness::mpi;

int MPI_Comm_group(MPI_Comm comm, MPI_Group* group) {
    return made_group(Look(), PMPI_Comm_group(comm, group), group);
}

int MPI_Group_incl(MPI_Group whole, int count, const int* ranks, MPI_Group* group) {
    return made_group(Look(), PMPI_Group_incl(whole, count, ranks, group), group);
}

int MPI_Group_excl(MPI_Group whole, int count, const int* ranks, MPI_Group* group) {
    return made_group(Look(), PMPI_Group_excl(whole, count, ranks, group), group);
}

int MPI_Group_free(MPI_Group* group) {
    closed(*group);
    return PMPI_Group_free(group);
}

int MPI_Op_create(MPI_User_function* function, int commutes, MPI_Op* operation) {
    const Look call;
    const int status = PMPI_Op_create(function, commutes, operation);
    opened(call, *operation, "MPI_Op_free");
    return status;
}

int MPI_Op_free(MPI_Op* operation) {
    closed(*operation);
    return PMPI_Op_free(operation);
}
