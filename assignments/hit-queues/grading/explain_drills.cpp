// What the drills of drill.cuh must report, and what a difference means.
#include <algorithm>
#include <array>

#include "explain.hpp"

namespace strand::aligner {
namespace {

using std::to_string;

// As in containers.cuh, which only a CUDA compiler can read.
constexpr std::uint32_t no_slot = 0xFFFF'FFFF;
constexpr std::uint32_t column_alignment = 128;
constexpr std::array column_names{
    "string_id",     "seed",       "row",       "location",          "score",           "sink",
    "mate_location", "mate_score", "mate_sink", "mate_second_score", "mate_second_sink"};

/// One list of a report.
struct Finding {
    std::string name;
    std::string meaning;
    std::vector<std::uint32_t> numbers = {};
};

std::vector<Finding> hit_queues_findings(std::uint32_t count, bool paired) {
    const std::uint32_t columns = paired ? column_names.size() : 6;
    const std::uint32_t bytes =
        columns * ((4 * count + column_alignment - 1) / column_alignment * column_alignment);
    std::vector<Finding> findings{
        {"bytes", "HitQueues::bytes(), then the size of the allocation", {bytes, bytes}},
        {"padding", "how far each column starts past a multiple of 128 bytes",
         std::vector<std::uint32_t>(columns)}};
    for (std::uint32_t field = 0; field < columns; ++field) {
        findings.push_back({"column " + to_string(field),
                            std::string("the column `") + column_names[field] +
                                "` after all were written; columns must not overlap"});
        for (std::uint32_t slot = 0; slot < count; ++slot) {
            findings.back().numbers.push_back(drill_value(field, slot));
        }
    }
    Finding own{"alignment", "score, sink and strand from HitProxy::alignment() of each slot"};
    Finding mates{"mates",
                  "score, sink and strand of both HitProxy::mate_alignments() of each slot"};
    for (std::uint32_t slot = 0; slot < count; ++slot) {
        const auto add = [slot](Finding& finding, std::uint32_t score_field, std::uint32_t id) {
            finding.numbers.insert(
                finding.numbers.end(),
                {drill_value(score_field, slot), drill_value(score_field + 1, slot), id % 2});
        };
        const std::uint32_t string_id = drill_value(0, slot);
        add(own, 4, string_id);
        if (paired) {
            add(mates, 7, opposite_string(string_id));
            add(mates, 9, opposite_string(string_id));
        }
    }
    findings.insert(findings.end(), {own, mates});
    return findings;
}

std::vector<Finding> pool_findings(std::uint32_t count, std::uint32_t capacity) {
    Finding slots{"slots",
                  "the sorted results of HitPoolView::allocate(); each slot goes out once, "
                  "and a full pool gives no_slot"};
    for (std::uint32_t thread = 0; thread < count; ++thread) {
        slots.numbers.push_back(thread < capacity ? thread : no_slot);
    }
    return {
        slots,
        {"size", "HitPool::size(), which never exceeds the capacity", {std::min(count, capacity)}}};
}

std::vector<Finding> index_findings(std::uint32_t count, std::uint32_t hits_per_read) {
    const bool one_hit = hits_per_read == 1;
    Finding links{"links",
                  "the raw links after ReadHitsBinder wrote them over zeros, with stride " +
                      to_string(count)};
    Finding sizes{"sizes", "ReadHits::size() of each read"};
    Finding walked{"walked", "the slots from ReadHits, " + to_string(hits_per_read) + " a read"};
    links.numbers.assign(one_hit ? count : count * (1 + hits_per_read), one_hit ? no_slot : 0);
    walked.numbers.assign(count * hits_per_read, no_slot);
    for (std::uint32_t read = 0; read < count; ++read) {
        const std::uint32_t size = drill_share(read, hits_per_read);
        sizes.numbers.push_back(size);
        if (!one_hit) {
            links.numbers[read] = size;
        }
        for (std::uint32_t j = 0; j < size; ++j) {
            links.numbers[one_hit ? read : read + (1 + j) * count] = drill_value(j, read);
            walked.numbers[read * hits_per_read + j] = drill_value(j, read);
        }
    }
    return {links, sizes, walked};
}

std::vector<Finding> active_reads_findings(std::uint32_t count) {
    std::vector<Finding> findings;
    for (std::uint32_t round = 0; round <= drill_rounds; ++round) {
        findings.push_back({"output " + to_string(round),
                            "`*output_size` after flip() number " + to_string(round + 1) +
                                "; flip() must clear that counter, so that the new output is empty",
                            {0}});
        findings.push_back({"round " + to_string(round),
                            "the sorted reads of the input after flip() number " +
                                to_string(round + 1) + "; it must hold just those that were kept"});
        for (std::uint32_t read = 0; read < count; ++read) {
            if (drill_share(read, drill_rounds - 1) >= round) {
                findings.back().numbers.push_back(read);
            }
        }
    }
    return findings;
}

std::vector<Finding> expected_findings(const Drill& drill, const Options& options) {
    switch (drill.container) {
        case Container::hit_queues:
            return hit_queues_findings(drill.count, options.paired);
        case Container::pool:
            return pool_findings(drill.count, options.pool_capacity);
        case Container::index:
            return index_findings(drill.count, options.max_hits_per_read);
        case Container::active_reads:
            return active_reads_findings(drill.count);
    }
    return {};
}

std::string spell(std::uint32_t number) {
    return number == no_slot ? "no_slot" : to_string(number);
}

}  // namespace

DrillReport expected_report(const Drill& drill, const Options& options) {
    DrillReport report;
    for (const Finding& finding : expected_findings(drill, options)) {
        report[finding.name] = finding.numbers;
    }
    return report;
}

std::optional<std::string> explain_report(const Input& input, const DrillReport& report) {
    for (const auto& [name, meaning, expected] : expected_findings(input.drill, input.options)) {
        const auto got = report.contains(name) ? report.at(name) : std::vector<std::uint32_t>();
        if (got == expected) {
            continue;
        }
        const std::string start = "The drill (drill.cuh) looked at " + meaning + ". ";
        if (got.size() != expected.size()) {
            return start + "It found " + to_string(got.size()) + " numbers, expected " +
                   to_string(expected.size()) + ".";
        }
        const auto [wrong, right] = std::mismatch(got.begin(), got.end(), expected.begin());
        return start + "Entry " + to_string(wrong - got.begin()) + " is " + spell(*wrong) +
               ", expected " + spell(*right) + ".";
    }
    return std::nullopt;
}

}  // namespace strand::aligner
