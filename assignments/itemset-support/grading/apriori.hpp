/// \file
/// The Apriori algorithm of Agrawal and Srikant, which the driver runs on a solution's counter.
///
/// A set can be frequent only if all its subsets are. So the frequent sets of k items say which
/// sets of k + 1 are worth counting:
///
///     frequent pairs    ab ac ad bc
///     joined            abc abd acd     two pairs that differ only in their last item
///     candidates        abc             bd and cd are not frequent
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "messages.hpp"
#include "rows.hpp"

namespace strand::itemsets {

/// Returns each pattern's support. Neither argument is ever empty.
using CountSupports =
    std::function<std::vector<support_t>(HostRows patterns, HostRows transactions)>;

/// How much is handed over at once.
struct BatchLimits {
    std::size_t patterns = std::size_t{1} << 18;
    std::size_t bytes = std::size_t{128} << 20;  ///< Of patterns, and of transactions.
};

/// Finds all sets of items that at least `min_support` transactions hold, or says which limit
/// stopped it. Single items are counted here; the support of every larger set comes from `count`.
Output apriori(const ItemLists& transactions, std::size_t item_count, support_t min_support,
               const CountSupports& count, const MiningLimits& limits = {},
               const BatchLimits& batches = {});

}  // namespace strand::itemsets
