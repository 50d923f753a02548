#include "serial.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <set>

#include "datasets/generators.hpp"
#include "grader/support/errors.hpp"
#include "seeds.hpp"

namespace strand::aligner {
namespace {

using datasets::Random;

Input input_of(const std::vector<Bases>& records, const std::vector<Bases>& reads,
               Scheme scheme = Scheme::edit) {
    Input input;
    input.options.scheme = scheme;
    for (const Bases& record : records) {
        input.genome.push_back(record);
    }
    for (const Bases& read : reads) {
        input.reads.push_back(read);
    }
    return input;
}

Bases slice(const Bases& bases, std::size_t begin, std::size_t end) {
    return {bases.begin() + begin, bases.begin() + end};
}

Bases random_bases(Random& random, std::size_t length, std::size_t letters) {
    Bases bases(length);
    std::ranges::generate(bases, [&] { return random.below(letters); });
    return bases;
}

/// The whole matrix, with every length of gap tried in every cell: nothing of Gotoh's method. Each
/// cell also knows which diagonals one of its best paths visits.
struct FullMatrix {
    struct Cell {
        int score = 0;
        int lowest = 0;
        int highest = 0;
    };
    std::vector<Cell> last_row;

    FullMatrix(const Bases& string, const Bases& text, Costs costs) {
        std::vector<std::vector<Cell>> cells(string.size() + 1, std::vector<Cell>(text.size() + 1));
        for (int i = 0; i <= std::ssize(string); ++i) {
            for (int j = 0; j <= std::ssize(text); ++j) {
                Cell& here = cells[i][j] = {i == 0 ? 0 : no_score, j, j};
                const auto offer = [&](const Cell& from, int cost) {
                    if (from.score - cost > here.score) {
                        here = {from.score - cost, std::min(from.lowest, j - i),
                                std::max(from.highest, j - i)};
                    }
                };
                if (i > 0 && j > 0) {
                    const bool match = string[i - 1] == text[j - 1] && text[j - 1] != base_n;
                    offer(cells[i - 1][j - 1], match ? 0 : costs.mismatch);
                }
                for (int gap = 1; gap <= i; ++gap) {
                    offer(cells[i - gap][j], costs.gap_open + gap * costs.gap_extend);
                }
                for (int gap = 1; gap <= j; ++gap) {
                    offer(cells[i][j - gap], costs.gap_open + gap * costs.gap_extend);
                }
            }
        }
        last_row = cells.back();
    }

