#pragma once

/// \file
/// Reads a sequence file of any size on all cores, in a few megabytes of memory for each.
///
///     std::uint64_t bases = 0;
///     SequenceReader(path, options).read([&](const Stretch& stretch) {
///         bases += stretch.letters.size();
///     });

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "datasets/sequences.hpp"

namespace strand::datasets {

/// The next part of a file's sequences: about a megabyte at most. Its first letters go on with
/// the sequence that the stretch before left open, if that did.
struct Stretch {
    std::span<const std::uint8_t> letters;
    std::span<const std::uint32_t> ends;  ///< The places in `letters` at which sequences end.
    std::span<std::string> names;         ///< With `keep_names`, one for each end.
    std::uint64_t stored_bytes_read = 0;  ///< How far reading has come in the file as stored.

    /// Adds it to sequences that are stored end to end, as those of Sequences are. Once they take
    /// `full_bytes`, calls `when_full()` before a further one starts. That must leave no letters,
    /// and only the first offset.
    void append_to(auto& all_letters, auto& offsets, std::size_t full_bytes,
                   const auto& when_full) const {
        std::size_t copied = 0;
        const auto copy_up_to = [&](std::size_t end) {
            const std::size_t start = all_letters.size();
            all_letters.resize(start + (end - copied));
            std::copy(letters.data() + copied, letters.data() + end, all_letters.data() + start);
            copied = end;
        };
        const auto make_room = [&](std::size_t place) {
            const std::size_t count = all_letters.size() + (place - copied);
            if (count + sizeof offsets.back() * (offsets.size() - 1) >= full_bytes &&
                count == offsets.back()) {
                copy_up_to(place);
                when_full();
            }
        };
        std::size_t place = 0;
        for (const std::uint32_t end : ends) {
            make_room(place);
            offsets.push_back(all_letters.size() + (end - copied));
            place = end;
        }
        if (place < letters.size()) {
            make_room(place);
        }
        copy_up_to(letters.size());
    }
};

class SequenceReader {
public:
    /// Reads the file's first line. Like read(), it throws as read_sequences() does.
    SequenceReader(const std::filesystem::path& path, const ReadOptions& options);
    ~SequenceReader();

    /// The k on a plain file's first line.
    std::optional<int> k() const;

    /// Gives `take` one stretch after another, on this thread. A stretch is valid during that call.
    /// Returns all that there is to say of the file but its sequences and names. Call it once.
    SequenceFile read(const std::function<void(const Stretch&)>& take);

private:
    class Parser;
    std::unique_ptr<Parser> parser_;
};

/// Throws the MachineError for sequences that do not fit in memory.
[[noreturn]] void refuse_for_lack_of_memory(const std::filesystem::path& path);

}  // namespace strand::datasets
