// Counting k-mers: with OpenMP in an array and in one shared table, then across MPI's ranks.
#include <atomic>
#include <bit>
#include <cmath>

#include "api.hpp"

namespace strand {

std::vector<count_t> count_small(Reads reads, int k) {
    std::vector<count_t> counts(std::size_t{1} << 2 * k);
    // BEGIN TODO 1: Count in a parallel loop over the parts of `reads`.
    //   part_of() cuts them, and for_each_kmer() walks through one.
    const int parts = omp_get_max_threads();
#pragma omp parallel for
    for (int part = 0; part < parts; ++part) {
        for_each_kmer(part_of(reads, k, part, parts), k, [&](kmer_t kmer, std::size_t) {
#pragma omp atomic
            ++counts[kmer];
        });
    }
    // END TODO 1
    return counts;
}

// BEGIN SOLUTION 2
namespace {

/// A slot's k-mer is written once, and its count is read only after all threads have ended. So no
/// access needs to be ordered against another.
void add_atomically(Counts& slots, kmer_t kmer) {
    constexpr auto relaxed = std::memory_order_relaxed;
    const std::size_t mask = slots.size() - 1;
    for (std::size_t index = mix(kmer) & mask;; index = (index + 1) & mask) {
        const std::atomic_ref key(slots[index].kmer);
        kmer_t seen = key.load(relaxed);
        // If another thread is first, this puts its k-mer in `seen`. That may be the same one.
        if (seen == no_kmer && key.compare_exchange_strong(seen, kmer, relaxed)) {
            seen = kmer;
        }
        if (seen == kmer) {
            std::atomic_ref(slots[index].count).fetch_add(1, relaxed);
            return;
        }
    }
}

}  // namespace

// END SOLUTION
Counts count_shared(Reads reads, int k, std::size_t most_distinct) {
    Counts counts;
    // BEGIN TODO 2: Let all threads count in one table, and leave its k-mers in `counts`.
    counts.assign(std::bit_ceil(2 * most_distinct), {no_kmer, 0});
#pragma omp parallel
    for_each_kmer(part_of(reads, k, omp_get_thread_num(), omp_get_num_threads()), k,
                  [&](kmer_t kmer, std::size_t) { add_atomically(counts, kmer); });
    std::erase_if(counts, [](const KmerCount& slot) { return slot.kmer == no_kmer; });
    // END TODO 2
    return counts;
}

Estimate estimate_genome(std::span<const Bar> spectrum) {
    Estimate estimate;
    // BEGIN TODO 3: Find the valley, and add up the bars from there on with a reduction.
    std::size_t valley = 0;
    while (valley + 1 < spectrum.size() && spectrum[valley].kmers > spectrum[valley + 1].kmers) {
        ++valley;
    }
    if (valley + 1 < spectrum.size()) {
        double distinct = 0;
        double occurrences = 0;
        double logarithms = 0;
#pragma omp parallel for reduction(+ : distinct, occurrences, logarithms)
        for (std::size_t bar = valley; bar < spectrum.size(); ++bar) {
            const auto count = static_cast<double>(spectrum[bar].count);
            const auto kmers = static_cast<double>(spectrum[bar].kmers);
            distinct += kmers;
            occurrences += kmers * count;
            logarithms += kmers * std::log(count);
        }
        estimate.coverage = std::exp(logarithms / distinct);
        estimate.genome_size = occurrences / estimate.coverage;
    }
    // END TODO 3
    return estimate;
}

// BEGIN SOLUTION 4 5
namespace {

/// One all-to-all under way. MPI owns all these arrays from start() to finish().
template <class T>
class Exchange {
public:
    /// Sends `boxes[rank]` to each rank.
    void start(const std::vector<std::vector<T>>& boxes, MPI_Datatype type, MPI_Comm comm) {
        out_ = {};
        for (const std::vector<T>& box : boxes) {
            out_.counts.push_back(static_cast<int>(box.size()));
            out_.starts.push_back(static_cast<int>(out_.values.size()));
            out_.values.insert(out_.values.end(), box.begin(), box.end());
        }
        in_ = {.counts = std::vector<int>(boxes.size())};
        MPI_Alltoall(out_.counts.data(), 1, MPI_INT, in_.counts.data(), 1, MPI_INT, comm);
        int total = 0;
        for (const int count : in_.counts) {
            in_.starts.push_back(total);
            total += count;
        }
        in_.values.resize(total);
        MPI_Ialltoallv(out_.values.data(), out_.counts.data(), out_.starts.data(), type,
                       in_.values.data(), in_.counts.data(), in_.starts.data(), type, comm,
                       &request_);
    }

    /// What all ranks have sent to this one, end to end. Nothing, if none was started.
    std::vector<T> finish() {
        MPI_Wait(&request_, MPI_STATUS_IGNORE);
        return std::move(in_.values);
    }

private:
    struct Side {
        std::vector<T> values = {};
        std::vector<int> counts = {};
        std::vector<int> starts = {};
    };

    Side out_;
    Side in_;
    MPI_Request request_ = MPI_REQUEST_NULL;
};

}  // namespace

// END SOLUTION
Counts count_across_ranks(Reads mine, int k, MPI_Comm comm) {
    Table table;
    // BEGIN TODO 4: Send each k-mer to the rank that owns it, and count those that arrive.
    //   A kmer_t is an MPI_UINT64_T.
    std::vector<std::vector<kmer_t>> boxes(size_of(comm));
    for_each_kmer(mine, k, [&](kmer_t kmer, std::size_t) {
        boxes[mix(kmer) % boxes.size()].push_back(kmer);
    });
    Exchange<kmer_t> exchange;
    exchange.start(boxes, MPI_UINT64_T, comm);
    for (const kmer_t kmer : exchange.finish()) {
        table.add(kmer);
    }
    // END TODO 4
    return table.take_counts();
}

// BEGIN SOLUTION 5
namespace {

/// For each rank, the runs of k-mers that it owns, as short reads.
std::vector<std::vector<base_t>> cut_into_runs(Reads batch, int k, int ranks) {
    std::vector<std::vector<base_t>> boxes(ranks);
    std::vector<std::size_t> goes_on_at(ranks, SIZE_MAX);
    for_each_kmer(batch, k, [&](kmer_t kmer, std::size_t start) {
        const std::size_t owner = minimizer_of(kmer, k) % ranks;
        std::vector<base_t>& box = boxes[owner];
        if (start != goes_on_at[owner]) {
            box.push_back(gap);
            box.insert(box.end(), &batch[start], &batch[start + k - 1]);
        }
        box.push_back(batch[start + k - 1]);
        goes_on_at[owner] = start + 1;
    });
    return boxes;
}

}  // namespace

// END SOLUTION
void count_in_rounds(Stream& stream, int k, MPI_Comm comm) {
    Table table;
    // BEGIN TODO 5: For each batch, send runs of k-mers to their owners. Count one round's
    //   runs while those of the next travel. A base_t is an MPI_UINT8_T.
    const auto count = [&](kmer_t kmer, std::size_t) { table.add(kmer); };
    Exchange<base_t> exchange;
    while (const std::optional<Reads> batch = stream.next()) {
        const auto boxes = cut_into_runs(*batch, k, size_of(comm));
        const std::vector<base_t> arrived = exchange.finish();
        exchange.start(boxes, MPI_UINT8_T, comm);
        for_each_kmer(arrived, k, count);
    }
    for_each_kmer(exchange.finish(), k, count);
    // END TODO 5
    stream.deliver(table.take_counts());
}

}  // namespace strand
