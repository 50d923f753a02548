/// \file
/// Requests, sectors and wavefronts, as Nsight Compute counts them.
///
/// Lanes run one after the other here, so their accesses are put together afterwards: a request
/// is one instruction of one warp, in one iteration of the loops around it.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "grader/sim/runtime/execution.hpp"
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

/// The running warp's requests so far.
struct OpenRequests {
    Request* list = nullptr;
    unsigned count = 0;
};
inline constinit OpenRequests open_requests;

/// Finds or starts the request of an access that was not the expected one. Null if there is no
/// room.
Request* find_request(std::uint64_t key, Tally& tally, unsigned bytes, bool is_shared,
                      bool is_write);

/// Counts one load or store of at most 16 bytes. `piece` tells apart the parts of a struct.
[[gnu::always_inline]] inline void count_access(AccessSite& site, Address address, unsigned bytes,
                                                bool is_shared, bool is_write,
                                                std::uint64_t piece = 0) {
    Tally& tally = site.tallies[(is_shared ? 2 : 0) + (is_write ? 1 : 0)];
    ++tally.accesses;
    if (!now.counts_costs) {
        return;
    }
    Thread& thread = *now.thread;
    const std::uint64_t key =
        (thread.path + (piece << 40)) * 0x9e3779b97f4a7c15 + address_of(&tally);
    // A lane mostly does what the one before it did.
    Request* request = open_requests.list + thread.next_request;
    if (thread.next_request >= open_requests.count || request->key != key ||
        (request->lanes & thread.bit()) != 0) {
        request = find_request(key, tally, bytes, is_shared, is_write);
        if (request == nullptr) {
            return;
        }
    }
    request->lanes |= thread.bit();
    request->addresses[thread.lane()] = address;
    thread.next_request = request - open_requests.list + 1;
}

/// Closes the open requests, because another warp is about to run.
void begin_warp_costs();

/// Adds the launch that has just ended to the totals of its kernel.
void end_launch_costs(const std::string& kernel);

/// Appends the totals to the log, and clears them.
void log_costs();
void clear_costs();

}  // namespace strand::sim
