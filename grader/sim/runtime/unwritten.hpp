/// \file
/// Reads of values that nothing wrote. One is a fault if it can reach a result, and else a note.
///
/// A result is what a kernel prints, whether it faults, where it stores, and what the host gets
/// from it. `trials.hpp` finds out which of these an unwritten value changes. If it changes only
/// values in device memory, those are *spoiled*: they count as unwritten in their turn, and the
/// first read is to blame if they reach a result.
#pragma once

#include <optional>
#include <vector>

#include "grader/sim/runtime/sites.hpp"

namespace strand::sim {

struct Trial;

enum class Reach { nowhere, device_memory, result };

/// What the unwritten values of one launch can change.
struct Verdict {
    Reach reach = Reach::nowhere;
    std::vector<Address> culprits = {};  ///< The callers of the reads that do so. Empty for all.
    std::vector<Span> spoiled = {};
};

/// The first read of an unwritten value at one site, in one launch.
struct UnwrittenRead {
    AccessSite* site;
    std::uint64_t region;  ///< Its serial, or 0 for a thread's own memory.
    bool is_shared;
    bool deserves_note;
    std::vector<Report> reports;  ///< Its own, or those of the reads that spoiled the value.
};

struct Unwritten {
    std::optional<Verdict> verdict;  ///< Of the running launch, once it has read such a value.
    Trial* trial = nullptr;          ///< Set in a copy of the process that makes one.
    bool notes_comparisons = false;
    std::uint64_t steps_in_trials = 0;
    /// Reads that have spoiled memory since the host last fetched anything. If it never does, that
    /// memory is all the result there is.
    std::vector<Report> unobserved;
};

/// Makes findings or notes of the reads of a launch, and spoils what they have changed.
void submit_unwritten_reads(const std::vector<UnwrittenRead>& reads,
                            const std::vector<Report>& early_returns, const Verdict& verdict);

/// Copies which bytes are written and which are spoiled, before a copy of the bytes themselves.
void copy_marks(Region& to, Address to_address, const Region& from, Address from_address,
                std::size_t bytes);

void check_copy_to_host(const Region& from, Address address, std::size_t bytes);
void submit_unobserved_spoilers();

}  // namespace strand::sim
