// Each call that completes requests first asks whether they are complete, and checks them. Only
// then does MPI_Wait free them, which by that time returns at once.
#include "grader/technologies/mpi/driver/requests.hpp"

#include <algorithm>
#include <unordered_map>

#include "grader/technologies/mpi/driver/handles.hpp"
#include "grader/technologies/mpi/driver/schedule.hpp"

namespace strand::harness::mpi {
namespace {

struct RequestProbe : Probe {
    void start() override {
        MPI_Request request = MPI_REQUEST_NULL;
        check_mpi(PMPI_Isend(nullptr, 0, MPI_BYTE, MPI_PROC_NULL, 0, MPI_COMM_SELF, &request));
        done_at_once = request;
        check_mpi(PMPI_Wait(&request, MPI_STATUS_IGNORE));
    }

    void end_interval(Counters& /*counters*/) override {
        for (const auto& [request, operation] : operations) {
            if (operation.is_active) {
                fail(Fault::rule_broken,
                     text("Rank ", rank_in(MPI_COMM_WORLD),
                          " returned without finishing the request of ", operation.origin,
                          ". Until MPI_Wait returns, MPI may still be using the buffer."));
            }
        }
    }

    std::unordered_map<MPI_Request, Operation> operations;
    /// Open MPI hands out this one request for all that it has completed at once.
    MPI_Request done_at_once = MPI_REQUEST_NULL;
};

Registered<RequestProbe> requests;

/// A persistent request may outlive the checked case that made it.
bool is_following() {
    return checking() || !requests.operations.empty();
}

Operation* operation_of(MPI_Request request) {
    const auto found = requests.operations.find(request);
    return found == requests.operations.end() ? nullptr : &found->second;
}

void end_operation(const Origin& call, Operation& operation) {
    if (std::exchange(operation.is_active, false)) {
        for (const std::unique_ptr<Loan>& loan : operation.loans) {
            loan->give_back(call);
        }
    }
}

void require_handles(const Origin& call, const MPI_Request* all, int count) {
    if (count > 0 && (all == nullptr || std::count(all, all + count, nullptr) > 0)) {
        fail(Fault::crash, text(call,
                                " is given a request that no call has started. Set the unused "
                                "ones to MPI_REQUEST_NULL, or pass a smaller count."));
    }
}

/// The places in `all` of the requests that have yet to be completed.
std::vector<int> open_indices(const Origin& call, const MPI_Request* all, int count) {
    require_handles(call, all, count);
    std::vector<int> indices;
    for (int i = 0; i < count; ++i) {
        const Operation* const operation = operation_of(all[i]);
        if (all[i] != MPI_REQUEST_NULL && (operation == nullptr || operation->is_active)) {
            indices.push_back(i);
        }
    }
    return indices;
}

MPI_Status* status_at(MPI_Status* statuses, int index) {
    return statuses == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : statuses + index;
}

int wait_for_all(const Origin& call, int count, MPI_Request* all, MPI_Status* statuses) {
    require_handles(call, all, count);
    int result = MPI_SUCCESS;
    for (int i = 0; i < count; ++i) {
        if (wait_for(call, &all[i], status_at(statuses, i)) != MPI_SUCCESS) {
            result = MPI_ERR_IN_STATUS;
        }
    }
    return result;
}

/// Lets the other ranks see a test that finds nothing as a wait.
int count_test(bool has_succeeded) {
    if (!has_succeeded) {
        own_page().count_idle_poll();
    }
    return has_succeeded ? 1 : 0;
}

/// Completes one of `open`, if any is ready.
bool complete_any(const Origin& call, MPI_Request* all, const std::vector<int>& open, int* index,
                  MPI_Status* status) {
    *index = steer_completion(call, open, [&](int i) {
                 return is_complete(all[i]);
             }).value_or(MPI_UNDEFINED);
    if (*index != MPI_UNDEFINED) {
        check_mpi(wait_for(call, &all[*index], status));
    }
    return *index != MPI_UNDEFINED;
}

/// Completes those of `open` that are ready, and returns their number.
int complete_some(const Origin& call, MPI_Request* all, const std::vector<int>& open, int* indices,
                  MPI_Status* statuses) {
    if (!complete_any(call, all, open, indices, status_at(statuses, 0))) {
        return 0;
    }
    int done = 1;
    for (const int i : open) {
        if (i != indices[0] && is_complete(all[i])) {
            check_mpi(wait_for(call, &all[i], status_at(statuses, done)));
            indices[done++] = i;
        }
    }
    return done;
}

/// Open MPI may put another request in the place of the one that it starts.
int restart(MPI_Request* request) {
    MPI_Request before = *request;
    const int status = PMPI_Start(request);
    count_started(before, *request);
    if (*request != before) {
        closed(before);
    }
    return status;
}

int start_persistent(const Origin& call, MPI_Request* request) {
    Operation* const operation = operation_of(*request);
    if (operation == nullptr) {
        return restart(request);
    }
    if (operation->is_active) {
        fail(Fault::crash, text(call, " starts the request of ", operation->origin,
                                " while it is still active. Complete it with MPI_Wait first."));
    }
    for (const std::unique_ptr<Loan>& loan : operation->loans) {
        require_unlent(call, loan->region(), loan->use());
    }
    operation->begin();
    auto entry = requests.operations.extract(*request);
    const int status = restart(request);
    return entry.mapped().started(status, request);
}

}  // namespace

void* Operation::landing(void* address) const {
    for (const std::unique_ptr<Loan>& loan : loans) {
        address = loan->landing(address);
    }
    return address;
}

void Operation::begin() const {
    for (const std::unique_ptr<Loan>& loan : loans) {
        loan->lend();
    }
    if (send) {
        announce(*send);
    }
}

int Operation::started(int status, const MPI_Request* request) {
    if (!checking() && loans.empty()) {
        return status;
    }
    is_active = true;
    may_be_freed = false;
    if (status != MPI_SUCCESS || *request == requests.done_at_once) {
        end_operation(origin, *this);
        return status;
    }
    if (receive) {
        expect(*request, *receive);
    }
    requests.operations.insert_or_assign(*request, std::move(*this));
    return status;
}

int Operation::made_persistent(int status, const MPI_Request* request) {
    if (checking() && status == MPI_SUCCESS) {
        opened(origin, *request, "MPI_Request_free");
        requests.operations.insert_or_assign(*request, std::move(*this));
    }
    return status;
}

int wait_for(const Origin& call, MPI_Request* request, MPI_Status* status) {
    MPI_Request handle = *request;
    poll_until([&] { return is_complete(handle); });
    if (Operation* const operation = operation_of(handle)) {
        end_operation(call, *operation);
    }
    const int result = PMPI_Wait(request, status);
    if (*request == MPI_REQUEST_NULL) {
        requests.operations.erase(handle);
    }
    return result;
}

}  // namespace strand::harness::mpi

