// Minimizer lists with threads: split the reads, give each thread a range, join the results.
#include <pthread.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "api.hpp"

namespace strand {

std::vector<Range> split_reads(const Reads& reads, std::uint32_t k, std::size_t parts) {
    std::vector<Range> ranges(parts);
    // BEGIN TODO 1: Fill `ranges` so that each holds about the same number of k-mers.
    //   `reads[i].size()` is the length of read i, and count_kmers() turns that into k-mers.
    std::uint64_t total = 0;
    for (std::size_t read = 0; read < reads.size(); ++read) {
        total += count_kmers(reads[read].size(), k);
    }
    std::size_t next = 0;
    std::uint64_t covered = 0;
    for (std::size_t part = 0; part < parts; ++part) {
        // The goal is a share of the whole, so one range's excess comes off the next.
        const std::uint64_t goal = total * (part + 1) / parts;
        ranges[part].begin = next;
        while (covered < goal) {
            covered += count_kmers(reads[next++].size(), k);
        }
        ranges[part].end = next;
    }
    ranges.back().end = reads.size();  // The last reads may have no k-mers.
    // END TODO 1
    return ranges;
}

MinimizerLists find_in_range(const Reads& reads, Range range, Parameters parameters) {
    MinimizerLists lists;
    // BEGIN TODO 2: Add a row to `lists` for each read of `range`.
    //   generate_universal_minimizer_list() finds one read's list, and lists.push_back() adds it.
    for (std::size_t read = range.begin; read < range.end; ++read) {
        lists.push_back(
            generate_universal_minimizer_list(parameters.k, parameters.modulus, reads[read]));
    }
    // END TODO 2
    return lists;
}

MinimizerLists concatenate(const std::vector<MinimizerLists>& parts) {
    MinimizerLists all;
    // BEGIN TODO 3: Append the values and the offsets of each part to `all`.
    for (const MinimizerLists& part : parts) {
        const offset_t shift = all.values.size();
        all.values.insert(all.values.end(), part.values.begin(), part.values.end());
        for (std::size_t row = 0; row < part.size(); ++row) {
            all.offsets.push_back(shift + part.offsets[row + 1]);
        }
    }
    // END TODO 3
    return all;
}

// BEGIN SOLUTION 4
namespace {

/// All that one thread needs. No other thread touches it between create and join.
struct Job {
    const Reads* reads = nullptr;
    Range range;
    Parameters parameters;
    MinimizerLists* result = nullptr;
};

void* run_job(void* argument) {
    const Job& job = *static_cast<const Job*>(argument);
    *job.result = find_in_range(*job.reads, job.range, job.parameters);
    return nullptr;
}

}  // namespace

// END SOLUTION
MinimizerLists find_minimizers(const Reads& reads, Parameters parameters, std::size_t threads) {
    const std::vector<Range> ranges = split_reads(reads, parameters.k, threads);
    std::vector<MinimizerLists> parts(threads);
    // BEGIN TODO 4: Start a thread for each range that fills its entry of `parts`; join them all.
    //   pthread_create() passes a single pointer, so write a struct and a function to go with it.
    //   Give the result of every pthread call to check_pthread().
    std::vector<Job> jobs(threads);
    std::vector<pthread_t> handles(threads);
    for (std::size_t id = 0; id < threads; ++id) {
        jobs[id] = {&reads, ranges[id], parameters, &parts[id]};
        check_pthread(pthread_create(&handles[id], nullptr, run_job, &jobs[id]));
    }
    for (const pthread_t handle : handles) {
        check_pthread(pthread_join(handle, nullptr));
    }
    // END TODO 4
    return concatenate(parts);
}

}  // namespace strand
