#include "serial.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace strand::itemsets {
namespace {

Database::Baskets merge_equal(const ItemLists& transactions) {
    Database::Baskets baskets;
    for (std::size_t index = 0; index < transactions.size(); ++index) {
        ++baskets[std::vector(transactions[index].begin(), transactions[index].end())];
    }
    return baskets;
}

/// Collects the frequent sets that extend `chosen`. Returns false once `room` has run out.
bool extend(const Database& database, const std::vector<item_t>& chosen, std::vector<Level>& levels,
            std::uint64_t& room) {
    for (const auto& [item, holders] : database.frequent_items()) {
        if (room == 0) {
            return false;
        }
        --room;
        std::vector<item_t> set = chosen;
        set.insert(std::ranges::upper_bound(set, item), item);
        levels.resize(std::max(levels.size(), set.size()));
        Level& level = levels[set.size() - 1];
        level.items.insert(level.items.end(), set.begin(), set.end());
        level.supports.push_back(holders.support);
        if (!extend(database.given(item), set, levels, room)) {
            return false;
        }
    }
    return true;
}

Level in_order(const Level& level) {
    const std::size_t width = level.items.size() / level.supports.size();
    const auto set = [&](std::size_t index) {
        return Items(level.items).subspan(index * width, width);
    };
    std::vector<std::size_t> order(level.supports.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, [&](std::size_t left, std::size_t right) {
        return std::ranges::lexicographical_compare(set(left), set(right));
    });
    Level sorted;
    for (const std::size_t index : order) {
        sorted.items.insert(sorted.items.end(), set(index).begin(), set(index).end());
        sorted.supports.push_back(level.supports[index]);
    }
    return sorted;
}

}  // namespace

std::vector<support_t> count_supports(const ItemLists& patterns, const ItemLists& transactions) {
    std::vector<support_t> supports(patterns.size());
    for (std::size_t pattern = 0; pattern < patterns.size(); ++pattern) {
        for (std::size_t transaction = 0; transaction < transactions.size(); ++transaction) {
            if (std::ranges::includes(transactions[transaction], patterns[pattern])) {
                ++supports[pattern];
            }
        }
    }
    return supports;
}

Database::Database(const ItemLists& transactions, support_t min_support)
    : Database(merge_equal(transactions), min_support) {}

Database::Database(Baskets baskets, support_t min_support)
    : baskets_(std::move(baskets)), min_support_(min_support) {
    for (const auto& basket : baskets_) {
        for (const item_t item : basket.first) {
            Holders& holders = frequent_[item];
            holders.support += basket.second;
            holders.baskets.push_back(&basket);
        }
    }
    std::erase_if(frequent_, [&](const auto& entry) { return entry.second.support < min_support; });
}

Database Database::given(item_t item) const {
    const Holders& holders = frequent_.at(item);
    const auto is_commoner = [&](item_t other) {
        const auto found = frequent_.find(other);
        return found != frequent_.end() &&
               std::pair(found->second.support, other) > std::pair(holders.support, item);
    };
    Baskets cut_down;
    std::vector<item_t> rest;
    for (const auto* basket : holders.baskets) {
        rest.clear();
        std::ranges::copy_if(basket->first, std::back_inserter(rest), is_commoner);
        if (!rest.empty()) {
            cut_down[rest] += basket->second;
        }
    }
    return {std::move(cut_down), min_support_};
}

std::optional<std::vector<Level>> mine(const ItemLists& transactions, support_t min_support,
                                       std::uint64_t most) {
    std::vector<Level> levels;
    if (!extend(Database(transactions, min_support), {}, levels, most)) {
        return std::nullopt;
    }
    std::ranges::transform(levels, levels.begin(), in_order);
    return levels;
}

}  // namespace strand::itemsets
