// Correcting an assignment after it is out.
#include "grader/apps/release/update.hpp"

#include <gmock/gmock.h>

#include "grader/apps/release/package.hpp"
#include "grader/apps/release/release.hpp"
#include "grader/apps/release/student_copy.hpp"
#include "grader/apps/release/test_course.hpp"
#include "grader/core/check/programs/sum_course.hpp"
#include "grader/core/course/version.hpp"
#include "grader/technologies/catalogue.hpp"

namespace strand {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

constexpr const char* marked_baseline = R"(#include "api.hpp"
long sum(const int* numbers, int count) {
    long total = 0;
    // BEGIN TODO 1: Add the first three.
    for (; count > 0 && count <= 3; --count) total += numbers[count - 1];
    // END TODO 1
    // BEGIN TODO 2: Add the rest.
    while (count-- > 0) total += *numbers++;
    // END TODO 2
    return total;
}
)";

constexpr const char* work = "// three evenings of work\n";

/// `small/` is a course with the assignments `sum` and `later`. It has a grader of two files, which
/// keeps its bundles small.
class Updating : public testing::CourseCopy {
protected:
    Updating() {
        FileSet files = testing::sum_course(
            "time_zone = \"Europe/Helsinki\"\nassignments.sum.due = 2027-02-01 23:59:00\n");
        files["reference/sum/baseline.cpp"] = marked_baseline;
        files["assignments/sum/README.md"] = "# Sum\n<!-- BEGIN MARKS -->\n<!-- END MARKS -->\n";
        files["grader/apps/cli/main.cpp"] = files["grader/old.cpp"] = "// a grader\n";
        files["CMakeLists.txt"] = "";
        for (const char* name : {"Makefile", "tools/assignment.mk", "tools/update.mk",
                                 "tools/tidy.sh", "tools/first-bundles.txt"}) {
            files[name] = read_file(testing::source_directory() / name);
        }
        files["tools/setup.sh"] = "#!/bin/sh\n";
        files["tools/build.sh"] = "#!/bin/sh\nmkdir -p build; echo 1\n";
        write_files(files, at("small"));
        expect(0, "small",
               "for part in assignments reference skeletons; do cp -r $part/sum $part/later; done; "
               "strand handout");
    }

    /// Runs `edits` in the course, and releases. Releases of one second count as equally new.
    void release(const std::string& arguments, const std::string& edits = "true") const {
        expect(0, "small", edits + "; strand release --no-timing " + arguments);
    }

    void start_working() const {
        release("sum --out ../copy");
        write("copy/skeletons/sum/solution.cpp", work);
        write("copy/skeletons/sum/writeup.md", work);
        write("copy/assignments/sum/notes.txt", work);
    }

    void expect_work_is_there() const {
        for (const char* file : {"skeletons/sum/solution.cpp", "skeletons/sum/writeup.md",
                                 "assignments/sum/notes.txt"}) {
            EXPECT_EQ(read_file(at("copy") / file), work) << file;
        }
    }

    [[nodiscard]] std::string version_in(const fs::path& course) const {
        return Course(at(course), technologies()).assignment("sum").version;
    }

    static constexpr const char* correction =
        "sed -i 's/count = 100 /count = 101 /' assignments/sum/assignment.toml; "
        "sed -i 's/Add the rest/Add all others/' reference/sum/baseline.cpp; "
        "sed -i s/02-01/02-03/ course.toml; echo Mended. >> assignments/sum/README.md; "
        "mv grader/old.cpp grader/new.cpp";
};

TEST_F(Updating, BringsACorrectionAndANewAssignmentAndSaysSo) {
    start_working();
    const std::string first = version_in("copy");
    release("--out '../the fix.zip'", correction);
    const std::string said = expect(0, "copy/skeletons/sum",
                                    "mkdir ../../build; ln -s $BUILD/strand ../../build; "
                                    "make update BUNDLE='../../../the fix.zip'");
    EXPECT_THAT(said, HasSubstr("later\n  New. Start with assignments/later/README.md.\n"));
    EXPECT_THAT(said, HasSubstr("sum\n  Version " + first + " is now " + version_in("small") +
                                ", with changes to the cases."));
    EXPECT_THAT(said, AllOf(HasSubstr("The handout changed."),
                            HasSubstr("compare it with targets/sum/skeleton.cpp"),
                            HasSubstr("It is now due 2027-02-03 23:59 EET.")));
    expect_work_is_there();
    EXPECT_THAT(read_file(at("copy/skeletons/later/solution.cpp")), HasSubstr("STRAND_TODO(1)"));
    expect(0, "copy",
           "test -e grader/new.cpp -a ! -e grader/old.cpp -a -e replaced/retired/grader/old.cpp");
    EXPECT_EQ(expect(0, "copy", "strand update '../the fix.zip'"),
              "Nothing changed: your copy is up to date.\n");
}

