#include "minimizers/grading/answers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/harness/text_writer.hpp"
#include "grader/support/text.hpp"
#include "minimizers/grading/inputs.hpp"
#include "minimizers/grading/serial.hpp"

namespace strand::minimizers {
namespace {

using List = std::span<const kmer_t>;

/// The position in `read` of the minimizer that is number `entry` of its list.
std::size_t position_of(std::span<const base_t> read, std::size_t entry, Parameters parameters) {
    std::size_t position = 0;
    for (std::size_t seen = 0;; ++position) {
        const kmer_t kmer = kmer_at(&read[position], parameters.k);
        if (is_universal_minimizer(kmer, parameters.modulus) && seen++ == entry) {
            return position;
        }
    }
}

/// Whether `value` is a k-mer of the flat array that starts in `read` and ends beyond it.
bool runs_past_end(const Input& input, std::size_t read, kmer_t value) {
    const Reads& reads = input.reads;
    const std::uint32_t k = input.parameters.k;
    for (offset_t start = reads.offsets[read] + count_kmers(reads[read].size(), k);
         start < reads.offsets[read + 1] && start + k <= reads.values.size(); ++start) {
        if (kmer_at(&reads.values[start], k) == value) {
            return true;
        }
    }
    return false;
}

/// The usual cause of `got[read]` going wrong at `entry`, if the symptom is a known one.
std::string likely_cause(const Input& input, const MinimizerLists& expected,
                         const MinimizerLists& got, std::size_t read, std::size_t entry) {
    const auto [k, modulus] = input.parameters;
    const List right = expected[read];
    const List list = got[read];
    if (got.values == expected.values) {
        return " All values are right, so the fault is in the offsets.";
    }
    if (entry == list.size()) {
        const bool last_kmer =
            position_of(input.reads[read], entry, input.parameters) + k == input.reads[read].size();
        if (last_kmer) {
            return " That is the read's last k-mer: a read of n bases has n - k + 1.";
        }
        return list.empty() ? " Did this read reach any worker?" : "";
    }
    if (entry == right.size() && runs_past_end(input, read, list[entry])) {
        return " That k-mer runs past the end of the read, into the next one.";
    }
    // One or two values could be another read's by chance.
    for (std::size_t other = 0; other < expected.size() && list.size() > 2; ++other) {
        if (std::ranges::equal(list, expected[other])) {
            return fmt::format(" This list belongs to read {}: keep the reads in order.", other);
        }
    }
    if (std::ranges::is_permutation(list.first(std::min<std::size_t>(list.size(), 1000)), right)) {
        return " The list has the right values in the wrong order.";
    }
    if (std::uint64_t{list[entry]} >> (2 * k) != 0) {
        return fmt::format(
            " No k-mer is that large: {} have {} bits. Is a mask missing, or was "
            "the entry never written?",
            counted(k, "base"), 2 * k);
    }
    if (!is_universal_minimizer(list[entry], modulus)) {
        return fmt::format(" That is not a multiple of the modulus, {}.", modulus);
    }
    return "";
}

std::string explain(const Input& input, const MinimizerLists& expected, const MinimizerLists& got,
                    std::size_t read) {
    const List right = expected[read];
    const List list = got[read];
    const std::size_t entry = std::ranges::mismatch(right, list).in1 - right.begin();
    std::string wanted = "the end of the list";
    if (entry < right.size()) {
        const std::size_t position = position_of(input.reads[read], entry, input.parameters);
        wanted =
            fmt::format("{} ({} at position {})", right[entry],
                        spell(input.reads[read].subspan(position, input.parameters.k)), position);
    }
    return fmt::format("Read {} ({}), entry {} of its list: expected {}, but got {}.{}", read,
                       counted(input.reads[read].size(), "base"), entry, wanted,
                       entry < list.size() ? std::to_string(list[entry]) : "the end of the list",
                       likely_cause(input, expected, got, read, entry));
}

std::string explain_block(const Layout& layout, std::size_t place) {
    Range reads;
    for (std::size_t before = 0; before <= place; ++before) {
        const auto [begin, end] = layout.blocks[layout.order[before]];
        reads = {reads.end, reads.end + (end - begin)};
    }
    return fmt::format(
        "The lists of reads {} to {} are wrong. If small cases pass, look for a number that "
        "overflows, a race, or something kept from an earlier call: every call gets new reads.",
        reads.begin, reads.end - 1);
}

std::uint64_t right_digest(const Input& input, std::size_t place) {
    const Reads block = lay_out_block(input.reads, input.layout, place);
    const Range all = {0, block.size()};
    return digest(solve_serially(block, all, input.parameters), all);
}

}  // namespace

Output right_answer(const Input& input) {
    Output output;
    if (input.layout.empty()) {
        output.lists = solve_serially(input.reads, {0, input.reads.size()}, input.parameters);
    }
    for (std::size_t place = 0; place < input.layout.order.size(); ++place) {
        output.digests.push_back(right_digest(input, place));
    }
    return output;
}

Finding compare_blocks(const Input& input, const Output& output,
                       std::span<const std::size_t> places) {
    for (const std::size_t place : places) {
        if (output.digests[place] != right_digest(input, place)) {
            return explain_block(input.layout, place);
        }
    }
    return std::nullopt;
}

Finding check_lists_shape(const Input& input, const Output& output) {
    if (input.layout.empty()) {
        return offsets_fault(output.lists.offsets, input.reads.size(), output.lists.values.size());
    }
    if (output.digests.size() != input.layout.order.size()) {
        return "The summary of the lists is garbled. Did the solution write over other memory?";
    }
    return std::nullopt;
}

Finding compare_lists(const Input& input, const Output& output) {
    const Output expected = right_answer(input);
    if (!input.layout.empty()) {
        const auto place = first_difference(expected.digests, output.digests);
        return place ? Finding(explain_block(input.layout, *place)) : std::nullopt;
    }
    for (std::size_t read = 0; read < input.reads.size(); ++read) {
        if (!std::ranges::equal(expected.lists[read], output.lists[read])) {
            return explain(input, expected.lists, output.lists, read);
        }
    }
    return std::nullopt;
}

void write_lists(const MinimizerLists& lists, std::ostream& out) {
    TextWriter text(out);
    for (std::size_t read = 0; read < lists.size(); ++read) {
        const List list = lists[read];
        for (const kmer_t value : list) {
            text << value << ' ';
        }
        if (list.empty()) {
            text << "-1 ";
        }
        text << '\n';
    }
}

std::optional<std::size_t> first_difference(const Column& expected, const Column& got) {
    if (expected == got) {
        return std::nullopt;
    }
    return std::ranges::mismatch(expected, got).in1 - expected.begin();
}

Finding compare_columns(const std::string& name, const Column& expected, const Column& got) {
    if (expected.size() != got.size()) {
        return fmt::format("{} has size {}, but should have size {}.{}", name, got.size(),
                           expected.size(), got.empty() ? reserve_advice : "");
    }
    if (const auto index = first_difference(expected, got)) {
        // Signed, so that a number that went below zero reads as such.
        const auto number = static_cast<std::int64_t>(got[*index]);
        const bool is_plausible =
            number >= -std::int64_t{max_bases} && number <= std::int64_t{max_bases};
        return fmt::format(
            "{}[{}] is {}, but should be {}.{}", name, *index,
            is_plausible ? std::to_string(number) : fmt::format("{:#x}", got[*index]),
            expected[*index], is_plausible ? "" : " Were all of its bytes written?");
    }
    return std::nullopt;
}

}  // namespace strand::minimizers
