// What mpi-csr adds to the shared judge: three stages, and the rules about who gets which bytes.
#include <fmt/format.h>

#include <algorithm>

#include "grader/support/text.hpp"
#include "grader/technologies/mpi/counters.hpp"
#include "minimizers/grading/inputs.hpp"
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

/// How much of each thing the solution got or had to find.
struct Amounts {
    double bases = 0;
    double reads = 0;
    double kmers = 0;
    double kept = 0;
};

/// Of a layout's random bases, the share that is kept is scaled up from its first block.
Amounts amounts_in(const Input& input) {
    const Reads sample =
        input.layout.empty() ? input.reads : lay_out_block(input.reads, input.layout, 0);
    const Range all = {0, sample.size()};
    const std::uint32_t k = input.parameters.k;
    const auto number = [](std::uint64_t count) { return static_cast<double>(count); };
    const double share = number(solve_serially(sample, all, input.parameters).values.size()) /
                         std::max(1.0, number(kmers_in(sample, all, k)));
    const double reads = number(total_reads(input));
    const double kmers = number(kmers_in(input.reads, {0, input.reads.size()}, k)) * reads /
                         number(input.reads.size());
    return {number(total_bases(input)), reads, kmers, share * kmers};
}

std::string in_words(double number, const char* noun) {
    return counted(static_cast<std::uint64_t>(number), noun);
}

Finding check_bytes(const Input& input, const std::vector<double>& bytes) {
    const std::size_t ranks = input.workers;
    if (bytes.size() != ranks * ranks) {
        throw std::logic_error("the bytes between the ranks were not all counted");
    }
    double from_root = 0;
    double to_root = 0;
    std::vector<double> received(ranks - 1);
    for (std::size_t other = 1; other < ranks; ++other) {
        from_root += bytes[other];
        to_root += bytes[other * ranks];
        for (std::size_t from = 0; from < ranks; ++from) {
            received[other - 1] += bytes[from * ranks + other];
        }
    }
    const auto [bases, reads, kmers, kept] = amounts_in(input);
    // Half of the k-mers at two bits each is an eighth of a byte a k-mer; ask for half of that.
    // What must come back is far below any encoding of their lists.
    if (from_root < kmers / 16 || to_root < std::min(kept, kmers - kept) / 32) {
        return fmt::format(
            "Rule 1 is \"the other ranks find their share of the minimizers\", but for {} the root "
            "sent them {} and got {} back.",
            in_words(bases, "base"), in_words(from_root, "byte"), in_words(to_root, "byte"));
    }
    const double offset_bytes = 2 * sizeof(offset_t) * reads;
    if (from_root > 1.5 * (bases + offset_bytes)) {
        return fmt::format(
            "Rule 2 is \"send each read only to the rank that works on it\", but the root sent {} "
            "for {}. Scatter the reads instead of broadcasting them.",
            in_words(from_root, "byte"), in_words(bases, "base"));
    }
    // Ranks may pass shares on, as in a tree, and may all get the offsets and the lists. Even so,
    // the one at the end of the line gets no bases but its own.
    const double least = std::ranges::min(received);
    if (least > 1.35 * bases / static_cast<double>(ranks - 1) + 2 * offset_bytes + 8 * kept) {
        return fmt::format(
            "Rule 2 is \"send each read only to the rank that works on it\", but for {} each of "
            "the other {} got at least {}. Passing all reads from rank to rank is a broadcast too.",
            in_words(bases, "base"), counted(ranks - 1, "rank"), in_words(least, "byte"));
    }
    return std::nullopt;
}

bool has_rules(const Input& input) {
    return input.task == "find" && input.workers > 1 && has_work_for_all(input);
}

/// Whether the other ranks together spent less than `share` of the root's CPU time outside MPI, and
/// less than `seconds_a_base`. Waiting uses none of that time, so a busy machine does not matter.
bool others_rested(const Input& input, const Counters& counters, double share,
                   double seconds_a_base) {
    constexpr double fewest_bases_that_tell = 10'000'000;
    const auto bases = static_cast<double>(total_bases(input));
    const double of_root = counters.list(mpi_counter::work_seconds).at(0);
    const double of_others = counters.sum(mpi_counter::work_seconds) - of_root;
    // No time at all comes from a clock with coarse steps.
    return bases >= fewest_bases_that_tell && of_others > 0 && of_others < share * of_root &&
           of_others < seconds_a_base * bases;
}

Finding check_rules(const Input& input, const Counters& counters) {
    if (!has_rules(input)) {
        return std::nullopt;
    }
    if (Finding fault = check_bytes(input, counters.list(mpi_counter::bytes))) {
        return fault;
    }
    if (others_rested(input, counters, 0.05, 0.03e-9)) {
        return "Rule 1 is \"the other ranks find their share of the minimizers\", but they spent "
               "too little time outside MPI even to read it. The root did all the work.";
    }
    return std::nullopt;
}

Finding find_doubt(const Input& input, const Counters& counters) {
    if (has_rules(input) && others_rested(input, counters, 0.1, 0.5e-9)) {
        return "On a large input, the root did over nine tenths of all work outside MPI. The other "
               "ranks' messages may be there only for show.";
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
                        .check_rules = check_rules,
                        .find_doubt = find_doubt});
}