TEST_F(Updating, TheIndexAndTheDeadlinesStayWholeHoweverALaterBundleArrives) {
    start_working();
    release("later --out ../later.tar.gz");
    expect(0, ".",
           "cp -r copy strand; tar xf later.tar.gz; cd copy; strand update ../later.tar.gz");
    for (const fs::path copy : {"copy", "strand"}) {
        EXPECT_THAT(expect(0, copy, "strand list"),
                    AllOf(HasSubstr("2027-02-01 23:59 EET"), HasSubstr("later")));
        EXPECT_THAT(read_file(at(copy / "README.md")),
                    AllOf(HasSubstr("`skeletons/sum/solution.cpp` | 2027-02-01 23:59 EET |"),
                          HasSubstr("(assignments/later/README.md)"), Not(HasSubstr("simulator")),
                          Not(HasSubstr("input-files"))));
    }
}

TEST_F(Updating, AnArchiveUnpacksOverACopyAndMakeStartsWhatIsMissing) {
    start_working();
    release("--out ../fix.zip", correction);
    expect(0, ".",
           "mkdir new; cd new; cmake -E tar x ../fix.zip; "
           "cp -r strand/. ../copy; make -B -C ../copy");
    expect_work_is_there();
    EXPECT_EQ(version_in("copy"), version_in("small"));
    EXPECT_EQ(read_file(at("copy/skeletons/later/solution.cpp")),
              read_file(at("copy/targets/later/skeleton.cpp")));
    EXPECT_THAT(expect(1, "new/strand", "strand check sum --no-timing --json -"),
                AllOf(HasSubstr("not-implemented"),
                      HasSubstr("\"version\": \"" + version_in("small") + "\"")));
}

TEST_F(Updating, WorkThatAFolderWasCopiedOverComesBack) {
    start_working();
    release("sum --out ../fix", correction);
    EXPECT_THAT(expect(0, "copy", "strand list; cp -r ../fix/. .; strand list"),
                HasSubstr("is in skeletons/sum/recovered-1.cpp"));
    EXPECT_EQ(read_file(at("copy/skeletons/sum/recovered-1.cpp")), work);
    EXPECT_THAT(expect(0, "copy", "strand list"), Not(HasSubstr("recovered")));
}

TEST_F(Updating, EditsToTheCoursesFilesAreKeptAndABareSkeletonIsRenewed) {
    release("sum --out ../copy");
    write("copy/assignments/sum/README.md", work);
    write("copy/grader/old.cpp", work);
    expect(0, "copy", "echo '// mine' >> assignments/sum/api.hpp");
    release("sum --out ../fix", correction);
    write("fix/skeletons/sum/solution.cpp", "// a friend's");
    const Update update = apply_bundle(Course(at("copy"), technologies()), read_bundle(at("fix")));

    EXPECT_THAT(update.edits_kept, ElementsAre("assignments/sum/api.hpp"));
    EXPECT_THAT(update.set_aside, ElementsAre("assignments/sum/README.md"));
    EXPECT_EQ(read_file(at("copy/replaced/1/assignments/sum/README.md")), work);
    EXPECT_EQ(read_file(at("copy/replaced/retired/grader/old.cpp")), work);
    EXPECT_THAT(read_file(at("copy/assignments/sum/README.md")), HasSubstr("Mended."));
    EXPECT_THAT(read_file(at("copy/skeletons/sum/solution.cpp")), HasSubstr("Add all others"));
}

TEST_F(Updating, AnOlderBundleAddsItsAssignmentAndUndoesNothing) {
    release("--out ../older");
    expect(0, "older", "sed -i 's/^released = .*/released = 1/' targets/{,*/}bundle.toml");
    release("sum --out ../copy", correction);
    EXPECT_THAT(expect(0, "copy", "strand update ../older; test ! -e grader/old.cpp"),
                AllOf(HasSubstr("later\n  New."), HasSubstr("what you have of the grader, sum")));
    EXPECT_EQ(version_in("copy"), version_in("small"));
}

