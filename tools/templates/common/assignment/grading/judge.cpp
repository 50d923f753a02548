// Makes the inputs and judges the outputs. It is trusted, and never runs a solution's code.
#include "grader/harness/judge.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <limits>

#include "datasets/cells.hpp"
#include "datasets/line_reader.hpp"
#include "datasets/random.hpp"
#include "grader/support/text.hpp"
#include "messages.hpp"
#include "rules.hpp"

namespace strand {
namespace {

constexpr Number largest_number = std::numeric_limits<Number>::max();
constexpr std::size_t most_numbers = 100'000'000;

void read_numbers(const std::string& file, std::vector<Number>& numbers) {
    datasets::LineReader lines(file);
    while (const auto line = lines.next_line()) {
        const std::string_view text = datasets::trim_cell(*line);
        if (text.empty()) {
            continue;
        }
        const Number number = parse_number<Number>(text).value_or(0);
        if (number == 0) {
            lines.fail(
                fmt::format("{} is not a whole number from 1 to {}; write one a line, in "
                            "digits alone",
                            datasets::in_quotes(text), largest_number));
        }
        if (numbers.size() == most_numbers) {
            lines.fail(
                fmt::format("the limit is {}; split the input", counted(most_numbers, "number")));
        }
        numbers.push_back(number);
    }
}

class CountJudge : public Judge<Input, Output> {
public:
    Input generate(const CaseSpec& spec) override {
        const Settings& settings = spec.settings;
        settings.allow_only({"task", "count", "largest"});
        const bool is_range = settings.choice("task", {"all", "range"}) == "range";
        const auto largest = settings.integer("largest", largest_number, 1, largest_number);
        // Each repeat of a timed case gets other numbers, so remembering answers gains nothing.
        datasets::Random random(spec.seed ^ spec.salt, std::to_string(spec.repeat));
        std::vector<Number> numbers(settings.integer("count", 0, 0, most_numbers));
        for (Number& number : numbers) {
            number = random.between(1, largest);
        }
        return {is_range ? Task::range : Task::all, spec.workers, std::move(numbers)};
    }

    Input import(const CaseSpec& spec, std::vector<std::string>& warnings) override {
        spec.settings.allow_only({});
        Input input = {Task::all, spec.workers, {}};
        for (const std::string& file : spec.files) {
            read_numbers(file, input.numbers);
        }
        if (input.numbers.empty()) {
            warnings.emplace_back("the input holds no numbers.");
        }
        return input;
    }

    Output solve(const Input& input) override {
        Output output;
        std::ranges::transform(input.numbers, std::back_inserter(output.counts), count_one);
        return output;
    }

    Complaint check_shape(const Input& input, const Output& output) override {
        if (output.counts.size() != input.numbers.size()) {
            return fmt::format("Expected {}, one for each number, but got {}.",
                               counted(input.numbers.size(), "count"), output.counts.size());
        }
        return std::nullopt;
    }

    Complaint compare(const Input& input, const Output& output) override {
        const Output right = solve(input);
        const auto [expected, got] = std::ranges::mismatch(right.counts, output.counts);
        if (expected == right.counts.end()) {
            return std::nullopt;
        }
        const auto index = expected - right.counts.begin();
        return fmt::format("At index {}: {} takes {}, but the solution says {}.", index,
                           input.numbers[index], counted(*expected, "step"), *got);
    }

    Complaint check_rules(const Input& input, const Counters& counters) override {
        return broken_rule(input, counters);
    }

    std::vector<Input> shrink(const Input& input) override {
        const std::vector<Number>& numbers = input.numbers;
        std::vector<Input> smaller;
        const auto add = [&](std::vector<Number> others) {
            if (others != numbers) {
                smaller.push_back({input.task, input.workers, std::move(others)});
            }
        };
        if (!numbers.empty()) {
            const auto middle = numbers.begin() + std::ssize(numbers) / 2;
            add({numbers.begin(), middle});
            add({middle, numbers.end()});
            add({numbers.begin(), numbers.end() - 1});
            add(std::vector<Number>(numbers.size(), 2));
        }
        return smaller;
    }

    std::string describe(const Input& input) override {
        constexpr std::size_t most_shown = 12;
        if (input.numbers.size() > most_shown) {
            return counted(input.numbers.size(), "number");
        }
        return fmt::format("numbers = [{}]", fmt::join(input.numbers, ", "));
    }

    void render(const Input& input, const Output& output, const Settings& /*settings*/,
                std::ostream& out) override {
        for (std::size_t i = 0; i < input.numbers.size(); ++i) {
            out << input.numbers[i] << ' ' << output.counts[i] << '\n';
        }
    }

    Workload workload(const Input& input) override {
        return {static_cast<double>(input.numbers.size()), "numbers"};
    }
};

}  // namespace
}  // namespace strand

int main() {
    return strand::CountJudge().serve();
}
