#include "explain.hpp"

#include <algorithm>
#include <bit>
#include <functional>

#include <fmt/format.h>

#include "grader/support/text.hpp"
#include "grader/technologies/cuda/counters.hpp"

namespace strand::itemsets {
namespace {

using Supports = std::vector<support_t>;
using Explanation = std::optional<std::string>;

/// Spells sets of items: by the names in a user's file, and otherwise by number.
class Names {
public:
    explicit Names(const Input& input) : names_(split(input.names, '\n')) {}

    void append(std::string& text, Items set, std::string_view separator) const {
        for (std::size_t place = 0; place < set.size(); ++place) {
            text += place > 0 ? separator : "";
            if (names_.empty()) {
                text += std::to_string(set[place]);
            } else {
                text += names_[set[place]];
            }
        }
    }

    [[nodiscard]] std::string braced(Items set) const {
        constexpr std::size_t shown = 16;
        std::string text = "{";
        append(text, set.first(std::min(set.size(), shown)), ", ");
        return text + (set.size() > shown ? ", ...}" : "}");
    }

private:
    std::vector<std::string_view> names_;
};

Items set_of(const Level& level, std::size_t width, std::size_t index) {
    return Items(level.items).subspan(index * width, width);
}

/// The bytes of a set's row, if they are few.
std::string row_of(const Input& input, Items set) {
    std::vector<unsigned> row(row_bytes_for(input.item_count));
    if (row.size() > 8 || input.task == Task::mine) {
        return "";
    }
    for (const item_t item : set) {
        row[item / 8] |= 1U << (item % 8);
    }
    std::string text;
    for (const unsigned byte : row) {
        text += fmt::format("{:02x} ", byte);
    }
    return text + " ";
}

// ---- Likely causes. Each is a mistake that would give every one of the supports that came. ----

using Test = std::function<bool(Items pattern, Items transaction)>;

bool test_gives(const Input& input, const Supports& got, const Test& test) {
    for (std::size_t pattern = 0; pattern < got.size(); ++pattern) {
        support_t support = 0;
        for (std::size_t index = 0; index < input.transactions.size(); ++index) {
            support += test(input.patterns[pattern], input.transactions[index]) ? 1 : 0;
        }
        if (support != got[pattern]) {
            return false;
        }
    }
    return true;
}

Explanation mistake_in_test(const Input& input, const Supports& got) {
    const auto is_in = [](Items set) {
        return [set](item_t item) { return std::ranges::binary_search(set, item); };
    };
    const auto ignoring = [&](const std::function<bool(item_t)>& ignored) {
        return test_gives(input, got, [&](Items pattern, Items transaction) {
            return std::ranges::all_of(
                pattern, [&](item_t item) { return ignored(item) || is_in(transaction)(item); });
        });
    };
    const Test reversed = [](Items pattern, Items transaction) {
        return std::ranges::includes(pattern, transaction);
    };
    if (test_gives(input, got, reversed)) {
        return "These are the counts of transactions that lie within the pattern. The test is the "
               "wrong way round.";
    }
    // The usual form of this mistake tests `transaction[byte] & pattern[byte]` against 0.
    const Test overlaps_in_each_byte = [&](Items pattern, Items transaction) {
        return std::ranges::all_of(pattern, [&](item_t item) {
            return std::ranges::any_of(pattern, [&](item_t other) {
                return other / 8 == item / 8 && is_in(transaction)(other);
            });
        });
    };
    const Test overlaps = [&](Items pattern, Items transaction) {
        return std::ranges::any_of(pattern, is_in(transaction));
    };
    if (test_gives(input, got, overlaps_in_each_byte) || test_gives(input, got, overlaps)) {
        return "These are the counts of transactions that hold some of the pattern's items. They "
               "must hold all.";
    }
    const std::size_t row_bytes = row_bytes_for(input.item_count);
    for (const std::size_t tail : {row_bytes % 4, row_bytes % 8, row_bytes % 16, std::size_t{1}}) {
        if (tail > 0 && ignoring([&](item_t item) { return item / 8 >= row_bytes - tail; })) {
            return fmt::format("These are the supports if the test skips the last {} of a row.",
                               tail == 1 ? "byte" : counted(tail, "byte"));
        }
    }
    if (ignoring([](item_t item) { return item % 8 == 7; })) {
        return "These are the supports if the test skips the top bit of each byte.";
    }
    return std::nullopt;
}

/// The most transactions, from the front or from the back, among which the supports are `got`.
std::optional<std::size_t> counted_part(const Input& input, const Supports& got, bool from_back) {
    const std::size_t count = input.transactions.size();
    Supports supports(got.size());
    std::optional<std::size_t> part;
    for (std::size_t taken = 1; taken < count; ++taken) {
        const Items transaction = input.transactions[from_back ? count - taken : taken - 1];
        for (std::size_t pattern = 0; pattern < got.size(); ++pattern) {
            supports[pattern] += std::ranges::includes(transaction, input.patterns[pattern]);
        }
        part = supports == got ? taken : part;
    }
    return part;
}

Explanation mistake_in_coverage(const Input& input, const Supports& got) {
    const std::size_t count = input.transactions.size();
    if (const auto part = counted_part(input, got, false)) {
        return fmt::format("These are the supports among only the first {} of {}.{}", *part,
                           counted(count, "transaction"),
                           input.task == Task::ranks
                               ? " Do the shares cover them all, and does every share reach rank 0?"
                               : "");
    }
    if (const auto part = counted_part(input, got, true)) {
        return fmt::format("These are the supports among only the last {} of {}.{}", *part,
                           counted(count, "transaction"),
                           input.task == Task::counter ? " Supports must add up over chunks." : "");
    }
    return std::nullopt;
}

/// `got` and `expected` are counts here, without what `supports` held before the call.
Explanation likely_cause(const Input& input, const Supports& expected, const Supports& got,
                         std::size_t first_wrong) {
    const auto all_are = [&](const std::function<support_t(support_t)>& wrong) {
        return std::ranges::equal(expected, got, {}, wrong);
    };
    if (input.task == Task::kernel && all_are([](support_t n) { return n - initial_support; })) {
        return "The counts are right, but they replace what supports held. Add them to it.";
    }
    if (got.size() < 4) {
        return std::nullopt;  // Nearly any mistake would fit so few numbers.
    }
    if (input.ranks > 1 && all_are([&](support_t n) { return n * input.ranks; })) {
        return fmt::format(
            "Every support is {} times too large, as if each rank counted all transactions.",
            input.ranks);
    }
    if (std::all_of(got.begin() + first_wrong, got.end(), std::logical_not())) {
        return first_wrong == 0 ? "Nothing was counted for any pattern. Does a kernel run?"
                                : "Nothing was counted for this or any later pattern. Do the "
                                  "grid, the copies and the reduction cover them all?";
    }
    constexpr std::size_t most_tests = 500'000;
    if (got.size() * input.transactions.size() <= most_tests) {
        const Explanation in_test = mistake_in_test(input, got);
        if (Explanation cause = in_test ? in_test : mistake_in_coverage(input, got)) {
            return cause;
        }
    }
    if (input.use == Use::reused && first_wrong >= got.size() / 3) {
        return "The first set of patterns was counted right. Does set_patterns() replace all that "
               "depends on the old ones, and set the supports to 0?";
    }
    if (input.use == Use::paired) {
        return "Two counters took turns. Does each keep its state in its own members?";
    }
    return std::nullopt;
}

std::string broken(std::string_view rule, const std::string& evidence) {
    return fmt::format("The handout's rule is \"{}\". {}", rule, evidence);
}

Explanation check_ranks(const Input& input, const Counters& counters) {
    const std::vector<double>& masks = counters.list(cuda_counter::devices);
    const std::vector<double>& uploads = counters.list(cuda_counter::bytes_to_device);
    const auto devices = static_cast<std::size_t>(
        std::clamp(counters.sum("device_count") / static_cast<double>(input.ranks), 1.0, 64.0));
    const std::size_t all_bytes = input.transactions.size() * row_bytes_for(input.item_count);
    for (std::size_t rank = 0; rank < std::min(masks.size(), uploads.size()); ++rank) {
        const auto mask = static_cast<std::uint64_t>(masks[rank]);
        if (const std::uint64_t others = mask & ~(std::uint64_t{1} << rank % devices)) {
            return broken("Rank r uses device r % device_count",
                          fmt::format("Of {}, rank {} ran a kernel on device {}, not {}.",
                                      counted(devices, "device"), rank, std::countr_zero(others),
                                      rank % devices));
        }
        if (input.rule == Rule::share && mask == 0) {
            return broken("The ranks share the transactions",
                          fmt::format("Rank {} ran no kernel.", rank));
        }
        if (input.rule == Rule::share && uploads[rank] >= static_cast<double>(all_bytes)) {
            return broken("The ranks share the transactions",
                          fmt::format("Rank {} copied {:.0f} bytes to its device, and all the "
                                      "transactions together are {}.",
                                      rank, uploads[rank], all_bytes));
        }
    }
    return std::nullopt;
}

}  // namespace

std::string describe_input(const Input& input) {
    const std::string transactions = counted(input.transactions.size(), "transaction");
    std::string text =
        input.task == Task::mine
            ? fmt::format("{} of {}, mined at a min_support of {}", transactions,
                          counted(input.item_count, "item"), input.min_support)
            : fmt::format("{} and {}, in rows of {}", counted(input.patterns.size(), "pattern"),
                          transactions, counted(row_bytes_for(input.item_count), "byte"));
    if (input.task != Task::kernel && input.chunk_rows > 0) {
        text += fmt::format(", in chunks of up to {}", input.chunk_rows);
    }
    if (input.ranks > 1) {
        text += fmt::format(", on {} ranks", input.ranks);
    }
    constexpr std::size_t most_shown = 12;
    if (input.patterns.size() + input.transactions.size() > most_shown || input.disguise != 0) {
        return text;
    }
    const Names names(input);
    const auto list = [&](std::string_view noun, const ItemLists& sets) {
        for (std::size_t index = 0; index < sets.size(); ++index) {
            text += fmt::format("\n{:>11} {}: {}{}", noun, index, row_of(input, sets[index]),
                                names.braced(sets[index]));
        }
    };
    list("pattern", input.patterns);
    list("transaction", input.transactions);
    return text;
}

Explanation explain_shape(const Input& input, const Output& output) {
    if (output.supports.size() != input.patterns.size()) {
        return fmt::format("{} came for {}.", counted(output.supports.size(), "support"),
                           counted(input.patterns.size(), "pattern"));
    }
    if (output.refusal != Refusal::none && !input.from_file) {
        return "The supports were so high that far too many itemsets seemed frequent.";
    }
    const auto is_unknown = [&](item_t item) { return item >= input.item_count; };
    for (std::size_t width = 1; width <= output.levels.size(); ++width) {
        const Level& level = output.levels[width - 1];
        if (level.items.size() != width * level.supports.size() ||
            std::ranges::any_of(level.items, is_unknown)) {
            return "The list of itemsets is damaged. The solution probably wrote over host memory "
                   "that is not its own.";
        }
    }
    return std::nullopt;
}

Explanation explain_supports(const Input& input, const Supports& expected, const Supports& got) {
    const support_t before = input.task == Task::kernel ? initial_support : 0;
    Supports counts = got;
    std::size_t wrong = 0;
    for (std::size_t pattern = 0; pattern < counts.size(); ++pattern) {
        counts[pattern] -= before;
        wrong += counts[pattern] != expected[pattern] ? 1 : 0;
    }
    if (wrong == 0) {
        return std::nullopt;
    }
    const std::size_t first = std::ranges::mismatch(expected, counts).in1 - expected.begin();
    const std::string sum = before == 0 ? ""
                                        : fmt::format(" ({} before the call, plus {})", before,
                                                      counted(expected[first], "transaction"));
    // The solution saw a disguised pattern under another number and with other items.
    const std::string which =
        input.disguise != 0
            ? fmt::format("A pattern of {}", counted(input.patterns[first].size(), "item"))
            : fmt::format("Pattern {}, {},", first, Names(input).braced(input.patterns[first]));
    const Explanation cause = likely_cause(input, expected, counts, first);
    return fmt::format("{} should have support {}{}, but has {}. Wrong: {} of {}.{}{}", which,
                       before + expected[first], sum, got[first], with_commas(wrong),
                       counted(got.size(), "support"), cause ? "\n" : "", cause.value_or(""));
}

Explanation explain_levels(const Input& input, const std::vector<Level>& expected,
                           const std::vector<Level>& got) {
    const Names names(input);
    const Level none;
    for (std::size_t width = 1; width <= std::max(expected.size(), got.size()); ++width) {
        const Level& right = width <= expected.size() ? expected[width - 1] : none;
        const Level& came = width <= got.size() ? got[width - 1] : none;
        const std::size_t count = std::max(right.supports.size(), came.supports.size());
        for (std::size_t index = 0; index < count; ++index) {
            const Items wanted =
                index < right.supports.size() ? set_of(right, width, index) : Items();
            const Items listed =
                index < came.supports.size() ? set_of(came, width, index) : Items();
            if (std::ranges::equal(wanted, listed)) {
                if (right.supports[index] != came.supports[index]) {
                    return fmt::format("Itemset {} should have support {}, but has {}.",
                                       names.braced(wanted), right.supports[index],
                                       came.supports[index]);
                }
            } else if (listed.empty() ||
                       (!wanted.empty() && std::ranges::lexicographical_compare(wanted, listed))) {
                return fmt::format("Itemset {} has support {}, but was counted below {}.",
                                   names.braced(wanted), right.supports[index], input.min_support);
            } else {
                return fmt::format("Itemset {} has a support below {}, but was counted {} times.",
                                   names.braced(listed), input.min_support, came.supports[index]);
            }
        }
    }
    return std::nullopt;
}

Explanation explain_rules(const Input& input, const Counters& counters) {
    if (!counters.has(cuda_counter::launches)) {
        return std::nullopt;
    }
    const std::size_t row_bytes = row_bytes_for(input.item_count);
    const auto transactions = static_cast<double>(input.transactions.size());
    const double all_bytes = transactions * static_cast<double>(row_bytes);
    constexpr std::size_t warp = 32;
    if (input.patterns.size() >= warp && input.transactions.size() >= warp) {
        constexpr std::string_view rule = "Kernels do the counting, with many threads";
        const double downloaded = counters.sum(cuda_counter::bytes_to_host);
        if (const double read = counters.sum(cuda_counter::bytes_read); read < transactions) {
            return broken(rule, fmt::format("They read {:.0f} bytes, for {:.0f} transactions.",
                                            read, transactions));
        }
        if (counters.sum(cuda_counter::largest_launch) < warp) {
            return broken(rule, "No launch had as many threads as a warp.");
        }
        if (input.task == Task::kernel &&
            downloaded >= all_bytes + static_cast<double>(input.patterns.size() * row_bytes)) {
            return broken(rule, fmt::format("add_supports() copied {:.0f} bytes to the host, as "
                                            "many as all its input.",
                                            downloaded));
        }
    }
    if (const double peak = counters.sum(cuda_counter::peak_bytes);
        input.rule == Rule::memory && peak >= all_bytes) {
        return broken("The counter does not keep old chunks",
                      fmt::format("It held {:.0f} bytes of device memory, and all chunks together "
                                  "are {:.0f}.",
                                  peak, all_bytes));
    }
    return input.task == Task::ranks ? check_ranks(input, counters) : std::nullopt;
}

void write_listing(const Input& input, const std::vector<Level>& levels, std::string_view separator,
                   std::ostream& out) {
    const Names names(input);
    std::string line;
    for (std::size_t width = 1; width <= levels.size(); ++width) {
        const Level& level = levels[width - 1];
        for (std::size_t index = 0; index < level.supports.size(); ++index) {
            line.clear();
            names.append(line, set_of(level, width, index), separator);
            out << line.append(" (").append(std::to_string(level.supports[index])).append(")\n");
        }
    }
}

}  // namespace strand::itemsets
