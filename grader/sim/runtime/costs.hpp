/// \file
/// Requests, sectors and wavefronts, as Nsight Compute counts them.
///
/// Lanes run one after the other here, so their accesses are put together afterwards: a request
/// is one instruction of one warp, in one iteration of the loops around it.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "grader/sim/runtime/grid.hpp"
#include "grader/sim/runtime/sites.hpp"

namespace strand::sim {

struct Request {
    std::uint64_t key;
    Tally* tally;
    Lanes lanes;
    std::uint16_t bytes;
    bool is_shared;
    bool is_write;
    std::array<std::uint32_t, 32> addresses;
};

/// Past this many in one turn of a warp only a part of the accesses is counted.
inline constexpr unsigned most_open_requests = 1 << 16;

struct KernelTotals {
    std::string name;
    std::uint64_t launches = 0;
    std::map<std::pair<Address, unsigned>, Traffic> traffic = {};  ///< By caller and channel.
};

struct Counting {
    /// The running warp's requests so far.
    std::unique_ptr<Request[]> requests =
        std::make_unique_for_overwrite<Request[]>(most_open_requests);
    unsigned open_requests = 0;
    /// A hash table of indices into `requests`, each plus one, and the slots that are in use.
    std::vector<unsigned> slots = std::vector<unsigned>(2 * most_open_requests);
    std::vector<unsigned> used_slots;
    std::uint64_t counted_in_launch = 0;
    std::uint64_t turns = 0;
    std::vector<KernelTotals> kernels;
};

/// Finds or starts the request of an access that was not the expected one. Null if there is no
/// room.
Request* find_request(std::uint64_t key, Tally& tally, unsigned bytes, bool is_shared,
                      bool is_write);

/// Closes the open requests, because another warp is about to run.
void begin_warp_costs();

/// Adds the launch that has just ended to the totals of its kernel.
void end_launch_costs(const std::string& kernel);

/// Appends the totals to the log, and clears them.
void log_costs();
void clear_costs();

}  // namespace strand::sim
