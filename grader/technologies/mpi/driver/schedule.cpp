#include "grader/technologies/mpi/driver/schedule.hpp"

#include <algorithm>
#include <numeric>

#include "grader/harness/interposing.hpp"
#include "grader/support/stopwatch.hpp"
#include "grader/technologies/mpi/driver/page.hpp"

namespace strand::harness::mpi {
namespace {

struct ScheduleProbe : Probe {
    void begin_case(const CaseHeader& header) override {
        schedule = static_cast<Schedule>(header.schedule);
        times_served.assign(size_of(MPI_COMM_WORLD), 0);
        choices = 0;
        cpu_seconds_waited = 0;
        seconds_waited = 0;
    }

    /// A rank may wait in a way that cannot be seen from here, so each case has its allowance.
    /// It is mainly in CPU time, which a busy machine does not use up.
    [[nodiscard]] bool may_wait(double cpu_seconds = 0, double seconds = 0) const {
        return cpu_seconds_waited + cpu_seconds < 0.25 && seconds_waited + seconds < 4;
    }

    [[nodiscard]] bool is_steering() const {
        constexpr int most_choices = 48;
        return schedule != Schedule::free && page_of(0) != nullptr && choices < most_choices &&
               may_wait();
    }

    [[nodiscard]] bool is_descending() const {
        return schedule == Schedule::highest_first || schedule == Schedule::buffered;
    }

    /// Lower goes first. Ranks take turns, unless one is to run ahead.
    [[nodiscard]] int priority(int rank, int turns_had) const {
        const int ranks = static_cast<int>(times_served.size());
        return (schedule == Schedule::one_runs_ahead ? 0 : turns_had * ranks) +
               (is_descending() ? ranks - rank : rank + 1);
    }

