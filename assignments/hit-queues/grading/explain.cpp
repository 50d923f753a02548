#include "explain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "grader/support/text.hpp"
#include "grader/technologies/cuda/counters.hpp"
#include "serial.hpp"

namespace strand::aligner {
namespace {

using Complaint = std::optional<std::string>;

constexpr int poisoned_score = static_cast<int>(0xA5A5'A5A5);
constexpr std::string_view letters = "ACGTN";
constexpr const char* never_written = " It was never written.";

std::string spell(std::span<const Base> bases) {
    std::string text;
    for (const Base base : bases) {
        text += letters[base];
    }
    return text;
}

std::string spell_score(int score) {
    return score == no_score ? "no_score" : std::to_string(score);
}

std::string spell_position(std::uint32_t position) {
    return position == no_sink ? "no_sink" : std::to_string(position);
}

std::string spell(Alignment alignment) {
    return fmt::format("score {} at sink {}", spell_score(alignment.score),
                       spell_position(alignment.sink));
}

std::string spell_with_strand(Alignment alignment) {
    return alignment == Alignment{}
               ? "none"
               : fmt::format("{} on strand {}", spell(alignment), alignment.strand);
}

/// The index of the first difference between two lists of one length.
template <class T, class Same = std::equal_to<>>
std::optional<std::size_t> first_difference(const std::vector<T>& a, const std::vector<T>& b,
                                            Same same = {}) {
    const auto found = std::mismatch(a.begin(), a.end(), b.begin(), same).first;
    return found == a.end() ? std::nullopt : std::optional<std::size_t>(found - a.begin());
}

bool same_two(const BestTwo& a, const BestTwo& b) {
    return a.best == b.best && a.second == b.second;
}

const char* likely_cause(Alignment expected, Alignment got) {
    if (got.score == poisoned_score) {
        return never_written;
    }
    if (expected.exists() && expected.score == got.score) {
        return " The score is right: a sink is one past the last base, and a tie takes the lowest "
               "sink, then the forward strand.";
    }
    return "";
}

Complaint explain_best_scores(const Output& expected, const Output& output) {
    const auto read = first_difference(expected.best_scores, output.best_scores);
    if (!read) {
        return std::nullopt;
    }
    const int right = expected.best_scores[*read];
    const int got = output.best_scores[*read];
    const char* cause = " Strings 2r and 2r + 1 belong to read r.";
    if (got == poisoned_score) {
        cause = never_written;
    } else if (got < right) {
        cause = " An entry was missed, or another thread overwrote it with a lower score.";
    }
    return fmt::format("The best score of read {} is {}, expected {}.{}", *read, spell_score(got),
                       spell_score(right), cause);
}

std::string band_cause(const Input& input, const Hit& hit, Alignment expected, Alignment got) {
    const Bases string = input.string(hit.string_id);
    const Interval record = serial::record_at(input.genome, hit.location);
    if (const std::string cause = likely_cause(expected, got); !cause.empty()) {
        return cause;
    }
    if (!expected.exists()) {
        return " The string overhangs its record by more than 15 bases, so it has no alignment.";
    }
    if (got.score > expected.score && std::ranges::count(string, base_n) > 0) {
        return " The string holds an N, which matches nothing, not even N.";
    }
    if (hit.diagonal() - band_radius < record.begin ||
        hit.diagonal() + std::ssize(string) + band_radius > record.end) {
        return " The band reaches past an end of the record, where no path may go.";
    }
    return input.options.scheme == Scheme::affine
               ? " The band has 31 diagonals, and a gap of L bases costs 5 + 3L."
               : " The band has 31 diagonals.";
}

Complaint explain_hits(const Input& input, const Output& expected, const Output& output) {
    const auto slot = first_difference(expected.alignments, output.alignments);
    if (!slot) {
        return std::nullopt;
    }
    const Hit hit = input.hits.items[*slot];
    const Interval record = serial::record_at(input.genome, hit.location);
    return fmt::format(
        "Slot {} ({} on diagonal {}, in record [{}, {})) has {}, expected {}.{}", *slot,
        counted(input.reads[hit.string_id / 2].size(), "base"), hit.diagonal(), record.begin,
        record.end, spell(output.alignments[*slot]), spell(expected.alignments[*slot]),
        band_cause(input, hit, expected.alignments[*slot], output.alignments[*slot]));
}

const char* window_cause(Interval window, Alignment expected, Alignment got) {
    if (got.score > expected.score) {
        return " No path may leave the window, and in its first column i bases cost a gap of i.";
    }
    if (expected.sink == window.end && got.sink < window.end) {
        return " The window's end is a sink too: n bases have n + 1 sinks.";
    }
    return likely_cause(expected, got);
}

Complaint explain_mates(const Input& input, const Output& expected, const Output& output) {
    if (const auto slot = first_difference(expected.mate_locations, output.mate_locations)) {
        return fmt::format("Slot {} has mate_location {}, expected {}: where mate_window() begins.",
                           *slot, spell_position(output.mate_locations[*slot]),
                           spell_position(expected.mate_locations[*slot]));
    }
    const auto slot = first_difference(expected.results, output.results, same_two);
    if (!slot) {
        return std::nullopt;
    }
    const BestTwo& right = expected.results[*slot];
    const BestTwo& got = output.results[*slot];
    const Hit& hit = input.hits.items[*slot];
    if (!input.anchors[*slot].exists()) {
        return fmt::format(
            "Slot {} has no_score, so its mate's scores must be no_score and its "
            "mate's sinks no_sink.",
            *slot);
    }
    const Interval window = serial::window_of(input, hit, input.anchors[*slot]);
    const std::string where =
        fmt::format("Slot {}: the opposite mate, string {} with sinks from {} to {}", *slot,
                    opposite_string(hit.string_id), window.begin, window.end);
    if (got.best != right.best) {
        return fmt::format("{}, has {}, expected {}.{}", where, spell(got.best), spell(right.best),
                           window_cause(window, right.best, got.best));
    }
    return fmt::format(
        "{}, has as second best {}, expected {}. It is the best of the sinks more "
        "than 30 from the best, {}.",
        where, spell(got.second), spell(right.second), right.best.sink);
}

Complaint explain_results(const Input& input, const Output& expected, const Output& output) {
    const auto read = first_difference(expected.results, output.results, same_two);
    if (!read) {
        return std::nullopt;
    }
    const BestTwo& right = expected.results[*read];
    const BestTwo& got = output.results[*read];
    const std::string where =
        fmt::format("Read {}{} ({})", *read,
                    input.read_names.empty() ? "" : ", " + printable(input.read_names[*read]),
                    counted(input.hits[*read].size(), "candidate"));
    if (got.best != right.best) {
        std::string cause = likely_cause(right.best, got.best);
        if (input.options.paired) {
            cause = " Both mates take their half of the pair's best placement.";
        } else if (cause.empty() && got.best.score < right.best.score) {
            cause = " Was a candidate skipped, or an earlier round's best forgotten?";
        }
        return fmt::format("{} has as best {}, expected {}.{}", where, spell_with_strand(got.best),
                           spell_with_strand(right.best), cause);
    }
    return fmt::format(
        "{} has as second best {}, expected {}. Its best, {}, is right. {}", where,
        spell_with_strand(got.second), spell_with_strand(right.second),
        spell_with_strand(right.best),
        input.options.paired
            ? "A pair's second is the best placement that is placed and distinct from the best."
            : "The second is the best of all alignments that are distinct from the final best.");
}

std::string describe_drill(const Input& input) {
    const std::array<std::string, 4> containers{
        input.options.paired ? "hit queues for pairs" : "hit queues",
        "a pool of " + counted(input.options.pool_capacity, "slot"),
        fmt::format("an index with hits_per_read {}", input.options.max_hits_per_read),
        "the active reads"};
    return fmt::format("a drill of {} on {}\n", counted(input.drill.count, "thread"),
                       containers.at(static_cast<std::size_t>(input.drill.container)));
}

/// The genome from 15 bases before a hit's string to 15 after, with the string under it.
std::string describe_hit(const Input& input, const Hit& hit) {
    const Bases string = input.string(hit.string_id);
    const Interval record = serial::record_at(input.genome, hit.location);
    std::string genome;
    for (std::int64_t offset = -band_radius; offset < std::ssize(string) + band_radius; ++offset) {
        const std::int64_t position = hit.diagonal() + offset;
        const bool inside = position >= record.begin && position < record.end;
        genome += inside ? letters[input.genome.items[position]] : '.';
    }
    return fmt::format(
        "hit: string {}, seed {}, location {}, so diagonal {}; record [{}, {})\n"
        "  genome {}\n  string {}{}\n",
        hit.string_id, hit.seed, hit.location, hit.diagonal(), record.begin, record.end, genome,
        std::string(band_radius, ' '), spell(string));
}

}  // namespace

Complaint explain_shape(const Input& input, const Output& output) {
    const std::size_t hits = input.laid_out_hit_count();
    const std::size_t mates = input.task == Task::score_mates ? hits : 0;
    if (output.best_scores.size() != input.scored_reads ||
        output.alignments.size() != (input.task == Task::score_hits ? hits : 0) ||
        output.mate_locations.size() != mates ||
        output.results.size() != (input.task == Task::align ? input.laid_out_reads() : mates)) {
        return "The output has the wrong size. The solution probably wrote over the driver's "
               "memory.";
    }
    if (input.task != Task::align) {
        return std::nullopt;
    }
    for (std::size_t read = 0; read < output.results.size(); ++read) {
        for (const Alignment got : {output.results[read].best, output.results[read].second}) {
            if (got.exists() && (got.sink > input.genome.items.size() || got.strand > 1)) {
                return fmt::format("The result of read {} holds {}, which is not in the genome.{}",
                                   read, spell_with_strand(got), likely_cause({}, got));
            }
        }
    }
    return std::nullopt;
}

Complaint explain_difference(const Input& input, const Output& expected, const Output& output) {
    Complaint complaint;
    switch (input.task) {
        case Task::drill:
            return explain_report(input, output.report);
        case Task::score_hits:
            return explain_hits(input, expected, output);
        case Task::score_mates:
            return explain_mates(input, expected, output);
        case Task::best_scores:
            complaint = explain_best_scores(expected, output);
            break;
        case Task::align:
            complaint = explain_results(input, expected, output);
            break;
    }
    if (!complaint && output.count != expected.count) {
        return fmt::format(
            "The results are right, but the count of {} is {}, expected {}. A score "
            "counts when it is at or above the threshold, {}.",
            input.options.paired ? "placed pairs" : "aligned reads", output.count, expected.count,
            input.options.threshold);
    }
    return complaint;
}

Complaint broken_rule(const Input& input, const Counters& counters) {
    constexpr std::uint64_t bytes_a_launch = 64;
    constexpr std::size_t warp_size = 32;
    const std::size_t items = input.scores.size() + input.hits.items.size();
    if (!counters.has(cuda_counter::launches) || input.task == Task::drill || items == 0) {
        return std::nullopt;
    }
    const auto launches = static_cast<std::uint64_t>(counters.sum(cuda_counter::launches));
    const auto fetched = static_cast<std::uint64_t>(counters.sum(cuda_counter::bytes_to_host));
    if (launches == 0 || fetched > bytes_a_launch * launches) {
        return fmt::format(
            "Rule 1: \"The work is done on the device. Only counters come back: at "
            "most 64 bytes for each launch.\" This run copied {} to the host and "
            "launched {}.",
            counted(fetched, "byte"), counted(launches, "kernel"));
    }
    if (const double largest = counters.sum(cuda_counter::largest_launch);
        items >= 2 * warp_size && largest < warp_size) {
        return fmt::format("Rule 2: \"Threads share the work.\" The largest launch had {} for {}.",
                           counted(static_cast<std::uint64_t>(largest), "thread"),
                           counted(items, "item"));
    }
    const std::size_t rounds = (items - 1) / input.options.pool_capacity + 1;
    if (input.task == Task::align && launches < rounds) {
        return fmt::format(
            "Rule 3: \"The host drives the rounds, and a round scores at most "
            "pool_capacity hits.\" With {} and a pool of {} that makes at least {}, "
            "but this run launched {}.",
            counted(items, "hit"), input.options.pool_capacity, counted(rounds, "round"),
            counted(launches, "kernel"));
    }
    return std::nullopt;
}

std::string describe_input(const Input& input) {
    constexpr std::size_t tiny = 6;
    const Options& options = input.options;
    if (input.task == Task::drill) {
        return describe_drill(input);
    }
    if (input.task == Task::best_scores) {
        std::string text =
            fmt::format("{} for {}, threshold {}\n", counted(input.scores.size(), "score"),
                        counted(input.scored_reads, "read"), options.threshold);
        const std::size_t shown = input.scores.size() <= 2 * tiny ? input.scores.size() : 0;
        for (std::size_t entry = 0; entry < shown; ++entry) {
            text +=
                fmt::format("string {} scored {}\n", input.string_ids[entry], input.scores[entry]);
        }
        return text;
    }

    std::string text = fmt::format(
        "{} with {} in a genome of {} and {}; scheme {}\n",
        counted(input.laid_out_reads(), options.paired ? "paired read" : "read"),
        counted(input.laid_out_hit_count(), "hit"), counted(input.genome.items.size(), "base"),
        counted(input.genome.size(), "record"), options.scheme == Scheme::edit ? "edit" : "affine");
    if (input.task != Task::score_hits) {
        text +=
            fmt::format("threshold {}, max_fragment {}, pool {}, {} to {} hits a read a round\n",
                        options.threshold, options.max_fragment, options.pool_capacity,
                        options.min_hits_per_read, options.max_hits_per_read);
    }
    if (input.hits.items.size() <= tiny && input.layout.empty()) {
        for (const Hit& hit : input.hits.items) {
            text += describe_hit(input, hit);
            if (options.paired) {
                text +=
                    "  opposite mate " + spell(input.string(opposite_string(hit.string_id))) + "\n";
            }
        }
    }
    return text;
}

}  // namespace strand::aligner
