#include "grader/sim/runtime/costs.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

#include "grader/sim/runtime/execution.hpp"

namespace strand::sim {
namespace {

/// Past this only a part of the accesses is counted, and the counts are scaled up.
constexpr std::uint64_t most_accesses_counted_in_full = 1 << 21;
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

/// Returns false, and counts nothing, unless the addresses rise with the lanes, as most do.
bool count_rising_sectors(const Request& request, Traffic& traffic) {
    std::uint32_t last = request.addresses[std::countr_zero(request.lanes)];
    unsigned distinct = 1;
    unsigned sectors = 1;
    bool falls = false;
    for_each_lane(request.lanes, [&](unsigned lane) {
        const std::uint32_t address = request.addresses[lane];
        falls |= address < last;
        distinct += address != last ? 1 : 0;
        sectors += (address ^ last) >= sector_bytes ? 1 : 0;
        last = address;
    });
    if (!falls) {
        traffic.units += sectors;
        traffic.ideal_units += (distinct * request.bytes + sector_bytes - 1) / sector_bytes;
    }
    return !falls;
}

void count_sectors(const Request& request, Traffic& traffic) {
    if (count_rising_sectors(request, traffic)) {
        return;
    }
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

/// Whether two lanes want different words of one bank.
bool has_conflict(const Request& request, Lanes lanes) {
    std::array<std::uint32_t, bank_count> words;  // NOLINT: only those that are written are read
    for_each_lane(lanes, [&](unsigned lane) {
        words[request.addresses[lane] / 4 % bank_count] = request.addresses[lane] / 4;
    });
    std::uint32_t differences = 0;
    for_each_lane(lanes, [&](unsigned lane) {
        differences |=
            words[request.addresses[lane] / 4 % bank_count] ^ request.addresses[lane] / 4;
    });
    return differences != 0;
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
        const Lanes lanes = request.lanes & ~Lanes{0} >> (32 - phase_lanes) << first;
        if (lanes != 0 && bytes == 4 && !has_conflict(request, lanes)) {
            ++traffic.units;
            ++traffic.ideal_units;
            continue;
        }
        std::array<unsigned, bank_count> words{};
        Addresses(request, lanes).for_each_piece(bytes, [&](std::uint32_t piece) {
            ++words[piece * (bytes / 4) % bank_count];
        });
        const unsigned wavefronts = std::ranges::max(words);
        traffic.units += wavefronts;
        traffic.ideal_units += std::min(wavefronts, 1U);
    }
}

/// Where `other` lies in the aligned `width` bytes around `request`, if that is so in every lane.
std::optional<unsigned> place_beside(const Request& request, const Request& other, unsigned width) {
    if (other.is_part_of_wide || !other.is_shared || other.is_write != request.is_write ||
        other.lanes != request.lanes || other.bytes != request.bytes ||
        (other.path - request.path) << (64 - piece_shift) != 0) {
        return std::nullopt;
    }
    const unsigned place = other.addresses[std::countr_zero(other.lanes)] % width;
    bool fits = true;
    for_each_lane(request.lanes, [&](unsigned lane) {
        fits &= other.addresses[lane] == request.addresses[lane] / width * width + place;
    });
    return fits ? std::optional(place) : std::nullopt;
}

/// g++ stores `{x, y, z, w}` one member at a time. nvcc knows how shared memory is aligned, and
/// makes one instruction of such neighbours. Counts that one, if `nearby` begins with a part of it.
void count_as_wide(std::span<Request> nearby, unsigned width) {
    const Request& first = nearby.front();
    std::array<Request*, 16> parts{};
    unsigned found = 0;
    for (Request& other : nearby) {
        const auto place = place_beside(first, other, width);
        if (place && parts[*place] == nullptr) {
            parts[*place] = &other;
            found += other.bytes;
        } else if (&other == &first) {
            return;
        }
    }
    // It also loads a member too many, to save instructions.
    if (found < (first.is_write || width < 16 ? width : 12)) {
        return;
    }
    Request wide = first;
    for_each_lane(wide.lanes, [&](unsigned lane) { wide.addresses[lane] &= ~(width - 1); });
    wide.bytes = width;
    ++first.tally->wide.requests;
    count_wavefronts(wide, first.tally->wide);
    for (Request* part : parts) {
        if (part != nullptr) {
            part->is_part_of_wide = true;
        }
    }
}

void count_request(std::span<Request> rest) {
    constexpr std::size_t most_nearby = 32;
    const Request& request = rest.front();
    Tally& tally = *request.tally;
    if (request.is_shared && tally.parts_of_wide == tally.counted.requests) {
        const std::span nearby = rest.first(std::min(rest.size(), most_nearby));
        for (unsigned width = 16; width > request.bytes && !request.is_part_of_wide; width /= 2) {
            count_as_wide(nearby, width);
        }
        tally.parts_of_wide += request.is_part_of_wide ? 1 : 0;
    }
    ++tally.counted.requests;
    (request.is_shared ? count_wavefronts : count_sectors)(request, tally.counted);
}

[[gnu::noinline]] void close_requests(Counting& costs) {
    for (std::span rest(costs.requests.get(), costs.open_requests); !rest.empty();
         rest = rest.subspan(1)) {
        const int accesses = std::popcount(rest.front().lanes);
        rest.front().tally->counted_accesses += accesses;
        costs.counted_in_launch += accesses;
        count_request(rest);
    }
    for (const unsigned slot : costs.used_slots) {
        costs.slots[slot] = 0;
    }
    costs.used_slots.clear();
    costs.start_turn();
}

/// The slot of the first request with this tally and path, or the empty one that it would have.
unsigned& slot_for(Counting& costs, const Tally* tally, std::uint64_t path) {
    const std::uint64_t key = path * 0x9e3779b97f4a7c15 + address_of(tally);
    for (std::size_t slot = key * 0xbf58476d1ce4e5b9 >> 40;; ++slot) {
        unsigned& entry = costs.slots[slot % (2 * most_open_requests)];
        if (entry == 0 ||
            (costs.requests[entry - 1].tally == tally && costs.requests[entry - 1].path == path)) {
            return entry;
        }
    }
}

/// Requests are indexed only once some lane has left the way of the others.
Request* find_request(Counting& costs, const Tally& tally, std::uint64_t path) {
    while (costs.indexed_requests < costs.open_requests) {
        const Request& request = costs.requests[costs.indexed_requests++];
        if (unsigned& slot = slot_for(costs, request.tally, request.path); slot == 0) {
            slot = costs.indexed_requests;
            costs.used_slots.push_back(&slot - costs.slots.data());
        }
    }
    const unsigned slot = slot_for(costs, &tally, path);
    return slot == 0 ? nullptr : &costs.requests[slot - 1];
}

}  // namespace

Traffic traffic_of(const Request& request) {
    Traffic traffic = {.requests = 1};
    (request.is_shared ? count_wavefronts : count_sectors)(request, traffic);
    return traffic;
}

void count_unexpected(Tally& tally, std::uint64_t path, Address address, unsigned bytes,
                      bool is_shared, bool is_write) {
    Counting& costs = runtime.costs;
    const Thread& thread = *now.thread;
    Request* request =
        (costs.lanes & ~thread.bit) == 0 ? nullptr : find_request(costs, tally, path);
    // If the lane is in it, then a loop that was not rewritten, in a library, has come round again.
    if (request == nullptr || (request->lanes & thread.bit) != 0) {
        if (costs.open_requests == most_open_requests) {
            now.counts_costs = false;  // This lane has gone past all that there is room for.
            return;
        }
        costs.lanes |= thread.bit;
        request = &costs.requests[costs.open_requests++];
        request->tally = &tally;
        request->path = path;
        request->lanes = 0;
        request->bytes = bytes;
        request->is_shared = is_shared;
        request->is_write = is_write;
        request->is_part_of_wide = false;
        request[1].tally = nullptr;
    }
    request->lanes |= thread.bit;
    request->addresses[thread.lane()] = address;
    costs.expected[thread.lane()] = request + 1;
}

void begin_warp_costs() {
    Counting& costs = runtime.costs;
    if (costs.open_requests != 0) {
        close_requests(costs);
    }
    // The golden ratio spreads the sample over the warps of a block and the phases of a kernel.
    now.counts_warp_costs =
        now.tracks_races &&
        (costs.counted_in_launch < most_accesses_counted_in_full ||
         ++costs.turns * 0x9e3779b97f4a7c15 < ~std::uint64_t{0} / sampled_share);
}

void end_launch_costs(const std::string& kernel) {
    if (!runtime.checks) {
        return;
    }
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
            // A compiler can join only what lies side by side every time.
            const Traffic& counted =
                tally.parts_of_wide == tally.counted.requests ? tally.wide : tally.counted;
            Traffic& traffic = totals->traffic[{site->caller, channel}];
            traffic.requests += std::llround(scale * counted.requests);
            traffic.units += std::llround(scale * counted.units);
            traffic.ideal_units += std::llround(scale * counted.ideal_units);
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
