// Measures both errors on test_corpus.tar.xz, and prints the figures of docs/benchmarks/copies.md.
// Models wrote all of the corpus. For each assignment NAME, it has:
//
//     NAME/rungs/RUNG.cpp                    as it was when it was copied, with its headers in it
//     NAME/independent/wWRITER.cpp           written from the students' bundle alone
//     NAME/copies/NUMBER.LEVEL.SOURCE.cpp    a disguised copy of one of those
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <optional>
#include <set>

#include "grader/apps/similarity/matches.hpp"
#include "grader/core/course/course.hpp"
#include "grader/support/archive/archive.hpp"
#include "grader/support/testing.hpp"
#include "grader/support/text.hpp"
#include "grader/technologies/catalogue.hpp"

namespace strand::similarity {
namespace {

/// The criteria were fitted to the writers and the copies up to these. The rest are held out.
constexpr int last_fitted_writer = 10;
constexpr int last_fitted_copy = 40;

struct Tally {
    int flagged = 0;
    int all = 0;
};
using Tallies = std::map<std::string, Tally>;

std::set<fs::path> files_in(const fs::path& folder) {
    return fs::exists(folder) ? std::set<fs::path>(fs::directory_iterator(folder), {})
                              : std::set<fs::path>();
}

/// The rungs and the independent solutions of one assignment. Each copy joins them alone.
class CorpusClass {
public:
    CorpusClass(const Assignment& assignment, const fs::path& folder, Tallies& tallies)
        : assignment_(assignment), fingerprinter_(assignment), tallies_(tallies) {
        std::set<fs::path> rungs = files_in(folder / "rungs");
        add(rungs.extract(folder / "rungs" / ("baseline" + assignment.extension())).value(),
            Origin::rung);
        for (const fs::path& file : rungs) {
            add(file, Origin::rung);
        }
        const std::size_t first_writer = entries_.size();
        for (const fs::path& file : files_in(folder / "independent")) {
            add(file, Origin::classmate);
        }
        count_false_flags(first_writer);
        for (const fs::path& file : files_in(folder / "copies")) {
            count_copy(file);
        }
    }

private:
    void add(const fs::path& file, Origin origin) {
        names_.push_back(file.stem());
        entries_.push_back(
            {origin, "",
             fingerprinter_(make_submission(assignment_, "", read_file(file))).profile});
    }

    [[nodiscard]] std::optional<Match> find(const Matches& matches, std::string_view name) const {
        EXPECT_EQ(matches.more_others, 0U);
        for (const std::vector<Match>* kind : {&matches.rungs, &matches.others}) {
            for (const Match& match : *kind) {
                if (names_[match.entry] == name) {
                    return match;
                }
            }
        }
        return std::nullopt;
    }

    void count(std::string_view what, bool is_held_out, bool is_flagged) {
        Tally& tally = tallies_[fmt::format("{}, {}", is_held_out ? "held out" : "fitted", what)];
        tally = {tally.flagged + (is_flagged ? 1 : 0), tally.all + 1};
    }

    void count_false_flags(std::size_t first_writer) {
        const auto is_held_out = [&](std::size_t entry) {
            return std::stoi(names_[entry].substr(1)) > last_fitted_writer;
        };
        const std::vector<Matches> matches = find_matches(entries_);
        for (std::size_t one = first_writer; one < names_.size(); ++one) {
            count("solutions against rungs", is_held_out(one), !matches[one].rungs.empty());
            for (std::size_t other = 0; other < one; ++other) {
                const std::optional<Match> match = find(matches[one], names_[other]);
                if (other >= first_writer) {
                    count("pairs", is_held_out(one) || is_held_out(other), match.has_value());
                }
                if (match) {
                    fmt::print("false flag: {} {} and {}, {:.2f}\n", assignment_.name, names_[one],
                               names_[other], match->likeness);
                }
            }
        }
    }

    /// A copy counts as flagged only if the flag names its source.
    void count_copy(const fs::path& file) {
        add(file, Origin::classmate);
        const std::string name = names_.back();
        const std::vector<std::string_view> parts = split(name, '.');
        const std::optional<Match> match = find(find_matches(entries_).back(), parts.at(2));
        const bool is_held_out = std::stoi(name) > last_fitted_copy;
        count("copies", is_held_out, match.has_value());
        count(fmt::format("copies of level {}", parts[1]), is_held_out, match.has_value());
        fmt::print("copy: {} {}, {}\n", assignment_.name, name,
                   match ? fmt::format("{:.2f}", match->likeness) : "missed");
        entries_.pop_back();
        names_.pop_back();
    }

    const Assignment& assignment_;
    Fingerprinter fingerprinter_;
    Tallies& tallies_;
    std::vector<std::string> names_;
    std::vector<Entrant> entries_;
};

TEST(Corpus, CopiesAreFlaggedAndIndependentSolutionsAreNot) {
    const TemporaryDirectory corpus;
    const fs::path root = testing::source_directory();
    ASSERT_EQ(unpack_archive(root / "grader/apps/similarity/test_corpus.tar.xz", corpus.path(),
                             {1U << 24, 1000, 1U << 20})
                  .outcome,
              Unpacked::Outcome::done);
    const Course course(root, technologies());
    Tallies tallies;
    for (const fs::path& folder : files_in(corpus.path())) {
        const Assignment assignment = course.assignment(folder.filename());
        const CorpusClass counted(assignment, folder, tallies);
    }
    for (const auto& [what, tally] : tallies) {
        fmt::print("{}: {} of {} flagged\n", what, tally.flagged, tally.all);
    }
    EXPECT_EQ(tallies["fitted, copies"].all, 40);
    EXPECT_GE(tallies["fitted, copies"].flagged, 38);
    EXPECT_EQ(tallies["fitted, pairs"].all, 180);
    EXPECT_LE(tallies["fitted, pairs"].flagged, 3);
}

}  // namespace
}  // namespace strand::similarity
