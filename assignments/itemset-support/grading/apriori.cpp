#include "apriori.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "packing.hpp"

namespace strand::itemsets {
namespace {

std::uint64_t pairs_among(std::uint64_t count) {
    return count * (count - 1) / 2;
}

/// Rules out most pairs of a sparse file before they are counted (Park, Chen and Yu's hashing).
/// Pairs share buckets, so a bucket's count is never below the support of a pair in it.
class PairFilter {
public:
    PairFilter(const ItemLists& baskets, std::size_t item_count, support_t min_support)
        : pairs_(pairs_among(item_count)), enough_(std::min<support_t>(min_support, full)) {
        std::uint64_t occurrences = 0;
        for (std::size_t index = 0; index < baskets.size(); ++index) {
            occurrences += pairs_among(baskets[index].size());
        }
        // With few pairs, or dense baskets, the device is done before the buckets are filled.
        if (pairs_ < fewest_pairs ||
            occurrences > std::min(most_per_pair * pairs_, most_occurrences)) {
            return;
        }
        buckets_.resize(
            std::bit_ceil(std::min({pairs_, buckets_per_occurrence * occurrences, most_buckets})));
        for (std::size_t index = 0; index < baskets.size(); ++index) {
            const Items basket = baskets[index];
            for (std::size_t first = 0; first < basket.size(); ++first) {
                for (const item_t second : basket.subspan(first + 1)) {
                    std::uint16_t& count = buckets_[bucket_of(basket[first], second)];
                    count += count < full ? 1 : 0;
                }
            }
        }
    }

    [[nodiscard]] bool may_be_frequent(item_t first, item_t second) const {
        return buckets_.empty() || buckets_[bucket_of(first, second)] >= enough_;
    }

    /// About how many pairs pass.
    [[nodiscard]] std::uint64_t passing_pairs() const {
        const auto passes = [&](std::uint16_t count) { return count >= enough_; };
        return buckets_.empty()
                   ? pairs_
                   : pairs_ * std::ranges::count_if(buckets_, passes) / buckets_.size();
    }

private:
    static constexpr std::uint16_t full = 0xffff;  ///< A bucket counts no further.
    static constexpr std::uint64_t fewest_pairs = 1 << 14;
    static constexpr std::uint64_t most_per_pair = 64;
    static constexpr std::uint64_t most_occurrences = 1 << 30;
    static constexpr std::uint64_t buckets_per_occurrence = 8;
    static constexpr std::uint64_t most_buckets = 1 << 26;

    [[nodiscard]] std::size_t bucket_of(item_t first, item_t second) const {
        constexpr std::uint32_t spread = 0x9e3779b1;  // A prime near 2^32 over the golden ratio.
        return (first * spread + second) & (buckets_.size() - 1);
    }

    std::uint64_t pairs_;
    support_t enough_;
    std::vector<std::uint16_t> buckets_;
};

/// Sets of `width` items in ascending order, each linked to its subsets of one item fewer.
struct LinkedSets {
    std::size_t width = 1;
    std::vector<item_t> items = {};
    /// Beside each item: the place in the level below of the set without that item.
    std::vector<std::uint32_t> links = {};
    std::vector<support_t> supports = {};

    [[nodiscard]] std::size_t size() const { return items.size() / width; }

    [[nodiscard]] Items items_of(std::size_t set) const {
        return Items(items).subspan(set * width, width);
    }

    [[nodiscard]] std::span<const std::uint32_t> links_of(std::size_t set) const {
        return std::span(links).subspan(set * width, width);
    }
};

/// Groups a level's sets by their prefix, which is all items but the last.
class Families {
public:
    explicit Families(const LinkedSets& level) {
        for (std::size_t set = 0; set < level.size(); ++set) {
            last_items_.push_back(level.items_of(set).back());
            starts_.resize(level.links_of(set).back() + 1, set);
        }
        starts_.push_back(level.size());
    }

