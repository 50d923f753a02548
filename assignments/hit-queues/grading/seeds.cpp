#include "seeds.hpp"

#include <algorithm>
#include <numeric>
#include <string>

#include "datasets/suffix_array.hpp"
#include "grader/support/errors.hpp"
#include "grader/support/text.hpp"
#include "serial.hpp"

namespace strand::aligner {
namespace {

/// Finds the rows whose suffixes start with a seed. A table of short prefixes saves most of the
/// binary search's cache misses.
class SeedIndex {
public:
    SeedIndex(std::span<const Base> genome, std::span<const std::uint32_t> suffix_array)
        : genome_(genome), suffix_array_(suffix_array) {
        std::size_t buckets = 1;
        for (; buckets * letters <= genome.size(); buckets *= letters) {
            ++prefix_length_;
        }
        bucket_starts_.resize(buckets + 1);
        for (std::size_t position = 0; position < genome.size(); ++position) {
            ++bucket_starts_[bucket_of(genome.subspan(position)) + 1];
        }
        std::partial_sum(bucket_starts_.begin(), bucket_starts_.end(), bucket_starts_.begin());
    }

    [[nodiscard]] Interval rows_of(std::span<const Base> seed) const {
        const auto start_of = [&](std::uint32_t position) {
            return genome_.subspan(position, std::min(seed.size(), genome_.size() - position));
        };
        const auto below = [&](std::uint32_t position) {
            const std::span<const Base> start = start_of(position);
            return std::lexicographical_compare(start.begin(), start.end(), seed.begin(),
                                                seed.end());
        };
        const auto same = [&](std::uint32_t position) {
            return std::ranges::equal(start_of(position), seed);
        };
        const auto top = suffix_array_.begin();
        const std::size_t bucket = bucket_of(seed);
        const auto bucket_end = top + bucket_starts_[bucket + 1];
        const auto first = std::partition_point(top + bucket_starts_[bucket], bucket_end, below);
        const auto last = std::partition_point(first, bucket_end, same);
        return {static_cast<std::uint32_t>(first - top), static_cast<std::uint32_t>(last - top)};
    }

private:
    static constexpr std::size_t letters = base_n + 1;

    /// A text that is too short is padded with A, which keeps the buckets in the suffixes' order.
    [[nodiscard]] std::size_t bucket_of(std::span<const Base> text) const {
        std::size_t bucket = 0;
        for (std::size_t index = 0; index < prefix_length_; ++index) {
            bucket = bucket * letters + (index < text.size() ? text[index] : 0);
        }
        return bucket;
    }

    std::span<const Base> genome_;
    std::span<const std::uint32_t> suffix_array_;
    std::size_t prefix_length_ = 0;
    std::vector<std::uint32_t> bucket_starts_;
};

/// The merged hits of one string, by diagonal.
std::vector<Hit> hits_of_string(const Input& input, const SeedIndex& index, std::uint32_t id) {
    const Bases string = input.string(id);
    const auto record_of = [&](const Hit& hit) {
        return serial::record_at(input.genome, hit.location);
    };
    std::vector<Hit> hits;
    for (std::uint32_t seed = 0; seed + seed_length <= string.size(); seed += seed_spacing) {
        const auto bases = std::span(string).subspan(seed, seed_length);
        if (std::ranges::find(bases, base_n) != bases.end()) {
            continue;
        }
        const Interval rows = index.rows_of(bases);
        for (std::uint32_t row = rows.begin; row < rows.end; ++row) {
            const Hit hit{id, seed, row, input.suffix_array[row]};
            if (hit.location + seed_length <= record_of(hit).end) {
                hits.push_back(hit);
            }
        }
    }
    std::sort(hits.begin(), hits.end(), [](const Hit& a, const Hit& b) {
        return std::pair(a.diagonal(), a.seed) < std::pair(b.diagonal(), b.seed);
    });
    const auto is_merged = [&](const Hit& a, const Hit& b) {
        return a.diagonal() == b.diagonal() && record_of(a).end == record_of(b).end;
    };
    hits.erase(std::unique(hits.begin(), hits.end(), is_merged), hits.end());
    return hits;
}

}  // namespace

void find_hits(Input& input, std::size_t limit) {
    input.suffix_array = datasets::suffix_array(input.genome.items);
    const SeedIndex index(input.genome.items, input.suffix_array);
    input.hits = {};
    for (std::uint32_t read = 0; read < input.reads.size(); ++read) {
        std::vector<Hit> hits = hits_of_string(input, index, 2 * read);
        const std::vector<Hit> reverse = hits_of_string(input, index, 2 * read + 1);
        hits.insert(hits.end(), reverse.begin(), reverse.end());
        if (input.hits.items.size() + hits.size() > limit) {
            throw InputError("the first " + counted(read + 1, "read") + " have more than " +
                             counted(limit, "hit") +
                             ", which is the limit. Align fewer reads at a time, or mask the "
                             "genome's repeats with N.");
        }
        input.hits.push_back(hits);
    }
}

}  // namespace strand::aligner
