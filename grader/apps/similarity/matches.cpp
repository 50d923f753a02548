#include "grader/apps/similarity/matches.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <numeric>
#include <set>
#include <utility>

#include "grader/support/interrupt.hpp"

namespace strand::similarity {
namespace {

using Hashes = std::vector<std::uint32_t>;

double share_of(std::size_t shared, const Hashes& one, const Hashes& other) {
    return 2.0 * shared / std::max<std::size_t>(1, one.size() + other.size());
}

double share_of_calls(const Profile& one, const Profile& other) {
    Hashes shared;
    std::ranges::set_intersection(one.calls, other.calls, std::back_inserter(shared));
    return share_of(shared.size(), one.calls, other.calls);
}

/// The fingerprints that two solutions share.
struct Overlap {
    std::uint32_t all = 0;
    std::uint32_t rare = 0;  ///< Hardly anybody else has these.
};

/// The plain rung, which does what the handout says. `entries.size()` if there is none.
std::size_t first_rung(const std::vector<Entrant>& entries) {
    return std::ranges::find(entries, Origin::rung, &Entrant::origin) - entries.begin();
}

/// When an overlap is a match. docs/benchmarks/copies.md says how the numbers were chosen, and what
/// they miss.
class Criteria {
public:
    explicit Criteria(const std::vector<Entrant>& entries) {
        if (const std::size_t plain = first_rung(entries); plain < entries.size()) {
            long_passage_ = std::max(long_passage_, 2 * entries[plain].profile.pieces.size());
        }
    }

    [[nodiscard]] bool are_met(Overlap shared, const Profile& one, const Profile& other) const {
        // Two people who write a few lines may well write the same ones.
        if (shared.all < 25) {
            return false;
        }
        const double likeness = share_of(shared.all, one.pieces, other.pieces);
        // Padding a copy with code that runs, or seems to, lowers only the likeness.
        const bool one_holds_other =
            shared.all >= 50 &&
            shared.all >= 0.95 * std::min(one.pieces.size(), other.pieces.size());
        if (likeness >= 0.9 || one_holds_other || shared.all >= long_passage_) {
            return true;
        }
        // Two who follow the handout can be as alike as a rewritten copy and its source. But what
        // they share is common, and they seldom make the same calls, which rewriting leaves alone.
        return likeness >= 0.7 && (shared.rare >= 20 || (one.vocabulary == other.vocabulary &&
                                                         share_of_calls(one, other) >= 0.95));
    }

private:
    /// Following the handout explains less than this, whatever else the two solutions hold.
    std::size_t long_passage_ = 120;
};

/// For each fingerprint, the entries that have it.
class Index {
public:
    explicit Index(const std::vector<Entrant>& entries) : voices_(entries.size()) {
        postings_.reserve(
            std::transform_reduce(entries.begin(), entries.end(), std::size_t{0}, std::plus(),
                                  [](const Entrant& one) { return one.profile.pieces.size(); }));
        const std::size_t plain = first_rung(entries);
        std::set<std::reference_wrapper<const Hashes>, std::less<Hashes>> distinct;
        for (std::uint32_t entry = 0; entry < entries.size(); ++entry) {
            const Hashes& pieces = entries[entry].profile.pieces;
            for (const std::uint32_t hash : pieces) {
                postings_.emplace_back(hash, entry);
            }
            if (entries[entry].origin != Origin::rung || entry == plain) {
                voices_[entry] = distinct.insert(pieces).second ? Voice::own : Voice::shared;
            }
        }
        std::ranges::sort(postings_);
        // In a small class, all that the handout leads to would seem rare.
        constexpr std::size_t smallest_class = 8;
        constexpr std::size_t rare_is_one_in = 50;
        if (distinct.size() >= smallest_class) {
            most_holders_of_rare_ = 2 + distinct.size() / rare_is_one_in;
        }
    }

    /// Of a classmate's `pieces` with those of each entry.
    [[nodiscard]] std::vector<Overlap> overlaps(const Hashes& pieces) const {
        std::vector<Overlap> found(voices_.size());
        for (const std::uint32_t hash : pieces) {
            const auto holders = std::ranges::equal_range(postings_, hash, {}, &Posting::first);
            std::size_t count = 0;
            for (const auto& [same, entry] : holders) {
                ++found[entry].all;
                count += voices_[entry] == Voice::own ? 1 : 0;
            }
            if (count > most_holders_of_rare_) {
                continue;
            }
            for (const auto& [same, entry] : holders) {
                const std::size_t with_entry = count + (voices_[entry] == Voice::none ? 1 : 0);
                found[entry].rare += with_entry <= most_holders_of_rare_ ? 1 : 0;
            }
        }
        return found;
    }

private:
    using Posting = std::pair<std::uint32_t, std::uint32_t>;

    /// In what is common, equal solutions have one say, and the rungs beyond the handout have none.
    enum class Voice : std::uint8_t { none, own, shared };

    std::vector<Voice> voices_;
    std::vector<Posting> postings_;
    std::size_t most_holders_of_rare_ = 0;
};

/// Disjoint sets of entries.
class Groups {
public:
    explicit Groups(std::size_t count) : parents_(count) {
        std::iota(parents_.begin(), parents_.end(), 0);
    }

    std::size_t of(std::size_t entry) {
        while (parents_[entry] != entry) {
            entry = parents_[entry] = parents_[parents_[entry]];
        }
        return entry;
    }

    void join(std::size_t one, std::size_t other) {
        const std::size_t group = of(other);
        parents_[of(one)] = group;
    }

private:
    std::vector<std::size_t> parents_;
};

std::vector<Match> closest(std::vector<Match> matches, std::size_t most) {
    const auto end = matches.begin() + std::min(most, matches.size());
    std::ranges::partial_sort(matches, end, {}, [](const Match& match) {
        return std::pair(-match.likeness, match.entry);
    });
    return {matches.begin(), end};
}

}  // namespace

std::vector<Matches> find_matches(const std::vector<Entrant>& entries) {
    const Index index(entries);
    const Criteria criteria(entries);
    Groups groups(entries.size());
    std::vector<Matches> found(entries.size());
    for (std::size_t one = 0; one < entries.size(); ++one) {
        const Entrant& mine = entries[one];
        if (mine.origin != Origin::classmate) {
            continue;
        }
        throw_if_interrupted();
        const std::vector<Overlap> shared = index.overlaps(mine.profile.pieces);
        std::vector<Match> rungs;
        std::vector<Match> others;
        for (std::size_t other = 0; other < entries.size(); ++other) {
            const Entrant& theirs = entries[other];
            if (other != one && (mine.team.empty() || mine.team != theirs.team) &&
                criteria.are_met(shared[other], mine.profile, theirs.profile)) {
                const double likeness =
                    share_of(shared[other].all, mine.profile.pieces, theirs.profile.pieces);
                (theirs.origin == Origin::rung ? rungs : others).push_back({other, likeness});
                groups.join(one, other);
            }
        }
        found[one] = {closest(rungs, rungs.size()), closest(others, Matches::most_others)};
        found[one].more_others = others.size() - found[one].others.size();
    }
    for (std::size_t one = 0; one < entries.size(); ++one) {
        found[one].group = groups.of(one);
    }
    return found;
}

}  // namespace strand::similarity
