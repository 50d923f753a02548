/// \file
/// Sets of addresses.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace strand::harness::mpi {

struct Block {
    std::intptr_t begin = 0;
    std::intptr_t end = 0;

    [[nodiscard]] std::size_t size() const { return end - begin; }
    // NOLINTNEXTLINE(performance-no-int-to-ptr): MPI itself computes addresses as integers.
    [[nodiscard]] char* data() const { return reinterpret_cast<char*>(begin); }
};

class Region {
public:
    Region() = default;

    explicit Region(std::vector<Block> blocks) {
        std::erase_if(blocks, [](const Block& block) { return block.size() == 0; });
        std::ranges::sort(blocks, {}, &Block::begin);
        for (const Block& block : blocks) {
            if (blocks_.empty() || block.begin > blocks_.back().end) {
                blocks_.push_back(block);
            } else {
                had_overlap_ |= block.begin < blocks_.back().end;
                blocks_.back().end = std::max(blocks_.back().end, block.end);
            }
        }
    }

    /// In order, and apart from each other.
    [[nodiscard]] const std::vector<Block>& blocks() const { return blocks_; }
    [[nodiscard]] bool empty() const { return blocks_.empty(); }
    /// From its first byte to its last, with the gaps.
    [[nodiscard]] Block span() const {
        return empty() ? Block() : Block{blocks_.front().begin, blocks_.back().end};
    }
    /// Whether it was given some byte twice.
    [[nodiscard]] bool had_overlap() const { return had_overlap_; }

    [[nodiscard]] bool overlaps(Block block) const {
        const auto next = std::ranges::upper_bound(blocks_, block.begin, {}, &Block::end);
        return next != blocks_.end() && next->begin < block.end;
    }

    [[nodiscard]] bool overlaps(const Region& other) const {
        return overlaps(other.span()) &&
               std::ranges::any_of(other.blocks_, [&](Block block) { return overlaps(block); });
    }

private:
    std::vector<Block> blocks_;
    bool had_overlap_ = false;
};

}  // namespace strand::harness::mpi
