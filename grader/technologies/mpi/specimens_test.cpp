// Puts the specimens in programs/ through a whole check. programs/specimen.hpp explains them.
#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "grader/core/check/programs/sum_fixture.hpp"
#include "grader/support/testing.hpp"
#include "grader/technologies/catalogue.hpp"

namespace strand::testing {
namespace {

using ::testing::Contains;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;

/// The number of numbers, which only rank 0 has, chooses the specimen.
constexpr const char* chooser = R"(
long sum(const int* numbers, int count) {
    PMPI_Bcast(&count, 1, MPI_INT, 0, world);
    MPI_Comm_rank(world, &rank);
    specimens.at(count - 1)();
    return rank == 0 ? long{count} * numbers[0] : 0;
})";

/// A leak shows only over several cases.
constexpr int runs_of_passing_specimen = 3;

struct MpiSpecimen {
    std::string kind;
    std::string name;
    std::string verdict;
    std::string words;
    std::string file;
    std::vector<int> lines = {};

    [[nodiscard]] ::testing::Matcher<std::string> finding() const {
        std::vector<::testing::Matcher<std::string>> parts = {HasSubstr(words)};
        for (const int line : lines) {
            parts.emplace_back(ContainsRegex(fmt::format("{}:{}([^0-9]|$)", file, line)));
        }
        return ::testing::AllOfArray(parts);
    }
};

std::string case_name(const MpiSpecimen& specimen, int run = 0) {
    std::string name = fmt::format("{}-{}", specimen.name, run);
    std::ranges::replace(name, '_', '-');
    return name;
}

class MpiSpecimens : public SumFixture {
protected:
    MpiSpecimens() {
        const fs::path folder = source_directory() / "grader/technologies/mpi/programs";
        std::string main = "#include \"api.hpp\"\n";
        for (const char* file : {"specimen.hpp", "types.hpp", "buffers.hpp", "ownership.hpp",
                                 "orders.hpp", "calls.hpp", "right.hpp"}) {
            main += fmt::format("#include \"{}\"\n", file);
            read_heads(file, solution.files[file] = read_file(folder / file));
        }
        solution.files[solution.main] = main + chooser;
        use(sum_course("", manifest()));
        assignment.technologies = technologies();
        std::erase_if(assignment.technologies,
                      [](const Technology* one) { return one->names().front() != "mpi"; });
        plan = make_plan(assignment);
    }

    [[nodiscard]] std::size_t count_of(const std::string& kind) const {
        return std::ranges::count(specimens, kind, &MpiSpecimen::kind);
    }

    Report check_only(Candidate& candidate, const std::string& case_or_stage) {
        const CorrectnessOptions plainly = {.shrink = false, .tries_known_good = false};
        return Checker(workshop(), {.only = {case_or_stage}, .correctness = plainly})
            .check_correctness(candidate);
    }

    std::vector<MpiSpecimen> specimens;
    Submission solution = {"specimens", "solution.cpp", {}};

private:
    void read_heads(const std::string& file, const std::string& text) {
        const std::regex head(
            R"re((FAULTY|NOTED|RIGHT)\((\w+)(?:, "([a-z-]+)"(?=,))?(?:, "(.*)")?\) \{)re");
        int number = 0;
        for (const std::string_view line : split(text, '\n')) {
            ++number;
            if (std::cmatch parts; std::regex_match(line.begin(), line.end(), parts, head)) {
                specimens.push_back({parts[1], parts[2], parts[3], parts[4], file});
            } else if (line.ends_with("// HERE")) {
                specimens.back().lines.push_back(number);
            }
        }
    }

    [[nodiscard]] std::string manifest() const {
        std::string text = R"(
speed = { points = 40, target = "baseline", full_at = 1.2, zero_at = 10.0 }
stage = [{ name = "faulty", title = "Faulty", points = 30 }, { name = "passing", title = "Passing", points = 30 }]
timed = [{ name = "long", set = { count = 1 } }]
)";
        for (std::size_t i = 0; i < specimens.size(); ++i) {
            const bool is_faulty = specimens[i].kind == "FAULTY";
            for (int run = 0; run < (is_faulty ? 1 : runs_of_passing_specimen); ++run) {
                text += fmt::format(
                    "[[case]]\nname = '{}'\nstage = '{}'\nworkers = 3\nset = {{ count = {} }}\n",
                    case_name(specimens[i], run), is_faulty ? "faulty" : "passing", i + 1);
            }
        }
        return text;
    }
};

// One test, so that the solution is compiled once.
TEST_F(MpiSpecimens, GetTheirVerdictWithLineAndCause) {
    Candidate candidate(workshop(), solution);
    const Report passing = check_only(candidate, "passing");
    ASSERT_EQ(passing.first_failure(), nullptr)
        << passing.first_failure()->name << ": " << passing.first_failure()->message;
    EXPECT_EQ(passing.cases.size(),
              runs_of_passing_specimen * (count_of("NOTED") + count_of("RIGHT")));
    EXPECT_EQ(passing.notes.size(), count_of("NOTED")) << ::testing::PrintToString(passing.notes);

    for (const MpiSpecimen& specimen : specimens) {
        SCOPED_TRACE(specimen.name);
        EXPECT_EQ(specimen.lines.empty(), specimen.kind == "RIGHT");
        if (specimen.kind == "NOTED") {
            EXPECT_THAT(passing.notes, Contains(specimen.finding()));
        } else if (specimen.kind == "FAULTY") {
            const Report report = check_only(candidate, case_name(specimen));
            EXPECT_EQ(name_of(report.verdict), specimen.verdict);
            EXPECT_THAT(report.cases.at(0).message, specimen.finding());
        }
    }
}

TEST_F(MpiSpecimens, AreAsManyAsTheManualSays) {
    EXPECT_THAT(read_file(source_directory() / "docs/students/mpi-checks.md"),
                HasSubstr(fmt::format("| {} | {} | {} |", count_of("FAULTY"), count_of("NOTED"),
                                      count_of("RIGHT"))));
}

}  // namespace
}  // namespace strand::testing