using namespace strand::harness::mpi;

int MPI_Wait(MPI_Request* request, MPI_Status* status) {
    const Call call;
    if (!is_following()) {
        return PMPI_Wait(request, status);
    }
    require_handles(call, request, 1);
    return wait_for(call, request, status);
}

int MPI_Waitall(int count, MPI_Request* all, MPI_Status* statuses) {
    const Call call;
    return is_following() ? wait_for_all(call, count, all, statuses)
                          : PMPI_Waitall(count, all, statuses);
}

int MPI_Waitany(int count, MPI_Request* all, int* index, MPI_Status* status) {
    const Call call;
    const auto open = is_following() ? open_indices(call, all, count) : std::vector<int>();
    if (open.empty()) {
        return PMPI_Waitany(count, all, index, status);
    }
    poll_until([&] { return complete_any(call, all, open, index, status); });
    return MPI_SUCCESS;
}

int MPI_Waitsome(int count, MPI_Request* all, int* done, int* indices, MPI_Status* statuses) {
    const Call call;
    const auto open = is_following() ? open_indices(call, all, count) : std::vector<int>();
    if (open.empty()) {
        return PMPI_Waitsome(count, all, done, indices, statuses);
    }
    poll_until([&] { return (*done = complete_some(call, all, open, indices, statuses)) > 0; });
    return MPI_SUCCESS;
}

