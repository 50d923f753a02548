#include "explain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string_view>
#include <vector>

#include "datasets/suffix_array.hpp"
#include "grader/support/text.hpp"
#include "grader/technologies/cuda/counters.hpp"

namespace strand::suffix_sort {
namespace {

using Complaint = std::optional<std::string>;

/// What the driver leaves in outputs before it calls the solution.
template <class T>
constexpr T unwritten = static_cast<T>(0xA5A5A5A5A5A5A5A5);

/// Such as "suffix 3 (ACA)".
std::string named(HostText text, std::size_t suffix) {
    constexpr std::size_t shown = 12;
    return fmt::format("suffix {} ({}{})", suffix, beginning_of(text, suffix, shown),
                       text.size() - suffix > shown ? "..." : "");
}

/// Why suffix `first` belongs before suffix `second`.
std::string reason_for_order(HostText text, std::size_t first, std::size_t second) {
    const std::size_t shared = shared_letters(text, first, second);
    if (first + shared == text.size()) {
        return fmt::format(
            "Suffix {} is a prefix of suffix {}, and a suffix that runs out first comes first.",
            first, second);
    }
    return fmt::format("They share {}, and then suffix {} has {:c} where suffix {} has {:c}.",
                       counted(shared, "letter"), first, text[first + shared], second,
                       text[second + shared]);
}

/// A comparator's answers for every pair of suffixes.
struct Comparator {
    HostText text;
    std::span<const std::uint8_t> answers;