    Schedule schedule = Schedule::free;
    std::vector<int> times_served;  ///< By rank. This rank's own entry counts its turns.
    int choices = 0;
    double cpu_seconds_waited = 0;
    double seconds_waited = 0;
};

Registered<ScheduleProbe> steering;

/// Tells when no other rank can get any further. It counts their polls, and not time.
class Calm {
public:
    bool has_come() {
        // A message may need a few polls of several ranks before it shows as a move.
        constexpr int quiet_rounds = 3;
        constexpr std::uint64_t polls_a_round = 2;
        std::uint64_t moves = 0;
        bool have_all_polled = true;
        for (int rank = 0; rank < std::ssize(polls_); ++rank) {
            moves += page_of(rank)->moves;
            have_all_polled &= page_of(rank)->idle_polls >= polls_[rank] + polls_a_round;
        }
        if (moves != moves_ || have_all_polled) {
            rounds_ = moves == moves_ ? rounds_ + 1 : 0;
            moves_ = moves;
            for (int rank = 0; rank < std::ssize(polls_); ++rank) {
                polls_[rank] = page_of(rank)->idle_polls;
            }
        }
        return rounds_ >= quiet_rounds;
    }

private:
    std::vector<std::uint64_t> polls_ = std::vector<std::uint64_t>(size_of(MPI_COMM_WORLD));
    std::uint64_t moves_ = 0;
    int rounds_ = 0;
};

/// Waits until `is_over`, or the allowance is used up.
void hold(const std::function<bool(Calm&)>& is_over) {
    const Stopwatch watch;
    const double start = cpu_seconds_of_thread();
    Calm calm;
    poll_until([&] {
        // To the grader this is no deadlock, and a probe that finds nothing keeps MPI going.
        own_page().status.steps += 2;
        has_message(MPI_COMM_SELF, 0, INT16_MAX);
        return is_over(calm) ||
               !steering.may_wait(cpu_seconds_of_thread() - start, watch.seconds());
    });
    steering.cpu_seconds_waited += cpu_seconds_of_thread() - start;
    steering.seconds_waited += watch.seconds();
    ++steering.choices;
}

/// The first of `preferred` that is ready, after the very first has had every chance.
std::optional<int> pick(const std::vector<int>& preferred,
                        const std::function<bool(int)>& is_ready) {
    hold([&](Calm& calm) { return is_ready(preferred.front()) || calm.has_come(); });
    const auto found = std::ranges::find_if(preferred, is_ready);
    return found == preferred.end() ? std::nullopt : std::optional(*found);
}

void take_turn() {
    const int own = rank_in(MPI_COMM_WORLD);
    const int ticket = steering.priority(own, steering.times_served[own]++);
    own_page().ticket = ticket;
    hold([&](Calm& calm) {
        bool is_first = true;
        for (int rank = 0; rank < std::ssize(steering.times_served); ++rank) {
            const int other = page_of(rank)->ticket;
            is_first &= other == 0 || other >= ticket;
        }
        return calm.has_come() && is_first;
    });
    // In this order, so that the next rank does not take the calm before this turn for its own.
    own_page().count_move();
    own_page().ticket = 0;
}

}  // namespace

bool sends_wait() {
    return checking() && steering.schedule != Schedule::buffered &&
           steering.schedule != Schedule::one_runs_ahead;
}

bool is_forced() {
    return steering.schedule != Schedule::free;
}

void poll_until(const std::function<bool()>& is_done) {
    while (!is_done()) {
        own_page().count_idle_poll();
    }
    own_page().count_move();
}

void meet_in(MPI_Comm communicator) {
    // Only a schedule needs to see the wait, and MPI's own barrier is quicker.
    if (!is_forced()) {
        check_mpi(PMPI_Barrier(communicator));
        return;
    }
    MPI_Request request = MPI_REQUEST_NULL;
    check_mpi(PMPI_Ibarrier(communicator, &request));
    poll_until([&] {
        int done = 0;
        check_mpi(PMPI_Test(&request, &done, MPI_STATUS_IGNORE));
        return done != 0;
    });
}

bool has_message(MPI_Comm communicator, int source, int tag) {
    int found = 0;
    check_mpi(PMPI_Iprobe(source, tag, communicator, &found, MPI_STATUS_IGNORE));
    return found != 0;
}

bool is_wildcard(const Origin& call, MPI_Comm communicator, int source) {
    if (source != MPI_ANY_SOURCE || !checking() || is_inter(communicator) ||
        size_of(communicator) <= 2) {
        return false;
    }
    remark(Remark::Kind::any_source, text(call));
    return true;
}

int steer_source(const Origin& call, MPI_Comm communicator, int source, int tag,
                 Patience patience) {
    if (!is_wildcard(call, communicator, source) || !steering.is_steering()) {
        return source;
    }
    if (patience == Patience::waits_for_one) {
        poll_until([&] { return has_message(communicator, MPI_ANY_SOURCE, tag); });
    }
    const int own = rank_in(communicator);
    std::vector<int> ranks(size_of(communicator));
    std::iota(ranks.begin(), ranks.end(), 0);
    std::ranges::sort(ranks, {}, [&](int rank) {
        return std::pair(rank == own, steering.priority(rank, steering.times_served[rank]));
    });
    const std::optional<int> picked =
        pick(ranks, [&](int rank) { return has_message(communicator, rank, tag); });
    if (picked) {
        ++steering.times_served[*picked];
    }
    return picked.value_or(source);
}

std::optional<int> steer_completion(const Origin& call, std::vector<int> indices,
                                    const std::function<bool(int)>& is_ready) {
    const auto ready = std::ranges::find_if(indices, is_ready);
    if (ready == indices.end()) {
        return std::nullopt;
    }
    if (indices.size() > 1 && checking()) {
        remark(Remark::Kind::any_request, text(call));
    }
    if (indices.size() == 1 || !steering.is_steering()) {
        return *ready;
    }
    if (steering.is_descending()) {
        std::ranges::reverse(indices);
    }
    return pick(indices, is_ready);
}

void steer_send(MPI_Comm communicator, int to) {
    if (steering.is_steering()) {
        const int receiver = world_rank(communicator, to);
        if (receiver >= 0 && page_of(receiver)->open_wildcards > 0) {
            take_turn();
        }
    }
}

void steer_epoch() {
    if (steering.is_steering()) {
        take_turn();
    }
}

}  // namespace strand::harness::mpi
