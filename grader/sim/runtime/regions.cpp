#include "grader/sim/runtime/regions.hpp"

#include <sys/mman.h>

#include <cerrno>
#include <cstring>

#include "grader/sim/runtime/runtime.hpp"

// From the linker: where the program begins, and where its variables do.
extern "C" const char __executable_start[], __data_start[];

namespace strand::sim {
namespace {

/// The unmapped space between two allocations.
constexpr std::size_t gap = std::size_t{64} << 20;

/// Larger allocations keep the zeros that they come with, and cost nothing until they are used.
constexpr std::size_t most_bytes_poisoned = std::size_t{64} << 20;

constexpr std::size_t most_freed_remembered = 4096;

/// The records, then the bytes of `written`, in units of records.
std::size_t shadow_length(std::size_t words) {
    return words * record_planes + words / sizeof(Record) + 1;
}

void attach_shadow(Region& region, Record* shadow) {
    region.records = shadow;
    const bool starts_written = region.space == Space::pinned ||
                                (region.owner == Owner::variable && region.space != Space::shared);
    if (!starts_written) {
        region.written = reinterpret_cast<std::uint8_t*>(shadow + region.words * record_planes);
    }
}

Region& add_region(Address begin, std::size_t bytes, Space space, Owner owner) {
    return runtime.memory.regions[begin] = {.begin = begin,
                                            .size = bytes,
                                            .space = space,
                                            .owner = owner,
                                            .words = (bytes + 3) / 4,
                                            .serial = ++runtime.memory.changes};
}

/// Maps `bytes` at the next free place among the allocations. Returns 0 on failure.
Address map_next(std::size_t bytes) {
    Address& next = runtime.memory.next_allocation;
    for (std::size_t tries = 0; tries < allocations.size / gap; ++tries) {
        if (next == 0 || !allocations.holds(next + bytes + gap)) {
            next = allocations.begin + gap;
        }
        const Address place = next;
        next += round_up(bytes, gap) + gap;
        if (map_at(place, bytes)) {
            return place;
        }
        if (errno != EEXIST) {
            break;
        }
    }
    return 0;
}

}  // namespace

void Region::clear() const {
    std::memset(bytes_at(begin), poison, size);
    std::memset(written, 0, (size + 3) / 4);
}

void Region::forget_accesses() const {
    if (records != nullptr) {
        std::memset(records, 0, words * sizeof(Record));
    }
}

void Region::mark_written(Address address, std::size_t bytes) const {
    if (written == nullptr) {
        return;
    }
    std::size_t offset = address - begin;
    const std::size_t end = offset + bytes;
    while (offset < end) {
        if (const std::size_t whole = (end - offset) / 4; offset % 4 == 0 && whole > 0) {
            std::memset(written + offset / 4, 0xf, whole);
            offset += whole * 4;
        } else {
            mark_stored(written[offset / 4], 1U << (offset % 4));
            ++offset;
        }
    }
}

bool Region::is_written(Address address) const {
    const std::size_t offset = address - begin;
    return written == nullptr || (written[offset / 4] >> (offset % 4) & 1) != 0 ||
           *bytes_at(address) != poison;
}

std::size_t Region::unwritten(Address address, std::size_t bytes) const {
    std::size_t count = 0;
    for (Address byte = address; byte < address + bytes; ++byte) {
        if (!is_written(byte)) {
            ++count;
        } else if ((written[(byte - begin) / 4] >> ((byte - begin) % 4) & 1) == 0) {
            return 0;  // Written unseen, so its neighbours may hold the poison's value by chance.
        }
    }
    return count;
}

std::string Region::describe() const {
    // In the order of `Space`.
    constexpr std::array names = {"host",     "pinned host", "managed", "device",
                                  "constant", "shared",      "local"};
    const std::string memory =
        text("%zu bytes of %s memory", size, names[static_cast<std::size_t>(space)]);
    return name != nullptr ? name + (" (" + memory + ")")
                           : "the " + memory + " allocated at {origin}";
}

Region read_only_image() {
    return {.begin = address_of(__executable_start),
            .size = address_of(__data_start) - address_of(__executable_start),
            .space = Space::constant,
            .name = "a constant of the program"};
}

Region* allocate_region(std::size_t bytes, Space space, int device) {
    const std::size_t data_bytes = red_zone + round_up(bytes, red_zone) + red_zone;
    const std::size_t mapped_bytes =
        data_bytes + (runtime.checks ? shadow_length((bytes + 3) / 4) * sizeof(Record) : 0);
    const Address place = map_next(mapped_bytes);
    if (place == 0) {
        return nullptr;
    }
    Region& region = add_region(place + red_zone, bytes, space, Owner::runtime);
    region.device = device;
    region.margin = red_zone;
    region.mapped_bytes = mapped_bytes;
    region.origin = stack_here();
    if (runtime.checks) {
        attach_shadow(region, reinterpret_cast<Record*>(bytes_at(place + data_bytes)));
    }
    if (bytes > most_bytes_poisoned || region.written == nullptr) {
        region.poison = 0;
    } else {
        region.clear();
    }
    return &region;
}

Region& adopt_region(Address begin, std::size_t bytes, Space space, Owner owner) {
    auto& regions = runtime.memory.regions;
    if (const auto known = regions.find(begin); known != regions.end()) {
        return known->second;
    }
    Region& region = add_region(begin, bytes, space, owner);
    if (space != Space::constant && runtime.checks) {
        region.own_shadow.resize(shadow_length(region.words));
        attach_shadow(region, region.own_shadow.data());
    }
    return region;
}

void release_region(Region& region) {
    auto& regions = runtime.memory.regions;
    auto& freed = runtime.memory.freed;
    ++runtime.memory.changes;
    if (region.owner != Owner::runtime) {
        regions.erase(region.begin);
        return;
    }
    check_system_call(::munmap(bytes_at(region.begin - red_zone), region.mapped_bytes) == 0,
                      "unmap device memory");
    region.freed = true;
    region.release = stack_here();
    freed.push_back(region.begin);
    if (freed.size() > most_freed_remembered) {
        regions.erase(freed.front());
        freed.pop_front();
    }
}

Region* find_region(Address address) {
    auto& regions = runtime.memory.regions;
    const auto reach = [&](const Region& region) {
        return allocations.holds(address) ? gap / 2 : region.margin;
    };
    const auto after = regions.upper_bound(address);
    Region* before = after == regions.begin() ? nullptr : &std::prev(after)->second;
    if (before != nullptr && address - before->begin < before->size + reach(*before)) {
        return before;
    }
    if (after != regions.end() && after->first - address <= reach(after->second)) {
        return &after->second;
    }
    return nullptr;
}

std::vector<Region*> live_regions() {
    std::vector<Region*> live;
    for (auto& [begin, region] : runtime.memory.regions) {
        if (!region.freed) {
            live.push_back(&region);
        }
    }
    std::ranges::sort(live, {}, &Region::serial);
    return live;
}

void copy_written(const Region& to, Address to_address, const Region& from, Address from_address,
                  std::size_t bytes) {
    if (to.written == nullptr) {
        return;
    }
    if (from.written == nullptr || from.poison != to.poison) {
        to.mark_written(to_address, bytes);
        return;
    }
    std::vector<std::pair<std::size_t, std::size_t>> holes;
    from.for_each_hole(from_address, bytes, [&](std::size_t first, std::size_t last) {
        holes.emplace_back(first, last);
    });
    to.mark_written(to_address, bytes);
    for (const auto& [first, last] : holes) {
        for (std::size_t i = first; i < last; ++i) {
            const std::size_t offset = to_address + i - to.begin;
            to.written[offset / 4] &= ~(1U << (offset % 4));
        }
    }
}

}  // namespace strand::sim
