#include "grader/technologies/mpi/driver/monitor.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <string>

#include "grader/harness/fault.hpp"
#include "grader/support/descriptor.hpp"
#include "grader/technologies/mpi/counters.hpp"

namespace strand::harness {
namespace {

/// A rank on another node, or in a replay, has no board and keeps its status to itself.
RankStatus private_status;
RankStatus* own_status = &private_status;

struct OpenRequest {
    MPI_Request handle;
    RankStatus origin;
};

std::string name_of(const RankStatus& status) {
    return status.call.data() + (" at " + place(status.caller));
}

class MessageProbe : public Probe {
public:
    void begin_case(const CaseHeader& header) override { checking = header.timed == 0; }

    void begin_interval() override {
        ranks = size_of(MPI_COMM_WORLD);
        bytes.assign(static_cast<std::size_t>(ranks) * ranks, 0);
    }

    void end_interval(Counters& counters) override {
        if (!checking) {
            return;
        }
        if (!requests.empty()) {
            fail(Fault::rule_broken,
                 "Rank " + std::to_string(rank_in(MPI_COMM_WORLD)) +
                     " returned without finishing the request of " + name_of(requests[0].origin) +
                     ". Until MPI_Wait returns, MPI may still be using the buffer.");
        }
        std::vector<double> total(bytes.size());
        check_mpi(PMPI_Reduce(bytes.data(), total.data(), static_cast<int>(bytes.size()),
                              MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD));
        if (rank_in(MPI_COMM_WORLD) == 0) {
            counters.values[mpi_counter::bytes.name] = total;
        }
    }

    void count(int from, int to, double amount) {
        if (from != to && std::min(from, to) >= 0 && !bytes.empty()) {
            bytes[from * ranks + to] += amount;
        }
    }

    bool checking = false;
    int ranks = 0;
    std::vector<double> bytes;
    std::vector<OpenRequest> requests;
};

Registered<MessageProbe> probe;

class Group {
public:
    explicit Group(MPI_Comm communicator) { check_mpi(PMPI_Comm_group(communicator, &handle_)); }
    explicit Group(MPI_Win window) { check_mpi(PMPI_Win_get_group(window, &handle_)); }
    Group(const Group&) = delete;
    Group& operator=(const Group&) = delete;
    ~Group() { check_mpi(PMPI_Group_free(&handle_)); }

    /// Negative for a rank that does not exist: the real call then reports it.
    [[nodiscard]] int world_rank(int rank) const {
        int size = 0;
        int translated = -1;
        check_mpi(PMPI_Group_size(handle_, &size));
        if (rank >= 0 && rank < size) {
            check_mpi(PMPI_Group_translate_ranks(handle_, 1, &rank, Group(MPI_COMM_WORLD).handle_,
                                                 &translated));
        }
        return translated;
    }

private:
    MPI_Group handle_ = MPI_GROUP_NULL;
};

/// What must be the same on all ranks of a collective call.
struct Signature {
    RankStatus status;
    int root;
    int operation;
    double bytes;
};

int index_of(MPI_Op operation) {
    const std::array<MPI_Op, 12> predefined = {MPI_SUM,  MPI_PROD, MPI_MIN,    MPI_MAX,
                                               MPI_BAND, MPI_BOR,  MPI_BXOR,   MPI_LAND,
                                               MPI_LOR,  MPI_LXOR, MPI_MINLOC, MPI_MAXLOC};
    return static_cast<int>(std::ranges::find(predefined, operation) - predefined.begin());
}

std::string action_of(const Signature& signature) {
    return signature.status.call[0] == '\0' ? "has returned from the solution"
                                            : "calls " + name_of(signature.status);
}

void compare(const Signature& first, const Signature& other, int other_rank) {
    const auto refuse = [&](const std::string& of_first, const std::string& of_other,
                            const char* advice) {
        fail(Fault::deadlock, "Mismatched collectives: rank 0 " + action_of(first) + of_first +
                                  ", but rank " + std::to_string(other_rank) + " " +
                                  action_of(other) + of_other + ". " + advice);
    };
    const auto with_bytes = [](double bytes) {
        return " for " + std::to_string(static_cast<std::int64_t>(bytes)) + " bytes";
    };
    if (first.status.call != other.status.call) {
        refuse("", "",
               "Every rank must make the same collective calls, in the same order, even one with "
               "no data.");
    } else if (first.root != other.root) {
        refuse(" with root " + std::to_string(first.root),
               " with root " + std::to_string(other.root), "Every rank must name the same root.");
    } else if (first.bytes != other.bytes) {
        refuse(with_bytes(first.bytes), with_bytes(other.bytes),
               "Counts and datatypes must agree. In a scatter or a gather, the root too gives the "
               "count for one rank, not for all together.");
    } else if (first.operation != other.operation) {
        refuse("", " with another operation", "Every rank must name the same operation.");
    }
}

}  // namespace

void check_mpi(int status) {
    if (status != MPI_SUCCESS) {
        fail(Fault::crash, "An MPI call failed with error " + std::to_string(status) + ".");
    }
}

int rank_in(MPI_Comm communicator) {
    int rank = 0;
    check_mpi(PMPI_Comm_rank(communicator, &rank));
    return rank;
}

int size_of(MPI_Comm communicator) {
    int size = 0;
    check_mpi(PMPI_Comm_size(communicator, &size));
    return size;
}

double bytes_of(int count, MPI_Datatype type) {
    MPI_Count size = 0;
    if (count != 0) {
        check_mpi(PMPI_Type_size_x(type, &size));
    }
    return static_cast<double>(size) * count;
}

Call::Call(int peer, int tag, std::string_view name, const void* caller)
    : status_{.steps = own_status->steps + 1,
              .caller = reinterpret_cast<std::uintptr_t>(caller),
              .peer = peer == MPI_ANY_SOURCE ? RankStatus::any : peer,
              .tag = tag == MPI_ANY_TAG ? RankStatus::any : tag} {
    name.copy(status_.call.data(), status_.call.size() - 1);
    *own_status = status_;
    if (checking() && ::gettid() != ::getpid()) {
        fail(Fault::rule_broken, name_of(status_) +
                                     " is called by another thread than the main thread, which "
                                     "MPI_THREAD_FUNNELED forbids. Move the call to that one.");
    }
}

Call::~Call() {
    ++own_status->steps;
}

void Call::agree(MPI_Comm communicator, int root, double bytes, MPI_Op operation) const {
    if (!checking()) {
        return;
    }
    const Signature own = {status_, root, index_of(operation), bytes};
    std::vector<Signature> all(size_of(communicator));
    check_mpi(
        PMPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, communicator));
    for (int rank = 1; rank < std::ssize(all); ++rank) {
        compare(all[0], all[rank], rank);
    }
}

