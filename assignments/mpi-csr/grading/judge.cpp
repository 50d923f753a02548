// What mpi-csr adds to the shared judge: three stages, and the rules about who gets which bytes.
#include <fmt/format.h>

#include <algorithm>

#include "grader/support/text.hpp"
#include "grader/technologies/mpi/counters.hpp"
#include "minimizers/grading/judging.hpp"
#include "minimizers/grading/serial.hpp"

namespace strand::minimizers {
namespace {

Finding check_broadcast(const Input& input, const Output& output) {
    const auto [k, modulus] = input.parameters;
    for (int rank = 0; rank < input.workers; ++rank) {
        Column got = output.column(fmt::format("parameters {}", rank));
        got.resize(2);
        if (got != Column{k, modulus}) {
            return fmt::format(
                "Rank {} returned k = {} and modulus = {}, but the root has k = {} "
                "and modulus = {}.",
                rank, got[0], got[1], k, modulus);
        }
    }
    return std::nullopt;
}

Finding check_plan(const Input& input, const Output& output) {
    const Column read_counts = output.column("read_counts");
    if (std::ssize(read_counts) != input.workers) {
        return fmt::format(
            "read_counts has size {}, but there are {}. A rank with no reads gets "
            "a count of 0.",
            read_counts.size(), counted(input.workers, "rank"));
    }
    std::vector<Range> ranges;
    for (const std::uint64_t count : read_counts) {
        const std::size_t begin = ranges.empty() ? 0 : ranges.back().end;
        ranges.push_back({begin, begin + count});
    }
    if (Finding fault = check_split(input, ranges, "rank")) {
        return fault;
    }
    std::map<std::string, Column> expected;
    for (const auto [begin, end] : ranges) {
        expected["read_displacements"].push_back(begin);
        expected["base_counts"].push_back(input.reads.offsets[end] - input.reads.offsets[begin]);
        expected["base_displacements"].push_back(input.reads.offsets[begin]);
    }
    for (const auto& [name, column] : expected) {
        if (const Finding fault = compare_columns(name, column, output.column(name))) {
            return "For the plan's own read_counts, " + *fault;
        }
    }
    return std::nullopt;
}

Finding check_scatter(const Input& input, const Output& output) {
    for (int rank = 0; rank < input.workers; ++rank) {
        const auto [begin, end] = uneven_part(input.reads.size(), rank, input.workers);
        Reads share;
        for (std::size_t read = begin; read < end; ++read) {
            share.push_back(input.reads[read]);
        }
        const std::string who = fmt::format("Rank {} gets {} from read {} on", rank,
                                            counted(end - begin, "read"), begin);
        if (const Finding fault =
                compare_columns("offsets", {share.offsets.begin(), share.offsets.end()},
                                output.column(fmt::format("offsets {}", rank)))) {
            return fmt::format(
                "{}: its {} A share has one more offset than reads, and they count "
                "from the share's own first base.",
                who, *fault);
        }
        if (const Finding fault =
                compare_columns("values", {share.values.begin(), share.values.end()},
                                output.column(fmt::format("values {}", rank)))) {
            return fmt::format("{}: its {} Check the counts, displacements and datatype.", who,
                               *fault);
        }
    }
    return std::nullopt;
}

/// The least that others must send back: far below any encoding of their lists.
double least_result_bytes(const Input& input) {
    const MinimizerLists lists = right_answer(input).lists;
    const std::uint64_t kmers = kmers_in(input.reads, {0, input.reads.size()}, input.parameters.k);
    const std::uint64_t kept = lists.values.size();
    return static_cast<double>(std::min(kept, kmers - kept)) / 32;
}

Finding check_rules(const Input& input, const Counters& counters) {
    const std::size_t ranks = input.workers;
    if (input.task != "find" || ranks == 1 || !counters.has(mpi_counter::bytes) ||
        !input.layout.empty() || !has_work_for_all(input)) {
        return std::nullopt;
    }
    const std::vector<double>& bytes = counters.list(mpi_counter::bytes);
    if (bytes.size() != ranks * ranks) {
        throw std::logic_error("the bytes between the ranks were not all counted");
    }
    double from_root = 0;
    double to_root = 0;
    for (std::size_t other = 1; other < ranks; ++other) {
        from_root += bytes[other];
        to_root += bytes[other * ranks];
    }
    const auto in_words = [](double number) {
        return counted(static_cast<std::uint64_t>(number), "byte");
    };
    // Half of the k-mers at two bits each is an eighth of a byte a k-mer; ask for half of that.
    const auto kmers =
        static_cast<double>(kmers_in(input.reads, {0, input.reads.size()}, input.parameters.k));
    if (from_root < kmers / 16 || to_root < least_result_bytes(input)) {
        return fmt::format(
            "Rule 1 is \"the other ranks find their share of the minimizers\", but for {} the root "
            "sent them {} and got {} back.",
            counted(input.reads.values.size(), "base"), in_words(from_root), in_words(to_root));
    }
    const auto input_bytes =
        static_cast<double>(input.reads.values.size() + 2 * sizeof(offset_t) * input.reads.size());
    if (from_root > 1.5 * input_bytes) {
        return fmt::format(
            "Rule 2 is \"send each read only to the rank that works on it\", but the root sent {} "
            "for {}. Scatter the reads instead of broadcasting them.",
            in_words(from_root), counted(input.reads.values.size(), "base"));
    }
    return std::nullopt;
}

}  // namespace
}  // namespace strand::minimizers

int main() {
    using namespace strand::minimizers;
    return serve_judge({.stages = {{"broadcast", check_broadcast},
                                   {"plan", check_plan},
                                   {"scatter", check_scatter}},
                        .check_rules = check_rules});
}