TEST_F(Updating, CopiesAndBundlesOfTheFirstReleaseHaveNoRecords) {
    start_working();
    release("later --out ../first");
    expect(0, ".", "rm {copy,first}/targets/{bundle.toml,*/bundle.toml,*/skeleton.cpp}");
    EXPECT_THAT(expect(0, "copy", "strand update ../first; cat README.md skeletons/later/sol*"),
                AllOf(HasSubstr("(assignments/sum/README.md)"), HasSubstr("STRAND_TODO(2)")));
    const std::string handout = read_file(at("copy/assignments/sum/README.md"));
    release("sum --out ../fix.zip", correction);
    EXPECT_THAT(expect(0, "copy", "strand update ../fix.zip"), HasSubstr("changes to the cases"));
    expect_work_is_there();
    EXPECT_EQ(read_file(at("copy/replaced/2/assignments/sum/README.md")), handout);
}

TEST_F(Updating, WhatOnlyTheFirstReleaseHadIsSetAsideBeforeABuild) {
    start_working();
    for (const char* file :
         {"grader/check/check.cpp", "grader/check/mine.cpp", "assignments/minimizers/serial.cpp"}) {
        write(fs::path("copy") / file, work);
    }
    // The last belongs to an assignment that has not been updated.
    expect(0, "copy",
           "touch -d 2020-01-01 grader/old.cpp; tools/tidy.sh; test grader/old.cpp -nt "
           "../small/course.toml -a -e replaced/retired/grader/check/check.cpp -a ! -e "
           "grader/check/check.cpp -a -e grader/check/mine.cpp -a -e "
           "assignments/minimizers/serial.cpp");
    expect_work_is_there();
}

TEST_F(Updating, ASharedFolderKeepsItsOldFilesWhileAnOldAssignmentUsesIt) {
    start_working();
    write("copy/assignments/minimizers/serial.cpp", work);
    write("copy/assignments/old/assignment.toml", "build.shared = ['minimizers']");
    expect(0, "copy",
           R"(list() { echo "\"assignments/$1\" = \"\"" >> targets/sum/bundle.toml; tools/tidy.sh; }
              list minimizers/csr.hpp; test -e assignments/minimizers/serial.cpp
              list old/assignment.toml; test ! -e assignments/minimizers/serial.cpp)");
}

TEST_F(Updating, AnyCommandCompletesAnUpdateThatWasKilled) {
    start_working();
    release("--out ../fix", correction);
    // As a kill leaves it: all files are staged, and some have been moved.
    IncomingBundle bundle = read_bundle(at("fix"));
    expect(0, "copy", "tools/tidy.sh");
    write_package(bundle.files, at("copy/.update"));
    fs::rename(at("copy/.update/assignments/sum/README.md"), at("copy/assignments/sum/README.md"));
    EXPECT_THAT(expect(0, "copy", "strand list"), HasSubstr("is now complete"));
    expect_work_is_there();
    expect(0, "copy",
           "test ! -e .update -a ! -e grader/old.cpp -a -e skeletons/later/solution.cpp");
    EXPECT_EQ(apply_bundle(Course(at("copy"), technologies()), bundle).files_changed, 0);
}

TEST_F(Updating, WhatIsNoWholeBundleChangesNothing) {
    start_working();
    release("--out ../fix.zip; strand release --no-timing --out ../fix", correction);
    const auto all_files = [&] { return read_tree(at("copy"), ".", [](auto&) { return true; }); };
    expect(0, "copy", "strand list; touch assignments/later; head -c 2000 ../fix.zip > ../cut.zip");
    const FileSet before = all_files();
    for (const auto& [line, complaint] : std::vector<std::pair<std::string, std::string>>{
             {"strand update ../fix.zip", "assignments/later is in the way"},
             {"strand update ../absent.zip", "there is no file"},
             {"strand update README.md", "is no archive"},
             {"strand update ../cut.zip", "Download the bundle again"},
             {"strand update ../small", "is not a bundle"},
             {"cd ../small; strand update ../fix", "the instructor's course"},
             {"rm ../fix/grader/new.cpp; strand update ../fix", "lacks grader/new.cpp"},
             {"echo '\"../x\" = \"\"' >> ../fix/targets/bundle.toml; strand update ../fix",
              "is no file of the course"},
             {"sed -i 's/^format = 1/format = 2/' ../fix/targets/bundle.toml; strand update ../fix",
              "is newer than"}}) {
        EXPECT_THAT(expect(2, "copy", line), HasSubstr(complaint));
    }
    EXPECT_EQ(all_files(), before);
}

