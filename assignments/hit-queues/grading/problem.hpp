/// \file
/// What the judge sends to the driver, and what comes back.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "alignment.hpp"
#include "drill.hpp"

namespace strand::aligner {

/// Which part of api.hpp a case calls.
enum class Task : std::uint8_t { best_scores, drill, score_hits, score_mates, align };

/// Lists stored end to end.
template <class T>
struct Lists {
    std::vector<T> items;
    std::vector<std::uint32_t> starts{0};

    [[nodiscard]] std::uint32_t size() const { return starts.size() - 1; }

    std::span<const T> operator[](std::size_t index) const {
        return std::span(items).subspan(starts[index], starts[index + 1] - starts[index]);
    }

    void push_back(std::span<const T> list) {
        items.insert(items.end(), list.begin(), list.end());
        starts.push_back(items.size());
    }

    static auto fields(auto& self) { return std::tie(self.items, self.starts); }
};

using Bases = std::vector<Base>;

/// A candidate together with the location that its row resolves to.
struct Hit {
    std::uint32_t string_id = 0;
    std::uint32_t seed = 0;
    std::uint32_t row = 0;
    std::uint32_t location = 0;

    [[nodiscard]] std::int64_t diagonal() const { return std::int64_t{location} - seed; }
};

inline Bases reverse_complement(std::span<const Base> bases) {
    Bases result(bases.rbegin(), bases.rend());
    for (Base& base : result) {
        base = base == base_n ? base_n : 3 - base;
    }
    return result;
}

/// How the reads that a layout stands for come about.
struct Variation {
    std::uint64_t seed = 0;
    double substitutions = 0;  ///< For each base, as is the next.
    double gaps = 0;
    std::int64_t longest_gap = 1;
    std::int64_t shift = 0;  ///< How far a hit for the scorer may lie from the read's diagonal.
};

struct Input {
    Task task = Task::align;
    Options options;
    Drill drill;

    // Task::best_scores
    std::uint32_t scored_reads = 0;
    std::vector<std::uint32_t> string_ids;
    std::vector<int> scores;

    Lists<Base> genome;  ///< One list a record.
    Lists<Base> reads;
    Lists<Hit> hits;                          ///< One list a read.
    std::vector<Alignment> anchors;           ///< Task::score_mates: one a hit.
    std::vector<std::uint32_t> suffix_array;  ///< Task::align.
    std::vector<std::string> record_names;    ///< Only from a user's files.
    std::vector<std::string> read_names;

    /// A timed input is too large to search and to send, so the driver makes it: its fragment i (a
    /// read, or a pair) is cut near fragment `layout[i]` here. Empty if `reads` are the input.
    std::vector<std::uint32_t> layout;
    Variation variation;

    [[nodiscard]] std::uint32_t reads_per_fragment() const { return options.paired ? 2 : 1; }

    /// How many reads the solution gets.
    [[nodiscard]] std::uint32_t laid_out_reads() const {
        return layout.empty() ? reads.size() : layout.size() * reads_per_fragment();
    }

    /// Which of `reads` is the original of the solution's read number `read`.
    [[nodiscard]] std::uint32_t original_of(std::uint32_t read) const {
        const std::uint32_t step = reads_per_fragment();
        return layout.empty() ? read : layout[read / step] * step + read % step;
    }

    /// How many hits the solution gets. For Task::align with a layout, about how many.
    [[nodiscard]] std::uint32_t laid_out_hit_count() const {
        std::uint32_t count = 0;
        for (std::uint32_t read = 0; read < laid_out_reads(); ++read) {
            count += hits[original_of(read)].size();
        }
        return count;
    }

    [[nodiscard]] Bases string(std::uint32_t id) const {
        const std::span<const Base> read = reads[id / 2];
        return id % 2 == 0 ? Bases(read.begin(), read.end()) : reverse_complement(read);
    }

    static auto fields(auto& self) {
        return std::tie(self.task, self.options, self.drill, self.scored_reads, self.string_ids,
                        self.scores, self.genome, self.reads, self.hits, self.anchors,
                        self.suffix_array, self.record_names, self.read_names, self.layout,
                        self.variation);
    }
};

struct Output {
    std::uint32_t count = 0;                    ///< Aligned reads or placed pairs.
    std::vector<int> best_scores;               ///< Task::best_scores: one a read.
    DrillReport report;                         ///< Task::drill.
    std::vector<Alignment> alignments;          ///< Task::score_hits: one a hit.
    std::vector<std::uint32_t> mate_locations;  ///< Task::score_mates: one a hit.
    std::vector<BestTwo> results;  ///< Task::score_mates: one a hit. Task::align: one a read.

    static auto fields(auto& self) {
        return std::tie(self.count, self.best_scores, self.report, self.alignments,
                        self.mate_locations, self.results);
    }
};

}  // namespace strand::aligner
