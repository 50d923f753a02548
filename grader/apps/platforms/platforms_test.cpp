// Both autograders, laid out and started as their platforms do it. The built program stands in for
// what setup.sh would build.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "grader/apps/platforms/platforms.hpp"
#include "grader/apps/release/test_course.hpp"
#include "grader/core/course/course.hpp"
#include "grader/technologies/catalogue.hpp"

namespace strand::platforms {
namespace {

using Json = nlohmann::json;
using ::testing::HasSubstr;
using ::testing::Not;

class Platforms : public testing::CourseCopy {
protected:
    /// Makes an export, and unpacks it in `folder`, where `grader` is the folder of setup.sh.
    void unpack(const std::string& arguments, const fs::path& folder, const std::string& grader) {
        expect(0, "course", "strand export " + arguments + " pthread-kmers --out ../export.zip");
        fs::create_directories(at(folder));
        expect(0, folder,
               "cmake -E tar x " + at("export.zip").string() + "; ln -s \"$BUILD\" " + grader +
                   "/course/build; test -x " + grader + "/setup.sh");
        expect(1, folder, "grep -r run_job .");
    }

    void set_up_gradescope(const std::string& options) {
        unpack("gradescope " + options, "autograder/source", ".");
        expect(0, "autograder", "cp source/run_autograder .; mkdir submission results");
    }

    /// Containers have no user namespaces, and may lack Landlock too. Only root can do without.
    Json run_gradescope() {
        expect(0, "autograder",
               ::geteuid() == 0 && is_reachable_by_others() ? "STRAND_SANDBOX=user ./run_autograder"
                                                            : "./run_autograder");
        return Json::parse(read_file(at("autograder/results/results.json")));
    }

    Json run_prairielearn() {
        expect(0, ".", "export/image/entrypoint grade");
        return Json::parse(read_file(at("grade/results/results.json"), 1 << 20));
    }

    [[nodiscard]] Assignment assignment() const {
        return Course(at("course"), technologies()).assignment("pthread-kmers");
    }

