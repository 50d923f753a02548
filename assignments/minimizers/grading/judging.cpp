#include "minimizers/grading/judging.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "grader/harness/judge.hpp"
#include "grader/harness/spot_check.hpp"
#include "grader/support/text.hpp"
#include "minimizers/grading/inputs.hpp"
#include "minimizers/grading/serial.hpp"

namespace strand::minimizers {
namespace {

class MinimizerJudge : public Judge<Input, Output> {
public:
    explicit MinimizerJudge(Rubric rubric) : rubric_(std::move(rubric)) {}

    Input generate(const CaseSpec& spec) override { return generate_input(spec); }

    Input import(const CaseSpec& spec, std::vector<std::string>& warnings) override {
        if (rubric_.optional_task.empty()) {
            return import_input(spec, warnings);
        }
        const std::string task =
            spec.settings.choice("task", {Input().task, rubric_.optional_task});
        CaseSpec rest = spec;
        rest.settings.values.erase("task");
        Input input = import_input(rest, warnings);
        input.task = task;
        return input;
    }

    Input import_in_pieces(const CaseSpec& spec, std::vector<std::string>& warnings,
                           Pieces<Input>& pieces) override {
        return import_input(spec, warnings, &pieces);
    }

    Output solve(const Input& input) override { return right_answer(input); }

    Complaint check_shape(const Input& input, const Output& output) override {
        return rubric_.stages.contains(input.task) ? std::nullopt
                                                   : check_lists_shape(input, output);
    }

    Complaint compare(const Input& input, const Output& output) override {
        constexpr std::uint64_t most_bases_solved = 16'000'000;
        constexpr std::size_t blocks_sampled = 32;
        if (rubric_.stages.contains(input.task)) {
            return rubric_.stages.at(input.task)(input, output);
        }
        if (input.layout.empty() || total_bases(input) <= most_bases_solved) {
            return compare_lists(input, output);
        }
        return spot_check_.check(
            input.layout.seed.value_or(0) ^ std::hash<std::string>()(describe_input(input)),
            output.digests, blocks_sampled,
            [&](auto places) { return compare_blocks(input, output, places); });
    }

    Complaint check_rules(const Input& input, const Counters& counters) override {
        return rubric_.check_rules(input, counters);
    }

    Complaint find_doubt(const Input& input, const Counters& counters) override {
        return rubric_.find_doubt != nullptr ? rubric_.find_doubt(input, counters) : std::nullopt;
    }

    std::vector<Input> shrink(const Input& input) override { return smaller_inputs(input); }

    std::string describe(const Input& input) override { return describe_input(input); }

    void render(const Input& /*input*/, const Output& output, const Settings& /*settings*/,
                std::ostream& out) override {
        write_lists(output.lists, out);
    }

    Workload workload(const Input& input) override {
        const auto bases = static_cast<double>(total_bases(input));
        return {bases, "bases", bases};
    }

    /// A layout's time is scaled up from that of the reads whose lengths it repeats.
    double serial_seconds(const Input& input) override {
        const std::size_t copies =
            input.layout.empty() ? 1 : input.layout.order.size() / input.layout.blocks.size();
        const Stopwatch watch;
        solve_serially(input.reads, {0, input.reads.size()}, input.parameters);
        return watch.seconds() * static_cast<double>(copies);
    }

    std::optional<Export> export_input(const Input& input, const fs::path& folder) override {
        const Reads reads = input.layout.empty() ? input.reads : lay_out(input.reads, input.layout);
        const fs::path file = folder / "reads.fa";
        harness::write_text(file, [&](std::ostream& out) {
            for (std::size_t read = 0; read < reads.size(); ++read) {
                out << '>' << read << '\n' << spell(reads[read]) << '\n';
            }
        });
        return Export{{file},
                      {{{"k", std::to_string(input.parameters.k)},
                        {"modulus", std::to_string(input.parameters.modulus)}}}};
    }

private:
    Rubric rubric_;
    SpotCheck spot_check_;
};

std::size_t longest_read(const Reads& reads) {
    std::size_t longest = 0;
    for (std::size_t read = 0; read < reads.size(); ++read) {
        longest = std::max(longest, reads[read].size());
    }
    return longest;
}

Finding check_cover(std::size_t read_count, std::span<const Range> ranges,
                    const std::string& noun) {
    std::size_t covered = 0;
    for (std::size_t part = 0; part < ranges.size(); ++part) {
        const auto [begin, end] = ranges[part];
        if (begin != covered) {
            return fmt::format(
                "The split is broken: {} {} begins at read {}, but should begin at "
                "{}, with no gap or overlap.",
                noun, part, begin, covered);
        }
        if (end < begin || end > read_count) {
            return fmt::format(
                "The split is broken: {} {} begins at read {} and ends at {}, which is {}.", noun,
                part, begin, end,
                end < begin ? "before it begins"
                            : "past the input's " + counted(read_count, "read"));
        }
        covered = end;
    }
    if (covered != read_count) {
        return fmt::format(
            "The split leaves out {}: the last {} ends at {}, but must end at the number of reads, "
            "{}. "
            "Reads that have no k-mers need a place too.",
            counted(read_count - covered, "read"), noun, covered, read_count);
    }
    return std::nullopt;
}

}  // namespace

int serve_judge(const Rubric& rubric) {
    return MinimizerJudge(rubric).serve();
}

bool has_work_for_all(const Input& input) {
    const std::uint64_t bases = total_bases(input);
    return bases >= 100'000 && 4 * longest_read(input.reads) * input.workers <= bases;
}

Finding check_split(const Input& input, std::span<const Range> ranges, const std::string& noun) {
    const Reads& reads = input.reads;
    if (Finding fault = check_cover(reads.size(), ranges, noun)) {
        return fault;
    }
    const std::uint32_t k = input.parameters.k;
    const std::uint64_t total = kmers_in(reads, {0, reads.size()}, k);
    const std::uint64_t fair = (total + ranges.size() - 1) / ranges.size();
    const std::uint64_t allowed = fair + count_kmers(longest_read(reads), k);
    const auto load = [&](Range range) { return kmers_in(reads, range, k); };
    const auto fullest = std::ranges::max_element(ranges, {}, load);
    if (load(*fullest) <= allowed) {
        return std::nullopt;
    }
    return fmt::format(
        "The split is uneven: {} {} holds {} % of the k-mers ({} of {}), and the others would wait "
        "for it. A fair share plus the longest read is {}. Cut by k-mers, not by reads or bases.",
        noun, fullest - ranges.begin(), (100 * load(*fullest) + total / 2) / total,
        with_commas(load(*fullest)), with_commas(total), with_commas(allowed));
}

}  // namespace strand::minimizers
