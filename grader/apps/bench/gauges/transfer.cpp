// How long the ranks take to send each other as many bytes as a solution did, with no computing
// and with no message waiting for another.
#include <mpi.h>

#include <numeric>
#include <span>

#include "grader/apps/bench/gauges/gauge.hpp"
#include "grader/harness/driver.hpp"

namespace strand::gauges {
namespace {

/// Calls `post(data, count)` on pieces of `buffer` whose size fits an int.
void in_pieces(std::span<char> buffer, const std::function<void(char*, int)>& post) {
    constexpr std::size_t piece = std::size_t{1} << 30;
    for (std::size_t begin = 0; begin < buffer.size(); begin += piece) {
        post(&buffer[begin], static_cast<int>(std::min(piece, buffer.size() - begin)));
    }
}

// The harness ends the case when an MPI call fails.
Readings run_case(Order& order, Context& context) {
    const int ranks = context.workers();
    std::vector<double>& traffic = order.traffic;
    traffic.resize(static_cast<std::size_t>(ranks) * ranks);
    PMPI_Bcast(traffic.data(), ranks * ranks, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    std::vector<std::vector<char>> incoming(ranks);
    std::vector<std::vector<char>> outgoing(ranks);
    for (int other = 0; other < ranks; ++other) {
        incoming[other].resize(static_cast<std::size_t>(traffic[other * ranks + context.rank()]));
        outgoing[other].resize(static_cast<std::size_t>(traffic[context.rank() * ranks + other]),
                               1);
    }

    const auto exchange = [&] {
        std::vector<MPI_Request> requests;
        for (int other = 0; other < ranks; ++other) {
            in_pieces(incoming[other], [&](char* data, int count) {
                MPI_Irecv(data, count, MPI_BYTE, other, 0, MPI_COMM_WORLD,
                          &requests.emplace_back());
            });
            in_pieces(outgoing[other], [&](char* data, int count) {
                MPI_Isend(data, count, MPI_BYTE, other, 0, MPI_COMM_WORLD,
                          &requests.emplace_back());
            });
        }
        MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
        MPI_Barrier(MPI_COMM_WORLD);
    };
    double seconds = 0;
    context.measure([&] { seconds = median_seconds(exchange); });
    for (const std::vector<char>& received : incoming) {
        if (std::ranges::count(received, 0) > 0) {
            fail(Fault::wrong_answer, "Not all bytes arrived.");
        }
    }
    return {{"transfer", seconds, std::accumulate(traffic.begin(), traffic.end(), 0.0)}};
}

}  // namespace
}  // namespace strand::gauges

int main() {
    return strand::serve(strand::gauges::run_case);
}