    bool operator()(std::size_t a, std::size_t b) const {
        return answers[a * text.size() + b] != 0;
    }
};

/// How suffix `a` shows that `less` is not a strict weak order.
Complaint broken_axiom(const Comparator& less, std::size_t a) {
    const HostText text = less.text;
    if (less(a, a)) {
        return fmt::format("it puts {} before itself. It must act like <, not like <=.",
                           named(text, a));
    }
    for (std::size_t b = 0; b < text.size(); ++b) {
        if (a != b && less(a, b) && less(b, a)) {
            return fmt::format("it puts {} before {}, and also the other way round.",
                               named(text, a), named(text, b));
        }
    }
    // Given the two laws above, this one covers both circles and ties that do not chain.
    for (std::size_t b = 0; b < text.size(); ++b) {
        for (std::size_t c = 0; c < text.size(); ++c) {
            if (less(a, b) && !less(a, c) && !less(c, b)) {
                return fmt::format(
                    "it puts {} before {}, yet {} neither after the first nor before the second. "
                    "What does it answer when one suffix runs out?",
                    named(text, a), named(text, b), named(text, c));
            }
        }
    }
    return std::nullopt;
}

Complaint explain_pairs(HostText text, const std::vector<std::uint8_t>& answers) {
    if (std::ranges::find(answers, unwritten<std::uint8_t>) != answers.end()) {
        return "compare_all_pairs() left answers unwritten. Restore the skeleton's version of it.";
    }
    const Comparator less{text, answers};
    for (std::size_t a = 0; a < text.size(); ++a) {
        if (const Complaint axiom = broken_axiom(less, a)) {
            return "The comparator is not a strict weak order: " + *axiom +
                   " A sort may lose or repeat entries with such a comparator.";
        }
    }
    for (std::size_t a = 0; a < text.size(); ++a) {
        for (std::size_t b = 0; b < text.size(); ++b) {
            if (comes_before(text, a, b) && !less(a, b)) {
                return fmt::format("The comparator should put {} before {}, but {}. {}",
                                   named(text, a), named(text, b),
                                   less(b, a) ? "puts it after" : "calls them equal",
                                   reason_for_order(text, a, b));
            }
        }
    }
    return std::nullopt;
}

std::string_view cause_of_wrong_key(std::uint64_t key, std::uint64_t expected) {
    if (key == (expected << 32 | expected >> 32)) {
        return " The halves are swapped: the suffix's own rank matters more, so it goes on top.";
    }
    if (key >> 32 == 0) {
        return " The high half is empty: turn a Rank into a Key before you shift it.";
    }
    if (key >> 32 == expected >> 32 && static_cast<std::uint32_t>(expected) == 0) {
        return " Nothing is left of the text there, and the empty suffix has rank 0.";
    }
    return "";
}

Complaint explain_keys(const Input& input, const std::vector<std::uint64_t>& keys) {
    const std::vector<std::uint64_t> expected = solve_serially(input).keys;
    const std::size_t suffix = std::ranges::mismatch(keys, expected).in1 - keys.begin();
    if (suffix == keys.size()) {
        return std::nullopt;
    }
    if (keys[suffix] == unwritten<std::uint64_t>) {
        return fmt::format("keys[{}] was never written.", suffix);
    }
    const auto halves = [](std::uint64_t key) {
        return fmt::format("({}, {})", key >> 32, static_cast<std::uint32_t>(key));
    };
    const std::size_t ahead = suffix + input.prefix_length;
    return fmt::format("keys[{}] should be {}, the ranks at positions {} and {}{}, but is {}.{}",
                       suffix, halves(expected[suffix]), suffix, ahead,
                       ahead < keys.size() ? "" : " (past the end)", halves(keys[suffix]),
                       cause_of_wrong_key(keys[suffix], expected[suffix]));
}

std::string_view cause_of_wrong_ranks(const Input& input, const std::vector<std::uint32_t>& ranks,
                                      const std::vector<std::uint32_t>& expected) {
    const auto in_every_row = [&](const auto& holds) {
        for (std::size_t row = 0; row < ranks.size(); ++row) {
            if (!holds(row, input.suffixes[row])) {
                return false;
            }
        }
        return true;
    };
    if (in_every_row([&](auto, auto suffix) { return ranks[suffix] + 1 == expected[suffix]; })) {
        return " Every rank is 1 too low: they start at 1, since 0 is for the empty suffix.";
    }
    if (in_every_row([&](auto row, auto suffix) { return ranks[row] == expected[suffix]; })) {
        return " The ranks are still in the order of the rows: scatter them to their suffixes.";
    }
    return " Equal keys share a rank, and each new key's is 1 higher.";
}

Complaint explain_ranks(const Input& input, const Output& output) {
    const Output expected = solve_serially(input);
    for (std::size_t row = 0; row < input.suffixes.size(); ++row) {
        const std::uint32_t suffix = input.suffixes[row];
        if (output.ranks[suffix] == unwritten<std::uint32_t>) {
            return fmt::format("ranks[{}], for the key in row {}, was never written.", suffix, row);
        }
        if (output.ranks[suffix] != expected.ranks[suffix]) {
            return fmt::format("ranks[{}], for the key in row {}, should be {} but is {}.{}",
                               suffix, row, expected.ranks[suffix], output.ranks[suffix],
                               cause_of_wrong_ranks(input, output.ranks, expected.ranks));
        }
    }
    if (output.distinct_keys != expected.distinct_keys) {
        return fmt::format("The ranks are right, but the function returned {} for {}.",
                           output.distinct_keys, counted(expected.distinct_keys, "distinct key"));
    }
    return std::nullopt;
}

Complaint explain_repeated_suffix(const std::vector<std::uint32_t>& suffixes) {
    std::vector<bool> seen(suffixes.size());
    for (std::size_t row = 0; row < suffixes.size(); ++row) {
        if (seen[suffixes[row]]) {
            return fmt::format(
                "Suffix {} is in row {} and again in row {}, so another is missing. A sort can do "
                "that when its comparator is not a strict weak order; so can a scatter by ranks "
                "that are still tied.",
                suffixes[row], std::ranges::find(suffixes, suffixes[row]) - suffixes.begin(), row);
        }
        seen[suffixes[row]] = true;
    }
    return std::nullopt;
}

Complaint explain_suffixes(HostText text, const std::vector<std::uint32_t>& suffixes) {
    if (is_suffix_array(text, suffixes)) {
        return std::nullopt;
    }
    if (Complaint repeated = explain_repeated_suffix(suffixes)) {
        return repeated;
    }

    // Comparing neighbours letter by letter would be quadratic on repeats.
    const std::vector<std::uint32_t> expected = datasets::suffix_array(text);
    std::vector<std::uint32_t> right_row(text.size());
    for (std::uint32_t row = 0; row < text.size(); ++row) {
        right_row[expected[row]] = row;
    }
    if (right_row == suffixes) {
        return "This is each suffix's row. The suffix array is the inverse: each row's suffix.";
    }
    const auto below = std::ranges::is_sorted_until(
        suffixes, {}, [&](std::uint32_t suffix) { return right_row[suffix]; });
    const std::uint32_t above = *(below - 1);
    const std::size_t row = below - suffixes.begin();
    const bool share_many = shared_letters(text, above, *below) >= 8;
    return fmt::format("Rows {} and {} are out of order: they hold {} and {}. {}{}", row - 1, row,
                       named(text, above), named(text, *below),
                       reason_for_order(text, *below, above),
                       share_many ? " Does the sort stop before every tie is broken?" : "");
}

}  // namespace

std::string beginning_of(HostText text, std::size_t suffix, std::size_t length) {
    const HostText letters = text.subspan(suffix, std::min(length, text.size() - suffix));
    return {letters.begin(), letters.end()};
}

Complaint explain_shape(const Input& input, const Output& output) {
    const std::size_t size = input.text.size();
    const auto expect_size = [](std::size_t actual, std::size_t expected) -> Complaint {
        if (actual != expected) {
            return fmt::format("The output has {} entries instead of {}.", actual, expected);
        }
        return std::nullopt;
    };
    switch (input.task) {
        case Task::pairs:
            return expect_size(output.answers.size(), size * size);
        case Task::keys:
            return expect_size(output.keys.size(), size);
        case Task::ranks:
            return expect_size(output.ranks.size(), size);
        default:
            break;
    }
    for (std::size_t row = 0; row < output.suffixes.size(); ++row) {
        if (output.suffixes[row] == unwritten<std::uint32_t>) {
            return fmt::format(
                "Row {} of the suffix array holds no position: it was never written, or came from "
                "memory that was not. Is the array filled before it is sorted?",
                row);
        }
        if (output.suffixes[row] >= size) {
            return fmt::format(
                "Row {} of the suffix array holds {}, but the text has only {}. Positions start "
                "at 0, and the empty suffix has no row.",
                row, output.suffixes[row], counted(size, "letter"));
        }
    }
    return expect_size(output.suffixes.size(), size);
}

Complaint explain_difference(const Input& input, const Output& output) {
    switch (input.task) {
        case Task::pairs:
            return explain_pairs(input.text, output.answers);
        case Task::keys:
            return explain_keys(input, output.keys);
        case Task::ranks:
            return explain_ranks(input, output);
        default:
            return explain_suffixes(input.text, output.suffixes);
    }
}

Complaint explain_broken_rule(const Input& input, const Counters& counters) {
    // On a shorter text, an honest solution's fixed costs would hide what the counters mean.
    constexpr std::size_t shortest_judged = 2000;
    if (input.text.size() < shortest_judged || !counters.has(cuda_counter::launches)) {
        return std::nullopt;
    }
    const auto letters = static_cast<double>(input.text.size());
    const auto counter = [&](Counter which) {
        return static_cast<std::uint64_t>(counters.sum(which));
    };

    if (const auto copied = counter(cuda_counter::bytes_to_host);
        copied > 4096 + input.text.size() / 2) {
        return fmt::format(
            "Rule 1, \"The data stay on the device\": {} came back to the host for a text of {}. "
            "Copy back only counts, and leave the loops over suffixes to Thrust or to kernels.",
            counted(copied, "byte"), counted(input.text.size(), "letter"));
    }
    if (const auto threads = counter(cuda_counter::largest_launch); threads < 32) {
        return fmt::format(
            "Rule 2, \"The work is parallel\": the largest launch had {} for a text of {}. Use "
            "Thrust's algorithms with a device policy, or kernels with many threads.",
            counted(threads, "thread"), counted(input.text.size(), "letter"));
    }
    // Several times what log n rounds of a merge sort read, and far below n times a long repeat.
    const double most_read = 100 * letters * std::pow(std::log2(letters), 2);
    if (input.task == Task::doubling && counters.sum(cuda_counter::bytes_read) > most_read) {
        return fmt::format(
            "Rule 3, \"Doubling doubles\": sort_by_doubling() read {} for each letter of the text. "
            "It must not walk along suffixes, and each round must double the length.",
            counted(counter(cuda_counter::bytes_read) / input.text.size(), "byte"));
    }
    return std::nullopt;
}

}  // namespace strand::suffix_sort
