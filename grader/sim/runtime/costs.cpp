#include "grader/sim/runtime/costs.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "grader/sim/runtime/execution.hpp"

namespace strand::sim {
namespace {

/// Past this only a part of the accesses is counted, and the counts are scaled up.
constexpr std::uint64_t most_accesses_counted_in_full = 1 << 23;
constexpr unsigned sampled_share = 16;

constexpr unsigned sector_bytes = 32;
constexpr unsigned bank_count = 32;

/// The distinct addresses of some lanes, in order.
class Addresses {
public:
    Addresses(const Request& request, Lanes lanes) {
        for_each_lane(request.lanes & lanes,
                      [&](unsigned lane) { list_[count_++] = request.addresses[lane]; });
        const std::span used(list_.data(), count_);
        if (!std::ranges::is_sorted(used)) {
            std::ranges::sort(used);
        }
        count_ = std::unique(used.begin(), used.end()) - used.begin();
    }

    [[nodiscard]] std::size_t size() const { return count_; }

    /// Calls `visit(number)` for each distinct aligned piece of `bytes` that an address starts in.
    void for_each_piece(unsigned bytes, auto visit) const {
        for (std::size_t i = 0; i < count_; ++i) {
            if (i == 0 || list_[i] / bytes != list_[i - 1] / bytes) {
                visit(list_[i] / bytes);
            }
        }
    }

private:
    std::array<std::uint32_t, 32> list_{};
    std::size_t count_ = 0;
};

void count_sectors(const Request& request, Traffic& traffic) {
    const Addresses addresses(request, ~Lanes{0});
    addresses.for_each_piece(sector_bytes, [&](std::uint32_t) { ++traffic.units; });
    traffic.ideal_units += (addresses.size() * request.bytes + sector_bytes - 1) / sector_bytes;
}

/// Whether each lane reads the same as the lane `distance` away, where both are active.
bool reads_in_pairs(const Request& request, unsigned distance) {
    bool paired = true;
    for_each_lane(request.lanes, [&](unsigned lane) {
        const unsigned other = lane ^ distance;
        paired &= (request.lanes >> other & 1) == 0 ||
                  request.addresses[lane] == request.addresses[other];
    });
    return paired;
}

/// A wavefront serves 128 bytes, so wide accesses go by half or quarter warps. Each such phase
/// takes as many wavefronts as its busiest bank has distinct words.
void count_wavefronts(const Request& request, Traffic& traffic) {
    const unsigned bytes = std::max<unsigned>(request.bytes, 4);
    unsigned phase_lanes = bank_count * 4 / bytes;
    if (bytes > 4 && !request.is_write &&
        (reads_in_pairs(request, 1) || reads_in_pairs(request, 2))) {
        phase_lanes *= 2;
    }
    for (unsigned first = 0; first < 32; first += phase_lanes) {
        std::array<unsigned, bank_count> words{};
        Addresses(request, ~Lanes{0} >> (32 - phase_lanes) << first)
            .for_each_piece(
                bytes, [&](std::uint32_t piece) { ++words[piece * (bytes / 4) % bank_count]; });
        const unsigned wavefronts = std::ranges::max(words);
        traffic.units += wavefronts;
        traffic.ideal_units += std::min(wavefronts, 1U);
    }
}

void close_requests(Counting& costs) {
    for (const Request& request : std::span(costs.requests.get(), costs.open_requests)) {
        Tally& tally = *request.tally;
        ++tally.counted.requests;
        tally.counted_accesses += std::popcount(request.lanes);
        costs.counted_in_launch += std::popcount(request.lanes);
        (request.is_shared ? count_wavefronts : count_sectors)(request, tally.counted);
    }
    for (const unsigned slot : costs.used_slots) {
        costs.slots[slot] = 0;
    }
    costs.used_slots.clear();
    costs.open_requests = 0;
}

}  // namespace

Request* find_request(std::uint64_t key, Tally& tally, unsigned bytes, bool is_shared,
                      bool is_write) {
    Counting& costs = runtime.costs;
    const std::size_t slot_mask = costs.slots.size() - 1;
    std::size_t slot = (key * 0xbf58476d1ce4e5b9 >> 40) & slot_mask;
    for (; costs.slots[slot] != 0; slot = (slot + 1) & slot_mask) {
        if (Request& known = costs.requests[costs.slots[slot] - 1]; known.key == key) {
            if ((known.lanes & now.thread->bit()) == 0) {
                return &known;
            }
            break;  // A loop that was not rewritten, in a library, has come round again.
        }
    }
    if (costs.open_requests == most_open_requests) {
        now.counts_costs = false;  // This lane has gone past all that there is room for.
        return nullptr;
    }
    Request& request = costs.requests[costs.open_requests++];
    if (costs.slots[slot] == 0) {
        costs.slots[slot] = costs.open_requests;
        costs.used_slots.push_back(slot);
    }
    request.key = key;
    request.tally = &tally;
    request.lanes = 0;
    request.bytes = bytes;
    request.is_shared = is_shared;
    request.is_write = is_write;
    return &request;
}

void begin_warp_costs() {
    Counting& costs = runtime.costs;
    close_requests(costs);
    // The golden ratio spreads the sample over the warps of a block and the phases of a kernel.
    now.counts_warp_costs =
        now.tracks_races &&
        (costs.counted_in_launch < most_accesses_counted_in_full ||
         ++costs.turns * 0x9e3779b97f4a7c15 < ~std::uint64_t{0} / sampled_share);
}

void end_launch_costs(const std::string& kernel) {
    Counting& costs = runtime.costs;
    close_requests(costs);
    costs.counted_in_launch = 0;
    costs.turns = 0;
    auto totals = std::ranges::find(costs.kernels, kernel, &KernelTotals::name);
    if (totals == costs.kernels.end()) {
        totals = costs.kernels.insert(totals, {kernel});
    }
    ++totals->launches;
    for (AccessSite* site : runtime.sites.take_those_in_launch()) {
        for (unsigned channel = 0; channel < channel_count; ++channel) {
            const Tally tally = std::exchange(site->tallies[channel], {});
            if (tally.counted_accesses == 0) {
                continue;
            }
            const double scale = static_cast<double>(tally.accesses) / tally.counted_accesses;
            Traffic& traffic = totals->traffic[{site->caller, channel}];
            traffic.requests += std::llround(scale * tally.counted.requests);
            traffic.units += std::llround(scale * tally.counted.units);
            traffic.ideal_units += std::llround(scale * tally.counted.ideal_units);
        }
    }
}

void log_costs() {
    std::string lines;
    for (const KernelTotals& kernel : runtime.costs.kernels) {
        lines += "kernel\t" + kernel.name + text("\t%lu\n", kernel.launches);
        for (const auto& [place, traffic] : kernel.traffic) {
            lines += "traffic\t" + kernel.name +
                     text("\t%zu\t%u\t%lu\t%lu\t%lu\n", place.first, place.second, traffic.requests,
                          traffic.units, traffic.ideal_units);
        }
    }
    append_to_log(lines + text("copied\t%lu\t%lu\n", runtime.counters.bytes_to_device,
                               runtime.counters.bytes_to_host));
    clear_costs();
}

void clear_costs() {
    runtime.costs.kernels.clear();
}

}  // namespace strand::sim