TEST_F(Updating, TheVersionFollowsOnlyWhatCanChangeAResult) {
    const auto parts_changed_by = [&](const std::string& edit) {
        const auto parts = [&] {
            return version_parts(Course(at("small"), technologies()).assignment("sum"));
        };
        VersionParts before = parts();
        expect(0, "small/assignments/sum", edit);
        std::string names;
        for (const auto& [name, digest] : parts()) {
            names += before[name] == digest ? "" : name;
        }
        return names;
    };
    EXPECT_THAT(parts_changed_by("sed -i 's/title = \"Few\"/title = \"3\", hints = [\"Add.\"]/' "
                                 "assignment.toml; sed -i '1i // Why.\\n' api.hpp judge.cpp; "
                                 "echo 'int x;' > test_helpers.hpp"),
                IsEmpty());
    for (const auto& [edit, part] : std::vector<std::pair<std::string, std::string>>{
             {"s/points = 20/points = 21/", "the points"},
             {"s/hidden = 1/hidden = 2/", "the cases"},
             {"s/200000/200001/", timed_part},
             {"s/500.0/400.0/", speed_marks_part},
             {"$a limits.seconds = 3", "the limits"},
             {"s/build = {/& flags = [\"-g\"],/", "the build"}}) {
        EXPECT_EQ(parts_changed_by("sed -i '" + edit + "' assignment.toml"), part);
    }
    EXPECT_EQ(parts_changed_by("echo 'int y;' >> api.hpp"), "the headers");
    EXPECT_EQ(parts_changed_by("echo 'int y;' >> judge.cpp"), "the judge");
    EXPECT_EQ(parts_changed_by("echo 'int y;' >> driver.cpp"), "the driver");
}

TEST_F(Updating, TheHandoutShowsWhatEachWeightedCaseEarns) {
    expect(
        0, "small",
        "sed -i 's/^case = .{/&name = \"one\", stage = \"few\", set.count = 1, weight = 3 }, {/' "
        "assignments/sum/assignment.toml");
    EXPECT_THAT(expect(2, "small", "strand release --no-timing --out ../bundle"),
                HasSubstr("Run `strand handout sum`"));
    EXPECT_THAT(expect(0, "small", "strand handout sum; cat assignments/sum/README.md"),
                HasSubstr("| `few` | `one` | 15 |\n| `few` | `three` | 5 |\n"));
    EXPECT_THAT(expect(0, "small",
                       "sed -i 's/points = 20/given = true/' assignments/sum/assignment.toml; "
                       "strand list sum"),
                HasSubstr("TODO 1: Few (given)"));
}

TEST_F(Updating, ReleaseRefusesEveryInputThatTheJudgeCannotMake) {
    std::string manifest = read_file(at("course/assignments/pthread-kmers/assignment.toml"));
    manifest.erase(manifest.find("[[timed]]"));
    const std::string stage =
        Course(at("course"), technologies()).assignment("pthread-kmers").stages.back().name;
    write("course/assignments/pthread-kmers/assignment.toml",
          manifest + "[[timed]]\nname = \"slow\"\nset.k = 17\n" +
              "[[case]]\nname = \"wide\"\nset.k = 17\nstage = \"" + stage + "\"\n" +
              "[[case]]\nname = \"rare\"\nhidden = 1\nvary.k = [1, 17]\nstage = \"" + stage +
              "\"\n");
    EXPECT_THAT(expect(2, "course", "strand release --no-timing --out ../bundle"),
                AllOf(HasSubstr("the case 'wide' cannot be made"),
                      HasSubstr("a hidden copy of 'rare', k = 17, cannot be made"),
                      HasSubstr("the timed workload 'slow' cannot be made")));
    EXPECT_FALSE(fs::exists(at("bundle")));
}

}  // namespace
}  // namespace strand
