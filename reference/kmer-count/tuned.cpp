// Adds to sliding: the minimizer chooses not only a rank, but one of its many bins. Runs wait there
// in packed form, and are counted a bin at a time, in a table that stays in the cache.
//
//     batch --cut--> runs --to their ranks--> bins --when full, each by one thread--> counts
//
// No two threads ever count the same k-mer, so this uses all of a rank's threads with no atomics.
#include "bins.hpp"
#include "common_stages.hpp"

namespace strand {
namespace {

constexpr int bins_in_all = 4096;
constexpr int fewest_bins = 1024;
constexpr std::size_t part_bases = 32'768;

/// Cuts `reads` into runs on all threads. Each calls `take_for(thread)` for what takes its runs
/// with their ranks.
void cut(Reads reads, int k, std::uint64_t ranks, std::uint64_t bins, const auto& take_for) {
    const std::size_t parts = reads.size() / part_bases + 1;
#pragma omp parallel for schedule(dynamic) if (parts > 2)
    for (std::size_t part = 0; part < parts; ++part) {
        const auto take = take_for(omp_get_thread_num());
        for_each_run(part_of(reads, k, part, parts), k, [&](Run run, std::uint32_t key) {
            // Take the key as a fraction. Its first digit is the rank, and its second the bin.
            const std::uint64_t scaled = key * ranks;
            run.bin = static_cast<std::uint32_t>(scaled) * bins >> 32;
            take(run, scaled >> 32);
        });
    }
}

void cut_into_bins(Reads reads, int k, Bins& bins) {
    cut(reads, k, 1, bins.size(), [&](int /*thread*/) {
        return [&inbox = bins.inbox()](const Run& run, int /*rank*/) { inbox.add(run); };
    });
}

void put_into_bins(std::span<const Run> runs, Bins& bins) {
#pragma omp parallel if (runs.size() > part_bases)
    {
        Inbox& inbox = bins.inbox();
#pragma omp for
        for (const Run& run : runs) {
            inbox.add(run);
        }
    }
}

}  // namespace

Counts count_shared(Reads reads, int k, std::size_t most_distinct) {
    Bins bins(k, fewest_bins);
    cut_into_bins(reads, k, bins);
    Counts all;
    all.reserve(most_distinct);
    bins.finish([&](const Counts& counts) {
#pragma omp critical
        all.insert(all.end(), counts.begin(), counts.end());
    });
    return all;
}

void count_in_rounds(Stream& stream, int k, MPI_Comm comm) {
    const int ranks = size_of(comm);
    Bins bins(k, std::max(fewest_bins, bins_in_all / ranks));
    Exchange<Run> exchange(comm, omp_get_max_threads());
    while (const std::optional<Reads> batch = stream.next()) {
        // All ranks count in the same round. Otherwise each would keep the rest waiting in turn.
        int is_time = bins.are_full() ? 1 : 0;
        if (ranks == 1) {
            cut_into_bins(*batch, k, bins);
        } else {
            cut(*batch, k, ranks, bins.size(), [&](int thread) {
                return [&boxes = exchange.boxes(thread)](const Run& run, int rank) {
                    boxes[rank].push_back(run);
                };
            });
        }
        MPI_Allreduce(MPI_IN_PLACE, &is_time, 1, MPI_INT, MPI_MAX, comm);
        put_into_bins(exchange.trade(), bins);
        if (is_time != 0) {
            bins.count_waiting_runs();
        }
    }
    put_into_bins(exchange.finish(), bins);
    bins.finish([&](const Counts& counts) { stream.deliver(counts); });
}

}  // namespace strand
