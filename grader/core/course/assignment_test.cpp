#include <gmock/gmock.h>

#include <cmath>

#include "grader/core/course/skeleton.hpp"
#include "grader/core/course/sources.hpp"
#include "grader/support/files.hpp"
#include "grader/technologies/catalogue.hpp"

namespace strand {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Key;
using ::testing::ThrowsMessage;

const char* const manifest = R"(format = 1
title = "Sums"
uses = ["threads"]
ladder = ["baseline", "tuned"]
[build]
driver = ["driver.cpp"]
judge = ["judge.cpp"]
[speed]
points = 40
target = "tuned"
zero_at = 12
[[stage]]
name = "one"
title = "First"
points = 25
[[stage]]
name = "two"
title = "Second"
points = 35
[[case]]
name = "late"
stage = "two"
[[case]]
name = "early"
stage = "one"
workers = 7
set = { count = 1_001, share = 0.25, sorted = true, task = "split" }
hidden = 2
vary = { count = [500, 2000] }
[[timed]]
name = "long"
)";

class SmallCourse : public ::testing::Test {
protected:
    Assignment load(const std::string& text) {
        write_files({{"assignments/sums/assignment.toml", text},
                     {"assignments/sums/driver.cpp", ""},
                     {"assignments/sums/judge.cpp", ""}},
                    root_.path());
        return load_assignment(root_.path(), "sums", technologies());
    }

    std::string refusal(const std::string& old_text, const std::string& new_text) {
        std::string text = manifest;
        try {
            load(text.replace(text.find(old_text), old_text.size(), new_text));
        } catch (const InputError& error) {
            return error.what();
        }
        return "accepted";
    }

    TemporaryDirectory root_;
};

TEST_F(SmallCourse, ManifestGivesCasesInTheOrderOfTheirStages) {
    const Assignment assignment = load(manifest);
    ASSERT_EQ(assignment.cases.size(), 2);
    const Case& first = assignment.cases[0];
    EXPECT_EQ(first.name, "early");
    EXPECT_EQ(first.workers, 7);
    EXPECT_EQ(std::get<Range<std::int64_t>>(first.varied.at("count")).most, 2000);
    const std::map<std::string, std::string> settings = {
        {"count", "1001"}, {"share", "0.25"}, {"sorted", "true"}, {"task", "split"}};
    EXPECT_EQ(first.settings.values, settings);
    EXPECT_EQ(assignment.correctness_points(), 60);
}

TEST_F(SmallCourse, ManifestMayBeSavedOnWindows) {
    std::string text = "\xEF\xBB\xBF";
    for (const char character : std::string(manifest)) {
        text += character == '\n' ? "\r\n" : std::string(1, character);
    }
    EXPECT_EQ(load(text).title, "Sums");
}

TEST_F(SmallCourse, ManifestErrorsNameTheLineAndTheCause) {
    EXPECT_THAT(refusal("format = 1", "format = 2"), HasSubstr(":1: `format` is newer"));
    EXPECT_THAT(refusal("workers = 7", "wrokers = 7"), HasSubstr(":26: `wrokers` is not a key"));
    EXPECT_THAT(refusal("workers = 7", "workers = 0"), HasSubstr(":26: `workers` must be"));
    EXPECT_THAT(refusal("points = 25", "points = \"25\""),
                HasSubstr(":15: `points` must be a number"));
    EXPECT_THAT(refusal("points = 25", "points = nan"),
                HasSubstr(":15: `points` must be a number"));
    EXPECT_THAT(refusal("points = 25", "points = 2,5"), HasSubstr("assignment.toml:15: "));
    EXPECT_THAT(refusal("\"late\"", "\"early\""), HasSubstr("that of an earlier [[case]]"));
    EXPECT_THAT(refusal("stage = \"two\"", "stage = \"three\""), HasSubstr("name of a [[stage]]"));
    EXPECT_THAT(refusal("stage = \"two\"", "stage = \"one\""), HasSubstr("at least one [[case]]"));
    EXPECT_THAT(refusal("target = \"tuned\"", "target = \"x\""), HasSubstr("rung of the ladder"));
    EXPECT_THAT(refusal("zero_at = 12", "zero_at = 1"), HasSubstr("greater than `full_at`"));
    EXPECT_THAT(refusal("judge.cpp", "jduge.cpp"), HasSubstr("does not exist"));
    EXPECT_THAT(refusal("[speed]", "[limits]\nseconds = 0\n[speed]"), HasSubstr("greater than 0"));
    EXPECT_THAT(refusal("[[timed]]", "[[bench]]\nname = 'a'\nskip = ['basline']\n[[timed]]"),
                HasSubstr("`skip` names 'basline'"));
}

TEST_F(SmallCourse, SpeedMarksFallLinearlyInTheLogarithm) {
    const SpeedMarks speed = load(manifest).speed;
    EXPECT_EQ(speed.share_for(0.1), 1);
    EXPECT_EQ(speed.share_for(1.2), 1);
    EXPECT_NEAR(speed.share_for(1.2 * std::sqrt(10)), 0.5, 1e-12);
    EXPECT_EQ(speed.share_for(12), 0);
    EXPECT_EQ(speed.share_for(1000), 0);
}

