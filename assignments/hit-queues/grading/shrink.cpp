// Smaller versions of a failing input. Hits need no exact seed to be scored, so reads and the
// genome can be cut without searching again.
#include <algorithm>

#include "cases.hpp"
#include "serial.hpp"

namespace strand::aligner {
namespace {

/// Parts of `count` things to keep: either half, then all but one end.
std::vector<Interval> parts_of(std::uint32_t count) {
    std::vector<Interval> parts;
    if (count > 1) {
        parts = {{0, count / 2}, {count / 2, count}};
    }
    if (count > 2) {
        const std::uint32_t end = std::max(count / 8, 1U);
        parts.insert(parts.end(), {{0, count - end}, {end, count}});
    }
    return parts;
}

bool holds(Interval interval, std::uint32_t index) {
    return interval.begin <= index && index < interval.end;
}

/// Keeps the given reads and, of their hits, those that lie in the given slots.
Input keep(const Input& input, Interval reads, Interval slots) {
    Input kept = input;
    kept.reads = {};
    kept.hits = {};
    kept.read_names.clear();
    for (std::uint32_t read = reads.begin; read < reads.end; ++read) {
        std::vector<Hit> hits;
        for (auto slot = input.hits.starts[read]; slot < input.hits.starts[read + 1]; ++slot) {
            if (holds(slots, slot)) {
                hits.push_back(input.hits.items[slot]);
                hits.back().string_id -= 2 * reads.begin;
            }
        }
        kept.hits.push_back(hits);
        kept.reads.push_back(input.reads[read]);
        if (!input.read_names.empty()) {
            kept.read_names.push_back(input.read_names[read]);
        }
    }
    return kept;
}

/// For an input of one hit: keeps a part of its string, on the same diagonal.
Input cut_string(const Input& input, Interval part) {
    Input cut = input;
    Hit& hit = cut.hits.items.front();
    const Bases string = input.string(hit.string_id);
    const Interval record = serial::record_at(input.genome, hit.location);
    const std::uint32_t seed = std::clamp(hit.seed, part.begin, part.end - 1);
    hit.location = std::clamp<std::int64_t>(hit.diagonal() + seed, record.begin, record.end - 1);
    hit.seed = seed - part.begin;
    hit.string_id = 0;
    cut.reads = {};
    cut.reads.push_back(std::span(string).subspan(part.begin, part.end - part.begin));
    return cut;
}

/// For an input of one hit: keeps only the part of the genome that its band touches.
Input crop_genome(const Input& input) {
    Input cropped = input;
    Hit& hit = cropped.hits.items.front();
    const auto clamp = [](std::int64_t position, std::int64_t low, std::int64_t high) {
        return static_cast<std::uint32_t>(std::clamp(position, low, high));
    };
    const std::uint32_t begin = clamp(hit.diagonal() - band_radius, 0, hit.location);
    const std::uint32_t end = clamp(hit.diagonal() + std::ssize(input.reads.items) + band_radius,
                                    hit.location + 1, std::ssize(input.genome.items));
    hit.location -= begin;
    cropped.genome.items.assign(input.genome.items.begin() + begin,
                                input.genome.items.begin() + end);
    std::vector<std::uint32_t>& starts = cropped.genome.starts;
    for (std::uint32_t& start : starts) {
        start = clamp(start, begin, end) - begin;
    }
    starts.erase(std::unique(starts.begin(), starts.end()), starts.end());
    cropped.record_names.clear();
    return cropped;
}

std::vector<Input> fewer_scores(const Input& input) {
    std::vector<Input> smaller;
    for (const Interval reads : parts_of(input.scored_reads)) {
        Input& kept = smaller.emplace_back(input);
        kept.scored_reads = reads.end - reads.begin;
        kept.string_ids.clear();
        kept.scores.clear();
        for (std::size_t entry = 0; entry < input.scores.size(); ++entry) {
            if (holds(reads, input.string_ids[entry] / 2)) {
                kept.string_ids.push_back(input.string_ids[entry] - 2 * reads.begin);
                kept.scores.push_back(input.scores[entry]);
            }
        }
    }
    for (const auto [begin, end] : parts_of(input.scores.size())) {
        Input& kept = smaller.emplace_back(input);
        kept.string_ids.assign(input.string_ids.begin() + begin, input.string_ids.begin() + end);
        kept.scores.assign(input.scores.begin() + begin, input.scores.begin() + end);
    }
    return smaller;
}

std::vector<Input> fewer_hits(const Input& input) {
    std::vector<Input> smaller;
    const std::uint32_t step = input.reads_per_fragment();
    const std::uint32_t hit_count = input.hits.items.size();
    for (const auto [begin, end] : parts_of(input.reads.size() / step)) {
        smaller.push_back(keep(input, {begin * step, end * step}, {0, hit_count}));
    }
    if (input.reads.size() == step) {
        for (const Interval slots : parts_of(hit_count)) {
            smaller.push_back(keep(input, {0, step}, slots));
        }
    }
    if (input.task == Task::score_hits && input.reads.size() == 1 && hit_count == 1) {
        if (Input cropped = crop_genome(input);
            cropped.genome.items.size() < input.genome.items.size()) {
            smaller.push_back(std::move(cropped));
        }
        for (const Interval part : parts_of(input.reads.items.size())) {
            smaller.push_back(cut_string(input, part));
        }
    }
    for (Input& kept : smaller) {
        kept.anchors.resize(input.task == Task::score_mates ? kept.hits.items.size() : 0);
        for (std::size_t slot = 0; slot < kept.anchors.size(); ++slot) {
            kept.anchors[slot] = serial::score_hit(kept, kept.hits.items[slot]);
        }
    }
    return smaller;
}

}  // namespace

std::vector<Input> smaller_inputs(const Input& input) {
    if (input.task == Task::best_scores) {
        return fewer_scores(input);
    }
    if (input.task != Task::drill && input.layout.empty()) {
        return fewer_hits(input);
    }
    std::vector<Input> smaller;
    if (!input.layout.empty()) {
        smaller.emplace_back(input).layout.clear();
    } else if (input.drill.count > 1) {
        smaller.emplace_back(input).drill.count /= 2;
        smaller.emplace_back(input).drill.count -= 1;
    }
    return smaller;
}

}  // namespace strand::aligner
