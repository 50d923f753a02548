#include "grader/technologies/mpi/driver/shadow.hpp"

#include <cstddef>

// The sanitizer's interface. Weak, since one library serves the builds with and without it.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
[[gnu::weak]] void* __asan_region_is_poisoned(void* begin, std::size_t size);
[[gnu::weak]] void __asan_poison_memory_region(const volatile void* begin, std::size_t size);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* begin, std::size_t size);
[[gnu::weak]] void __asan_get_shadow_mapping(std::size_t* scale, std::size_t* offset);
[[gnu::weak]] void* __asan_get_report_address();
[[gnu::weak]] int __asan_get_report_access_type();

void __asan_on_error() {
    strand::harness::mpi::on_forbidden_access(
        reinterpret_cast<std::intptr_t>(__asan_get_report_address()),
        __asan_get_report_access_type() == 1);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace strand::harness::mpi {
namespace {

bool has_shadow() {
    return __asan_region_is_poisoned != nullptr;
}

/// The marks that the legend of the sanitizer's reports gives.
enum class Mark : unsigned char { after_return = 0xf5, after_scope = 0xf8, freed = 0xfd };

Mark mark_of(std::intptr_t address) {
    std::size_t scale = 0;
    std::size_t offset = 0;
    __asan_get_shadow_mapping(&scale, &offset);
    return static_cast<Mark>(
        *Block{(address >> scale) + static_cast<std::intptr_t>(offset)}.data());
}

}  // namespace

std::optional<std::intptr_t> first_foreign_byte(Block block) {
    // The sanitizer reads all of a range before it answers, and a wrong count may be huge.
    constexpr std::size_t step = std::size_t{1} << 20;
    for (; has_shadow() && block.begin < block.end; block.begin += step) {
        if (void* const bad =
                __asan_region_is_poisoned(block.data(), std::min(step, block.size()))) {
            return reinterpret_cast<std::intptr_t>(bad);
        }
    }
    return std::nullopt;
}

bool is_gone(std::intptr_t address) {
    if (!has_shadow()) {
        return false;
    }
    const Mark mark = mark_of(address);
    return mark == Mark::freed || mark == Mark::after_return || mark == Mark::after_scope;
}

void forbid(Block block) {
    if (has_shadow()) {
        __asan_poison_memory_region(block.data(), block.size());
    }
}

void allow(Block block) {
    if (has_shadow()) {
        __asan_unpoison_memory_region(block.data(), block.size());
    }
}

}  // namespace strand::harness::mpi