    [[nodiscard]] std::uint32_t best_sink() const {
        return std::ranges::max_element(last_row, {}, &Cell::score) - last_row.begin();
    }
};

/// A stretch of `text` with a few bases cut out, put in and changed.
Bases damaged_copy(Random& random, const Bases& text, std::size_t begin, std::size_t end) {
    Bases copy = slice(text, begin, end);
    const std::size_t cut = random.below(copy.size());
    copy.erase(copy.begin() + cut, copy.begin() + std::min(cut + random.below(8), copy.size() - 1));
    const Bases extra = random_bases(random, random.below(6), 5);
    copy.insert(copy.begin() + random.below(copy.size()), extra.begin(), extra.end());
    const std::size_t changed = random.below(copy.size());
    copy[changed] = random.below(5);
    return copy;
}

RC_GTEST_PROP(Band, EqualsTheFullMatrixWhereTheBestPathLiesInside,
              (std::uint64_t seed, bool affine)) {
    Random random(seed);
    const Bases before = random_bases(random, 20, 4);
    const Bases record = random_bases(random, 70, random.between(2, 5));
    const int start = random.below(30);
    const Bases read = damaged_copy(random, record, start, start + random.between(10, 40));
    const Input input =
        input_of({before, record, before}, {read}, affine ? Scheme::affine : Scheme::edit);
    const FullMatrix full(read, record, costs_of(input.options.scheme));
    const FullMatrix::Cell best = full.last_row[full.best_sink()];

    for (int diagonal = -20; diagonal < 70; ++diagonal) {
        const std::uint32_t seed_start = std::max(-diagonal, 0);
        const Alignment banded =
            serial::score_hit(input, {0, seed_start, 0, 20 + diagonal + seed_start});
        RC_ASSERT(banded.score <= best.score);
        if (best.lowest >= diagonal - band_radius && best.highest <= diagonal + band_radius) {
            RC_ASSERT(banded.score == best.score);
            RC_ASSERT(banded.sink == 20 + full.best_sink());
        }
    }
}

RC_GTEST_PROP(Window, EqualsTheFullMatrixAtEverySink, (std::uint64_t seed, bool affine)) {
    Random random(seed);
    const Bases genome = random_bases(random, 60, random.between(2, 5));
    const Bases string = damaged_copy(random, genome, 15, 40);
    const std::uint32_t begin = random.below(30);
    const std::uint32_t end = random.between(begin, 60);
    const Costs costs = costs_of(affine ? Scheme::affine : Scheme::edit);
    const FullMatrix full(string, slice(genome, begin, end), costs);

    const auto sinks = serial::scores_by_sink(string, genome, {begin, end}, -100, 100, costs);
    RC_ASSERT(sinks.size() == full.last_row.size());
    for (std::uint32_t offset = 0; offset < sinks.size(); ++offset) {
        RC_ASSERT(sinks[offset].score == full.last_row[offset].score);
        RC_ASSERT(sinks[offset].sink == begin + offset);
    }
}

TEST(Band, ReachesExactlyFifteenDiagonalsAndOverhangs) {
    Random random(1);
    const Bases genome = datasets::random_genome(random, 200);
    const Input whole = input_of({genome}, {slice(genome, 80, 140)});
    for (const int shift : {-16, -15, 15, 16}) {
        const Hit hit{0, 0, 0, static_cast<std::uint32_t>(80 + shift)};
        EXPECT_EQ(serial::score_hit(whole, hit).score == 0, std::abs(shift) == 15) << shift;
    }

    const auto cut_to = [&](std::size_t begin, std::size_t end) {
        const Input cut =
            input_of({slice(genome, 0, begin), slice(genome, begin, end), slice(genome, end, 200)},
                     {slice(genome, 80, 140)});
        return serial::score_hit(cut, {0, 20, 0, 100});
    };
    EXPECT_EQ(cut_to(95, 150), (Alignment{-15, 140, 0}));
    EXPECT_EQ(cut_to(96, 150), Alignment{});
    EXPECT_EQ(cut_to(70, 125), (Alignment{-15, 125, 0}));
    EXPECT_EQ(cut_to(70, 124), Alignment{});
}

TEST(BestTwo, BreaksTiesAndKeepsItsDistanceInEveryOrder) {
    std::vector<Alignment> set{{-1, 130, 0}, {-1, 100, 0}, {-2, 131, 0}, {-3, 100, 1}, {}};
    const auto in_order = [](Alignment a, Alignment b) { return beats(a, b); };
    std::sort(set.begin(), set.end(), in_order);
    do {
        EXPECT_EQ(serial::best_two(set).best, (Alignment{-1, 100, 0}));
        EXPECT_EQ(serial::best_two(set).second, (Alignment{-2, 131, 0}));
    } while (std::next_permutation(set.begin(), set.end(), in_order));

    const BestTwo strands = serial::best_two(std::vector<Alignment>{{0, 50, 1}, {0, 50, 0}});
    EXPECT_EQ(strands.best.strand, 0U);
    EXPECT_EQ(strands.second.strand, 1U);
}

TEST(Pairs, ArePlacedUpToMaxFragmentFromEitherAnchor) {
    Random random(2);
    const Bases genome = datasets::random_genome(random, 1000);
    // A read of 20 bases has no seed, so only the other can anchor.
    for (const auto& [left, right] : {std::pair(50, 20), std::pair(20, 50)}) {
        Input input = input_of({genome}, {reverse_complement(slice(genome, 600 - right, 600)),
                                          slice(genome, 100, 100 + left)});
        input.options.paired = true;
        input.options.threshold = 0;
        find_hits(input);
        const Output placed = serial::solve_originals(input);
        EXPECT_EQ(placed.count, 1U);
        EXPECT_EQ(placed.results[0].best, (Alignment{0, 600, 1}));
        EXPECT_EQ(placed.results[1].best, (Alignment{0, 100U + left, 0}));
        EXPECT_FALSE(placed.results[0].second.exists());

        input.options.max_fragment = 499;
        EXPECT_EQ(serial::solve_originals(input).count, 0U);
    }
}

TEST(Pairs, PreferBeingPlacedToAHigherSum) {
    const Placement placed{{-15, 100, 0}, {-15, 300, 1}};
    const Placement lopsided{{0, 50, 0}, {-21, 250, 1}};
    EXPECT_TRUE(beats(placed, lopsided, -20));
    EXPECT_TRUE(beats(lopsided, placed, -21));
    EXPECT_TRUE(beats(lopsided, Placement{}, -20));
}

RC_GTEST_PROP(Seeds, FindWhatAScanFinds, (std::uint64_t seed)) {
    Random random(seed);
    const Bases unit = random_bases(random, random.between(1, 40), random.between(1, 4));
    Bases genome = datasets::mutated_copies(random, unit, 150, 0.01);
    genome[random.below(150)] = base_n;
    const std::size_t boundary = random.below(150);
    const Bases read = slice(genome, random.below(40), 70);
    Input input = input_of({slice(genome, 0, boundary), slice(genome, boundary, 150)},
                           {random.chance(0.5) ? read : reverse_complement(read)});
    find_hits(input);

    using Place = std::tuple<std::uint32_t, std::int64_t, bool>;
    std::set<Place> scanned;
    for (const std::uint32_t id : {0, 1}) {
        const Bases string = input.string(id);
        for (std::int64_t start = 0; start + 22 <= std::ssize(string); start += 10) {
            for (std::size_t at = 0; at + 22 <= genome.size(); ++at) {
                if ((at >= boundary || at + 22 <= boundary) &&
                    std::equal(&string[start], &string[start] + 22, &genome[at], is_match)) {
                    scanned.emplace(id, at - start, at >= boundary);
                }
            }
        }
    }
    std::set<Place> found;
    for (const Hit& hit : input.hits.items) {
        RC_ASSERT(input.suffix_array[hit.row] == hit.location);
        RC_ASSERT(found.emplace(hit.string_id, hit.diagonal(), hit.location >= boundary).second);
    }
    RC_ASSERT((found == scanned) == true);
}

TEST(Seeds, StopAtTheLimit) {
    Input input = input_of({Bases(100, 0)}, {Bases(22, 0)});
    find_hits(input, 79);
    EXPECT_EQ(input.hits.items.size(), 79U);
    EXPECT_THROW(find_hits(input, 78), InputError);
}

}  // namespace
}  // namespace strand::aligner
