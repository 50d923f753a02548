#include "inputs.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_set>
#include <utility>

#include "datasets/baskets.hpp"
#include "datasets/transactions.hpp"
#include "grader/support/errors.hpp"
#include "grader/support/text.hpp"
#include "shortcuts.hpp"

namespace strand::itemsets {
namespace {

using datasets::Random;
using datasets::Transactions;

/// The value whose name is given under `key`. The names are in the order of the enumeration.
template <class Enumeration>
Enumeration pick(const Settings& settings, const std::string& key,
                 std::initializer_list<std::string_view> names) {
    return static_cast<Enumeration>(std::ranges::find(names, settings.choice(key, names)) -
                                    names.begin());
}

ItemLists as_lists(Transactions sets) {
    return {std::move(sets.items), std::move(sets.offsets)};
}

Transactions make_transactions(Random& random, const Settings& settings, std::size_t count,
                               std::uint32_t item_count) {
    if (!settings.has("basket")) {
        return uniform_transactions(random, count, item_count, settings.real("density", 0.5));
    }
    const std::int64_t mean_size = settings.integer("basket", 0, 1, 1000);
    return market_baskets(random, count, item_count, static_cast<double>(mean_size));
}

Transactions make_patterns(Random& random, const Settings& settings, std::size_t count,
                           const Transactions& transactions, std::uint32_t item_count) {
    const std::int64_t least = settings.integer("least", 1, 0, 1000);
    const std::size_t most =
        settings.integer("most", std::max<std::int64_t>(least, 4), least, 1000);
    const bool from_data = settings.choice("draw", {"occurring", "any"}) == "occurring";
    Transactions patterns = from_data && transactions.size() > 0
                                ? patterns_from(random, transactions, count, least, most)
                                : uniform_patterns(random, count, item_count, least, most);
    if (settings.choice("singles", {"no", "yes"}) == "yes") {
        for (item_t item = 0; item < item_count; ++item) {
            patterns.push_back({&item, 1});
        }
    }
    return patterns;
}

/// `count` different sets out of those that `draw(number)` gives. If they are too rare, the last
/// ones come as they are.
template <class Draw>
Transactions distinct_sets(std::size_t count, Draw draw) {
    constexpr int most_rounds = 30;
    Transactions sets;
    std::unordered_set<std::uint64_t> seen(2 * count);
    for (int round = 1; sets.size() < count; ++round) {
        const Transactions drawn = draw(count - sets.size());
        for (std::size_t index = 0; index < drawn.size(); ++index) {
            std::uint64_t fingerprint = 0;
            for (const item_t item : drawn[index]) {
                fingerprint += Random(item).next();
            }
            if (seen.insert(fingerprint).second || round == most_rounds) {
                sets.push_back(drawn[index]);
            }
        }
    }
    return sets;
}

Input make_input(const CaseSpec& spec) {
    const Settings& settings = spec.settings;
    settings.allow_only({"task", "items", "transactions", "density", "basket", "patterns", "least",
                         "most", "draw", "singles", "chunk", "feed", "use", "rule", "min_support"});
    Input input;
    input.task = pick<Task>(settings, "task", {"kernel", "counter", "ranks", "mine"});
    input.feed = pick<Feed>(settings, "feed", {"copied", "in-place", "mixed"});
    input.use = pick<Use>(settings, "use", {"once", "reused", "paired"});
    input.rule = pick<Rule>(settings, "rule", {"none", "memory", "share"});
    input.ranks = spec.workers;
    input.item_count = settings.integer("items", 8, 1, 8 * max_row_bytes);
    const std::int64_t count = settings.integer("transactions", 0, 0, 50'000'000);
    input.chunk_rows = settings.integer(
        "chunk", input.task == Task::mine ? 0 : std::max<std::int64_t>(count, 1), 1);
    input.min_support = parse_min_support(settings.text("min_support", "1"), count);

    Random random = spec.timed
                        ? Random(spec.seed ^ spec.salt, "repeat " + std::to_string(spec.repeat))
                        : Random(spec.seed);
    const auto sets = [&](std::size_t number, auto draw) {
        return spec.timed && input.task != Task::mine ? distinct_sets(number, draw) : draw(number);
    };
    Transactions transactions = sets(count, [&](std::size_t number) {
        return make_transactions(random, settings, number, input.item_count);
    });
    input.patterns =
        as_lists(sets(settings.integer("patterns", 0, 0, 10'000'000), [&](std::size_t number) {
            return make_patterns(random, settings, number, transactions, input.item_count);
        }));
    input.transactions = as_lists(std::move(transactions));
    input.disguise = spec.timed ? random.next() | 1 : 0;
    return input;
}

datasets::TransactionOptions reader_options(const Settings& settings) {
    datasets::TransactionOptions options;
    if (settings.has("separator")) {
        options.separator = ",;\t| "[pick<int>(settings, "separator",
                                               {"comma", "semicolon", "tab", "bar", "space"})];
    }
    if (settings.has("skip_lines")) {
        options.skip_lines = settings.integer("skip_lines", 0);
    }
    return options;
}

Input benchmark_from_file(CaseSpec spec) {
    if (spec.settings.text("task") != "mine") {
        throw InputError("a file of transactions can only be mined. Add --only mining.");
    }
    for (const char* of_generator : {"task", "items", "transactions", "basket"}) {
        spec.settings.values.erase(of_generator);
    }
    std::vector<std::string> warnings;
    return import_input(spec, warnings);
}

void refuse_if_foreseen(const Input& input) {
    if (const Refusal refusal = foresee_refusal(input); refusal != Refusal::none) {
        refuse(input, refusal);
    }
}

ItemLists without(const ItemLists& sets, std::size_t first, std::size_t last) {
    ItemLists rest = sets.slice(0, first);
    for (std::size_t index = last; index < sets.size(); ++index) {
        rest.push_back(sets[index]);
    }
    return rest;
}

/// The sets with only the items from `first` up to `last`, numbered from 0.
ItemLists with_items(const ItemLists& sets, item_t first, item_t last) {
    ItemLists narrow;
    for (std::size_t index = 0; index < sets.size(); ++index) {
        for (const item_t item : sets[index]) {
            if (item >= first && item < last) {
                narrow.items.push_back(item - first);
            }
        }
        narrow.offsets.push_back(narrow.items.size());
    }
    return narrow;
}

}  // namespace

Input generate_input(const CaseSpec& spec) {
    if (!spec.files.empty()) {
        return benchmark_from_file(spec);
    }
    Input input = make_input(spec);
    if (spec.timed && input.task == Task::mine) {
        refuse_if_foreseen(input);
    }
    return input;
}

support_t parse_min_support(std::string_view text, std::uint64_t transactions) {
    const auto refuse_because = [&](const std::string& reason) {
        return InputError("min_support=" + printable(text) + " is not allowed: " + reason + ".");
    };
    std::string_view number = trim(text);
    const bool is_percentage = number.ends_with('%');
    number = trim(number.substr(0, number.size() - (is_percentage ? 1 : 0)));

    // A percentage is `digits` / `whole`. Floating point would make 7% of 100 a little over 7.
    constexpr std::size_t most_decimals = 15;
    std::string digits(number);
    std::uint64_t whole = 100;
    if (const std::size_t point = digits.find('.');
        is_percentage && point != std::string::npos && digits.size() - point <= most_decimals + 1) {
        digits.erase(point, 1);
        for (std::size_t decimal = point; decimal < digits.size(); ++decimal) {
            whole *= 10;
        }
    }
    const auto value = parse_number<std::uint64_t>(digits);
    if (!value) {
        throw refuse_because(
            "give a number of transactions, such as 50, or a percentage, such as 0.5%");
    }
    if (*value == 0) {
        throw refuse_because("every set of items would be frequent. Give 1 or more");
    }
    if (!is_percentage) {
        return *value;
    }
    if (*value > whole) {
        throw refuse_because("give a percentage of at most 100%");
    }
    return std::max<support_t>(1, (__uint128_t{transactions} * *value + whole - 1) / whole);
}

Input import_input(const CaseSpec& spec, std::vector<std::string>& warnings) {
    const Settings& settings = spec.settings;
    settings.allow_only({"min_support", "separator", "skip_lines", "show"});
    if (spec.files.size() != 1) {
        throw InputError("itemset-support mines one file of transactions, but got " +
                         counted(spec.files.size(), "file") + ". Give --input once.");
    }
    // Mistakes in the settings show before a large file is read.
    const std::string min_support = settings.text("min_support", "1%");
    parse_min_support(min_support, 0);
    pick<int>(settings, "show", {"spaces", "commas"});

    const std::string& path = spec.files.front();
    datasets::TransactionFile file = datasets::read_transactions(path, reader_options(settings));
    warnings = file.warnings;
    Input input;
    input.task = Task::mine;
    input.from_file = true;
    input.ranks = spec.workers;
    input.item_count = file.names.size();
    input.transactions = as_lists(std::move(file.transactions));
    input.min_support = parse_min_support(min_support, input.transactions.size());
    for (const std::string& name : file.names) {
        input.names.append(name).push_back('\n');
    }

    if (input.min_support > input.transactions.size()) {
        warnings.push_back(path + " has " + counted(input.transactions.size(), "transaction") +
                           ", fewer than min_support, so no itemset is frequent");
    } else if (!settings.has("min_support")) {
        warnings.push_back("min_support is 1% (" + counted(input.min_support, "transaction") +
                           "); choose another with --set min_support=");
    }
    refuse_if_foreseen(input);
    return input;
}

void refuse(const Input& input, Refusal refusal) {
    constexpr MiningLimits limits;
    const std::string excess =
        refusal == Refusal::frequent_items ? counted(limits.frequent_items, "frequent item")
        : refusal == Refusal::itemsets     ? counted(limits.itemsets, "frequent itemset")
                                       : counted(limits.candidates, "candidate") + " of one size";
    throw InputError("a min_support of " + with_commas(input.min_support) + " in " +
                     counted(input.transactions.size(), "transaction") +
                     " is too low: it gives more than the limit of " + excess +
                     ". Raise it with --set min_support=, as a count or a percentage.");
}

std::vector<Input> smaller_inputs(const Input& input) {
    std::vector<Input> smaller;
    const auto variant = [&]() -> Input& {
        Input& copy = smaller.emplace_back(input);
        copy.rule = Rule::none;
        return copy;
    };
    // Either half of the sets goes; of a few sets, any one.
    const auto thin_out = [&](ItemLists Input::* member) {
        const ItemLists& sets = input.*member;
        const std::size_t step = sets.size() <= 4 ? 1 : (sets.size() + 1) / 2;
        for (std::size_t first = 0; first < sets.size() && sets.size() > 1; first += step) {
            variant().*member = without(sets, first, std::min(first + step, sets.size()));
        }
    };
    const auto keep_items = [&](item_t first, item_t last) {
        Input& narrow = variant();
        narrow.item_count = last - first;
        narrow.patterns = with_items(input.patterns, first, last);
        narrow.transactions = with_items(input.transactions, first, last);
    };
    // Most faults show on next to nothing, and under MPI each try is slow, so that comes first.
    constexpr std::size_t few = 5;
    if (input.patterns.size() > few && input.transactions.size() > few) {
        Input& tiny = variant();
        tiny.patterns = input.patterns.slice(0, few);
        tiny.transactions = input.transactions.slice(0, few);
        tiny.chunk_rows = std::min<std::size_t>(input.chunk_rows, 2);
    }
    thin_out(&Input::patterns);
    if (input.task == Task::mine && input.min_support > 2 && !input.from_file) {
        Input& half = variant();
        half.transactions = input.transactions.slice(0, input.transactions.size() / 2);
        half.min_support = (input.min_support + 1) / 2;
    }
    thin_out(&Input::transactions);
    if (input.item_count > 8 && !input.from_file) {
        const item_t middle = row_bytes_for(input.item_count) / 2 * 8;
        keep_items(0, middle);
        keep_items(middle, input.item_count);
    }
    if (input.chunk_rows > 1 && input.task != Task::kernel) {
        variant().chunk_rows = input.chunk_rows / 2;
    }
    return smaller;
}

}  // namespace strand::itemsets