int MPI_Test(MPI_Request* request, int* done, MPI_Status* status) {
    const Look call;
    if (!is_following() || open_indices(call, request, 1).empty()) {
        return PMPI_Test(request, done, status);
    }
    *done = count_test(is_complete(*request));
    return *done != 0 ? wait_for(call, request, status) : MPI_SUCCESS;
}

int MPI_Testall(int count, MPI_Request* all, int* done, MPI_Status* statuses) {
    const Look call;
    if (!is_following() || open_indices(call, all, count).empty()) {
        return PMPI_Testall(count, all, done, statuses);
    }
    *done = count_test(std::all_of(all, all + count, is_complete));
    return *done != 0 ? wait_for_all(call, count, all, statuses) : MPI_SUCCESS;
}

int MPI_Testany(int count, MPI_Request* all, int* index, int* done, MPI_Status* status) {
    const Look call;
    const auto open = is_following() ? open_indices(call, all, count) : std::vector<int>();
    if (open.empty()) {
        return PMPI_Testany(count, all, index, done, status);
    }
    *done = count_test(complete_any(call, all, open, index, status));
    return MPI_SUCCESS;
}

int MPI_Testsome(int count, MPI_Request* all, int* done, int* indices, MPI_Status* statuses) {
    const Look call;
    const auto open = is_following() ? open_indices(call, all, count) : std::vector<int>();
    if (open.empty()) {
        return PMPI_Testsome(count, all, done, indices, statuses);
    }
    *done = complete_some(call, all, open, indices, statuses);
    count_test(*done > 0);
    return MPI_SUCCESS;
}

int MPI_Request_get_status(MPI_Request request, int* done, MPI_Status* status) {
    const Look call;
    Operation* const operation = operation_of(request);
    if (operation == nullptr) {
        return PMPI_Request_get_status(request, done, status);
    }
    *done = count_test(is_complete(request));
    if (*done == 0) {
        return MPI_SUCCESS;
    }
    for (const std::unique_ptr<Loan>& loan : operation->loans) {
        loan->give_back(call);
    }
    operation->may_be_freed = true;
    return PMPI_Request_get_status(request, done, status);
}

int MPI_Start(MPI_Request* request) {
    return start_persistent(Call(), request);
}

int MPI_Startall(int count, MPI_Request* all) {
    const Call call;
    for (int i = 0; i < count; ++i) {
        if (const int status = start_persistent(call, &all[i]); status != MPI_SUCCESS) {
            return status;
        }
    }
    return MPI_SUCCESS;
}

int MPI_Cancel(MPI_Request* request) {
    const Call call;
    if (Operation* const operation = operation_of(*request)) {
        operation->may_be_freed = true;
    }
    return PMPI_Cancel(request);
}

int MPI_Request_free(MPI_Request* request) {
    const Call call;
    // An active send may be let go: the solution can learn from an answer that it has arrived.
    if (Operation* const operation = operation_of(*request);
        operation != nullptr && operation->is_active && !operation->send) {
        if (!operation->may_be_freed) {
            strand::fail(strand::Fault::rule_broken,
                         text(call, " frees the request of ", operation->origin,
                              ", so nothing can tell when its data is there. Use MPI_Wait."));
        }
        poll_until([&] { return is_complete(*request); });
        end_operation(call, *operation);
    }
    requests.operations.erase(*request);
    forget_send(*request);
    closed(*request);
    return PMPI_Request_free(request);
}
