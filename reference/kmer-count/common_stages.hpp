/// \file
/// The three stages that are the same in every rung above baseline. Include it in one file only.
#pragma once

#include <cmath>

#include "exchange.hpp"

namespace strand {

// NOLINTBEGIN(misc-definitions-in-headers)

/// Each thread counts in a copy on its own stack, far from any other's. OpenMP adds them up.
std::vector<count_t> count_small(Reads reads, int k) {
    std::vector<count_t> totals(std::size_t{1} << 2 * k);
    count_t* counts = totals.data();
#pragma omp parallel reduction(+ : counts[ : totals.size()])
    for_each_kmer(part_of(reads, k, omp_get_thread_num(), omp_get_num_threads()), k,
                  [counts](kmer_t kmer, std::size_t) { ++counts[kmer]; });
    return totals;
}

Estimate estimate_genome(std::span<const Bar> spectrum) {
    const auto valley = std::ranges::adjacent_find(spectrum, std::less_equal(), &Bar::kmers);
    if (valley == spectrum.end()) {
        return {};
    }
    double weights = 0;
    double counts = 0;
    double logarithms = 0;
#pragma omp parallel for reduction(+ : weights, counts, logarithms)
    for (auto bar = valley; bar < spectrum.end(); ++bar) {
        weights += bar->kmers;
        counts += bar->kmers * static_cast<double>(bar->count);
        logarithms += bar->kmers * std::log(bar->count);
    }
    const double coverage = std::exp(logarithms / weights);
    return {coverage, counts / coverage};
}

Counts count_across_ranks(Reads mine, int k, MPI_Comm comm) {
    Exchange<kmer_t> exchange(comm);
    auto& boxes = exchange.boxes();
    for_each_kmer(mine, k, [&](kmer_t kmer, std::size_t) {
        boxes[mix(kmer) % boxes.size()].push_back(kmer);
    });
    exchange.trade();
    Table table;
    std::ranges::for_each(exchange.finish(), [&](kmer_t kmer) { table.add(kmer); });
    return table.take_counts();
}

// NOLINTEND(misc-definitions-in-headers)

}  // namespace strand
