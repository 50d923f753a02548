// An atomic load followed by an atomic store is no data race, so ThreadSanitizer is silent about
// it. Yet it loses what another thread wrote in between, on a rare day. In that build the linker
// sends both through here, and a nap before the store makes it that day. Right code only runs
// slower.
#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <thread>

#include "grader/harness/probe.hpp"
#include "grader/support/stopwatch.hpp"

namespace strand::openmp {
namespace {

class LateStores : public harness::Probe {
public:
    void begin_interval() override {
        watch_ = {};
        naps_left_ = most_naps;
    }

    static void note_load(const void* address) { loaded[loads++ % loaded.size()] = address; }

    void delay_store(const void* address) {
        if (naps_left_ > 0 && std::ranges::count(loaded, address) > 0 &&
            watch_.seconds() < most_seconds) {
            --naps_left_;
            std::this_thread::sleep_for(std::chrono::microseconds(500));
        }
    }

private:
    // A spin lock is stored to as well, and must not run into the time limit.
    static constexpr int most_naps = 2000;
    static constexpr double most_seconds = 2;

    static inline thread_local std::array<const void*, 4> loaded = {};
    static inline thread_local std::size_t loads = 0;
    std::atomic<int> naps_left_;
    Stopwatch watch_;
};

harness::Registered<LateStores> late_stores;

}  // namespace

// Each ends in a tail call, so that the sanitizer still sees the solution's line.
#define STRAND_ATOMICS(bits, Word)                                                     \
    [[gnu::weak]] Word __real___tsan_atomic##bits##_load(const void*, int);            \
    [[gnu::weak]] void __real___tsan_atomic##bits##_store(void*, Word, int);           \
    [[gnu::weak]] Word __real___tsan_atomic##bits##_exchange(void*, Word, int);        \
    Word __wrap___tsan_atomic##bits##_load(const void* address, int order) {           \
        LateStores::note_load(address);                                                \
        return __real___tsan_atomic##bits##_load(address, order);                      \
    }                                                                                  \
    void __wrap___tsan_atomic##bits##_store(void* address, Word value, int order) {    \
        late_stores.delay_store(address);                                              \
        __real___tsan_atomic##bits##_store(address, value, order);                     \
    }                                                                                  \
    Word __wrap___tsan_atomic##bits##_exchange(void* address, Word value, int order) { \
        late_stores.delay_store(address);                                              \
        return __real___tsan_atomic##bits##_exchange(address, value, order);           \
    }

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names.
extern "C" {
STRAND_ATOMICS(8, std::uint8_t)
STRAND_ATOMICS(32, std::uint32_t)
STRAND_ATOMICS(64, std::uint64_t)
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace strand::openmp
