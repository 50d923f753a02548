/// \file
/// How inputs and outputs travel between a judge, the grader and a driver.
///
/// Plain values, strings, vectors, maps and optionals travel as they are. A struct lists its
/// members once:
///
///     struct Input {
///         int k = 0;
///         std::vector<std::uint8_t> bases;
///         static auto fields(auto& self) { return std::tie(self.k, self.bases); }
///     };
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>
#include <ranges>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "grader/support/descriptor.hpp"

namespace strand::wire {

/// The bytes do not spell the expected value, or stop in the middle of it.
class Malformed : public std::runtime_error {
public:
    Malformed() : std::runtime_error("a message between Strand's programs is cut or garbled") {}
};

template <class T>
concept Record = requires(T& value) { T::fields(value); };
template <class T>
concept Optional = requires(T& value) { value.has_value(); };
template <class T>
concept Map = requires { typename T::mapped_type; };
template <class T>
concept Plain = std::is_trivially_copyable_v<T> && !Record<T> && !Optional<T>;

/// Calls `put(bytes, size)` with each piece of `value`'s encoding.
template <class T, class Put>
void encode(const T& value, Put& put) {
    if constexpr (Plain<T>) {
        put(&value, sizeof value);
    } else if constexpr (Record<T>) {
        std::apply([&](const auto&... field) { (encode(field, put), ...); }, T::fields(value));
    } else if constexpr (Optional<T>) {
        encode(value.has_value(), put);
        if (value) {
            encode(*value, put);
        }
    } else {
        encode(std::uint64_t{value.size()}, put);
        if constexpr (Map<T>) {
            for (const auto& [key, mapped] : value) {
                encode(key, put);
                encode(mapped, put);
            }
        } else if constexpr (Plain<typename T::value_type>) {
            put(value.data(), value.size() * sizeof(typename T::value_type));
        } else {
            for (const auto& element : value) {
                encode(element, put);
            }
        }
    }
}

using Read = decltype(&read_up_to);

/// Reads one message. It trusts no length, since the message may come from a submission.
class Decoder {
public:
    Decoder(int descriptor, std::uint64_t size, Read read = read_up_to)
        : descriptor_(descriptor), left_(size), read_(read) {}

    template <class T>
    void decode(T& value) {
        if constexpr (std::is_same_v<T, bool>) {
            value = next<std::uint8_t>() != 0;
        } else if constexpr (Plain<T>) {
            take(&value, sizeof value);
        } else if constexpr (Record<T>) {
            std::apply([this](auto&... field) { (this->decode(field), ...); }, T::fields(value));
        } else if constexpr (Optional<T>) {
            if (next<bool>()) {
                decode(value.emplace());
            }
        } else if constexpr (Map<T>) {
            for (std::uint64_t count = next_count(1); count > 0; --count) {
                decode(value[next<typename T::key_type>()]);
            }
        } else if constexpr (Plain<typename T::value_type>) {
            value.resize(next_count(sizeof(typename T::value_type)));
            take(value.data(), value.size() * sizeof(typename T::value_type));
        } else {
            value.clear();
            for (std::uint64_t count = next_count(1); count > 0; --count) {
                decode(value.emplace_back());
            }
        }
    }

    template <class T>
    T next() {
        T value{};
        decode(value);
        return value;
    }

    [[nodiscard]] bool at_end() const { return left_ == 0; }

private:
    void take(void* bytes, std::size_t size) {
        if (size > left_ || read_(descriptor_, bytes, size) != size) {
            throw Malformed();
        }
        left_ -= size;
    }

    std::uint64_t next_count(std::size_t bytes_each) {
        const auto count = next<std::uint64_t>();
        if (count > left_ / bytes_each) {
            throw Malformed();
        }
        return count;
    }

    int descriptor_;
    std::uint64_t left_;
    Read read_;
};

/// `value`'s encoding.
template <class T>
std::string to_bytes(const T& value) {
    std::string bytes;
    auto append = [&](const void* piece, std::size_t size) {
        bytes.append(static_cast<const char*>(piece), size);
    };
    encode(value, append);
    return bytes;
}

/// The size of that encoding.
template <class T>
std::uint64_t size_of(const T& value) {
    std::uint64_t total = 0;
    auto count = [&](const void* /*piece*/, std::size_t size) { total += size; };
    encode(value, count);
    return total;
}

/// Writes one message: its size in eight bytes, then `value`.
template <class T>
void send(int descriptor, const T& value) {
    constexpr std::size_t worth_a_write = std::size_t{1} << 16;
    std::string pending = to_bytes(wire::size_of(value));
    auto put = [&](const void* piece, std::size_t size) {
        if (pending.size() + size < worth_a_write) {
            pending.append(static_cast<const char*>(piece), size);
        } else {
            write_all(descriptor, pending.data(), pending.size());
            write_all(descriptor, piece, size);
            pending.clear();
        }
    };
    encode(value, put);
    write_all(descriptor, pending.data(), pending.size());
}

/// Reads one message, or nothing if the stream has ended. Throws Malformed.
template <class T>
std::optional<T> try_receive(int descriptor, Read read = read_up_to) {
    std::uint64_t size = 0;
    if (read_up_to(descriptor, &size, sizeof size) != sizeof size) {
        return std::nullopt;
    }
    Decoder decoder(descriptor, size, read);
    T value = decoder.next<T>();
    if (!decoder.at_end()) {
        throw Malformed();
    }
    return value;
}

/// Reads one message. Throws Malformed.
template <class T>
T receive(int descriptor, Read read = read_up_to) {
    std::optional<T> value = try_receive<T>(descriptor, read);
    if (!value) {
        throw Malformed();
    }
    return std::move(*value);
}

}  // namespace strand::wire
