#include "shortcuts.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "serial.hpp"

namespace strand::itemsets {
namespace {

/// One bit for each of a block of transactions.
using Bitmap = std::array<std::uint64_t, 32>;
constexpr std::size_t block_rows = 8 * sizeof(Bitmap);

/// The size of one large frequent set, up to `most`. It is grown greedily, by the item that
/// leaves the most to choose from afterwards.
std::size_t greedy_set_size(const Input& input, std::size_t most) {
    std::vector<Items> holders;
    holders.reserve(input.transactions.size());
    for (std::size_t index = 0; index < input.transactions.size(); ++index) {
        holders.push_back(input.transactions[index]);
    }
    std::vector<item_t> chosen;
    std::vector<support_t> supports;
    std::vector<std::uint64_t> promise;
    while (chosen.size() < most) {
        supports.assign(input.item_count, 0);
        promise.assign(input.item_count, 0);
        for (const Items basket : holders) {
            for (const item_t item : basket) {
                ++supports[item];
                promise[item] += basket.size() * basket.size();
            }
        }
        for (item_t item = 0; item < input.item_count; ++item) {
            if (supports[item] < input.min_support || std::ranges::count(chosen, item) > 0) {
                promise[item] = 0;
            }
        }
        const auto best = std::ranges::max_element(promise);
        if (best == promise.end() || *best == 0) {
            break;
        }
        chosen.push_back(best - promise.begin());
        std::erase_if(holders, [&](Items basket) {
            return !std::ranges::binary_search(basket, chosen.back());
        });
    }
    return chosen.size();
}

/// Counts frequent sets without listing them, and so often many at once. It stops, with too low
/// a count, when it has seen `enough` or has worked for a few seconds.
class Census {
public:
    Census(support_t min_support, double enough) : min_support_(min_support), enough_(enough) {}

    /// How many subsets of the database's items, the empty one included, are frequent among its
    /// `size` transactions.
    double count(const Database& database, support_t size) {
        const auto& items = database.frequent_items();
        support_t absences = 0;
        int in_all = 0;
        for (const auto& [item, holders] : items) {
            absences += size - holders.support;
            in_all += holders.support == size ? 1 : 0;
            effort_left_ -= holders.baskets.size() + 4;
        }
        // If enough transactions remain even when each absence rules out another, all sets do.
        if (absences + min_support_ <= size) {
            return note(std::exp2(items.size()));
        }
        // Items that all transactions hold are the commonest, so every branch below keeps them.
        double total = note(std::exp2(in_all));
        for (const auto& [item, holders] : items) {
            if (holders.support < size && seen_ <= enough_ && effort_left_ > 0) {
                total += count(database.given(item), holders.support);
            }
        }
        return total;
    }

private:
    double note(double sets) {
        seen_ += sets;
        return sets;
    }

    support_t min_support_;
    double enough_;
    double seen_ = 0;
    double effort_left_ = 5e7;
};

}  // namespace

std::vector<support_t> count_quickly(const Input& input, std::size_t first, std::size_t last) {
    std::vector<support_t> supports(input.patterns.size());
    std::vector<Bitmap> holders_of;
    for (; first < last; first += block_rows) {
        holders_of.assign(input.item_count, {});
        Bitmap everyone{};
        for (std::size_t row = 0; row < std::min(block_rows, last - first); ++row) {
            const std::uint64_t bit = std::uint64_t{1} << (row % 64);
            everyone[row / 64] |= bit;
            for (const item_t item : input.transactions[first + row]) {
                holders_of[item][row / 64] |= bit;
            }
        }
        for (std::size_t pattern = 0; pattern < supports.size(); ++pattern) {
            Bitmap holders = everyone;
            for (const item_t item : input.patterns[pattern]) {
                std::ranges::transform(holders, holders_of[item], holders.begin(), std::bit_and());
            }
            for (const std::uint64_t word : holders) {
                supports[pattern] += std::popcount(word);
            }
        }
    }
    return supports;
}

Refusal foresee_refusal(const Input& input, const MiningLimits& limits) {
    std::vector<support_t> supports(input.item_count);
    for (const item_t item : input.transactions.items) {
        ++supports[item];
    }
    const auto is_frequent = [&](support_t support) { return support >= input.min_support; };
    if (std::cmp_greater(std::ranges::count_if(supports, is_frequent), limits.frequent_items)) {
        return Refusal::frequent_items;
    }

    // All subsets of a frequent set are frequent, so one set of this size is too many.
    const std::size_t fatal_size = std::bit_width(limits.itemsets + 1);
    const std::size_t size = greedy_set_size(input, fatal_size);
    if (size == fatal_size) {
        return Refusal::itemsets;
    }
    // A long set is a warning, and so is a support that a few large baskets reach by chance.
    const bool is_suspect = size + 7 >= fatal_size || input.min_support <= 4;
    constexpr std::size_t most_items_for_a_census = 5'000'000;
    if (!is_suspect || input.transactions.items.size() > most_items_for_a_census) {
        return Refusal::none;
    }
    const auto allowed = static_cast<double>(limits.itemsets + 1);  // With the empty set.
    const double sets =
        Census(input.min_support, allowed)
            .count(Database(input.transactions, input.min_support), input.transactions.size());
    return sets > allowed ? Refusal::itemsets : Refusal::none;
}

}  // namespace strand::itemsets
