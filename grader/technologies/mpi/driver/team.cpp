// Starts and ends MPI, and keeps the ranks in step between cases.
#include <algorithm>
#include <chrono>
#include <string>
#include <thread>

#include "grader/support/stopwatch.hpp"
#include "grader/technologies/mpi/driver/collective.hpp"

namespace strand::harness::mpi {
namespace {

// NOLINTNEXTLINE(readability-non-const-parameter): the signature is MPI's.
void on_mpi_error(MPI_Comm* /*communicator*/, int* code, ...) {
    fail_with(*code);
}

class MpiTeam final : public Team {
public:
    MpiTeam() {
        int provided = 0;
        check_mpi(PMPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided));
        MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
        check_mpi(PMPI_Comm_create_errhandler(on_mpi_error, &handler));
        check_mpi(PMPI_Comm_set_errhandler(MPI_COMM_WORLD, handler));
        check_mpi(PMPI_Comm_set_errhandler(MPI_COMM_SELF, handler));
        check_mpi(PMPI_Errhandler_free(&handler));
        check_mpi(PMPI_Comm_dup(MPI_COMM_WORLD, &own_));
        open_board();
    }
    MpiTeam(const MpiTeam&) = delete;
    MpiTeam& operator=(const MpiTeam&) = delete;
    ~MpiTeam() override {
        check_mpi(PMPI_Comm_free(&own_));
        check_mpi(PMPI_Finalize());
    }

    [[nodiscard]] int rank() const override { return rank_in(own_); }
    [[nodiscard]] int size() const override { return size_of(own_); }

    void share(std::optional<CaseHeader>& header) override {
        // A blocking call would spin, and slow down the program that is being timed meanwhile.
        MPI_Request request = MPI_REQUEST_NULL;
        check_mpi(PMPI_Ibcast(&header, sizeof header, MPI_BYTE, 0, own_, &request));
        // The pieces of a run follow each other within milliseconds, so the first naps are short.
        const Stopwatch waited;
        for (int done = 0; check_mpi(PMPI_Test(&request, &done, MPI_STATUS_IGNORE)), done == 0;) {
            std::this_thread::sleep_for(
                std::chrono::duration<double>(std::clamp(waited.seconds() / 50, 50e-6, 2e-3)));
        }
    }

    void meet() override {
        const WorkPause pause;
        check_mpi(PMPI_Barrier(own_));
    }

    void meet_after_solution() override {
        end_work();
        // Posing as a collective exposes a rank that skipped one of the solution's.
        const Call returned(RankStatus::none, RankStatus::none, "", nullptr);
        Collective{MPI_COMM_WORLD}.join(returned);
        meet();
    }

    void gather(Counters& counters) override {
        if (rank() != 0) {
            for (const auto& [name, values] : counters.values) {
                send(name, MPI_CHAR);
                send(values, MPI_DOUBLE);
            }
            send(std::string(), MPI_CHAR);
            return;
        }
        for (int source = 1; source < size(); ++source) {
            for (std::string name; !(name = receive<std::string>(source, MPI_CHAR)).empty();) {
                for (const double value : receive<std::vector<double>>(source, MPI_DOUBLE)) {
                    counters.add(name, value);
                }
            }
        }
    }

private:
    template <class Array>
    void send(const Array& array, MPI_Datatype type) {
        check_mpi(PMPI_Send(array.data(), static_cast<int>(array.size()), type, 0, 0, own_));
    }

    template <class Array>
    Array receive(int source, MPI_Datatype type) {
        MPI_Status status;
        int count = 0;
        check_mpi(PMPI_Probe(source, 0, own_, &status));
        check_mpi(PMPI_Get_count(&status, type, &count));
        Array array(count, 0);
        check_mpi(PMPI_Recv(array.data(), count, type, source, 0, own_, MPI_STATUS_IGNORE));
        return array;
    }

    /// Keeps the harness's messages apart from the solution's.
    MPI_Comm own_ = MPI_COMM_NULL;
};

[[maybe_unused]] const auto registered =
    registry().make_team = []() -> std::unique_ptr<Team> { return std::make_unique<MpiTeam>(); };

int refuse(const std::string& call) {
    fail(Fault::rule_broken,
         "The solution calls " + call + ". The driver starts and ends MPI: remove the call.");
}

}  // namespace
}  // namespace strand::harness::mpi

int MPI_Init(int* /*argc*/, char*** /*argv*/) {
    return strand::harness::mpi::refuse(__func__);
}

int MPI_Init_thread(int* /*argc*/, char*** /*argv*/, int /*required*/, int* /*provided*/) {
    return strand::harness::mpi::refuse(__func__);
}

int MPI_Finalize() {
    return strand::harness::mpi::refuse(__func__);
}

int MPI_Abort(MPI_Comm /*communicator*/, int code) {
    strand::fail(strand::Fault::crash,
                 "The solution called MPI_Abort with code " + std::to_string(code) + ".");
}
