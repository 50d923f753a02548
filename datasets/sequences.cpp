#include "datasets/sequences.hpp"

#include <algorithm>
#include <iterator>
#include <new>
#include <utility>

#include "datasets/block_buffer.hpp"
#include "datasets/sequence_reader.hpp"
#include "grader/support/errors.hpp"

namespace strand::datasets {

SequenceFile read_sequences(const std::filesystem::path& path, const ReadOptions& options) try {
    BlockBuffer<std::uint8_t> letters;
    BlockBuffer<std::uint64_t> offsets;
    offsets.push_back(0);
    std::vector<std::string> names;
    SequenceFile file = SequenceReader(path, options).read([&](const Stretch& stretch) {
        for (const std::uint32_t end : stretch.ends) {
            offsets.push_back(letters.size() + end);
        }
        for (std::span rest = stretch.letters; !rest.empty();) {
            const std::span room = letters.extend(rest.size());
            std::copy_n(rest.data(), room.size(), room.data());
            rest = rest.subspan(room.size());
        }
        std::ranges::move(stretch.names, std::back_inserter(names));
    });
    file.sequences = {std::move(letters).join(), std::move(offsets).join()};
    file.names = std::move(names);
    return file;
} catch (const std::bad_alloc&) {
    refuse_for_lack_of_memory(path);
}

}  // namespace strand::datasets