    [[nodiscard]] Json results(const std::string& platform, const Report& report) const {
        return Json::parse(results_for({platform}, assignment(), report).json);
    }

private:
    /// Another user can run the build only if no folder above it is private.
    static bool is_reachable_by_others() {
        fs::path folder = fs::path(testing::strand_program()).parent_path();
        while (folder.has_relative_path() &&
               (fs::status(folder).permissions() & fs::perms::others_exec) != fs::perms::none) {
            folder = folder.parent_path();
        }
        return !folder.has_relative_path();
    }
};

void expect_no_score(const Json& results) {
    EXPECT_THAT(results.dump(), Not(HasSubstr("score\"")));
    EXPECT_THAT(results.at("output").get<std::string>(), HasSubstr("not a zero"));
}

Report with_cases(std::vector<CaseResult> cases) {
    Report report;
    report.cases = std::move(cases);
    return report;
}

TEST_F(Platforms, GradescopeMarksHiddenCasesButShowsOnlyThePublicSubtotal) {
    set_up_gradescope("");
    // With 7 parts, the public cases have 1,001 or 1,501 reads, and their hidden copies other
    // numbers.
    write("autograder/submission/my work/Solution.CPP",
          "#include <cstdio>\n" +
              edited("    return ranges;",
                     "    if (parts == 7 && reads.size() >= 500 && reads.size() % 500 != 1) {\n"
                     "        std::puts(\"the hidden input\");\n"
                     "        ranges.back().end = 0;\n"
                     "    }\n"
                     "    return ranges;"));
    const Json results = run_gradescope();
    ASSERT_TRUE(results.contains("score")) << results.dump(2);
    EXPECT_EQ(results["output_format"], "text");
    EXPECT_THAT(results.dump(), Not(HasSubstr("the hidden input")));
    EXPECT_THAT(results.dump(), Not(HasSubstr(seed)));
    EXPECT_THAT(results["output"].get<std::string>(), HasSubstr("public cases: 60 of 60"));
    double sum = 0;
    for (const Json& test : results["tests"]) {
        sum += test.value("score", 0.0);
        EXPECT_EQ(test["visibility"], test.contains("score") ? "after_published" : "visible");
        EXPECT_TRUE(test.contains("score") || test["status"] == "passed") << test;
    }
    EXPECT_EQ(results["tests"][1]["score"], 0);
    EXPECT_EQ(results["tests"][3]["score"], 10);
    EXPECT_EQ(results["score"], sum);
    EXPECT_EQ(fs::status(at("autograder/source/seed")).permissions(), fs::perms{0600});

    fs::remove_all(at("autograder/submission/my work"));
    const Json empty = run_gradescope();
    EXPECT_EQ(empty["score"], 0);
    EXPECT_THAT(empty["output"].get<std::string>(), HasSubstr("solution.cpp"));
}

TEST_F(Platforms, GradescopeGetsAnOpenMarkWhenTimeRunsOutOrStrandIsMissing) {
    set_up_gradescope("--seconds 4");
    write("autograder/submission/solution.cpp",
          "#include <unistd.h>\n" + edited("    return ranges;", "while (true) { usleep(100); }"));
    expect_no_score(run_gradescope());

    expect(0, "autograder", "rm source/course/build results/*");
    expect_no_score(run_gradescope());
}

TEST_F(Platforms, PrairieLearnGetsAShareOfTheMarksAndKeepsTheSeedOutOfTheImage) {
    unpack("prairielearn --image school/strand:1", "export", "image");
    expect(1, "export", std::string("grep -r image -e ") + seed);
    const Json info = Json::parse(read_file(at("export/questions/pthread-kmers/info.json")));
    EXPECT_EQ(info["gradingMethod"], "External");
    EXPECT_EQ(info["externalGradingOptions"]["image"], "school/strand:1");
    EXPECT_EQ(info["uuid"].get<std::string>().size(), 36);

    write("grade/student/solution.cpp", edited("    return concatenate(parts);", "return {};"));
    expect(0, ".", "cp -r export/questions/pthread-kmers/tests grade");
    const Json partial = run_prairielearn();
    EXPECT_EQ(partial["gradable"], true);
    EXPECT_DOUBLE_EQ(partial.value("score", -1.0), 40.0 / 60) << partial.dump(2);
    EXPECT_THAT(partial["tests"][0]["output"].get<std::string>(), HasSubstr("3 of 3 hidden"));
    EXPECT_THAT(partial["tests"][3]["output"].get<std::string>(), HasSubstr("wrong-answer in"));

    write("grade/student/solution.cpp", "#error \xff not UTF-8\n");
    const Json broken = run_prairielearn();
    EXPECT_EQ(broken["gradable"], false);
    EXPECT_THAT(broken["output"].get<std::string>(), HasSubstr("not UTF-8"));
}

TEST_F(Platforms, AnOpenMarkHasNoScoreOnEither) {
    for (const Verdict verdict : {Verdict::unsupported, Verdict::grader_error}) {
        const Report report =
            with_cases({{.name = "a", .stage = "split", .verdict = Verdict::pass},
                        {.name = "b", .stage = "range", .verdict = verdict, .hidden = true}});
        expect_no_score(results("gradescope", report));
        expect_no_score(results("prairielearn", report));
        EXPECT_EQ(results("prairielearn", report)["gradable"], false);
    }
}

TEST_F(Platforms, RunningOutOfTimeCostsMarksOnlyAfterTheSolutionsOwnTimeout) {
    Report report = with_cases({{.name = "a", .stage = "split", .verdict = Verdict::pass}});
    expect_no_score(results("gradescope", with_time_run_out(assignment(), report)));
    report.cases.push_back({.name = "b", .stage = "range", .verdict = Verdict::timeout});
    EXPECT_EQ(results("gradescope", with_time_run_out(assignment(), report))["score"], 20);
}

TEST_F(Platforms, ResultsStayUnderOneMegabyte) {
    const std::string flood(2'000'000, '\\');
    Report report;
    report.warnings = flood;
    report.flags.assign(20, flood);
    const Assignment kmers = assignment();
    for (const Stage& stage : kmers.stages) {
        report.cases.push_back({.name = "a",
                                .stage = stage.name,
                                .verdict = Verdict::wrong_answer,
                                .message = flood,
                                .printed = flood});
    }
    EXPECT_LT(results_for({"prairielearn"}, assignment(), report).json.size(), 1'000'000);
}

}  // namespace
}  // namespace strand::platforms
