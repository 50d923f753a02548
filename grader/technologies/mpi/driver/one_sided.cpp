// Windows, their epochs, and the calls that reach into them.
#include <algorithm>
#include <list>
#include <map>
#include <vector>

#include "grader/technologies/mpi/driver/collective.hpp"
#include "grader/technologies/mpi/driver/handles.hpp"
#include "grader/technologies/mpi/driver/schedule.hpp"
#include "grader/technologies/mpi/driver/shadow.hpp"

namespace strand::harness::mpi {
namespace {

constexpr int every_target = -1;

struct Window {
    struct Extent {
        std::int64_t bytes;
        std::int64_t unit;
    };
    struct Lent {
        int target;
        std::unique_ptr<Loan> loan;
    };

    MPI_Comm ranks = MPI_COMM_NULL;  ///< The checker's own copy of the window's communicator.
    std::vector<Extent> extents;     ///< By rank.
    /// In a forced order, a second window on the same memory. Open MPI may keep a put until the
    /// closing fence; through this one it arrives at once, which is just as legal.
    MPI_Win twin = MPI_WIN_NULL;
    std::list<Lent> lent;
    bool is_fence_open = false;
    int other_epochs = 0;  ///< Opened by a lock or by MPI_Win_start.
};

void require_completed(const Window& window) {
    if (!window.lent.empty()) {
        fail(Fault::rule_broken,
             text(window.lent.front().loan->origin(), " is never completed, so its data need not ",
                  "arrive. Close the epoch with MPI_Win_fence or MPI_Win_unlock."));
    }
}

struct WindowProbe : Probe {
    void end_interval(Counters& /*counters*/) override {
        for (const auto& [handle, window] : all) {
            require_completed(window);
        }
    }

