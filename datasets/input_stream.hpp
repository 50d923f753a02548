#pragma once

#include <any>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "datasets/stored_file.hpp"

namespace strand::datasets {

class DamageFinder;

/// The text of a file or pipe, unpacked if it starts like gzip.
///
/// It comes in blocks. Past the first, other threads make them ahead of the reader: one does what
/// must go in order, which is reading a pipe and unpacking ordinary gzip, and the rest read a plain
/// file, unpack bgzip and survey the text.
class InputStream {
public:
    static constexpr std::size_t usual_block_bytes = 1 << 20;

    /// Takes notes on a block's text. `notes` holds what an earlier call left, for its memory.
    using Survey = std::function<void(std::string_view text, std::any& notes)>;

    explicit InputStream(const std::filesystem::path& path,
                         std::size_t block_bytes = usual_block_bytes);
    ~InputStream();
    InputStream(const InputStream&) = delete;
    InputStream& operator=(const InputStream&) = delete;

    /// Copies from one block to `buffer`; 0 means the end. All sound bytes come before any error.
    std::size_t read(std::span<char> buffer);

    /// The size on disk; nothing for a pipe.
    std::optional<std::uint64_t> stored_size() const { return file_.size(); }
    /// How many of the stored bytes the blocks so far were made of.
    std::uint64_t stored_bytes_read() const;

    /// Reads on through at most `bytes` of a gzip file, and describes the damage if it finds any.
    std::optional<std::string> look_for_damage(std::size_t bytes);

    /// Has every block but the first surveyed, unless the reader is past that one already.
    void survey_with(Survey survey);
    /// The notes on the block last read from. They may be empty.
    std::any& notes();
    /// Where that block starts in the text.
    std::uint64_t block_start() const { return block_start_; }
    /// The next read starts at this place in the text, which lies in that block or at its end.
    void seek(std::uint64_t place) { block_used_ = place - block_start_; }

private:
    struct Block;
    class Source;
    class ReadAhead;

    bool next_block();
    void find_damage();

    StoredFile file_;
    std::unique_ptr<Source> source_;
    std::unique_ptr<Block> first_;
    Survey survey_;
    std::unique_ptr<ReadAhead> ahead_;
    std::unique_ptr<DamageFinder> finder_;  // It takes over where gzip is corrupt.

    Block* block_;
    std::uint64_t block_start_ = 0;
    std::size_t block_used_ = 0;
};

}  // namespace strand::datasets
