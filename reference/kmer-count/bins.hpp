/// \file
/// Counts runs bin by bin. All occurrences of a k-mer have the same minimizer, and so the same bin.
/// A bin is small enough for a core's own cache, and one thread counts it with no atomics.
#pragma once

#include <omp.h>

#include <bit>

#include "inbox.hpp"

namespace strand {

/// A bin's counts so far. Most are small, and fit into the bits that their k-mer leaves unused.
struct KeptCounts {
    KeptCounts() = default;

    KeptCounts(const Counts& counts, int k) : kmer_bits(2 * k) {
        small.reserve(counts.size());
        for (const auto [kmer, count] : counts) {
            if (count >> (64 - kmer_bits) == 0) {
                small.push_back(count << kmer_bits | kmer);
            } else {
                large.push_back({kmer, count});
            }
        }
    }

    int kmer_bits = 0;
    std::vector<std::uint64_t> small;
    Counts large;
};

/// The hash table in which a thread counts one bin after another.
class BinTable {
public:
    /// Starts a bin from its earlier counts.
    void load(const KeptCounts& kept) {
        constexpr std::size_t room_for_new = 64;
        load(kept.large, kept.small.size() + room_for_new);
        add_all(kept.small, [bits = kept.kmer_bits](std::uint64_t both) {
            return KmerCount{both & ((kmer_t{1} << bits) - 1), both >> bits};
        });
    }

    void add(std::span<const kmer_t> kmers) {
        if (slots_for_each * (size_ + kmers.size()) > mask_ + 1) {
            unload(moved_);
            load(moved_, kmers.size());
        }
        add_all(kmers, [](kmer_t kmer) { return KmerCount{kmer, 1}; });
    }

    /// Empties the table into `counts`, without a look at the slots that were never used.
    void unload(Counts& counts) {
        counts.clear();
        counts.resize(size_);
        for (std::size_t i = 0; i < counts.size(); ++i) {
            counts[i] = std::exchange(slots_[used_[i]], {});
        }
        size_ = 0;
    }

private:
    /// A collision costs a mispredicted branch, so most slots stay empty.
    static constexpr std::size_t slots_for_each = 3;

    void load(const Counts& counts, std::size_t room) {
        const std::size_t size = std::bit_ceil(slots_for_each * (counts.size() + room));
        slots_.resize(std::max(slots_.size(), size));
        used_.resize(slots_.size() / slots_for_each + 1);
        mask_ = size - 1;
        add_all(counts, [](const KmerCount& one) { return one; });
    }

    /// A new k-mer takes the same steps as a known one, since no branch could foresee which it is.
    void add_all(const auto& items, auto as_count) {
        KmerCount* const slots = slots_.data();
        std::size_t* const used = used_.data();
        const std::size_t mask = mask_;
        const int shift = std::countl_zero(mask);
        std::size_t size = size_;
        const auto home_of = [shift](kmer_t kmer) { return kmer * 0x9e3779b97f4a7c15 >> shift; };
        for (std::size_t i = 0; i < items.size(); ++i) {
            const std::size_t ahead = std::min(i + 12, items.size() - 1);
            __builtin_prefetch(&slots[home_of(as_count(items[ahead]).kmer)], 1);
            const auto [kmer, count] = as_count(items[i]);
            std::size_t index = home_of(kmer);
            while (std::min(slots[index].kmer ^ kmer, slots[index].count) != 0) {
                index = (index + 1) & mask;
            }
            const count_t before = slots[index].count;
            slots[index] = {kmer, before + count};
            used[size] = index;
            size += before == 0 ? 1 : 0;
        }
        size_ = size;
    }

    Counts slots_;  // A count of 0 marks an empty one. A bin uses only those up to `mask_`.
    std::vector<std::size_t> used_;
    std::size_t size_ = 0;
    std::size_t mask_ = 0;
    Counts moved_;
};

class Bins {
public:
    Bins(int k, std::size_t bins) : k_(k), counts_(bins) {
        std::generate_n(std::back_inserter(inboxes_), omp_get_max_threads(),
                        [bins] { return Inbox(bins); });
    }

    [[nodiscard]] std::size_t size() const { return counts_.size(); }

    /// The calling thread's own.
    Inbox& inbox() { return inboxes_[omp_get_thread_num()]; }

    /// Counting a bin rewrites all its counts, so it pays only for several times as many k-mers,
    /// in runs. Waiting no longer than that keeps memory in step with the distinct k-mers.
    [[nodiscard]] bool are_full() const {
        constexpr std::size_t fewest_runs = 32'768;
        std::size_t runs = 0;
        for (const Inbox& inbox : inboxes_) {
            runs += inbox.size();
        }
        return runs > fewest_runs + distinct_ * 2 / 3;
    }

    void count_waiting_runs() {
        distinct_ =
            count_each([&](std::size_t bin, const Counts& counts) { counts_[bin] = {counts, k_}; });
    }

    /// Calls `deliver(counts)` with each bin's final counts, from several threads.
    void finish(const auto& deliver) {
        count_each([&](std::size_t /*bin*/, const Counts& counts) { deliver(counts); });
    }

private:
    std::size_t count_each(const auto& take) {
        std::size_t distinct = 0;
#pragma omp parallel reduction(+ : distinct)
        {
            BinTable table;
            Counts counts;
#pragma omp for schedule(dynamic, 4)
            for (std::size_t bin = 0; bin < size(); ++bin) {
                table.load(std::exchange(counts_[bin], {}));
                for (const Inbox& inbox : inboxes_) {
                    inbox.for_each_chunk(bin, [&](auto runs) { add_runs(runs, table); });
                }
                table.unload(counts);
                take(bin, counts);
                distinct += counts.size();
            }
        }
        std::ranges::for_each(inboxes_, &Inbox::clear);
        return distinct;
    }

    void add_runs(std::span<const Run> runs, BinTable& table) const {
        std::array<kmer_t, Inbox::chunk_runs * Run::most_kmers> kmers;
        std::size_t size = 0;
        for (const Run& run : runs) {
            unpack(run, k_, &kmers[size]);
            size += run.kmers;
        }
        table.add(std::span(kmers).first(size));
    }

    int k_;
    std::vector<KeptCounts> counts_;
    std::vector<Inbox> inboxes_;
    std::size_t distinct_ = 0;
};

}  // namespace strand
