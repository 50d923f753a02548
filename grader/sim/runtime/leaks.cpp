// Memory that is never freed.

#include <link.h>

#include <span>

#include "grader/sim/runtime/api.hpp"

namespace strand::sim {
namespace {

bool can_leak(const Region& region) {
    // After a fault nothing can be freed, and a program is right to give up.
    return runtime.checks &&
           (region.owner == Owner::runtime || region.owner == Owner::device_heap) &&
           device_numbered(region.device).fault == cudaSuccess;
}

void report_leak(const Region& region) {
    submit({Kind::leak, text("the %zu bytes allocated here are never freed", region.size),
            region.space == Space::pinned
                ? "Call cudaFreeHost() on every path, best from a destructor."
            : region.owner == Owner::device_heap
                ? "Free it in device code."
                : "Call cudaFree() on every path, best from a destructor.",
            region.origin});
}

/// Where the program has its static variables, and the calling thread's thread-local ones.
std::vector<Span> static_storage() {
    std::vector<Span> spans;
    const auto add_first_object = [](dl_phdr_info* program, std::size_t /*size*/, void* data) {
        auto& found = *static_cast<std::vector<Span>*>(data);
        for (const auto& segment : std::span(program->dlpi_phdr, program->dlpi_phnum)) {
            if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) != 0) {
                found.push_back({program->dlpi_addr + segment.p_vaddr, segment.p_memsz});
            } else if (segment.p_type == PT_TLS && program->dlpi_tls_data != nullptr) {
                found.push_back({address_of(program->dlpi_tls_data), segment.p_memsz});
            }
        }
        return 1;
    };
    ::dl_iterate_phdr(add_first_object, &spans);
    return spans;
}

/// The allocations that a static variable of host code points into.
std::set<const Region*> held_by_static_variables() {
    const Span own{address_of(&runtime), sizeof runtime};
    std::set<const Region*> held;
    for (const Span& span : static_storage()) {
        for (Address place = round_up(span.begin, sizeof place);
             span.holds(place + sizeof place - 1); place += sizeof place) {
            const Address value = *reinterpret_cast<const Address*>(place);
            if (allocations.holds(value) && !own.holds(place) && find_region(place) == nullptr) {
                held.insert(find_region(value));
            }
        }
    }
    return held;
}

}  // namespace

void report_leaks(int device) {
    for (const Region* region : live_regions()) {
        if (can_leak(*region) && (device < 0 || region->device == device)) {
            report_leak(*region);
        }
    }
}

void report_leaks_of_case() {
    std::vector<Region*> left = live_regions();
    std::erase_if(left, [](const Region* region) {
        return !can_leak(*region) || (region->serial <= runtime.case_began && !region->is_kept);
    });
    if (left.empty()) {
        return;
    }
    const std::set<const Region*> held = held_by_static_variables();
    for (Region* region : left) {
        region->is_kept = held.contains(region);
        if (!region->is_kept) {
            report_leak(*region);
        }
    }
}

}  // namespace strand::sim