TEST_F(SmallCourse, SubmissionHoldsOnlyHeadersOfItsOwnFolder) {
    const Assignment assignment = load(manifest);
    write_files({{"mine/solution.cpp",
                  "#include \"api.hpp\"\n  # include \"util/a.hpp\" // mine\r\n"
                  "#include \"../theirs/b.hpp\"\n#include \"link.hpp\"\n"},
                 {"mine/api.hpp", ""},
                 {"mine/unused.hpp", ""},
                 {"mine/util/a.hpp", "#include \"../c.hpp\"\n"},
                 {"mine/c.hpp", "#include \"util/a.hpp\"\n"},
                 {"theirs/b.hpp", ""}},
                root_.path());
    fs::create_symlink("../theirs/b.hpp", root_.path() / "mine/link.hpp");
    EXPECT_THAT(load_submission(assignment, root_.path() / "mine/solution.cpp").files,
                ElementsAre(Key("c.hpp"), Key("solution.cpp"), Key("util/a.hpp")));
}

TEST_F(SmallCourse, OnlyARungMayIncludeReferenceCode) {
    const Assignment assignment = load(manifest);
    write_files({{"solution.cpp", "#include \"reference/common/fast.hpp\"\n"},
                 {"reference/sums/tuned.cpp", "#include \"../common/fast.hpp\"\n"},
                 {"reference/common/fast.hpp", ""}},
                root_.path());
    EXPECT_EQ(load_submission(assignment, root_.path() / "solution.cpp").files.size(), 1);
    EXPECT_EQ(load_rung(assignment, "tuned").files.size(), 2);
}

const char* const marked_baseline = R"(// BEGIN SOLUTION
int helper();
// END SOLUTION
int first() {
    // BEGIN TODO 1: Return one.
    //   Just one.
    // A comment of the answer.
    return 1;
    // END TODO 1
}
int second() {
    // BEGIN TODO 2: Return two.
    return 2;
    // END TODO 2
}
)";

TEST(Skeleton, KeepsInstructionsAndDropsAnswers) {
    EXPECT_EQ(make_skeleton(marked_baseline, "baseline.cpp", 2), R"(int first() {
    // TODO 1: Return one.
    //   Just one.
    STRAND_TODO(1);
}
int second() {
    // TODO 2: Return two.
    STRAND_TODO(2);
}
)");
    const std::string half_done = make_skeleton(marked_baseline, "baseline.cpp", 2, 1);
    EXPECT_THAT(half_done, HasSubstr("return 1;"));
    EXPECT_THAT(half_done, HasSubstr("STRAND_TODO(2);"));
}

TEST(Skeleton, AGivenStageKeepsItsAnswerAndOnlyItsOwnHelpers) {
    EXPECT_EQ(make_skeleton("// BEGIN SOLUTION 1\nfirst\n// END SOLUTION\n"
                            "// BEGIN SOLUTION 1 2\nboth\n// END SOLUTION\n"
                            "// BEGIN SOLUTION\nany\n// END SOLUTION\n"
                            "// BEGIN TODO 1: One.\none\n// END TODO 1\n"
                            "// BEGIN TODO 2: Two.\ntwo\n// END TODO 2\n",
                            "baseline.cpp", 2, 0, {2}),
              "both\n// TODO 1: One.\nSTRAND_TODO(1);\n// Given for stage 2: Two.\ntwo\n");
}

TEST(Skeleton, RefusesAnyMarkerThatCouldLeakAnAnswer) {
    const std::vector<std::pair<std::string, std::string>> faults = {
        {"// BEGIN TODO 1: a\n", ":1: the file ends inside"},
        {"a\n// END TODO 1\n", ":2: this END marker matches no BEGIN"},
        {"// BEGIN TODO 1: a\n// END SOLUTION\n", ":2: this END marker"},
        {"// BEGIN TODO 1: a\n// BEGIN SOLUTION\n", ":2: this region begins inside"},
        {"//BEGIN TODO 1: a\n", ":1: this marker is malformed"},
        {"// begin solution\n", ":1: this marker is malformed"},
        {"int a; // BEGIN TODO 1: a\n", ":1: this marker is malformed"},
        {"// BEGIN TODO 2: a\n", ":1: there are only 1 stages"},
        {"// BEGIN SOLUTION 1 2\n", ":1: there are only 1 stages"},
        {"// BEGIN SOLUTION one\n", ":1: this marker is malformed"},
        {"int a;\n", "stage 1 has no region"}};
    for (const auto& fault : faults) {
        EXPECT_THAT([&] { make_skeleton(fault.first, "baseline.cpp", 1); },
                    ThrowsMessage<InputError>(HasSubstr(fault.second)));
    }
}

}  // namespace
}  // namespace strand
