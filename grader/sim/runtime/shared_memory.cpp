#include "grader/sim/runtime/shared_memory.hpp"

#include <cstring>
#include <span>
#include <strand_sim/rewritten.hpp>

#include "grader/sim/runtime/api.hpp"
#include "grader/sim/runtime/scheduler.hpp"

namespace strand::sim {

alignas(shared_alignment) unsigned char dynamic_shared[sizeof(DynamicShared)];

namespace {

static_assert(shared_red_zone == red_zone);

Region& dynamic_region() {
    static Region& region = adopt_region(address_of(dynamic_shared + red_zone), most_shared_bytes,
                                         Space::shared, Owner::variable);
    return region;
}

/// Calls `visit` for the running processor's copy of all shared memory of an unchecked program.
void for_each_own_variable(auto visit) {
    visit(std::span(own_dynamic_shared(), runtime.launch.shape.shared_bytes));
    const RuntimeLock lock;
    for (const auto& [distance, bytes] : runtime.memory.own_shared) {
        visit(std::span(bytes_at(address_of(&now) + distance), bytes));
    }
}

/// Calls `visit` for the values of a variable and for its shadow.
void for_each_part(const Region& region, auto visit) {
    const std::size_t words = (region.size + 3) / 4;
    visit(std::span(bytes_at(region.begin), region.size));
    visit(std::span(region.written, words));
    for (std::size_t plane = 0; plane < record_planes; ++plane) {
        visit(std::span(bytes_at(address_of(region.records + plane * region.words)),
                        words * sizeof(Record)));
    }
}

/// Blocks that take turns overlap in time, so another's records cannot be told by their age.
void make_fresh(const Region& region) {
    region.clear();
    if (now.block->resumed != now.block->began) {
        std::memset(region.records, 0, (region.size + 3) / 4 * sizeof(Record));
    }
}

}  // namespace

std::size_t highest_shared_limit() {
    // Each entry holds from that card on, in KB.
    constexpr std::pair<int, std::size_t> limits[] = {{120, 99}, {90, 227}, {88, 99}, {87, 163},
                                                      {86, 99},  {80, 163}, {75, 64}, {70, 96}};
    for (const auto& [card, kilobytes] : limits) {
        if (strand_sim_architecture >= card) {
            return kilobytes << 10;
        }
    }
    return default_shared_limit;
}

void declare_shared(unsigned char* storage, std::size_t bytes, const char* name) noexcept {
    unsigned char& is_declared = storage[0];
    if (std::exchange(is_declared, 1) == 0) {
        const RuntimeLock lock;
        Region& region =
            adopt_region(address_of(storage + red_zone), bytes, Space::shared, Owner::variable);
        region.name = name;
        region.margin = red_zone - 1;
    }
}

bool declare_own_shared(const volatile void* variable, std::size_t bytes) noexcept {
    const RuntimeLock lock;
    // The thread-local variables of a program lie equally far apart in every thread.
    const Span place{address_of(variable) - address_of(&now), bytes};
    auto& known = runtime.memory.own_shared;
    if (std::ranges::find(known, place.begin, &Span::begin) == known.end()) {
        known.push_back(place);
    }
    return true;
}

unsigned char* own_dynamic_shared() noexcept {
    const bool is_first = now.processor == nullptr || now.processor->dynamic_shared == nullptr;
    return (is_first ? dynamic_shared : now.processor->dynamic_shared) + red_zone;
}

void begin_shared_memory() {
    Region& region = dynamic_region();
    region.name = "the extern __shared__ array";
    region.size = runtime.launch.shape.shared_bytes;
    region.margin = red_zone;
}

Region* dynamic_shared_around(Address address) {
    return address - address_of(dynamic_shared) < sizeof dynamic_shared ? &dynamic_region()
                                                                        : nullptr;
}

void end_shared_memory() {
    for (Region* region : std::exchange(runtime.launch.shared, {})) {
        region->in_launch = region->has_read_hole = false;
    }
}

void use_shared_variable(Region& region) {
    Launch& launch = runtime.launch;
    region.in_launch = true;
    launch.shared.push_back(&region);
    make_fresh(region);
    std::size_t fixed = 0;
    for (const Region* used : launch.shared) {
        fixed += used == &dynamic_region() ? 0 : used->size;
    }
    const std::size_t limit =
        launch.shared_limit == default_shared_limit ? default_shared_limit : highest_shared_limit();
    if (fixed > default_shared_limit || fixed + launch.shape.shared_bytes > limit) {
        submit(
            {Kind::launch,
             text("kernel `%s` needs %zu bytes of static and %zu of dynamic shared memory, but a "
                  "block can have %zu",
                  launch.name.c_str(), fixed, launch.shape.shared_bytes, limit),
             "Use smaller tiles. Only dynamic shared memory can go past 48 KB, after "
             "cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes).",
             launch.origin});
        abort_kernel(cudaErrorInvalidValue);
    }
}

void restore_shared_memory(Block& block) {
    std::span<const unsigned char> saved = block.saved_shared;
    const auto restore = [&](std::span<unsigned char> part) {
        if (!saved.empty()) {
            std::memcpy(part.data(), saved.data(), part.size());
            saved = saved.subspan(part.size());
        }
    };
    if (!runtime.checks && !saved.empty()) {
        for_each_own_variable(restore);
    }
    for (const Region* region : runtime.launch.shared) {
        saved.empty() ? make_fresh(*region) : for_each_part(*region, restore);
    }
}

void save_shared_memory(Block& block) {
    block.saved_shared.clear();
    const auto save = [&](std::span<unsigned char> part) {
        block.saved_shared.insert(block.saved_shared.end(), part.begin(), part.end());
    };
    if (!runtime.checks) {
        for_each_own_variable(save);
    }
    for (const Region* region : runtime.launch.shared) {
        for_each_part(*region, save);
    }
    now.steps += block.saved_shared.size() / 16;
}

}  // namespace strand::sim
