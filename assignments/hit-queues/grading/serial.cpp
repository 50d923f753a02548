// The specification as code: no queues and no rounds, only what they must add up to.
#include "serial.hpp"

#include <algorithm>
#include <string>

namespace strand::aligner::serial {
namespace {

/// The best scores of the paths to one cell, by how they end.
struct Cell {
    int any = no_score;
    int insertion = no_score;  // With a base of the string that faces a gap.
    int deletion = no_score;   // With a base of the genome that faces a gap.
};

Output find_best_scores(const Input& input) {
    Output output;
    output.best_scores.assign(input.scored_reads, no_score);
    for (std::size_t entry = 0; entry < input.scores.size(); ++entry) {
        int& best = output.best_scores[input.string_ids[entry] / 2];
        best = std::max(best, input.scores[entry]);
    }
    output.count = std::ranges::count_if(
        output.best_scores, [&](int score) { return score >= input.options.threshold; });
    return output;
}

BestTwo align_read(const Input& input, std::uint32_t read) {
    std::vector<Alignment> alignments;
    for (const Hit& hit : input.hits[read]) {
        alignments.push_back(score_hit(input, hit));
    }
    return best_two(alignments);
}

void align_pair(const Input& input, std::uint32_t pair, std::vector<BestTwo>& results) {
    std::vector<Placement> placements;
    for (const std::uint32_t read : {2 * pair, 2 * pair + 1}) {
        for (const Hit& hit : input.hits[read]) {
            const Alignment anchor = score_hit(input, hit);
            const BestTwo opposite = score_mate(input, hit, anchor);
            placements.push_back(make_placement(read, anchor, opposite.best));
            placements.push_back(make_placement(read, anchor, opposite.second));
        }
    }
    const int threshold = input.options.threshold;
    Placement best;
    for (const Placement& placement : placements) {
        best = beats(placement, best, threshold) ? placement : best;
    }
    Placement second;
    for (const Placement& placement : placements) {
        if (is_placed(placement, threshold) && is_distinct(placement, best) &&
            beats(placement, second, threshold)) {
            second = placement;
        }
    }
    results.push_back({best.read, second.read});
    results.push_back({best.mate, second.mate});
}

Output align_all(const Input& input) {
    Output output;
    for (std::uint32_t read = 0; read < input.reads.size(); read += input.reads_per_fragment()) {
        if (input.options.paired) {
            align_pair(input, read / 2, output.results);
        } else {
            output.results.push_back(align_read(input, read));
        }
    }
    output.count = count_aligned(input, output.results);
    return output;
}

/// As the hit queues hold it, which have no column for the strand.
Alignment without_strand(Alignment alignment) {
    return {alignment.score, alignment.sink, 0};
}

Output score_all(const Input& input) {
    Output output;
    for (std::size_t slot = 0; slot < input.hits.items.size(); ++slot) {
        const Hit& hit = input.hits.items[slot];
        if (input.task == Task::score_hits) {
            output.alignments.push_back(without_strand(score_hit(input, hit)));
            continue;
        }
        const Alignment anchor = input.anchors[slot];
        const auto [best, second] = score_mate(input, hit, anchor);
        output.mate_locations.push_back(anchor.exists() ? window_of(input, hit, anchor).begin
                                                        : no_sink);
        output.results.push_back({without_strand(best), without_strand(second)});
    }
    return output;
}

}  // namespace

std::uint32_t record_number(const Lists<Base>& genome, std::uint32_t position) {
    return std::ranges::upper_bound(genome.starts, position) - genome.starts.begin() - 1;
}

Interval record_at(const Lists<Base>& genome, std::uint32_t position) {
    const std::uint32_t record = record_number(genome, position);
    return {genome.starts[record], genome.starts[record + 1]};
}

std::vector<Alignment> scores_by_sink(std::span<const Base> string, std::span<const Base> genome,
                                      Interval limits, std::int64_t lowest, std::int64_t highest,
                                      Costs costs) {
    const auto first_in_row = [&](std::int64_t i) {
        return std::max<std::int64_t>(limits.begin, i + lowest);
    };
    const auto last_in_row = [&](std::int64_t i) {
        return std::min<std::int64_t>(limits.end, i + highest);
    };
    const auto extend = [&](int any, int in_gap) {
        return std::max(any - costs.gap_open, in_gap) - costs.gap_extend;
    };

    // One row, overwritten in place. A row starts and ends no further left than the one above it,
    // so cells to its right are still unreachable, as is the one cell kept left of the first.
    const std::int64_t length = std::ssize(string);
    const std::int64_t origin = first_in_row(0) - 1;
    std::vector<Cell> cells(std::max<std::int64_t>(last_in_row(length) - origin + 1, 0));
    for (std::int64_t j = first_in_row(0); j <= last_in_row(0); ++j) {
        cells[j - origin].any = 0;
    }
    for (std::int64_t i = 1; i <= length; ++i) {
        if (first_in_row(i) > last_in_row(i)) {
            return {};
        }
        Cell left;
        int above_left = cells[first_in_row(i) - 1 - origin].any;
        for (std::int64_t j = first_in_row(i); j <= last_in_row(i); ++j) {
            const Cell above = cells[j - origin];
            const bool match = j > limits.begin && is_match(string[i - 1], genome[j - 1]);
            Cell here;
            here.insertion = extend(above.any, above.insertion);
            here.deletion = extend(left.any, left.deletion);
            here.any = std::max(above_left - (match ? 0 : costs.mismatch),
                                std::max(here.insertion, here.deletion));
            above_left = above.any;
            left = cells[j - origin] = here;
        }
    }

    std::vector<Alignment> alignments;
    for (std::int64_t j = first_in_row(length); j <= last_in_row(length); ++j) {
        if (cells[j - origin].any > no_score) {
            alignments.push_back({cells[j - origin].any, static_cast<std::uint32_t>(j)});
        }
    }
    return alignments;
}

BestTwo best_two(std::span<const Alignment> alignments) {
    BestTwo two;
    for (const Alignment alignment : alignments) {
        two.best = beats(alignment, two.best) ? alignment : two.best;
    }
    for (const Alignment alignment : alignments) {
        if (is_distinct(alignment, two.best) && beats(alignment, two.second)) {
            two.second = alignment;
        }
    }
    return two;
}

Alignment score_hit(const Input& input, const Hit& hit) {
    const std::vector<Alignment> sinks = scores_by_sink(
        input.string(hit.string_id), input.genome.items, record_at(input.genome, hit.location),
        hit.diagonal() - band_radius, hit.diagonal() + band_radius, costs_of(input.options.scheme));
    const Alignment best = best_two(sinks).best;
    return make_alignment(best.score, best.sink, hit.string_id);
}

Interval window_of(const Input& input, const Hit& hit, Alignment anchor) {
    return mate_window(anchor, std::ssize(input.reads[hit.string_id / 2]),
                       record_at(input.genome, hit.location), input.options.max_fragment);
}

BestTwo score_mate(const Input& input, const Hit& hit, Alignment anchor) {
    if (!anchor.exists()) {
        return {};
    }
    const std::uint32_t mate = opposite_string(hit.string_id);
    const Interval window = window_of(input, hit, anchor);
    // These diagonals take in every cell of the window.
    const auto [best, second] = best_two(scores_by_sink(
        input.string(mate), input.genome.items, window,
        std::int64_t{window.begin} - max_read_length, window.end, costs_of(input.options.scheme)));
    return {make_alignment(best.score, best.sink, mate),
            make_alignment(second.score, second.sink, mate)};
}

std::uint32_t count_aligned(const Input& input, std::span<const BestTwo> results) {
    const auto reaches = [&](const BestTwo& result) {
        return result.best.score >= input.options.threshold;
    };
    std::uint32_t count = 0;
    for (std::size_t read = 0; read < results.size(); read += input.reads_per_fragment()) {
        count += std::ranges::all_of(results.subspan(read, input.reads_per_fragment()), reaches);
    }
    return count;
}

Output solve_originals(const Input& input) {
    if (input.task == Task::best_scores) {
        return find_best_scores(input);
    }
    return input.task == Task::align ? align_all(input) : score_all(input);
}

}  // namespace strand::aligner::serial
