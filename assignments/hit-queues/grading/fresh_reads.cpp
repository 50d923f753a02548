#include "fresh_reads.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "datasets/random.hpp"
#include "seeds.hpp"

namespace strand::aligner {
namespace {

/// Far enough that two reads seldom start at one place, and near enough that most of those from a
/// repeat stay inside it.
constexpr std::int64_t farthest_move = 128;

std::int64_t up_to_either_way(datasets::Random& random, std::int64_t most) {
    return static_cast<std::int64_t>(random.below(2 * most + 1)) - most;
}

class FreshReads {
public:
    explicit FreshReads(const Input& input) : input_(input), genome_(input.genome.items) {}

    void add_fragment(std::size_t fragment) {
        random_ = datasets::Random(datasets::Random(input_.variation.seed + fragment).next());
        std::int64_t move = up_to_either_way(random_, farthest_move);
        for (std::uint32_t mate = 0; mate < input_.reads_per_fragment(); ++mate) {
            add_read(input_.original_of(fragment * input_.reads_per_fragment() + mate), move);
            move = -move;  // Mates face each other.
        }
    }

    Lists<Base> reads;
    Lists<Hit> hits;

private:
    /// Moves the original by `move` bases in the direction in which it is read.
    void add_read(std::uint32_t original, std::int64_t move) {
        const std::span<const Hit> leads = input_.hits[original];
        const auto moved = [&](const Hit& hit) {
            return hit.diagonal() + (hit.string_id % 2 == 0 ? move : -move);
        };
        const std::int64_t length = std::ssize(input_.reads[original]);
        const std::uint32_t strand = leads.empty() ? 0 : leads[0].string_id % 2;
        // With no hit to go by, the read comes from outside the genome.
        const std::int64_t start =
            leads.empty() ? -2 * length
                          : moved(leads[0]) + up_to_either_way(random_, input_.variation.shift);
        const std::int64_t drift = cut(start, length, strings_[strand]);
        strings_[1 - strand] = reverse_complement(strings_[strand]);

        found_.clear();
        for (const Hit& lead : leads) {
            const std::uint32_t id = 2 * reads.size() + lead.string_id % 2;
            if (input_.task != Task::align) {
                const std::int64_t location =
                    std::clamp<std::int64_t>(moved(lead) + lead.seed, 0, std::ssize(genome_) - 1);
                found_.push_back({id, lead.seed, 0, static_cast<std::uint32_t>(location)});
                continue;
            }
            for (std::int64_t offset = -drift; offset <= drift; ++offset) {
                look_on(id, moved(lead) + offset);
            }
        }
        reads.push_back(strings_[0]);
        hits.push_back(found_);
    }

    /// Fills `bases` from `start` on, with errors. Returns the length of all its gaps together.
    std::int64_t cut(std::int64_t start, std::int64_t length, Bases& bases) {
        // One draw for a stretch of bases is many times as fast as one for each.
        constexpr std::int64_t longest_stretch = 16;
        const Variation& errors = input_.variation;
        std::int64_t drift = 0;
        bases.clear();
        for (std::int64_t position = start; std::ssize(bases) < length;) {
            const bool has_gap = random_.chance(errors.gaps * longest_stretch);
            const std::int64_t count =
                has_gap ? random_.between(1, longest_stretch) : longest_stretch;
            append(position, count, bases);
            position += count;
            if (random_.chance(errors.substitutions * static_cast<double>(count))) {
                Base& base = bases.end()[-1 - static_cast<std::int64_t>(random_.below(count))];
                base = (base + 1 + random_.below(3)) % 4;
            }
            if (has_gap) {
                const std::int64_t gap = random_.between(1, errors.longest_gap);
                drift += gap;
                if (random_.chance(0.5)) {
                    position += gap;
                } else {
                    append(-gap, gap, bases);
                }
            }
        }
        bases.resize(length);
        return drift;
    }

    /// What does not lie inside the genome is random.
    void append(std::int64_t position, std::int64_t count, Bases& bases) {
        if (position >= 0 && position + count <= std::ssize(genome_)) {
            const std::span<const Base> stretch = genome_.subspan(position, count);
            bases.insert(bases.end(), stretch.begin(), stretch.end());
            return;
        }
        for (; count > 0; --count) {
            bases.push_back(random_.below(4));
        }
    }

    /// Adds the string's first exact seed on `diagonal`, unless that diagonal has its hit already.
    void look_on(std::uint32_t id, std::int64_t diagonal) {
        if (std::ranges::any_of(found_, [&](const Hit& hit) {
                return hit.string_id == id && hit.diagonal() == diagonal;
            })) {
            return;
        }
        const std::span<const Base> string = strings_[id % 2];
        const std::vector<std::uint32_t>& starts = input_.genome.starts;
        for (std::uint32_t seed = 0; seed + seed_length <= string.size(); seed += seed_spacing) {
            const std::int64_t location = diagonal + seed;
            const std::span<const Base> bases = string.subspan(seed, seed_length);
            if (location >= 0 && location < std::ssize(genome_) &&
                location + std::ssize(bases) <= *std::ranges::upper_bound(starts, location) &&
                std::ranges::equal(bases, genome_.subspan(location, seed_length), is_match)) {
                found_.push_back({id, seed, 0, static_cast<std::uint32_t>(location)});
                return;
            }
        }
    }

    const Input& input_;
    std::span<const Base> genome_;
    datasets::Random random_{0};
    std::array<Bases, 2> strings_;
    std::vector<Hit> found_;
};

void fill_in_rows(Input& input) {
    std::vector<std::uint32_t> row_of(input.suffix_array.size());
    for (std::uint32_t row = 0; row < row_of.size(); ++row) {
        row_of[input.suffix_array[row]] = row;
    }
    for (Hit& hit : input.hits.items) {
        hit.row = row_of[hit.location];
    }
}

}  // namespace

void lay_out(Input& input, std::span<const std::size_t> fragments) {
    FreshReads fresh(input);
    fresh.reads.items.reserve((input.reads.items.size() / input.reads.size() + 1) *
                              fragments.size() * input.reads_per_fragment());
    for (const std::size_t fragment : fragments) {
        fresh.add_fragment(fragment);
    }
    input.reads = std::move(fresh.reads);
    input.hits = std::move(fresh.hits);
    input.layout.clear();
    if (!input.suffix_array.empty()) {
        fill_in_rows(input);
    }
}

void lay_out(Input& input) {
    if (!input.layout.empty()) {
        std::vector<std::size_t> all(input.layout.size());
        std::iota(all.begin(), all.end(), 0);
        lay_out(input, all);
    }
}

}  // namespace strand::aligner
