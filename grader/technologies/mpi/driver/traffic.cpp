// Bytes are counted as the caller sees them, from the rank that has the data to each rank that
// gets it, whatever route the library takes.
#include "grader/technologies/mpi/driver/traffic.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "grader/harness/interposing.hpp"
#include "grader/technologies/mpi/counters.hpp"
#include "grader/technologies/mpi/driver/call.hpp"

namespace strand::harness::mpi {
namespace {

/// Adds up CPU time between pauses. Each reading is a system call, so their number is limited.
class WorkClock {
public:
    void start() {
        seconds_ = 0;
        since_ = cpu_seconds_of_thread();
        pauses_left_ = most_pauses;
    }

    void pause() {
        if (depth_++ == 0 && pauses_left_ > 0) {
            seconds_ += cpu_seconds_of_thread() - since_;
        }
    }

    void resume() {
        if (--depth_ == 0 && pauses_left_ > 0) {
            --pauses_left_;
            since_ = cpu_seconds_of_thread();
        }
    }

    void stop() {
        seconds_ += cpu_seconds_of_thread() - since_;
        pauses_left_ = 0;
    }

    [[nodiscard]] double seconds() const { return seconds_; }

private:
    static constexpr int most_pauses = 2000;

    double seconds_ = 0;
    double since_ = 0;
    int depth_ = 0;
    int pauses_left_ = 0;
};

struct TrafficProbe : Probe {
    void begin_interval() override {
        rank = rank_in(MPI_COMM_WORLD);
        ranks = size_of(MPI_COMM_WORLD);
        bytes.assign(static_cast<std::size_t>(ranks) * ranks, 0);
        work.start();
    }

    void end_interval(Counters& counters) override {
        counters.add(mpi_counter::work_seconds, work.seconds());
        std::vector<double> total(bytes.size());
        check_mpi(PMPI_Reduce(bytes.data(), total.data(), static_cast<int>(bytes.size()),
                              MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD));
        if (rank == 0) {
            counters.values[mpi_counter::bytes.name] = total;
        }
    }

    /// A rank that does not exist is for the real call to report.
    void count(int from, int to, double amount) {
        if (from != to && std::min(from, to) >= 0 && std::max(from, to) < ranks) {
            bytes[from * ranks + to] += amount;
        }
    }

    struct Send {
        int to;
        double bytes;
    };

    int rank = 0;
    int ranks = 0;
    std::vector<double> bytes;
    std::map<MPI_Request, Send> persistent;
    WorkClock work;
};

Registered<TrafficProbe> traffic;

class Group {
public:
    /// The ranks that a call on `communicator` names.
    explicit Group(MPI_Comm communicator) {
        const auto group_of = is_inter(communicator) ? PMPI_Comm_remote_group : PMPI_Comm_group;
        check_mpi(group_of(communicator, &handle_));
    }
    explicit Group(MPI_Win window) { check_mpi(PMPI_Win_get_group(window, &handle_)); }
    Group(const Group&) = delete;
    Group& operator=(const Group&) = delete;
    ~Group() { check_mpi(PMPI_Group_free(&handle_)); }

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

double bytes_of(int count, MPI_Datatype type) {
    MPI_Count size = 0;
    if (count > 0) {
        check_mpi(PMPI_Type_size_x(type, &size));
    }
    return static_cast<double>(size) * count;
}

}  // namespace

WorkPause::WorkPause() {
    ++probe_depth;
    traffic.work.pause();
}

WorkPause::~WorkPause() {
    traffic.work.resume();
    --probe_depth;
}

void end_work() {
    traffic.work.stop();
}

int world_rank(MPI_Comm communicator, int rank) {
    if (communicator == MPI_COMM_WORLD) {
        return rank < size_of(communicator) ? rank : -1;
    }
    return Group(communicator).world_rank(rank);
}

void count_sent(MPI_Comm communicator, int to, int count, MPI_Datatype type) {
    traffic.count(traffic.rank, world_rank(communicator, to), bytes_of(count, type));
}

void count_one_sided(MPI_Win window, int target, Direction direction, int count,
                     MPI_Datatype type) {
    const int own = traffic.rank;
    const int other = Group(window).world_rank(target);
    const bool outward = direction == Direction::to_target;
    traffic.count(outward ? own : other, outward ? other : own, bytes_of(count, type));
}

void remember_send(MPI_Request request, MPI_Comm communicator, int to, int count,
                   MPI_Datatype type) {
    traffic.persistent[request] = {world_rank(communicator, to), bytes_of(count, type)};
}

void count_started(MPI_Request before, MPI_Request after) {
    if (const auto send = traffic.persistent.extract(before)) {
        traffic.count(traffic.rank, send.mapped().to, send.mapped().bytes);
        traffic.persistent[after] = send.mapped();
    }
}

void forget_send(MPI_Request request) {
    traffic.persistent.erase(request);
}

}  // namespace strand::harness::mpi
