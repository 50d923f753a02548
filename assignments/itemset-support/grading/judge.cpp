#include "grader/harness/judge.hpp"

#include <algorithm>

#include "explain.hpp"
#include "grader/harness/spot_check.hpp"
#include "inputs.hpp"
#include "messages.hpp"
#include "serial.hpp"
#include "shortcuts.hpp"

namespace strand::itemsets {
namespace {

class ItemsetJudge final : public Judge<Input, Output> {
public:
    Input generate(const CaseSpec& spec) override { return generate_input(spec); }

    Input import(const CaseSpec& spec, std::vector<std::string>& warnings) override {
        return import_input(spec, warnings);
    }

    Output solve(const Input& input) override {
        Output output;
        if (input.task != Task::mine) {
            output.supports = count_supports(input.patterns, input.transactions);
            for (support_t& support : output.supports) {
                support += input.task == Task::kernel ? initial_support : 0;
            }
        } else if (auto levels = mine(input.transactions, input.min_support)) {
            output.levels = std::move(*levels);
        } else {
            refuse(input, Refusal::itemsets);
        }
        return output;
    }

    Complaint check_shape(const Input& input, const Output& output) override {
        return explain_shape(input, output);
    }

    Complaint compare(const Input& input, const Output& output) override {
        if (input.task != Task::mine) {
            return compare_supports(input, output.supports);
        }
        if (output.refusal == Refusal::candidates) {
            refuse(input, output.refusal);
        }
        const std::vector<Level>& expected = expected_levels(input);
        if (output.refusal != Refusal::none) {
            return "The supports were so high that far too many itemsets seemed frequent.";
        }
        return explain_levels(input, expected, output.levels);
    }

    Complaint check_rules(const Input& input, const Counters& counters) override {
        return explain_rules(input, counters);
    }

    std::vector<Input> shrink(const Input& input) override { return smaller_inputs(input); }

    std::string describe(const Input& input) override { return describe_input(input); }

    void render(const Input& input, const Output& output, const Settings& settings,
                std::ostream& out) override {
        if (output.refusal != Refusal::none) {
            refuse(input, output.refusal);
        }
        write_listing(input, output.levels, settings.text("show") == "commas" ? ", " : " ", out);
    }

    Workload workload(const Input& input) override {
        const auto transactions = static_cast<double>(input.transactions.size());
        const auto patterns = static_cast<double>(input.patterns.size());
        const auto row_bytes = static_cast<double>(row_bytes_for(input.item_count));
        return input.task == Task::mine ? Workload{transactions, "transactions"}
                                        : Workload{transactions * patterns, "tests",
                                                   (transactions + patterns) * row_bytes};
    }

    /// Beating count_supports() would prove little, so counting is compared with one core that
    /// uses bitmaps.
    double serial_seconds(const Input& input) override {
        const std::size_t sample = std::min<std::size_t>(input.transactions.size(), 8192);
        if (input.task == Task::mine || sample == 0) {
            return Judge::serial_seconds(input);
        }
        const Stopwatch watch;
        count_quickly(input, 0, sample);
        return watch.seconds() * static_cast<double>(input.transactions.size()) /
               static_cast<double>(sample);
    }

    /// Other miners take files, but nothing else counts given patterns.
    std::optional<Export> export_input(const Input& input, const fs::path& folder) override {
        if (input.task != Task::mine) {
            return std::nullopt;
        }
        const fs::path file = folder / "transactions.dat";
        harness::write_text(file, [&](std::ostream& out) {
            for (std::size_t row = 0; row < input.transactions.size(); ++row) {
                for (const item_t item : input.transactions[row]) {
                    out << item << ' ';
                }
                out << '\n';
            }
        });
        return Export{{file}, {{{"min_support", std::to_string(input.min_support)}}}};
    }

private:
    Complaint compare_supports(const Input& input, const std::vector<support_t>& supports) {
        constexpr std::size_t patterns_sampled = 2048;
        const std::size_t rows = input.transactions.size();
        const auto count_all = [&] {
            return explain_supports(input, count_quickly(input, 0, rows), supports);
        };
        const auto count_some = [&](std::span<const std::size_t> chosen) {
            Input part = input;
            part.patterns = {};
            std::vector<support_t> got;
            for (const std::size_t pattern : chosen) {
                part.patterns.push_back(input.patterns[pattern]);
                got.push_back(supports[pattern]);
            }
            // The likely cause of a difference shows only in all of them.
            return explain_supports(part, count_quickly(part, 0, rows), got) ? count_all()
                                                                             : std::nullopt;
        };
        return input.disguise == 0
                   ? count_all()
                   : spot_check_.check(input.disguise, {supports.begin(), supports.end()},
                                       patterns_sampled, count_some);
    }

    /// Timing mines one input many times, so the latest answer is kept.
    const std::vector<Level>& expected_levels(const Input& input) {
        if (input.min_support != mined_.min_support || input.transactions != mined_.transactions) {
            mined_levels_ = solve(input).levels;
            mined_ = input;
        }
        return mined_levels_;
    }

    Input mined_;
    std::vector<Level> mined_levels_;
    SpotCheck spot_check_;
};

}  // namespace
}  // namespace strand::itemsets

int main() {
    return strand::itemsets::ItemsetJudge().serve();
}
