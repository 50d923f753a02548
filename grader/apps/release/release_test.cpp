// Handing out and handing in, as an instructor and a student meet them.
#include <gmock/gmock.h>

#include <regex>

#include "grader/apps/release/release.hpp"
#include "grader/apps/release/test_course.hpp"
#include "grader/core/check/target_record.hpp"
#include "grader/support/resources.hpp"
#include "grader/technologies/catalogue.hpp"
#include "grader/technologies/cuda/profile/profile.hpp"

namespace strand {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::SizeIs;

using Release = testing::CourseCopy;
using Submit = testing::CourseCopy;

/// The text between two markers of a baseline.
std::string region(const std::string& baseline, const std::string& name) {
    const std::size_t start = baseline.find('\n', baseline.find("// BEGIN " + name));
    return baseline.substr(start, baseline.find("// END " + name) - start);
}

TEST_F(Release, AnAnswerIsFoundHoweverItIsSpacedAndCommented) {
    const std::string answer = region(baseline(), "TODO 3");
    const auto leaks_in = [&](const std::string& text) {
        return find_leaks(Course(at("course"), technologies()), {{"hint.txt", text}});
    };
    const auto with = [&](const char* pattern, const char* replacement) {
        return std::regex_replace(answer, std::regex(pattern), replacement);
    };
    const std::vector<Leak> respaced = leaks_in("Try this:\n" + with(";", " ;  // all\r\n\t"));
    ASSERT_THAT(respaced, SizeIs(1));
    EXPECT_EQ(respaced[0].line, 3);
    EXPECT_THAT(respaced[0].what, HasSubstr("repeats reference/pthread-kmers/baseline.cpp:"));
    EXPECT_THAT(leaks_in(with("\n", "\n/// ")), SizeIs(1));
    EXPECT_THAT(leaks_in(with(";", "; other();")), IsEmpty());
}

TEST(TargetRecord, SpeedupsFollowAmdahlsLaw) {
    // A fifth of the work is serial.
    const auto amdahl = [](int workers) { return 3 / (0.2 + 0.8 / workers); };
    const Speedups measured = {{1, amdahl(1)}, {2, amdahl(2)}, {4, amdahl(4)}};
    for (const int workers : {1, 2, 3, 4, 8}) {
        EXPECT_NEAR(speedup_with(measured, workers), amdahl(workers), 1e-9) << workers;
    }
    EXPECT_DOUBLE_EQ(speedup_with({{1, 2}, {2, 5}}, 8), 20) << "noise must not make it superlinear";
    EXPECT_DOUBLE_EQ(speedup_with({{1, 2}, {2, 1.9}}, 8), 1.9);
    EXPECT_DOUBLE_EQ(speedup_with({{1, 500}}, 4), 500);
}

TEST_F(Release, RecordKeepsTotalsButNoKernelNames) {
    const Assignment assignment = Course(at("course"), technologies()).assignment("pthread-kmers");
    sim::Results counts;
    counts.kernels = {{"scan_then_scatter", 2, {{1, 2, 3}, {}, {}, {4, 5, 6}}},
                      {"other", 1, {{10, 20, 30}, {}, {}, {}}}};
    counts.bytes_to_host = 7;
    const std::string text = to_toml({"a \"fast\" one",
                                      {{"long", {{2, 300}}}},
                                      {{"small", cuda::TrafficTally(counts).totals()}}});
    EXPECT_THAT(text, Not(HasSubstr("scatter")));
    write("course" / target_record_path(assignment), text);

    const TargetRecord record = load_target_record(assignment);
    EXPECT_EQ(record.machine, "a \"fast\" one");
    EXPECT_EQ(record.speedups.at("long").at(2), 300);
    EXPECT_THAT(record.counts.at("small"),
                ::testing::IsSupersetOf(Totals{{"launches", 3},
                                               {"global_loads.units", 22},
                                               {"shared_stores.ideal_units", 6},
                                               {"bytes_to_host", 7}}));
}

TEST_F(Release, TheRealCourseLeaksNothing) {
    const Course course(testing::source_directory(), technologies());
    for (const Leak& leak : find_leaks(course, allowed_files(course, course.assignments()))) {
        ADD_FAILURE() << leak.file << ":" << leak.line << " " << leak.what;
    }
}

TEST_F(Release, EveryAssignmentOfTheRealCourseOpensInItsBundle) {
    const Course course(testing::source_directory(), technologies());
    write_files(allowed_files(course, course.assignments()), at("bundle"));
    EXPECT_EQ(Course(at("bundle"), technologies()).assignments().size(),
              course.assignments().size());
}

TEST_F(Release, BundleHasAllThatBuildsAndNothingPrivate) {
    const std::string skeleton = read_file(at("course/skeletons/pthread-kmers/solution.cpp"));
    write("course/skeletons/pthread-kmers/solution.cpp", baseline());
    for (const char* stray :
         {"skeletons/pthread-kmers/writeup.md", ".git/config", "assignments/pthread-kmers/notes.md",
          "assignments/pthread-kmers/model.cpp", "assignments/pthread-kmers/test_helpers.hpp"}) {
        write(fs::path("course") / stray, "a private remark\n" + baseline());
    }
    expect(0, "course", "strand release --no-timing --out ../bundle/");

    EXPECT_EQ(read_file(at("bundle/skeletons/pthread-kmers/solution.cpp")), skeleton);
    EXPECT_THAT(read_file(at("bundle/README.md")), HasSubstr("cd skeletons/pthread-kmers"));
    EXPECT_EQ(expect(0, "bundle",
                     "find . -name reference -o -name specimens -o -name '*_test.*' -o -name .git "
                     "-o -name course.toml"),
              "");
    expect(1, "bundle", std::string("grep -r -e 'a private remark' -e run_job -e ") + seed);

    // Every file that the build names is there, and so is every header that those include.
    expect(0, "bundle",
           "test -x tools/setup.sh; cmake -S . -B build -G Ninja -DCMAKE_SUPPRESS_REGENERATION=ON "
           "-DCMAKE_CXX_COMPILER=$(tools/setup.sh --which g++); ninja -C build -n | grep "
           "'Linking.* strand$'");
    // Only what a student uses is built, and the simulator only when everything is asked for.
    const std::string everything = expect(0, "bundle", "ninja -C build -n");
    for (const char* part : {"classroom", "platforms", "release", "site", "verify"}) {
        EXPECT_THAT(everything, ::testing::Not(HasSubstr(std::string("libstrand_") + part)));
    }
    EXPECT_THAT(everything, HasSubstr("strand-simcc"));
    expect(1, "bundle", "ninja -C build -n strand | grep -e simcc -e sim_runtime");
    expect(0, "bundle",
           R"(grep -rhoP '^#include "\K(grader|datasets)/[^"]*' grader datasets assignments |)"
           R"( sed -E 's/(\.html|\.css|\.sql)\.hpp$/\1/' | sort -u | grep -v configured.hpp |)"
           " xargs ls >/dev/null");
}

TEST_F(Release, ALinkToWhatStaysBehindBecomesItsText) {
    const std::string kept =
        "[API](api.hpp#top) [web](https://a.b/c) [up](#task)\n```cpp\nauto f = [](int.x) "
        "{};\n```\n";
    write("course/assignments/pthread-kmers/README.md",
          "See [the\nnotes](notes.md), [them](notes.md) or [this](NOTES).\n" + kept);
    const Course course(at("course"), technologies());
    EXPECT_EQ(allowed_files(course, course.assignments()).at("assignments/pthread-kmers/README.md"),
              "See the\nnotes, them or this.\n" + kept);
}

TEST_F(Release, AnswersAndTheSeedAreRefusedWithTheirPlace) {
    const fs::path handout = "course/assignments/pthread-kmers/README.md";
    write(handout, "# Handout\n```" + region(baseline(), "TODO 3") + "```\n");
    write("course/assignments/minimizers/old.hpp", region(baseline(), "SOLUTION"));
    write("course/assignments/minimizers/fast.hpp",
          read_file(at("course/reference/common/minimizer_tiles.hpp")));
    write("course/assignments/pthread-kmers/debug.hpp", std::string("\n// ") + seed);

    const std::string refusal = expect(2, "course", "strand release --no-timing --out ../bundle");
    EXPECT_THAT(refusal, HasSubstr("README.md:3 repeats reference/pthread-kmers/baseline.cpp:"));
    EXPECT_THAT(refusal, HasSubstr("old.hpp:2 repeats reference/pthread-kmers/baseline.cpp:"));
    EXPECT_THAT(refusal, HasSubstr(" repeats reference/common/minimizer_tiles.hpp:"));
    EXPECT_THAT(refusal, HasSubstr("debug.hpp:2 holds the secret seed"));
    EXPECT_FALSE(fs::exists(at("bundle")));

    expect(0, "course",
           "rm assignments/*/{old,fast,debug}.hpp -f; strand release --no-timing --out ../b.zip "
           "--allow-quote assignments/pthread-kmers/README.md");
    EXPECT_THAT(expect(0, ".", "cmake -E tar t b.zip"), HasSubstr("strand/Makefile"));
}

TEST_F(Release, BadRequestsAreRefusedAndNothingIsLost) {
    write("used/solution.cpp", "mine");
    write("notes.zip", "mine");
    EXPECT_THAT(expect(2, "course", "strand release --out ../used"), HasSubstr("is in use"));
    EXPECT_THAT(expect(2, "course", "strand release --out ../notes.zip"), HasSubstr("left alone"));
    EXPECT_THAT(expect(2, "course", "strand release kmers --out ../new"), HasSubstr("Use one of"));
    EXPECT_THAT(expect(2, "course", "rm -r reference; strand release --out ../new"),
                HasSubstr("instructor's copy"));
    EXPECT_EQ(read_file(at("used/solution.cpp")) + read_file(at("notes.zip")), "minemine");
}

TEST_F(Release, StudentsSeeTheirSpeedWithoutTheReferences) {
    if (usable_cores() == 1) {
        GTEST_SKIP() << "nothing is timed on a single core";
    }
    expect(0, "course",
           "sed -i 's/24_000_000/2_000_000/' assignments/pthread-kmers/assignment.toml; "
           "strand release --prebuilt --out ../bundle");
    EXPECT_THAT(expect(1, "bundle", "strand overview"), HasSubstr("not-implemented"));

    const std::string check =
        "strand check pthread-kmers --solution ../course/reference/pthread-kmers/rolling.cpp "
        "--case short-reads";
    const std::string against_program = expect(0, "bundle", check);
    EXPECT_THAT(against_program, HasSubstr("ratio"));
    EXPECT_THAT(against_program, Not(HasSubstr("estimate")));
    EXPECT_THAT(expect(0, "bundle",
                       "cp ../course/reference/pthread-kmers/baseline.cpp mine.cpp; "
                       "strand bench pthread-kmers --solution mine.cpp --only one-core --json -"),
                HasSubstr(R"("solution": "rolling")"));

    // As a program for another processor would.
    write("bundle/targets/pthread-kmers/program", "#!/bin/sh\nkill -ILL $$\n");
    const std::string estimated = expect(0, "bundle", check);
    EXPECT_THAT(estimated, HasSubstr("ratio"));
    EXPECT_THAT(estimated, HasSubstr("are an estimate"));
}

TEST_F(Release, AnAssignmentInTheFirstLayoutStillVerifiesAndIsHandedOut) {
    expect(0, "course/assignments/pthread-kmers",
           "mv grading/* specimens/wrong .; rm -r grading specimens; "
           "sed -i s,grading/,, assignment.toml driver.cpp judge.cpp");
    EXPECT_THAT(expect(0, "course", "strand verify pthread-kmers --only wrong/last-kmer-lost"),
                HasSubstr("1 passed"));
    expect(0, "course", "strand release --no-timing --out ../bundle");
    EXPECT_THAT(expect(1, "bundle", "test ! -e assignments/*/wrong; strand check pthread-kmers"),
                HasSubstr("TODO 1"));
}

TEST_F(Submit, PacksWhatWasCheckedWithTheWriteUp) {
    const fs::path folder = "course/skeletons/pthread-kmers";
    write(folder / "solution.cpp", "#include \"parts/mine.hpp\"\n" + baseline());
    for (const char* name : {"parts/mine.hpp", "unused.hpp", "Write-Up.PDF", "writeup.md~",
                             "writeup/plot.png", "report.html"}) {
        write(folder / name, "// some text\n");
    }
    EXPECT_THAT(expect(0, folder, "strand submit pthread-kmers --no-timing"),
                Not(HasSubstr("warning")));
    EXPECT_EQ(expect(0, folder,
                     "cmake -E tar t pthread-kmers-submission.zip | grep -v '/$' | LC_ALL=C sort"),
              "Write-Up.PDF\nparts/mine.hpp\nsolution.cpp\nwriteup/plot.png\n");
}

TEST_F(Submit, WarnsOfAFailureAndAMissingWriteUp) {
    write("course/work/mine.cpp", "not C++");
    const std::string submit = "strand submit pthread-kmers --solution work/mine.cpp ";
    const std::string output = expect(1, "course", submit);
    EXPECT_THAT(output, HasSubstr("does not pass yet (compile-error)"));
    EXPECT_THAT(output, HasSubstr("there is no write-up"));
    EXPECT_EQ(expect(0, "course", "cmake -E tar t work/*.zip"), "solution.cpp\n");

    EXPECT_THAT(expect(2, "course", submit + "--write-up absent.pdf"), HasSubstr("absent.pdf"));
    EXPECT_THAT(expect(2, "course", submit + "--out work/mine.cpp"), HasSubstr("left alone"));
}

}  // namespace
}  // namespace strand
