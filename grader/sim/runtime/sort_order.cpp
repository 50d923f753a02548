#include <array>
#include <numeric>
#include <strand_sim/primitives.hpp>
#include <strand_sim/sort_order.hpp>
#include <utility>
#include <vector>

namespace strand::sim {

struct SortOrder::Entries {
    struct Entry {
        std::uint64_t key;
        std::size_t source;
    };

    std::vector<Entry> sorted;
    std::vector<Entry> spare;
};

SortOrder::SortOrder(std::size_t count) : count_(count), entries_(nullptr) {
    if (count == 0) {
        return;
    }
    const Unchecked own_memory;
    using List = std::vector<Entries::Entry>;
    entries_ = new Entries{List(count), List(count)};
    for (std::size_t position = 0; position < count; ++position) {
        entries_->sorted[position].source = position;
    }
}

SortOrder::~SortOrder() {
    const Unchecked own_memory;
    delete entries_;
}

std::size_t SortOrder::source(std::size_t position) const {
    return entries_->sorted[position].source;
}

void SortOrder::set_key(std::size_t position, std::uint64_t key) {
    entries_->sorted[position].key = key;
}

void SortOrder::radix_sort() {
    if (count_ == 0) {
        return;
    }
    const Unchecked own_memory;
    auto& [sorted, spare] = *entries_;
    std::uint64_t varying = 0;
    for (const auto& entry : sorted) {
        varying |= entry.key ^ sorted.front().key;
    }
    for (int shift = 0; shift < 64; shift += 8) {
        if ((varying >> shift & 0xff) == 0) {
            continue;
        }
        std::array<std::size_t, 257> next_of_digit{};
        for (const auto& entry : sorted) {
            ++next_of_digit[(entry.key >> shift & 0xff) + 1];
        }
        std::partial_sum(next_of_digit.begin(), next_of_digit.end(), next_of_digit.begin());
        for (const auto& entry : sorted) {
            spare[next_of_digit[entry.key >> shift & 0xff]++] = entry;
        }
        sorted.swap(spare);
    }
}

// Not std::stable_sort: it runs off the array when `less` is no strict weak order, and its block
// moves would be checked as if the user's kernel had made them.
void SortOrder::merge_sort(Comparison less, void* context) {
    for (std::size_t width = 1; width < count_; width *= 2) {
        auto& [sorted, spare] = *entries_;
        for (std::size_t start = 0; start < count_; start += 2 * width) {
            const std::size_t middle = count_ - start > width ? start + width : count_;
            const std::size_t end = count_ - middle > width ? middle + width : count_;
            for (std::size_t left = start, right = middle, to = start; to < end; ++to) {
                const bool take_right =
                    left == middle ||
                    (right < end && less(context, sorted[right].source, sorted[left].source));
                spare[to].source = sorted[take_right ? right++ : left++].source;
            }
        }
        sorted.swap(spare);
    }
}

// The keys have done their work, so they hold the sources that are yet to be visited.
void SortOrder::begin_cycles() {
    for (std::size_t position = 0; position < count_; ++position) {
        set_key(position, source(position));
    }
}

std::size_t SortOrder::visit(std::size_t position) {
    return std::exchange(entries_->sorted[position].key, position);
}

}  // namespace strand::sim
