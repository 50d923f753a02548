/// \file
/// Quick ways for the judge to learn what serial.hpp would take too long to tell it.
#pragma once

#include <cstddef>
#include <vector>

#include "messages.hpp"

namespace strand::itemsets {

/// What count_supports() gives for the transactions from `first` up to `last`.
std::vector<support_t> count_quickly(const Input& input, std::size_t first, std::size_t last);

/// A limit that mining this input would certainly pass, if one is easy to see. Only inputs with
/// long frequent sets, which are the ones that explode, cost more than a few passes over the data.
Refusal foresee_refusal(const Input& input, const MiningLimits& limits = {});

}  // namespace strand::itemsets
