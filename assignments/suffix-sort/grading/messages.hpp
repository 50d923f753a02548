/// \file
/// What travels between the judge and the driver.
#pragma once

#include <cstdint>
#include <tuple>
#include <vector>

namespace strand::suffix_sort {

/// Which function of api.hpp a case calls, in the order of the stages.
enum class Task : std::uint8_t { pairs, comparison, keys, ranks, doubling, fastest };

struct Input {
    Task task = Task::fastest;
    std::vector<std::uint8_t> text;

    // Tasks `keys` and `ranks` are the halves of one round of doubling, and do not see the text.
    std::uint32_t prefix_length = 0;           ///< How many letters are ranked before the round.
    std::vector<std::uint32_t> ranks = {};     ///< For `keys`.
    std::vector<std::uint64_t> keys = {};      ///< For `ranks`: ascending.
    std::vector<std::uint32_t> suffixes = {};  ///< For `ranks`: whose key each is.

    static auto fields(auto& self) {
        return std::tie(self.task, self.text, self.prefix_length, self.ranks, self.keys,
                        self.suffixes);
    }
};

/// A task fills only its own members.
struct Output {
    std::vector<std::uint8_t> answers = {};
    std::vector<std::uint64_t> keys = {};
    std::vector<std::uint32_t> ranks = {};
    std::uint32_t distinct_keys = 0;
    std::vector<std::uint32_t> suffixes = {};

    static auto fields(auto& self) {
        return std::tie(self.answers, self.keys, self.ranks, self.distinct_keys, self.suffixes);
    }
};

}  // namespace strand::suffix_sort