    std::map<MPI_Win, Window> all;
};

Registered<WindowProbe> windows;

/// Null in a timed case, and for a dynamic window, which is not checked.
Window* window_of(MPI_Win handle) {
    const auto found = windows.all.find(handle);
    return checking() && found != windows.all.end() ? &found->second : nullptr;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the signature is MPI's.
void on_window_error(MPI_Win* /*window*/, int* code, ...) {
    fail_with(*code);
}

/// Null if this MPI cannot make one, which is no fault of the solution's.
MPI_Win make_twin(MPI_Win handle, Window::Extent own, MPI_Comm ranks) {
    void* base = nullptr;
    int is_set = 0;
    check_mpi(PMPI_Win_get_attr(handle, MPI_WIN_BASE, static_cast<void*>(&base), &is_set));
    check_mpi(PMPI_Comm_set_errhandler(ranks, MPI_ERRORS_RETURN));
    MPI_Win twin = MPI_WIN_NULL;
    const int status =
        PMPI_Win_create(base, own.bytes, static_cast<int>(own.unit), MPI_INFO_NULL, ranks, &twin);
    return status == MPI_SUCCESS ? twin : MPI_WIN_NULL;
}

/// Passes on the status of a call that has made `handle`.
int made_window(const Origin& call, int status, Window::Extent own, MPI_Comm comm,
                const MPI_Win* handle) {
    if (!checking() || status != MPI_SUCCESS) {
        return status;
    }
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    check_mpi(PMPI_Win_create_errhandler(on_window_error, &handler));
    check_mpi(PMPI_Win_set_errhandler(*handle, handler));
    check_mpi(PMPI_Errhandler_free(&handler));
    Window& window = windows.all[*handle];
    window.extents.resize(size_of(comm));
    check_mpi(PMPI_Comm_dup(comm, &window.ranks));
    check_mpi(PMPI_Allgather(&own, sizeof own, MPI_BYTE, window.extents.data(), sizeof own,
                             MPI_BYTE, window.ranks));
    if (is_forced() && size_of(comm) > 1) {
        window.twin = make_twin(*handle, own, window.ranks);
    }
    opened(call, *handle, "MPI_Win_free");
    return status;
}

/// Passes on the status of a call that has completed this rank's operations on `target`.
int completed(const Origin& call, int status, MPI_Win handle, int target) {
    if (Window* const window = window_of(handle)) {
        std::erase_if(window->lent, [&](const Window::Lent& lent) {
            const bool is_over = target == every_target || lent.target == target;
            if (is_over) {
                lent.loan->give_back(call);
            }
            return is_over;
        });
    }
    return status;
}

void require_window_memory(const Origin& call, const void* data, MPI_Aint bytes) {
    const auto begin = reinterpret_cast<std::intptr_t>(data);
    const std::optional<std::intptr_t> foreign =
        data == nullptr ? begin : first_foreign_byte({begin, begin + bytes});
    if (bytes > 0 && foreign && loan_at(*foreign) == nullptr) {
        fail(Fault::memory_error,
             text(call, " makes a window of ", bytes, " bytes, but its buffer ", "has only ",
                  *foreign - begin, ". Resize the array first."));
    }
}

void count_epochs(MPI_Win handle, int change) {
    if (Window* const window = window_of(handle)) {
        window->other_epochs += change;
    }
}

/// One call's reach into another rank's window.
class Access {
public:
    Access(const Origin& call, MPI_Win handle, int target, MPI_Aint start, int count,
           MPI_Datatype type)
        : call_(call),
          handle_(handle),
          window_(target == MPI_PROC_NULL || count == 0 ? nullptr : window_of(handle)),
          target_(target) {
        if (window_ == nullptr) {
            return;
        }
        if (window_->other_epochs == 0 && !window_->is_fence_open) {
            fail(Fault::crash, text(call,
                                    " is called outside an epoch. Open one first, with "
                                    "MPI_Win_fence or MPI_Win_lock."));
        }
        if (window_->other_epochs == 0) {
            remark(Remark::Kind::fence, text(call));
        }
        const std::shared_ptr<const Datatype> remote = usable_datatype(call, type);
        signature_ = remote->signature.times(count);
        if (has_target() && remote->extent >= 0) {
            const auto [bytes, unit] = window_->extents[target];
            const std::int64_t begin = start * unit + remote->span.begin;
            const std::int64_t end = start * unit + (count - 1) * remote->extent + remote->span.end;
            if (begin < 0 || end > bytes) {
                fail(Fault::memory_error,
                     text(call, " reaches bytes ", begin, " to ", end - 1, " of rank ", target,
                          "'s window, which has ", bytes, ". A window's size is in bytes, and a ",
                          "displacement into this one is in units of ", unit, "."));
            }
        }
    }

    /// For a buffer whose elements go to the target. With a request, the window's is not the only
    /// call that can complete it, so it is not lent.
    void give(const void* data, int count, MPI_Datatype type, bool is_lent = true) {
        count_one_sided(handle_, target_, Direction::to_target, count, type);
        use(data, count, type, Use::reads, is_lent);
    }

    /// Returns what MPI must be given in place of `data`.
    void* take(void* data, int count, MPI_Datatype type, bool is_lent = true) {
        count_one_sided(handle_, target_, Direction::from_target, count, type);
        Loan* const loan = use(data, count, type, Use::writes, is_lent);
        return loan != nullptr ? loan->landing(data) : data;
    }

    /// The window through which a put between two fences is to arrive early, if any.
    [[nodiscard]] MPI_Win twin() const {
        const bool is_due =
            window_ != nullptr && window_->other_epochs == 0 && has_target() && is_forced();
        return is_due ? window_->twin : MPI_WIN_NULL;
    }

private:
    [[nodiscard]] bool has_target() const {
        return target_ >= 0 && target_ < std::ssize(window_->extents);
    }

    Loan* use(const void* data, int count, MPI_Datatype type, Use use, bool is_lent) {
        if (window_ == nullptr) {
            return nullptr;
        }
        const Buffer buffer(call_, data, count, type, use);
        const Signature sent = use == Use::reads ? buffer.signature() : signature_;
        const Signature received = use == Use::reads ? signature_ : buffer.signature();
        const Signature::Fit fit = sent.fit(received);
        if (fit == Signature::Fit::other_types || sent.bytes() > received.bytes()) {
            fail(Fault::memory_error,
                 text(call_, " moves ", sent, " into ", received, ". The counts and datatypes of ",
                      "the origin and the target do not match."));
        }
        if (fit == Signature::Fit::harmless) {
            note_harmless_fit(call_, sent, call_, received);
        }
        buffer.check_memory();
        if (!is_lent) {
            return nullptr;
        }
        Loan& loan = *window_->lent.emplace_back(Window::Lent{target_, buffer.loan()}).loan;
        loan.lend();
        return &loan;
    }

    Origin call_;
    MPI_Win handle_;
    Window* window_;
    int target_;
    Signature signature_;
};

}  // namespace
}  // namespace strand::harness::mpi

using namespace strand::harness::mpi;

int MPI_Win_create(void* data, MPI_Aint bytes, int unit, MPI_Info info, MPI_Comm comm,
                   MPI_Win* window) {
    const Call call;
    if (checking()) {
        require_window_memory(call, data, bytes);
    }
    Collective{comm}.join(call);
    return made_window(call, PMPI_Win_create(data, bytes, unit, info, comm, window), {bytes, unit},
                       comm, window);
}

int MPI_Win_allocate(MPI_Aint bytes, int unit, MPI_Info info, MPI_Comm comm, void* data,
                     MPI_Win* window) {
    const Call call;
    Collective{comm}.join(call);
    return made_window(call, PMPI_Win_allocate(bytes, unit, info, comm, data, window),
                       {bytes, unit}, comm, window);
}

int MPI_Win_allocate_shared(MPI_Aint bytes, int unit, MPI_Info info, MPI_Comm comm, void* data,
                            MPI_Win* window) {
    const Call call;
    Collective{comm}.join(call);
    return made_window(call, PMPI_Win_allocate_shared(bytes, unit, info, comm, data, window),
                       {bytes, unit}, comm, window);
}

int MPI_Win_free(MPI_Win* handle) {
    const Call call;
    if (const auto entry = windows.all.extract(*handle)) {
        require_completed(entry.mapped());
        meet_in(entry.mapped().ranks);
        if (entry.mapped().twin != MPI_WIN_NULL) {
            check_mpi(PMPI_Win_free(&entry.mapped().twin));
        }
        check_mpi(PMPI_Comm_free(&entry.mapped().ranks));
        closed(*handle);
    }
    return PMPI_Win_free(handle);
}

int MPI_Win_fence(int promises, MPI_Win handle) {
    const Call call;
    Window* const window = window_of(handle);
    if (window == nullptr) {
        return PMPI_Win_fence(promises, handle);
    }
    meet_in(window->ranks);
    const int status = completed(call, PMPI_Win_fence(promises, handle), handle, every_target);
    // What a rank has fetched into its own window must be there before the others go on.
    meet_in(window->ranks);
    window->is_fence_open = (promises & MPI_MODE_NOSUCCEED) == 0;
    if (window->is_fence_open) {
        steer_epoch();
    }
    return status;
}

int MPI_Win_lock(int kind, int target, int promises, MPI_Win window) {
    const Call call;
    count_epochs(window, 1);
    return PMPI_Win_lock(kind, target, promises, window);
}

int MPI_Win_lock_all(int promises, MPI_Win window) {
    const Call call;
    count_epochs(window, 1);
    return PMPI_Win_lock_all(promises, window);
}

int MPI_Win_start(MPI_Group targets, int promises, MPI_Win window) {
    const Call call;
    count_epochs(window, 1);
    return PMPI_Win_start(targets, promises, window);
}

int MPI_Win_unlock(int target, MPI_Win window) {
    const Call call;
    count_epochs(window, -1);
    // What this rank has fetched into its own window must be there before it lets others in.
    if (window_of(window) != nullptr && target >= 0) {
        completed(call, PMPI_Win_flush(target, window), window, target);
    }
    return PMPI_Win_unlock(target, window);
}

int MPI_Win_unlock_all(MPI_Win window) {
    const Call call;
    count_epochs(window, -1);
    if (window_of(window) != nullptr) {
        completed(call, PMPI_Win_flush_all(window), window, every_target);
    }
    return PMPI_Win_unlock_all(window);
}

int MPI_Win_complete(MPI_Win window) {
    const Call call;
    count_epochs(window, -1);
    return completed(call, PMPI_Win_complete(window), window, every_target);
}

int MPI_Win_wait(MPI_Win window) {
    const Call call;
    return PMPI_Win_wait(window);
}

int MPI_Win_flush(int target, MPI_Win window) {
    const Call call;
    return completed(call, PMPI_Win_flush(target, window), window, target);
}

int MPI_Win_flush_local(int target, MPI_Win window) {
    const Call call;
    return completed(call, PMPI_Win_flush_local(target, window), window, target);
}

int MPI_Win_flush_all(MPI_Win window) {
    const Call call;
    return completed(call, PMPI_Win_flush_all(window), window, every_target);
}

int MPI_Win_flush_local_all(MPI_Win window) {
    const Call call;
    return completed(call, PMPI_Win_flush_local_all(window), window, every_target);
}

int MPI_Put(const void* data, int count, MPI_Datatype type, int target, MPI_Aint start,
            int target_count, MPI_Datatype target_type, MPI_Win window) {
    const Call call;
    Access access(call, window, target, start, target_count, target_type);
    access.give(data, count, type);
    if (MPI_Win twin = access.twin(); twin != MPI_WIN_NULL) {
        check_mpi(PMPI_Win_lock(MPI_LOCK_SHARED, target, 0, twin));
        check_mpi(PMPI_Put(data, count, type, target, start, target_count, target_type, twin));
        return PMPI_Win_unlock(target, twin);
    }
    return PMPI_Put(data, count, type, target, start, target_count, target_type, window);
}

int MPI_Rput(const void* data, int count, MPI_Datatype type, int target, MPI_Aint start,
             int target_count, MPI_Datatype target_type, MPI_Win window, MPI_Request* request) {
    const Call call;
    Access(call, window, target, start, target_count, target_type).give(data, count, type, false);
    return PMPI_Rput(data, count, type, target, start, target_count, target_type, window, request);
}

int MPI_Get(void* data, int count, MPI_Datatype type, int target, MPI_Aint start, int target_count,
            MPI_Datatype target_type, MPI_Win window) {
    const Call call;
    data = Access(call, window, target, start, target_count, target_type).take(data, count, type);
    return PMPI_Get(data, count, type, target, start, target_count, target_type, window);
}

int MPI_Rget(void* data, int count, MPI_Datatype type, int target, MPI_Aint start, int target_count,
             MPI_Datatype target_type, MPI_Win window, MPI_Request* request) {
    const Call call;
    Access(call, window, target, start, target_count, target_type).take(data, count, type, false);
    return PMPI_Rget(data, count, type, target, start, target_count, target_type, window, request);
}

int MPI_Accumulate(const void* data, int count, MPI_Datatype type, int target, MPI_Aint start,
                   int target_count, MPI_Datatype target_type, MPI_Op operation, MPI_Win window) {
    const Call call;
    Access(call, window, target, start, target_count, target_type).give(data, count, type);
    return PMPI_Accumulate(data, count, type, target, start, target_count, target_type, operation,
                           window);
}

int MPI_Get_accumulate(const void* out, int out_count, MPI_Datatype out_type, void* in,
                       int in_count, MPI_Datatype in_type, int target, MPI_Aint start,
                       int target_count, MPI_Datatype target_type, MPI_Op operation,
                       MPI_Win window) {
    const Call call;
    Access access(call, window, target, start, target_count, target_type);
    if (operation != MPI_NO_OP) {
        access.give(out, out_count, out_type);
    }
    return PMPI_Get_accumulate(out, out_count, out_type, access.take(in, in_count, in_type),
                               in_count, in_type, target, start, target_count, target_type,
                               operation, window);
}

int MPI_Fetch_and_op(const void* out, void* in, MPI_Datatype type, int target, MPI_Aint start,
                     MPI_Op operation, MPI_Win window) {
    const Call call;
    Access access(call, window, target, start, 1, type);
    if (operation != MPI_NO_OP) {
        access.give(out, 1, type);
    }
    return PMPI_Fetch_and_op(out, access.take(in, 1, type), type, target, start, operation, window);
}

int MPI_Compare_and_swap(const void* out, const void* expected, void* in, MPI_Datatype type,
                         int target, MPI_Aint start, MPI_Win window) {
    const Call call;
    Access access(call, window, target, start, 1, type);
    access.give(out, 1, type);
    return PMPI_Compare_and_swap(out, expected, access.take(in, 1, type), type, target, start,
                                 window);
}
