#include "serial.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <string>
#include <utility>

#include "datasets/suffix_array.hpp"

namespace strand::suffix_sort {
namespace {

std::vector<std::uint8_t> all_comparisons(HostText text) {
    std::vector<std::uint8_t> answers;
    for (std::size_t a = 0; a < text.size(); ++a) {
        for (std::size_t b = 0; b < text.size(); ++b) {
            answers.push_back(comes_before(text, a, b) ? 1 : 0);
        }
    }
    return answers;
}

std::vector<std::uint64_t> pair_keys(const std::vector<std::uint32_t>& ranks, std::size_t length) {
    std::vector<std::uint64_t> keys(ranks.size());
    for (std::size_t suffix = 0; suffix < ranks.size(); ++suffix) {
        const std::size_t ahead = suffix + length;
        keys[suffix] = std::uint64_t{ranks[suffix]} << 32;
        keys[suffix] |= ahead < ranks.size() ? ranks[ahead] : 0;
    }
    return keys;
}

Output rank_sorted_keys(const Input& input) {
    Output output{.ranks = std::vector<std::uint32_t>(input.keys.size())};
    for (std::size_t row = 0; row < input.keys.size(); ++row) {
        if (row == 0 || input.keys[row] != input.keys[row - 1]) {
            ++output.distinct_keys;
        }
        output.ranks[input.suffixes[row]] = output.distinct_keys;
    }
    return output;
}

}  // namespace

bool comes_before(HostText text, std::size_t a, std::size_t b) {
    return std::ranges::lexicographical_compare(text.subspan(a), text.subspan(b));
}

std::size_t shared_letters(HostText text, std::size_t a, std::size_t b) {
    const HostText first = text.subspan(a);
    return std::ranges::mismatch(first, text.subspan(b)).in1 - first.begin();
}

// Suffixes with the same first letter are in the order of the suffixes that follow that letter.
// So, reading down the array from the empty suffix, the suffix one letter longer than each must be
// the next of those that begin with its letter. No other array has that property.
bool is_suffix_array(HostText text, std::span<const std::uint32_t> suffixes) {
    if (suffixes.size() != text.size()) {
        return false;
    }
    std::array<std::size_t, 256> end_row{};
    for (const std::uint8_t letter : text) {
        ++end_row[letter];
    }
    std::array<std::size_t, 256> next_row{};
    std::exclusive_scan(end_row.begin(), end_row.end(), next_row.begin(), std::size_t{0});
    std::partial_sum(end_row.begin(), end_row.end(), end_row.begin());

    const auto longer_one_is_next = [&](std::size_t suffix) {
        if (suffix == 0) {
            return true;
        }
        const std::uint8_t letter = text[suffix - 1];
        const std::size_t row = next_row[letter]++;
        return row < end_row[letter] && suffixes[row] == suffix - 1;
    };
    return longer_one_is_next(text.size()) &&
           std::ranges::all_of(suffixes, [&](std::size_t suffix) {
               return suffix < text.size() && longer_one_is_next(suffix);
           });
}

std::vector<std::uint32_t> ranks_by_prefix(HostText text, std::size_t length) {
    const auto beginning = [&](std::size_t suffix) {
        const HostText letters = text.subspan(suffix, std::min(length, text.size() - suffix));
        return std::string(letters.begin(), letters.end());
    };
    std::map<std::string, std::uint32_t> rank_of;
    for (std::size_t suffix = 0; suffix < text.size(); ++suffix) {
        rank_of[beginning(suffix)] = 0;
    }
    std::uint32_t highest = 0;
    for (auto& [letters, rank] : rank_of) {
        rank = ++highest;
    }
    std::vector<std::uint32_t> ranks(text.size());
    for (std::size_t suffix = 0; suffix < text.size(); ++suffix) {
        ranks[suffix] = rank_of[beginning(suffix)];
    }
    return ranks;
}

Input make_input(Task task, std::vector<std::uint8_t> text, std::uint32_t prefix_length) {
    Input input{.task = task, .text = std::move(text), .prefix_length = prefix_length};
    if (task == Task::keys) {
        input.ranks = ranks_by_prefix(input.text, prefix_length);
    } else if (task == Task::ranks) {
        const auto keys = pair_keys(ranks_by_prefix(input.text, prefix_length), prefix_length);
        std::multimap<std::uint64_t, std::uint32_t> sorted;
        for (std::uint32_t suffix = 0; suffix < keys.size(); ++suffix) {
            sorted.emplace(keys[suffix], suffix);
        }
        for (const auto& [key, suffix] : sorted) {
            input.keys.push_back(key);
            input.suffixes.push_back(suffix);
        }
    }
    return input;
}

Output solve_serially(const Input& input) {
    switch (input.task) {
        case Task::pairs:
            return {.answers = all_comparisons(input.text)};
        case Task::keys:
            return {.keys = pair_keys(input.ranks, input.prefix_length)};
        case Task::ranks:
            return rank_sorted_keys(input);
        default:
            // The result of sorting all positions by comes_before(), but in linear time.
            return {.suffixes = datasets::suffix_array(input.text)};
    }
}

}  // namespace strand::suffix_sort
