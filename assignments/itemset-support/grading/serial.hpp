/// \file
/// The serial solution, which is the specification.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "messages.hpp"

namespace strand::itemsets {

/// For each pattern, how many transactions hold all of its items.
std::vector<support_t> count_supports(const ItemLists& patterns, const ItemLists& transactions);

/// The transactions that hold some set of items, cut down to the items that may be added to it.
/// Transactions that have become equal are stored once, with their number.
class Database {
public:
    using Baskets = std::map<std::vector<item_t>, support_t>;

    /// An item's support, and the baskets that hold it.
    struct Holders {
        support_t support = 0;
        std::vector<const Baskets::value_type*> baskets;
    };

    Database(const ItemLists& transactions, support_t min_support);
    Database(const Database&) = delete;
    Database& operator=(const Database&) = delete;

    [[nodiscard]] const std::map<item_t, Holders>& frequent_items() const { return frequent_; }

    /// The transactions that hold a frequent `item`, cut down to the items that are commoner. So
    /// each frequent set is reached once: by adding its items from the rarest to the commonest.
    [[nodiscard]] Database given(item_t item) const;

private:
    Database(Baskets baskets, support_t min_support);

    Baskets baskets_;
    support_t min_support_;
    std::map<item_t, Holders> frequent_;
};

/// All sets of items that at least `min_support` transactions hold, but for the empty set; or
/// nothing if there are more than `most`. This is a depth-first search, unlike the driver's
/// Apriori, so that each checks the other.
std::optional<std::vector<Level>> mine(const ItemLists& transactions, support_t min_support,
                                       std::uint64_t most = MiningLimits().itemsets);

}  // namespace strand::itemsets
