#include "grader/harness/judge.hpp"

#include <map>
#include <string>

#include "cases.hpp"
#include "explain.hpp"
#include "peers/exchange.hpp"
#include "serial.hpp"

namespace strand::aligner {
namespace {

/// How many times over a layout uses the original reads.
double copies_in(const Input& input) {
    return input.layout.empty() ? 1
                                : static_cast<double>(input.laid_out_reads()) / input.reads.size();
}

class HitQueuesJudge : public Judge<Input, Output> {
public:
    Input generate(const CaseSpec& spec) override {
        Input input = spec.settings.has("copies") ? originals_of(spec) : generate_originals(spec);
        choose_layout(spec, input);
        trim_pool(input);
        return input;
    }

    Input import(const CaseSpec& spec, std::vector<std::string>& warnings) override {
        return import_files(spec, warnings);
    }

    Output solve(const Input& input) override {
        if (input.task == Task::drill) {
            Output output;
            output.report = expected_report(input.drill, input.options);
            return output;
        }
        return input.layout.empty() ? serial::solve_originals(input)
                                    : serial::lay_out(input, solved(input).output);
    }

    Complaint check_shape(const Input& input, const Output& output) override {
        return explain_shape(input, output);
    }

    Complaint compare(const Input& input, const Output& output) override {
        return explain_difference(input, solve(input), output);
    }

    Complaint check_rules(const Input& input, const Counters& counters) override {
        return broken_rule(input, counters);
    }

    std::vector<Input> shrink(const Input& input) override { return smaller_inputs(input); }

    std::string describe(const Input& input) override { return describe_input(input); }

    void render(const Input& input, const Output& output, const Settings& /*settings*/,
                std::ostream& out) override {
        write_table(input, output, out);
    }

    Workload workload(const Input& input) override {
        if (input.task != Task::score_hits) {
            return {static_cast<double>(input.laid_out_reads()), "reads"};
        }
        double cells = 0;
        for (const Hit& hit : input.hits.items) {
            cells += band_width * input.reads[hit.string_id / 2].size();
        }
        return {cells * copies_in(input), "cells"};
    }

    double serial_seconds(const Input& input) override {
        return solved(input).seconds * copies_in(input);
    }

    std::optional<Export> export_input(const Input& input, const fs::path& folder) override {
        return input.task == Task::score_hits ? std::optional(export_hits(input, folder))
                                              : std::nullopt;
    }

    Complaint compare_text(const Input& input, const CaseSpec& /*exported*/,
                           const std::string& answer) override {
        return compare_peers_scores(input, answer);
    }

private:
    struct Solved {
        Output output;
        double seconds = 0;
    };

    /// The repeats of a timed case differ only in layout, so the rest is made once.
    const Input& originals_of(CaseSpec spec) {
        spec.repeat = 0;
        const auto [entry, is_new] = originals_.try_emplace(wire::to_bytes(spec));
        if (is_new) {
            entry->second = generate_originals(spec);
        }
        return entry->second;
    }

    /// Likewise it is solved once.
    const Solved& solved(const Input& input) {
        const Options& options = input.options;
        const std::string key = wire::to_bytes(input.reads) + wire::to_bytes(input.hits) +
                                wire::to_bytes(std::vector<int>{
                                    static_cast<int>(input.task), static_cast<int>(options.scheme),
                                    options.paired, options.threshold, options.max_fragment});
        const auto [entry, is_new] = solved_.try_emplace(key);
        if (is_new) {
            const Stopwatch watch;
            entry->second.output = serial::solve_originals(input);
            entry->second.seconds = watch.seconds();
        }
        return entry->second;
    }

    std::map<std::string, Input> originals_;
    std::map<std::string, Solved> solved_;
};

}  // namespace
}  // namespace strand::aligner

int main() {
    return strand::aligner::HitQueuesJudge().serve();
}
