/// \file
/// Stages 2 and 5 as baseline does them, each with the one step left open that a rung improves.
#pragma once

#include <atomic>
#include <bit>

#include "exchange.hpp"

namespace strand {

/// A table of fixed size that threads add to at once.
class SharedTable {
public:
    explicit SharedTable(std::size_t most_distinct)
        : slots_(std::bit_ceil(2 * most_distinct), {no_kmer, 0}) {}

    void add(kmer_t kmer, count_t count) {
        std::size_t index = mix(kmer);
        while (!claim(slots_[index &= slots_.size() - 1], kmer)) {
            ++index;
        }
        std::atomic_ref(slots_[index].count).fetch_add(count, std::memory_order_relaxed);
    }

    Counts counts() && {
        std::erase_if(slots_, [](const KmerCount& slot) { return slot.count == 0; });
        return std::move(slots_);
    }

private:
    /// Whether the slot is now that of `kmer`. Reading first spares most calls the costly swap.
    static bool claim(KmerCount& slot, kmer_t kmer) {
        const std::atomic_ref key(slot.kmer);
        kmer_t seen = key.load(std::memory_order_relaxed);
        return (seen == no_kmer && key.compare_exchange_strong(seen, kmer)) || seen == kmer;
    }

    Counts slots_;
};

/// Each thread calls `count_part(part, k, table)`.
Counts count_in_parts(Reads reads, int k, std::size_t most_distinct, const auto& count_part) {
    SharedTable table(most_distinct);
#pragma omp parallel
    count_part(part_of(reads, k, omp_get_thread_num(), omp_get_num_threads()), k, table);
    return std::move(table).counts();
}

/// Adds a streak of equal k-mers at once, so that threads do not fight over a hot key's slot.
inline void add_streaks(Reads part, int k, SharedTable& table) {
    KmerCount streak = {no_kmer, 0};
    const auto start_streak = [&](kmer_t kmer) {
        if (streak.count > 0) {
            table.add(streak.kmer, streak.count);
        }
        streak = {kmer, 0};
    };
    for_each_kmer(part, k, [&](kmer_t kmer, std::size_t) {
        if (kmer != streak.kmer) {
            start_streak(kmer);
        }
        ++streak.count;
    });
    start_streak(no_kmer);
}

/// Looks at all m-mers of each k-mer anew.
struct PlainMinimizers {
    Reads batch;
    int k;

    std::uint64_t operator()(kmer_t kmer, std::size_t /*start*/) const {
        return minimizer_of(kmer, k);
    }
};

/// `Minimizers{batch, k}` is asked for the minimizer of each k-mer in turn.
template <class Minimizers>
void count_runs(Stream& stream, int k, MPI_Comm comm) {
    Table table;
    const auto count = [&](kmer_t kmer, std::size_t) { table.add(kmer); };
    Exchange<base_t> exchange(comm);
    auto& boxes = exchange.boxes();
    while (const std::optional<Reads> batch = stream.next()) {
        Minimizers minimizers{*batch, k};
        std::size_t owner = 0;
        std::size_t begin = 0;  // The run holds the k-mers that start from here,
        std::size_t end = 0;    // up to but without this place.
        const auto close_run = [&] {
            if (begin < end) {
                boxes[owner].insert(boxes[owner].end(), batch->data() + begin,
                                    batch->data() + end + k - 1);
                boxes[owner].push_back(gap);
            }
        };
        for_each_kmer(*batch, k, [&](kmer_t kmer, std::size_t start) {
            const std::size_t rank = minimizers(kmer, start) % boxes.size();
            if (rank != owner || start != end) {
                close_run();
                owner = rank;
                begin = start;
            }
            end = start + 1;
        });
        close_run();
        for_each_kmer(exchange.trade(), k, count);
    }
    for_each_kmer(exchange.finish(), k, count);
    stream.deliver(table.take_counts());
}

}  // namespace strand
