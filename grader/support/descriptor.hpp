/// \file
/// Ownership of a file descriptor, and reads and writes that do not stop short.
#pragma once

#include <unistd.h>

#include <cstddef>
#include <string_view>
#include <utility>

#include "grader/support/errors.hpp"

namespace strand {

/// Closes its descriptor when it goes out of scope.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor() {
        if (number_ >= 0) {
            ::close(number_);
        }
    }

    [[nodiscard]] int get() const { return number_; }
    /// Leaves the closing to the caller.
    [[nodiscard]] int release() { return std::exchange(number_, -1); }
    explicit operator bool() const { return number_ >= 0; }

private:
    int number_ = -1;
};

/// Writes all `size` bytes, or throws "cannot `action`: reason".
inline void write_all(int descriptor, const void* data, std::size_t size,
                      std::string_view action = "write") {
    const auto* bytes = static_cast<const char*>(data);
    for (std::size_t done = 0; done < size;) {
        const ssize_t count = ::write(descriptor, bytes + done, size - done);
        if (count >= 0 || errno != EINTR) {
            done += checked(count, action);
        }
    }
}

/// Reads until `size` bytes have come or the stream ends. Returns how many came.
inline std::size_t read_up_to(int descriptor, void* data, std::size_t size) {
    std::size_t done = 0;
    while (done < size) {
        const ssize_t count = ::read(descriptor, static_cast<char*>(data) + done, size - done);
        if (count == 0) {
            break;
        }
        if (count > 0 || errno != EINTR) {
            done += checked(count, "read");
        }
    }
    return done;
}

}  // namespace strand
