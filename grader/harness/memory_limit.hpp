/// \file
/// Holds a solution to an exact amount of memory, whatever the machine and its libraries use.
/// Strand counts the allocations of any driver that includes this header.
///
///     context.measure([&] {
///         const MemoryLimit limit(4 << 20, "Work in rounds.");
///         output = solution(input);
///     });
#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <utility>

namespace strand {

/// While it lives, this process may hold at most `bytes` more than at its start. The allocation
/// that passes that ends the case as `limit-exceeded`, with its line and the `advice`.
/// Only one may live at a time, and it has no effect under a sanitizer.
struct MemoryLimit {
    MemoryLimit(std::int64_t most_bytes, std::string what_to_do)
        : bytes(most_bytes), advice(std::move(what_to_do)) {
        current = this;
    }
    MemoryLimit(const MemoryLimit&) = delete;
    MemoryLimit& operator=(const MemoryLimit&) = delete;
    ~MemoryLimit() { current = nullptr; }

    const std::int64_t bytes;
    const std::string advice;
    mutable std::atomic<std::int64_t> held = 0;

    static inline std::atomic<const MemoryLimit*> current = nullptr;
};

}  // namespace strand