int Call::started(int status, const MPI_Request* request) const {
    if (checking() && status == MPI_SUCCESS) {
        probe.requests.push_back({*request, status_});
    }
    return status;
}

Completions::Completions(MPI_Request* requests, int count)
    : requests_(requests, checking() && requests != nullptr ? std::max(count, 0) : 0),
      before_(requests_.begin(), requests_.end()) {}

Completions::~Completions() {
    for (std::size_t i = 0; i < requests_.size(); ++i) {
        const auto open = std::ranges::find(probe.requests, before_[i], &OpenRequest::handle);
        if (requests_[i] == MPI_REQUEST_NULL && open != probe.requests.end()) {
            probe.requests.erase(open);
        }
    }
}

bool checking() {
    return probe.checking;
}

void count_sent(MPI_Comm communicator, int to, double bytes) {
    if (checking()) {
        probe.count(rank_in(MPI_COMM_WORLD), Group(communicator).world_rank(to), bytes);
    }
}

void count_sent_to_all(MPI_Comm communicator, double bytes) {
    for (int to = 0; checking() && to < size_of(communicator); ++to) {
        count_sent(communicator, to, bytes);
    }
}

void count_sent_to_all(MPI_Comm communicator, const int* counts, MPI_Datatype type) {
    for (int to = 0; checking() && counts != nullptr && to < size_of(communicator); ++to) {
        count_sent(communicator, to, bytes_of(counts[to], type));
    }
}

void count_one_sided(MPI_Win window, int target, Direction direction, double bytes) {
    if (checking()) {
        const int own = rank_in(MPI_COMM_WORLD);
        const int other = Group(window).world_rank(target);
        const bool outward = direction == Direction::to_target;
        probe.count(outward ? own : other, outward ? other : own, bytes);
    }
}

void open_board() {
    const Descriptor board(::open(board_name, O_RDWR | O_CLOEXEC));
    if (!board) {
        return;
    }
    // The mapping lasts as long as the process: the grader reads it after a kill.
    void* const statuses = ::mmap(nullptr, size_of(MPI_COMM_WORLD) * sizeof(RankStatus),
                                  PROT_READ | PROT_WRITE, MAP_SHARED, board.get(), 0);
    if (statuses == MAP_FAILED) {
        throw MachineError("cannot map the ranks' board: " + error_text());
    }
    own_status = static_cast<RankStatus*>(statuses) + rank_in(MPI_COMM_WORLD);
}

}  // namespace strand::harness
