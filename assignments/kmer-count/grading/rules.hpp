/// \file
/// The handout's rules 1 to 4. The driver's MemoryLimit is rule 5.
#pragma once

#include <fmt/format.h>

#include <numeric>

#include "grader/harness/judge.hpp"
#include "grader/support/text.hpp"
#include "grader/technologies/mpi/counters.hpp"
#include "grader/technologies/openmp/counters.hpp"
#include "messages.hpp"

namespace strand {

/// The k-mers or bars from which an input is worth sharing.
inline constexpr std::uint64_t rules_from = 100'000;

inline bool is_for_threads(const Job& job) {
    return job.task != Task::ranks && job.task != Task::rounds;
}

inline Complaint check_threads(const Job& job, std::uint64_t kmers, const Counters& counters) {
    const double team = counters.sum(openmp_counter::largest_team);
    const double offered = counters.sum(openmp_counter::offered);
    if (team == 0) {
        return "Rule 1 is \"use all threads\", but no parallel region ran. `omp for` needs "
               "`parallel`.";
    }
    if (team < offered) {
        return fmt::format(
            "Rule 1 is \"use all threads\", but no parallel region had more than {} of the {}.",
            team, offered);
    }
    const auto locks = static_cast<std::uint64_t>(counters.sum(openmp_counter::locks));
    if (job.task == Task::shared && !job.may_lock && locks > kmers / 10) {
        return fmt::format(
            "Rule 2 is \"take no lock for each k-mer\", but {} took {}. The counts are right: "
            "go on to compare-and-swap.",
            counted(kmers, "k-mer"), counted(locks, "lock"));
    }
    return std::nullopt;
}

inline Complaint check_shares(const std::vector<Share>& shares) {
    std::uint64_t all = 0;
    for (const Share& share : shares) {
        all += share.distinct;
    }
    const auto most = std::ranges::max_element(shares, {}, &Share::distinct);
    if (2 * most->distinct * shares.size() > 3 * all) {
        return fmt::format(
            "Rule 3 is \"share evenly\", but rank {} of {} owns {} of the {}. Choose owners by a "
            "hash: a k-mer's own digits are not spread evenly.",
            most - shares.begin(), shares.size(), with_commas(most->distinct),
            counted(all, "distinct k-mer"));
    }
    return std::nullopt;
}

inline Complaint check_bytes(const Job& job, std::uint64_t kmers, const Counters& counters) {
    const std::vector<double>& bytes = counters.list(mpi_counter::bytes);
    std::vector<double> received(job.workers);
    for (std::size_t pair = 0; pair < bytes.size(); ++pair) {
        received[pair % received.size()] += bytes[pair];
    }
    const double fair_share = static_cast<double>(kmers) / job.workers;
    if (const auto most = std::ranges::max_element(received); *most > 20 * fair_share) {
        return fmt::format(
            "Rule 3 is \"share evenly\", but rank {} received {:.1f} bytes for each k-mer of a "
            "fair "
            "share, and 20 are allowed. Send each k-mer only to its owner.",
            most - received.begin(), *most / fair_share);
    }
    const double moving = fair_share * (job.workers - 1);
    const double all = counters.sum(mpi_counter::bytes);
    if (job.task == Task::rounds && job.k >= 21 && all > 6 * moving) {
        return fmt::format(
            "Rule 4 is \"send runs\", but the messages took {:.1f} bytes for each k-mer that "
            "changes "
            "its rank, and 6 are allowed. Runs are long only if the minimizer chooses the owner.",
            all / moving);
    }
    return std::nullopt;
}

/// A busy machine only delays threads, so it takes tens of milliseconds of work to tell.
inline Complaint doubt_team(const Counters& counters) {
    const std::vector<double>& work = counters.list(openmp_counter::work_seconds);
    if (work.size() < 2 || counters.sum(openmp_counter::tasks) > 0) {
        return std::nullopt;
    }
    const double busiest = std::ranges::max(work);
    if (busiest > 0.02 && counters.sum(openmp_counter::work_seconds) < 1.01 * busiest) {
        return "On a large input, one thread did over 99 % of the work. The others may be there "
               "only for show.";
    }
    return std::nullopt;
}

}  // namespace strand