    /// Where the sets with this prefix start. They end where those of the next prefix start.
    [[nodiscard]] std::uint32_t start(std::size_t prefix) const {
        return starts_[std::min(prefix, starts_.size() - 1)];
    }

    [[nodiscard]] item_t last_item(std::size_t set) const { return last_items_[set]; }

    /// Moves `set` on among those with `prefix` to the one that ends in `item`, if there is one.
    bool seek(std::uint32_t& set, std::size_t prefix, item_t item) const {
        const auto end = last_items_.begin() + start(prefix + 1);
        const auto found = std::lower_bound(last_items_.begin() + set, end, item);
        set = found - last_items_.begin();
        return found != end && *found == item;
    }

    /// How many pairs of sets share a prefix.
    [[nodiscard]] std::uint64_t joins() const {
        std::uint64_t total = 0;
        for (std::size_t prefix = 0; prefix < starts_.size(); ++prefix) {
            total += pairs_among(start(prefix + 1) - start(prefix));
        }
        return total;
    }

private:
    std::vector<item_t> last_items_;
    std::vector<std::uint32_t> starts_;
};

/// Mines baskets whose items are all frequent and numbered densely.
class Miner {
public:
    Miner(const ItemLists& baskets, std::size_t item_count, support_t min_support,
          const CountSupports& count, const BatchLimits& batches)
        : baskets_(baskets),
          item_count_(item_count),
          min_support_(min_support),
          count_(count),
          batch_bytes_(batches.bytes),
          batch_patterns_(std::min(batches.patterns, batches.bytes / row_bytes_for(item_count))),
          pairs_(baskets, item_count, min_support) {}

    [[nodiscard]] std::uint64_t candidate_bound(const LinkedSets& level,
                                                const Families& families) const {
        return level.width == 1 ? pairs_.passing_pairs() : families.joins();
    }

    /// The frequent sets with one item more. Stops early once it has more than `room`.
    [[nodiscard]] LinkedSets grow(const LinkedSets& level, const Families& families,
                                  std::uint64_t room) const {
        LinkedSets frequent{.width = level.width + 1};
        LinkedSets batch{.width = frequent.width};
        std::vector<std::uint32_t> subsets(level.width);
        for (std::uint32_t set = 0; set < level.size() && frequent.size() <= room; ++set) {
            const auto links = level.links_of(set);
            std::ranges::transform(links, subsets.begin(),
                                   [&](std::uint32_t link) { return families.start(link); });
            for (std::uint32_t partner = set + 1; partner < families.start(links.back() + 1);
                 ++partner) {
                // The candidate is `set` plus `item`. Dropping any item must leave a frequent set.
                const item_t item = families.last_item(partner);
                bool possible = level.width > 1 || pairs_.may_be_frequent(set, item);
                for (std::size_t dropped = 0; possible && dropped + 1 < level.width; ++dropped) {
                    possible = families.seek(subsets[dropped], links[dropped], item);
                }
                if (!possible) {
                    continue;
                }
                subsets.back() = partner;
                append(batch.items, level.items_of(set));
                batch.items.push_back(item);
                append(batch.links, subsets);
                batch.links.push_back(set);
                if (batch.items.size() >= batch_patterns_ * batch.width) {
                    keep_frequent(batch, frequent);
                }
            }
        }
        keep_frequent(batch, frequent);
        return frequent;
    }

private:
    static void append(std::vector<std::uint32_t>& to, std::span<const std::uint32_t> more) {
        to.insert(to.end(), more.begin(), more.end());
    }

    /// Counts a batch of candidates, moves the frequent ones to `frequent`, and drops the rest.
    void keep_frequent(LinkedSets& batch, LinkedSets& frequent) const {
        const std::vector<support_t> supports = count_batch(batch);
        for (std::size_t set = 0; set < supports.size(); ++set) {
            if (supports[set] >= min_support_) {
                append(frequent.items, batch.items_of(set));
                append(frequent.links, batch.links_of(set));
                frequent.supports.push_back(supports[set]);
            }
        }
        batch.items.clear();
        batch.links.clear();
    }

