/// \file
/// What the judge and the driver send each other. A solution needs none of it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "rows.hpp"

namespace strand::itemsets {

using item_t = std::uint32_t;

/// Items in ascending order, none twice.
using Items = std::span<const item_t>;

/// Sets of items stored end to end.
struct ItemLists {
    std::vector<item_t> items;
    std::vector<std::uint64_t> offsets{0};

    [[nodiscard]] std::size_t size() const { return offsets.size() - 1; }

    Items operator[](std::size_t index) const {
        return Items(items).subspan(offsets[index], offsets[index + 1] - offsets[index]);
    }

    void push_back(Items set) {
        items.insert(items.end(), set.begin(), set.end());
        offsets.push_back(items.size());
    }

    /// A copy of the sets from `first` up to `last`.
    [[nodiscard]] ItemLists slice(std::size_t first, std::size_t last) const {
        ItemLists part;
        for (std::size_t index = first; index < last; ++index) {
            part.push_back((*this)[index]);
        }
        return part;
    }

    bool operator==(const ItemLists&) const = default;
    static auto fields(auto& self) { return std::tie(self.items, self.offsets); }
};

/// The width of a row that has a bit for each of `item_count` items.
constexpr std::size_t row_bytes_for(std::size_t item_count) {
    return item_count == 0 ? 1 : (item_count + 7) / 8;
}

enum class Task : std::uint8_t {
    kernel,   ///< add_supports()
    counter,  ///< make_counter()
    ranks,    ///< count_across_ranks()
    mine,     ///< Apriori, through the counter on one rank and count_across_ranks() on several
};

/// How the counter gets its chunks.
enum class Feed : std::uint8_t {
    copied,
    in_place,
    mixed,  ///< Both ways in turn, in chunks of any size, with a look at the supports after each.
};

/// How the counter is used.
enum class Use : std::uint8_t {
    once,
    reused,  ///< For a third of the patterns, then for a sixth, then for the other half.
    paired,  ///< Two counters, with half of the patterns each, take turns.
};

/// A rule that only some cases are shaped to show.
enum class Rule : std::uint8_t { none, memory, share };

/// What `supports` holds when add_supports() is called, so that overwriting it shows.
inline constexpr support_t initial_support = 1000;

struct Input {
    Task task = Task::kernel;
    std::uint64_t item_count = 0;
    ItemLists transactions;
    ItemLists patterns;            ///< Not when mining.
    std::uint64_t chunk_rows = 0;  ///< When mining, 0 leaves the choice to the driver.
    Feed feed = Feed::copied;
    Use use = Use::once;
    Rule rule = Rule::none;
    std::uint64_t ranks = 1;

    support_t min_support = 1;
    std::string names;  ///< A user's file: the name of each item, one a line.
    bool from_file = false;

    /// Not 0 in a timed case, where the driver renames the items and shuffles the rows by it.
    std::uint64_t disguise = 0;

    static auto fields(auto& self) {
        return std::tie(self.task, self.item_count, self.transactions, self.patterns,
                        self.chunk_rows, self.feed, self.use, self.rule, self.ranks,
                        self.min_support, self.names, self.from_file, self.disguise);
    }
};

/// The frequent itemsets of one size, end to end, in ascending order.
struct Level {
    std::vector<item_t> items;
    std::vector<support_t> supports;

    bool operator==(const Level&) const = default;
    static auto fields(auto& self) { return std::tie(self.items, self.supports); }
};

/// The limits on mining. They keep a `min_support` that is far too low from exhausting a machine.
struct MiningLimits {
    std::uint64_t frequent_items = 8 * max_row_bytes;
    std::uint64_t itemsets = 10'000'000;
    std::uint64_t candidates = 1'000'000'000;  ///< Of one size.
};

/// Which limit stopped the mining.
enum class Refusal : std::uint8_t { none, frequent_items, itemsets, candidates };

struct Output {
    std::vector<support_t> supports;  ///< One a pattern; not when mining.
    std::vector<Level> levels;        ///< When mining: `levels[k]` has the sets of k + 1 items.
    Refusal refusal = Refusal::none;

    static auto fields(auto& self) { return std::tie(self.supports, self.levels, self.refusal); }
};

}  // namespace strand::itemsets
