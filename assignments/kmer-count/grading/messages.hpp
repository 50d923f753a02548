/// \file
/// What passes between the judge and the driver, and how both sum counts up into an answer.
#pragma once

#include <array>
#include <map>
#include <mutex>
#include <tuple>

#include "kmers.hpp"

namespace strand {

/// The function of api.hpp that a case calls.
enum class Task { small, shared, estimate, ranks, rounds };

/// What an answer holds. A digest stands for counts that would take too long to send and compare.
enum class Show { counts, spectrum, estimate, digest };

/// All of an input but its data. Every rank gets a copy.
struct Job {
    Task task = Task::rounds;
    Show show = Show::counts;
    int k = 0;
    int workers = 1;
    int threads = 0;  ///< For each rank. With 0, the workers are the threads.
    count_t min_count = 1;
    std::size_t most_distinct = 0;
    std::size_t batch_bases = SIZE_MAX;
    std::int64_t memory_bytes = 0;  ///< For each rank, in the task `rounds`.
    bool is_users = false;          ///< It comes from a user's files.
    bool is_even = false;           ///< Any fair way of sharing the k-mers gives even shares.
    bool may_lock = false;
    bool is_last = true;  ///< Of the pieces of a run.
};

struct Input {
    Job job;
    std::vector<base_t> reads = {};
    std::vector<Bar> spectrum = {};  ///< For the task `estimate`, in place of reads.

    static auto fields(auto& self) { return std::tie(self.job, self.reads, self.spectrum); }
};

/// One rank's part of an answer.
struct Share {
    std::uint64_t distinct = 0;
    std::uint64_t digest = 0;
};

struct Output {
    Counts counts;  ///< In order.
    std::vector<Bar> spectrum;
    Estimate estimate;
    std::vector<Share> shares;

    static auto fields(auto& self) {
        return std::tie(self.counts, self.spectrum, self.estimate, self.shares);
    }
};

/// Keeps as much of the counts as the job shows.
class Tally {
public:
    explicit Tally(const Job& job) : show_(job.show), min_count_(job.min_count) {}

    /// Several threads may call this at a time.
    void add(std::span<const KmerCount> counts) {
        std::uint64_t digest = 0;
        if (show_ == Show::digest) {
            for (const auto [kmer, count] : counts) {
                digest += mix(mix(kmer) + count);
            }
        } else if (show_ != Show::counts) {
            add_to_spectrum(counts);
        }
        const std::scoped_lock lock(mutex_);
        share_.distinct += counts.size();
        share_.digest += digest;
        if (show_ == Show::counts) {
            // A count of 0 is a mistake, which the judge must see.
            std::ranges::copy_if(counts, std::back_inserter(counts_), [&](const KmerCount& one) {
                return one.count >= min_count_ || one.count == 0;
            });
        }
    }

    void add_bar(Bar bar) {
        const std::scoped_lock lock(mutex_);
        bars_[bar.count] += bar.kmers;
    }

    Output finish() {
        Output output = {std::move(counts_), {}, {}, {share_}};
        std::ranges::sort(output.counts, {}, &KmerCount::kmer);
        for (const auto [count, kmers] : bars_) {
            output.spectrum.push_back({count, kmers});
        }
        return output;
    }

private:
    void add_to_spectrum(std::span<const KmerCount> counts) {
        std::array<count_t, 256> low_bars = {};  // These hold nearly all k-mers, and need no lock.
        for (const auto [kmer, count] : counts) {
            if (count < low_bars.size()) {
                ++low_bars[count];
            } else {
                add_bar({count, 1});
            }
        }
        const std::scoped_lock lock(mutex_);
        for (count_t count = 0; count < low_bars.size(); ++count) {
            if (low_bars[count] > 0) {
                bars_[count] += low_bars[count];
            }
        }
    }

    Show show_;
    count_t min_count_;
    std::mutex mutex_;
    Share share_;
    Counts counts_;
    std::map<count_t, count_t> bars_;
};

}  // namespace strand
