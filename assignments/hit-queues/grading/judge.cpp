#include "grader/harness/judge.hpp"

#include <map>
#include <numeric>
#include <string>

#include "cases.hpp"
#include "explain.hpp"
#include "fresh_reads.hpp"
#include "peers/exchange.hpp"
#include "serial.hpp"
#include "timed_answers.hpp"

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
        Input whole = input;
        lay_out(whole);
        return serial::solve_originals(whole);
    }

    Complaint check_shape(const Input& input, const Output& output) override {
        return explain_shape(input, output);
    }

    Complaint compare(const Input& input, const Output& output) override {
        return input.layout.empty() ? explain_difference(input, solve(input), output)
                                    : compare_fresh_reads(input, output, spot_check_);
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
        const double bytes = static_cast<double>(input.reads.items.size()) * copies_in(input);
        if (input.task != Task::score_hits) {
            return {static_cast<double>(input.laid_out_reads()), "reads", bytes};
        }
        double cells = 0;
        for (const Hit& hit : input.hits.items) {
            cells += band_width * input.reads[hit.string_id / 2].size();
        }
        return {cells * copies_in(input), "cells", bytes};
    }

    double serial_seconds(const Input& input) override {
        if (input.layout.empty()) {
            return Judge::serial_seconds(input);
        }
        std::vector<std::size_t> first(std::min(input.layout.size(), 4 * sample_size(input)));
        std::iota(first.begin(), first.end(), 0);
        Input part = input;
        lay_out(part, first);
        const Stopwatch watch;
        serial::solve_originals(part);
        return watch.seconds() * input.laid_out_reads() / part.reads.size();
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
    /// The repeats of a timed case have the same originals, which are made once.
    const Input& originals_of(CaseSpec spec) {
        spec.repeat = 0;
        spec.salt = 0;
        const auto [entry, is_new] = originals_.try_emplace(wire::to_bytes(spec));
        if (is_new) {
            entry->second = generate_originals(spec);
        }
        return entry->second;
    }

    std::map<std::string, Input> originals_;
    SpotCheck spot_check_;
};

}  // namespace
}  // namespace strand::aligner

int main() {
    return strand::aligner::HitQueuesJudge().serve();
}