    /// Rows have bits only for the batch's items, and baskets with too few of those are left out.
    [[nodiscard]] std::vector<support_t> count_batch(const LinkedSets& batch) const {
        Columns columns(item_count_, no_column);
        for (const item_t item : batch.items) {
            columns[item] = 0;
        }
        std::uint32_t column_count = 0;
        for (std::uint32_t& column : columns) {
            column = column == no_column ? no_column : column_count++;
        }
        PackedRows patterns(row_bytes_for(column_count));
        patterns.reserve(batch.size());
        for (std::size_t set = 0; set < batch.size(); ++set) {
            patterns.push_back(batch.items_of(set), columns);
        }

        std::vector<support_t> supports(batch.size());
        PackedRows rows(row_bytes_for(column_count));
        for (std::size_t basket = 0; basket < baskets_.size(); ++basket) {
            rows.push_back(baskets_[basket], columns, batch.width);
            const std::size_t bytes = rows.view().bytes().size();
            if (bytes >= batch_bytes_ || (bytes > 0 && basket + 1 == baskets_.size())) {
                const std::vector<support_t> more = count_(patterns.view(), rows.view());
                std::ranges::transform(supports, more, supports.begin(), std::plus());
                rows.clear();
            }
        }
        return supports;
    }

    const ItemLists& baskets_;
    std::size_t item_count_;
    support_t min_support_;
    const CountSupports& count_;
    std::size_t batch_bytes_;
    std::size_t batch_patterns_;
    PairFilter pairs_;
};

/// The frequent single items.
Level frequent_items(const ItemLists& transactions, std::size_t item_count, support_t min_support) {
    std::vector<support_t> supports(item_count);
    for (const item_t item : transactions.items) {
        ++supports[item];
    }
    Level singles;
    for (item_t item = 0; item < item_count; ++item) {
        if (supports[item] >= min_support) {
            singles.items.push_back(item);
            singles.supports.push_back(supports[item]);
        }
    }
    return singles;
}

/// The transactions with only the `kept` items, each now numbered by its place among those.
ItemLists renumber(const ItemLists& transactions, std::size_t item_count, Items kept) {
    Columns numbers(item_count, no_column);
    for (std::size_t place = 0; place < kept.size(); ++place) {
        numbers[kept[place]] = place;
    }
    ItemLists baskets;
    for (std::size_t index = 0; index < transactions.size(); ++index) {
        for (const item_t item : transactions[index]) {
            if (numbers[item] != no_column) {
                baskets.items.push_back(numbers[item]);
            }
        }
        baskets.offsets.push_back(baskets.items.size());
    }
    return baskets;
}

Output refused(Refusal refusal) {
    return {.supports = {}, .levels = {}, .refusal = refusal};
}

}  // namespace

Output apriori(const ItemLists& transactions, std::size_t item_count, support_t min_support,
               const CountSupports& count, const MiningLimits& limits, const BatchLimits& batches) {
    const Level singles = frequent_items(transactions, item_count, min_support);
    if (singles.items.size() > limits.frequent_items) {
        return refused(Refusal::frequent_items);
    }
    const ItemLists baskets = renumber(transactions, item_count, singles.items);
    const Miner miner(baskets, singles.items.size(), min_support, count, batches);

    LinkedSets level{.items = singles.items, .supports = singles.supports};
    std::iota(level.items.begin(), level.items.end(), 0);
    level.links.resize(level.size());  // Each links to the empty set.

    Output output;
    for (std::uint64_t room = limits.itemsets; level.size() > 0;) {
        if (level.size() > room) {
            return refused(Refusal::itemsets);
        }
        room -= level.size();
        const Families families(level);
        if (miner.candidate_bound(level, families) > limits.candidates) {
            return refused(Refusal::candidates);
        }
        LinkedSets done = std::exchange(level, miner.grow(level, families, room));
        for (item_t& item : done.items) {
            item = singles.items[item];
        }
        output.levels.push_back({std::move(done.items), std::move(done.supports)});
    }
    return output;
}

}  // namespace strand::itemsets
