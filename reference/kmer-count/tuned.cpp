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
constexpr int fewest_bins = 256;
constexpr std::size_t part_bases = 32'768;

/// Cuts `reads` into runs on all threads. A single rank puts them straight into its bins.
void cut(Reads reads, int k, Bins& bins, Exchange<Run>* exchange) {
    const std::size_t parts = reads.size() / part_bases + 1;
    const std::uint64_t bin_count = bins.size();
#pragma omp parallel for schedule(dynamic) if (parts > 2)
    for (std::size_t part = 0; part < parts; ++part) {
        auto& lists = exchange != nullptr ? exchange->boxes(omp_get_thread_num()) : bins.inbox();
        const std::uint64_t list_count = lists.size();
        for_each_run(part_of(reads, k, part, parts), k, [&](Run run, std::uint32_t key) {
            // Take the key as a fraction. Its first digit is the list, and its second the bin
            // there.
            const std::uint64_t scaled = key * list_count;
            run.bin = static_cast<std::uint32_t>(scaled) * bin_count >> 32;
            lists[scaled >> 32].push_back(run);
        });
    }
}

void put_into_bins(std::span<const Run> runs, Bins& bins) {
#pragma omp parallel if (runs.size() > part_bases)
    {
        Bins::Inbox& inbox = bins.inbox();
#pragma omp for
        for (const Run& run : runs) {
            inbox[run.bin].push_back(run);
        }
    }
}

}  // namespace

Counts count_shared(Reads reads, int k, std::size_t most_distinct) {
    Bins bins(k, bins_in_all / 4);
    cut(reads, k, bins, nullptr);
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
        cut(*batch, k, bins, ranks > 1 ? &exchange : nullptr);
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
