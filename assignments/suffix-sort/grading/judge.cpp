// Joins the texts, the serial solution and the explanations into the assignment's judge.
#include "grader/harness/judge.hpp"
#include "grader/harness/text_writer.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "explain.hpp"
#include "grader/support/errors.hpp"
#include "grader/support/text.hpp"
#include "serial.hpp"
#include "texts.hpp"

namespace strand::suffix_sort {
namespace {

/// The name of each Task in settings, and the function that it calls.
struct TaskName {
    std::string_view setting;
    std::string_view function;
};

constexpr std::array<TaskName, 6> task_names{{{"pairs", "compare_all_pairs"},
                                              {"comparison", "sort_by_comparison"},
                                              {"keys", "make_pair_keys"},
                                              {"ranks", "assign_ranks"},
                                              {"doubling", "sort_by_doubling"},
                                              {"fastest", "build_suffix_array"}}};

Task task_named(std::string_view name) {
    return static_cast<Task>(std::ranges::find(task_names, name, &TaskName::setting) -
                             task_names.begin());
}

/// The tasks whose output is a suffix array, which are the only ones fit for texts of any size.
Task sorting_task(const Settings& settings) {
    return task_named(settings.choice("task", {"fastest", "comparison", "doubling"}));
}

bool shows_suffixes(const Settings& settings) {
    return settings.choice("show", {"positions", "suffixes"}) == "suffixes";
}

std::string listed(const std::vector<std::uint32_t>& numbers) {
    std::string list;
    for (const std::uint32_t number : numbers) {
        list += " " + std::to_string(number);
    }
    return list;
}

class SuffixJudge : public Judge<Input, Output> {
public:
    Input generate(const CaseSpec& spec) override {
        const Settings& settings = spec.settings;
        settings.allow_only({"task", "prefix_length", "text", "length", "alphabet", "unit",
                             "period", "gap", "copies", "substitutions", "scramble",
                             "longest_repeat", "family"});
        const Task task =
            spec.timed ? sorting_task(settings)
                       : task_named(settings.choice("task", {"fastest", "pairs", "comparison",
                                                             "keys", "ranks", "doubling"}));
        return make_input(task, texts_.make(spec),
                          settings.integer("prefix_length", 1, 1, max_text_size + 1));
    }

    Input import(const CaseSpec& spec, std::vector<std::string>& warnings) override {
        spec.settings.allow_only({"task", "show"});
        shows_suffixes(spec.settings);  // A bad value is refused before the work, not after it.
        const Task task = sorting_task(spec.settings);
        if (spec.files.empty()) {
            throw InputError("there is no text to sort; name a genome with --input FILE");
        }
        Input input = make_input(task, read_text(spec.files, max_text_size));
        if (input.text.empty()) {
            warnings.emplace_back("the input has no letters, so its suffix array is empty");
        }
        return input;
    }

    Output solve(const Input& input) override { return solve_serially(input); }

    Complaint check_shape(const Input& input, const Output& output) override {
        return explain_shape(input, output);
    }

    Complaint compare(const Input& input, const Output& output) override {
        return explain_difference(input, output);
    }

    Complaint check_rules(const Input& input, const Counters& counters) override {
        return explain_broken_rule(input, counters);
    }

    /// Cuts ever smaller parts off either end. A periodic text stays periodic that way.
    std::vector<Input> shrink(const Input& input) override {
        const auto& text = input.text;
        std::vector<Input> smaller;
        std::size_t last_cut = 0;
        for (const std::size_t cut : {text.size() / 2, text.size() / 8, std::size_t{1}}) {
            if (cut > 0 && cut < text.size() && cut != last_cut) {
                smaller.push_back(
                    make_input(input.task, {text.begin(), text.end() - cut}, input.prefix_length));
                smaller.push_back(
                    make_input(input.task, {text.begin() + cut, text.end()}, input.prefix_length));
                last_cut = cut;
            }
        }
        return smaller;
    }

    std::string describe(const Input& input) override {
        constexpr std::size_t most_shown = 40;
        const std::size_t size = input.text.size();
        std::string text(task_names.at(static_cast<std::size_t>(input.task)).function);
        text += "() for a text of " + counted(size, "letter");
        if (size > 0) {
            text += ": " + beginning_of(input.text, 0, most_shown);
        }
        if (size > most_shown) {
            return text + "...";
        }
        if (input.task == Task::keys) {
            text += "\nlength: " + std::to_string(input.prefix_length);
            text += "\nranks:" + listed(input.ranks);
        } else if (input.task == Task::ranks) {
            text += "\nsorted_keys, as (high, low):";
            for (const std::uint64_t key : input.keys) {
                text += " (" + std::to_string(key >> 32) + ", " +
                        std::to_string(static_cast<std::uint32_t>(key)) + ")";
            }
            text += "\nsuffixes:" + listed(input.suffixes);
        }
        return text;
    }

    void render(const Input& input, const Output& output, const Settings& settings,
                std::ostream& out) override {
        constexpr std::size_t letters_shown = 20;
        const bool with_letters = shows_suffixes(settings);
        TextWriter text(out);
        for (const std::uint32_t suffix : output.suffixes) {
            text << suffix;
            if (with_letters) {
                text << '\t' << beginning_of(input.text, suffix, letters_shown);
            }
            text << '\n';
        }
    }

    Workload workload(const Input& input) override {
        const auto size = static_cast<double>(input.text.size());
        return {size, "bases", size * (1 + sizeof(std::uint32_t))};
    }

    /// The serial sort is linear, so a long text's time is scaled up from its start. That flatters
    /// it: the start fits the processor's caches better.
    double serial_seconds(const Input& input) override {
        constexpr std::size_t most_solved = 5'000'000;
        if (input.text.size() <= most_solved) {
            return Judge::serial_seconds(input);
        }
        const Input start =
            make_input(input.task, {input.text.begin(), input.text.begin() + most_solved});
        return Judge::serial_seconds(start) * static_cast<double>(input.text.size()) / most_solved;
    }

    std::optional<Export> export_input(const Input& input, const fs::path& folder) override {
        const fs::path file = folder / "text.fa";
        write_file(file, ">text\n" + std::string(input.text.begin(), input.text.end()) + "\n");
        return Export{{file}};
    }

private:
    TextMaker texts_;
};

}  // namespace
}  // namespace strand::suffix_sort

int main() {
    return strand::suffix_sort::SuffixJudge().serve();
}
