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
    Tally* tally;  ///< Null in the one after the last.
    std::uint64_t path;
    Lanes lanes;
    std::uint8_t bytes;
    bool is_shared;
    bool is_write;
    bool is_part_of_wide;
    std::array<std::uint32_t, 32> addresses;
};

/// The pieces of a struct are told apart by these bits of a request's path.
inline constexpr int piece_shift = 40;

/// Past this many in one turn of a warp only a part of the accesses is counted.
inline constexpr unsigned most_open_requests = 1 << 16;

struct KernelTotals {
    std::string name;
    std::uint64_t launches = 0;
    std::map<std::pair<Address, unsigned>, Traffic> traffic = {};  ///< By caller and channel.
};

struct Counting {
    Counting() { start_turn(); }

    void start_turn() {
        requests[0].tally = nullptr;
        open_requests = indexed_requests = 0;
        lanes = 0;
        expected.fill(requests.get());
    }

    /// The running warp's requests so far.
    std::unique_ptr<Request[]> requests =
        std::make_unique_for_overwrite<Request[]>(most_open_requests + 1);
    /// For each lane, the one after its last: a lane mostly does what the one before it did.
    std::array<Request*, 32> expected{};
    unsigned open_requests = 0;
    unsigned indexed_requests = 0;
    Lanes lanes = 0;  ///< Those that have started a request.
    /// A hash table of indices into `requests`, each plus one, and the slots that are in use.
    std::vector<unsigned> slots = std::vector<unsigned>(2 * most_open_requests);
    std::vector<unsigned> used_slots;
    std::uint64_t counted_in_launch = 0;
    std::uint64_t turns = 0;
    std::vector<KernelTotals> kernels;
};

/// What one request takes by itself.
Traffic traffic_of(const Request& request);

/// Finds or starts the request of an access that was not the expected one.
void count_unexpected(Tally& tally, std::uint64_t path, Address address, unsigned bytes,
                      bool is_shared, bool is_write);

/// Closes the open requests, because another warp is about to run.
void begin_warp_costs();

/// Adds the launch that has just ended to the totals of its kernel.
void end_launch_costs(const std::string& kernel);

/// Appends the totals to the log, and clears them.
void log_costs();
void clear_costs();

}  // namespace strand::sim
