/// \file
/// What a profiled program logs of an interval, beside the records of `log_format.hpp`.
///
///     interval  EVENTS  STREAMS
///     part      KIND  NAME  IDENTITY  KEY=NUMBER...  @PLACE=STACK...
///     overrun
///
/// A part is all launches of one kernel or library call, or all chores of one kind. Its identity is
/// the same in every run of one program. A count of 0 is left out.
#pragma once

#include <array>
#include <cstdint>

namespace strand::sim {

/// The program gives up, and logs `overrun`, after so many basic blocks and accesses.
inline constexpr const char* event_limit_variable = "STRAND_SIM_EVENTS";
inline constexpr const char* processors_variable = "STRAND_SIM_PROCESSORS";

/// What a basic block would cost a GPU. The profiler's compiler leaves these in a section.
struct BlockWeight {
    std::uint64_t caller;  ///< Where the block's call of the profiler returns to.
    float instructions;    ///< In units of one integer operation.
    float waits;           ///< How much of a load's latency its warp sits out, from 0 to 1.
    float local_accesses;  ///< To a thread's own arrays, where they cannot be registers.
    float branches;        ///< That nvcc cannot decide.
};

/// Sums over a part's launches. A request is one instruction of one warp. A step is a rough unit of
/// one thread's time, and a span is the steps of the busiest thread among several.
struct Counts {
    double launches = 0;
    double blocks = 0;
    double items = 0;  ///< Of a library call.
    double bytes = 0;  ///< Of a chore.

    double steps = 0;
    double thread_instructions = 0;
    double instructions = 0;  ///< Of warps, as are all that follow.
    double waits = 0;
    double branches = 0;
    double requests = 0;  ///< To global memory.
    double lines = 0;     ///< Of 128 bytes, that those touch.
    double ideal_lines = 0;
    double turns = 0;  ///< That they take at L1's banks, which are those of shared memory.
    double loads = 0;  ///< The sectors that they read, each time anew.
    double wavefronts = 0;
    double ideal_wavefronts = 0;
    double local_accesses = 0;
    double misses = 0;  ///< Loads of which some sector is new to the block.
    double stores = 0;  ///< In sectors, as are the next six.
    double ideal_stores = 0;
    double atomics = 0;
    double fetches = 0;           ///< Loaded for the first time in a block.
    double revisits = 0;          ///< Loaded or stored by a block after another one.
    double footprint = 0;         ///< Loaded, and stored, for the first time in a launch.
    double revisited = 0;         ///< Those of them that another block came back to.
    double hottest = 0;           ///< Atomics on a launch's busiest address.
    double new_atomic_lines = 0;  ///< That a block updates, and the one before it did not.
    double warp_spans = 0;
    double block_spans = 0;
    double longest = 0;  ///< The spans of whole launches.

    // These are no sums.
    double typical_steps = 0;  ///< Of the thread that a step chosen at random belongs to.
    double block_threads = 0;
    double shared_bytes = 0;
    double local_bytes = 0;  ///< That one thread uses of its arrays.
    double sorted_bytes = 0;
    double radix_bits = 0;
};

/// How a count follows the size of the input.
enum class Growth {
    with_work,   ///< At least as fast as the threads' steps would fill whole warps.
    by_itself,   ///< As it was seen to.
    as_data,     ///< The same, but two sizes of an input add, and do not multiply.
    not_at_all,  ///< Or by a rule of its own.
};

struct Count {
    const char* key;
    double Counts::* member;
    Growth growth;
};

#define STRAND_SIM_COUNT(name, growth)       \
    Count {                                  \
        #name, &Counts::name, Growth::growth \
    }
inline constexpr std::array all_counts = {STRAND_SIM_COUNT(launches, not_at_all),
                                          STRAND_SIM_COUNT(blocks, by_itself),
                                          STRAND_SIM_COUNT(items, by_itself),
                                          STRAND_SIM_COUNT(bytes, as_data),
                                          STRAND_SIM_COUNT(steps, with_work),
                                          STRAND_SIM_COUNT(thread_instructions, with_work),
                                          STRAND_SIM_COUNT(instructions, with_work),
                                          STRAND_SIM_COUNT(waits, with_work),
                                          STRAND_SIM_COUNT(branches, with_work),
                                          STRAND_SIM_COUNT(requests, by_itself),
                                          STRAND_SIM_COUNT(lines, by_itself),
                                          STRAND_SIM_COUNT(ideal_lines, by_itself),
                                          STRAND_SIM_COUNT(turns, by_itself),
                                          STRAND_SIM_COUNT(loads, by_itself),
                                          STRAND_SIM_COUNT(wavefronts, by_itself),
                                          STRAND_SIM_COUNT(ideal_wavefronts, by_itself),
                                          STRAND_SIM_COUNT(local_accesses, with_work),
                                          STRAND_SIM_COUNT(misses, by_itself),
                                          STRAND_SIM_COUNT(stores, by_itself),
                                          STRAND_SIM_COUNT(ideal_stores, by_itself),
                                          STRAND_SIM_COUNT(atomics, by_itself),
                                          STRAND_SIM_COUNT(fetches, by_itself),
                                          STRAND_SIM_COUNT(revisits, by_itself),
                                          STRAND_SIM_COUNT(footprint, as_data),
                                          STRAND_SIM_COUNT(revisited, as_data),
                                          STRAND_SIM_COUNT(hottest, by_itself),
                                          STRAND_SIM_COUNT(new_atomic_lines, by_itself),
                                          STRAND_SIM_COUNT(warp_spans, with_work),
                                          STRAND_SIM_COUNT(block_spans, with_work),
                                          STRAND_SIM_COUNT(longest, not_at_all),
                                          STRAND_SIM_COUNT(typical_steps, not_at_all),
                                          STRAND_SIM_COUNT(block_threads, not_at_all),
                                          STRAND_SIM_COUNT(shared_bytes, not_at_all),
                                          STRAND_SIM_COUNT(local_bytes, not_at_all),
                                          STRAND_SIM_COUNT(sorted_bytes, not_at_all),
                                          STRAND_SIM_COUNT(radix_bits, not_at_all)};
#undef STRAND_SIM_COUNT

/// A part's kind is "kernel", "library", "host" or one of these, in the order of `Chore`.
inline constexpr std::array chore_names = {"upload", "download",   "pinned-copy", "device-copy",
                                           "fill",   "allocation", "wait"};

/// The call that began a part, and then its instructions that are worst in each way.
enum class Spot { origin, arithmetic, divergence, loads, uncoalesced, conflicts, atomics, local };
inline constexpr std::array spot_names = {"origin",      "arithmetic", "divergence", "loads",
                                          "uncoalesced", "conflicts",  "atomics",    "local"};

}  // namespace strand::sim
