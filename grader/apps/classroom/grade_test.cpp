// `strand grade` as an instructor runs it.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sched.h>
#include <sys/mount.h>

#include <csignal>
#include <random>

#include "grader/apps/classroom/test_grading.hpp"
#include "grader/support/archive/archive.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/process_tree.hpp"
#include "grader/support/resources.hpp"
#include "grader/support/testing.hpp"

namespace strand::classroom::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

/// A file system whose size can be changed. Only this process and its children see it.
class SmallDisk {
public:
    explicit SmallDisk(fs::path folder) : folder_(std::move(folder)) {
        fs::create_directory(folder_);
        is_mounted_ = ::unshare(CLONE_NEWNS) == 0 &&
                      ::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0 &&
                      ::mount("tmpfs", folder_.c_str(), "tmpfs", 0, "size=16m") == 0;
    }
    SmallDisk(const SmallDisk&) = delete;
    SmallDisk& operator=(const SmallDisk&) = delete;
    ~SmallDisk() { EXPECT_TRUE(!is_mounted_ || ::umount2(folder_.c_str(), MNT_DETACH) == 0); }

    [[nodiscard]] bool is_mounted() const { return is_mounted_; }

    void leave_free(std::uintmax_t bytes) const {
        const fs::space_info space = fs::space(folder_);
        const std::string size = fmt::format("size={}", space.capacity - space.free + bytes);
        checked(::mount(nullptr, folder_.c_str(), nullptr, MS_REMOUNT, size.c_str()), "resize");
    }

private:
    fs::path folder_;
    bool is_mounted_;
};

/// Every file below `folder`, but for archives, which hold the time of their making.
FileSet files_in(const fs::path& folder) {
    FileSet files;
    for (const fs::path& file : fs::recursive_directory_iterator(folder)) {
        if (fs::is_regular_file(file)) {
            files[file.lexically_relative(folder)] =
                file.extension() == ".zip" ? "" : read_file(file);
        }
    }
    return files;
}

void copy_strand_to(const fs::path& folder) {
    const fs::path program = strand::testing::strand_program();
    fs::copy(program, folder);
    fs::copy(program.parent_path() / "runtime", folder / "runtime", fs::copy_options::recursive);
}

class Grade : public GradeFixture {
protected:
    [[nodiscard]] fs::path unpacked(const fs::path& archive) const {
        fs::path folder = work.path() / ("unpacked-" + archive.filename().string());
        fs::remove_all(folder);
        unpack_archive(archive, folder, {1U << 30, 10'000, 1U << 30});
        return folder;
    }

    std::string grade_class(const TestCourse& course, const std::vector<Pupil>& pupils,
                            Platform platform) {
        submissions = write_class(pupils, platform, work.path());
        const std::string printed =
            grade(course, {"--no-timing", "--roster", work.path() / "roster.csv"});
        EXPECT_EQ(read_grades(out() / "grades.csv"), expected_grades(pupils));
        return printed;
    }

    void expect_text_to_stay_text() const {
        EXPECT_EQ(grades({"name"}).at("1000"), "Zoë Åberg");
        EXPECT_EQ(grades({"name"}).at("1001"), "'=1+1");
        for (const char* page :
             {"class.html", "students/1002/report.html", "students/1003/report.html"}) {
            EXPECT_THAT(read_file(out() / page), AllOf(HasSubstr("&#60;"), Not(HasSubstr("<b>")),
                                                       Not(HasSubstr("<script"))));
        }
    }
};

TEST_F(Grade, AClassOf200FromAFolderCanvasAndMoodle) {
    const TestCourse course;
    const std::vector<Pupil> pupils = generate_class(200);
    EXPECT_THAT(grade_class(course, pupils, Platform::folders), HasSubstr("Missing: 1006, 1025,"));
    expect_text_to_stay_text();
    EXPECT_EQ(read_file(out() / "students/1007/documents/writeup.md"), "I added.");
    EXPECT_EQ(read_file(out() / "similarity/submissions/1008/solution.cpp"), right_solution());
    EXPECT_THAT(read_file(out() / "similarity/info.csv"),
                AllOf(HasSubstr("base/skeleton.cpp,skeleton,base,true\n"),
                      HasSubstr("submissions/reference-baseline/reference.cpp,")));
    for (const CaseResult& result : report_of("1001").cases) {
        EXPECT_EQ(result.printed.starts_with("saw"), result.name != "hundred/hidden-1")
            << result.name;
    }

    // However they come, these are the same solutions, so none is checked again.
    EXPECT_THAT(grade_class(course, pupils, Platform::canvas), HasSubstr("Checked now: 0 "));
    EXPECT_EQ(grades({"late"}).at("1010"), "yes");
    EXPECT_THAT(read_file(out() / "gradebook.csv"),
                AllOf(HasSubstr("Zoë Åberg,1000,A,30\n=1+1,1001,A,10\n"), HasSubstr(",1006,A,\n"),
                      HasSubstr(",1013,A,\n")));
    const fs::path canvas = unpacked(out() / "feedback.zip");
    EXPECT_THAT(read_file(canvas / "student_1000_50001_report.txt"), HasSubstr("60 / 60"));
    EXPECT_EQ(read_file(unpacked(canvas / "student_1010_50013_report.zip") / "report.html"),
              read_file(out() / "students/1010/report.html"));

    EXPECT_THAT(grade_class(course, pupils, Platform::moodle), HasSubstr("Checked now: 0 "));
    expect_text_to_stay_text();
    EXPECT_EQ(grades({"late"}).at("1010"), "yes");
    EXPECT_THAT(read_file(out() / "gradebook.csv"),
                HasSubstr("\nParticipant 1001,=1+1,Submitted,20,60.00,Yes,-,-\n"));
    EXPECT_EQ(read_file(unpacked(out() / "feedback.zip") /
                        "student_1001_assignsubmission_file_report.html"),
              read_file(out() / "students/1001/report.html"));
}

TEST_F(Grade, ResumesAfterBeingKilled) {
    const TestCourse course;
    const std::vector<Pupil> pupils = generate_class(19);
    Command command = course.grade(
        {write_class(pupils, Platform::moodle, work.path()), "--out", out(), "--no-timing"});
    std::mt19937 random(::testing::UnitTest::GetInstance()->random_seed());
    const fs::path temporary = work.path() / "tmp";
    fs::create_directory(temporary);
    fs::permissions(work.path(), fs::perms::others_exec, fs::perm_options::add);
    command.variables.push_back("TMPDIR=" + temporary.string());
    // Once before any result, and then at some moment after each new one.
    for (const char* cue : {"", "[1/", "[1/"}) {
        Process process(command);
        while (process.running() && process.output().find(cue) == std::string::npos) {
            process.watch();
        }
        ::usleep(random() % 200'000);
        for (const pid_t child : children_of(::getpid())) {
            ASSERT_EQ(::kill(child, SIGKILL), 0);
        }
        process.wait();
    }
    // A power cut can leave a file that was renamed but never written.
    for (const fs::path& result : fs::directory_iterator(out() / "work/results")) {
        if (result.extension() == ".json") {
            fs::resize_file(result, 100);
            break;
        }
    }
    EXPECT_THAT(grade_class(course, pupils, Platform::moodle), Not(HasSubstr("Checked now: 7 ")));
    EXPECT_TRUE(run(command).succeeded());
    EXPECT_THAT(std::vector<fs::path>(fs::directory_iterator(temporary), {}),
                ::testing::Each(::testing::Truly([](const fs::path& left) {
                    return fs::is_empty(left);  // Killed before it could lock the folder.
                })));
}

TEST_F(Grade, ChecksAgainOnlyWhatChanged) {
    write_files({{"ann/solution.cpp", right_solution()}, {"bo/solution.cpp", right_solution()}},
                in());
    {
        const TestCourse course;
        EXPECT_THAT(grade(course), HasSubstr("Checked now: 1 "));
        write_file(in() / "bo/solution.cpp", "#error\n");
        EXPECT_THAT(grade(course), HasSubstr("[1/1] bo: compile-error"));
        EXPECT_THAT(grade(course, {"--no-timing", "--only", "bo"}), HasSubstr("[1/1] bo"));
        EXPECT_THAT(grade(course), HasSubstr("Checked now: 0 "));
        EXPECT_THAT(grade(course, {"--only", "cy"}, 2), HasSubstr("no student has the id 'cy'"));

        write_files({{"replacements/bo/fixed.cpp", right_solution()}}, out());
        EXPECT_THAT(grade(course), HasSubstr("bo: 0 to 60. The files in replacements/"));
        EXPECT_EQ(grades({"score"}), (Grades{{"ann", "60"}, {"bo", "60"}}));
    }
    EXPECT_THAT(grade(TestCourse("seed = 'new'")),
                AllOf(HasSubstr("Checked now: 0 "), HasSubstr("a change to the seed")));
}

TEST_F(Grade, AddsPointsAndAppliesTheLatePolicy) {
    const std::string terms = R"(time_zone = "UTC"
extensions = { cy = 2 }
assignments.sum = { due = 2027-02-01T23:59:00+02:00, weight = 14, writeup_points = 10 }
)";
    for (const std::string id : {"ann", "bo", "cy", "zed"}) {
        write_files({{id + "/solution.cpp", right_solution()}}, in());
    }
    write_files({{"di/a.cpp", "1"}, {"di/b.cpp", "2"}, {"ed/a.cpp", "1"}, {"ed/b.cpp", "2"}}, in());
    write_files({{"roster.csv",
                  "id,submitted\nann,2027-02-01 22:10\nbo,2027-02-02 22:30\ncy,2027-02-03 "
                  "12:00\ndi,\ned,\n"},
                 {"out/points/a.csv", "id;points;reason\nann;7,5;Clear\nbo;10;\ned;5;Good\n"},
                 {"out/points/b.csv", "id,points,mark,reason\nann,-2,,Long\ndi,,35,By hand\n"}},
                work.path());
    const std::vector<std::string> options = {"--no-timing", "--roster",
                                              work.path() / "roster.csv"};
    EXPECT_THAT(grade(TestCourse(terms), options),
                AllOf(HasSubstr("Unknown: zed"), HasSubstr("bo: Late by 1 day 0 h 31 min.")));
    EXPECT_EQ(grades({"score"}).at("bo"), "70");

    const TestCourse course(terms + "late = { percent_per_day = 10, grace_minutes = 15 }");
    EXPECT_THAT(grade(course, options),
                AllOf(HasSubstr("Checked now: 0 "), HasSubstr("not applied to 3 students")));
    EXPECT_EQ(grades({"score", "max_score", "weighted"}), (Grades{{"ann", "65.5 70 13.1"},
                                                                  {"bo", "56 70 11.2"},
                                                                  {"cy", "60 70 12"},
                                                                  {"di", "35 70 7"},
                                                                  {"ed", " 70 "},
                                                                  {"zed", "60 70 12"}}));
    EXPECT_EQ(report_of("bo").score, 56);
    EXPECT_EQ(report_of("ed").score, std::nullopt);
    EXPECT_THAT(read_file(out() / "students/ann/report.html"),
                AllOf(HasSubstr("+7.5: Clear"), Not(HasSubstr(">Speed<"))));

    write_file(out() / "points/c.csv", "id,points,reason\nanne,1,Typo\n");
    EXPECT_THAT(grade(course, options, 2), HasSubstr("c.csv:2: no student has the id 'anne'"));
}

TEST_F(Grade, TimesRightSolutionsAndGivesPracticeNoMarks) {
    if (usable_cores() < 2) {
        GTEST_SKIP() << "Speed is not measured on a single core.";
    }
    const TestCourse course;
    write_files({{"ann/solution.cpp", right_solution()}, {"bo/solution.cpp", "#error\n"}}, in());
    grade(course, {});
    EXPECT_EQ(grades({"verdict", "max_score"}),
              (Grades{{"ann", "pass 100"}, {"bo", "compile-error 100"}}));
    EXPECT_EQ(report_of("ann").timings.size(), 1U);
    EXPECT_THAT(read_file(out() / "class.html"), HasSubstr("<h2>Speed</h2>"));

    grade(course, {"--practice"});
    EXPECT_EQ(grades({"verdict", "score"}), (Grades{{"ann", "pass "}, {"bo", "compile-error "}}));
    EXPECT_EQ(report_of("ann").timings.size(), 1U);
    EXPECT_EQ(report_of("ann").max_score, 0);
    EXPECT_EQ(report_of("ann").provenance.seed, "");
}

TEST_F(Grade, GivesMarksOnANodeThatCannotPack) {
    const TestCourse course;
    const TemporaryDirectory node;
    copy_strand_to(node.path());
    fs::remove(node.path() / "runtime/bin/strand-archive");
    write_files({{"class/ann/solution.cpp", right_solution()}}, work.path());

    Command command = course.grade({in(), "--out", out(), "--no-timing"});
    command.arguments[0] = node.path() / "strand";
    const Completed result = run(command);
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.output, HasSubstr("There is no feedback.zip"));
    EXPECT_EQ(grades({"score"}).at("ann"), "60");
}

TEST_F(Grade, AFullDiskIsTheMachinesFaultAtEveryStep) {
    const SmallDisk disk(out());
    if (!disk.is_mounted()) {
        GTEST_SKIP() << "Only root can mount a small disk.";
    }
    const TestCourse course;
    constexpr std::size_t step = 12 << 10;
    const std::string write_up(3 * step, 'w');
    submissions = work.path() / "class.zip";
    write_file(submissions, packed({{"ann/solution.cpp", right_solution()},
                                    {"ann/writeup.md", write_up},
                                    {"bo/hw.zip", packed({{"solution.cpp", right_solution()},
                                                          {"report.pdf", write_up}})}}));
    grade(course);
    const FileSet whole = files_in(out());
    ASSERT_EQ(whole.at("students/bo/documents/report.pdf"), write_up);

    int failures = 0;
    for (std::size_t room = 0;; room += step, ++failures) {
        for (const char* made :
             {"students", "similarity", "grades.csv", "feedback.zip", "class.html"}) {
            fs::remove_all(out() / made);
        }
        disk.leave_free(room);
        const Completed result = run(course.grade({submissions, "--out", out(), "--no-timing"}));
        if (result.succeeded()) {
            break;
        }
        ASSERT_EQ(result.status, 3) << result.output;
        ASSERT_THAT(result.output, AllOf(HasSubstr("No space left"), HasSubstr("machine's fault"),
                                         Not(HasSubstr("libarchive"))));
        for (const auto& [path, contents] : files_in(out())) {
            EXPECT_TRUE(whole.contains(path) && whole.at(path) == contents) << path;
        }
    }
    EXPECT_GT(failures, 5);
    EXPECT_TRUE(files_in(out()) == whole);
}

TEST_F(Grade, AnArchiverThatFailsIsTheMachinesFault) {
    const TestCourse course;
    const TemporaryDirectory node;
    copy_strand_to(node.path());
    write_file(node.path() / "runtime/bin/strand-archive", "#!/bin/sh\nkill -KILL $$\n");
    // It is needed to unpack the first, and only to pack the feedback for the second.
    for (const FileSet& files : {FileSet{{"ann/hw.zip", packed({{"solution.cpp", "1"}})}},
                                 FileSet{{"ann/notes.md", "1"}}}) {
        fs::remove_all(in());
        write_files(files, in());
        Command command = course.grade({in(), "--out", out(), "--no-timing"});
        command.arguments[0] = node.path() / "strand";
        const Completed result = run(command);
        EXPECT_EQ(result.status, 3);
        EXPECT_THAT(result.output, AllOf(HasSubstr("signal 9"), Not(HasSubstr("libarchive"))));
    }
}

TEST_F(Grade, LeavesMarksOpenIfSlurmCanNeverStartTheJob) {
    const TestCourse course;
    const fs::path bin = work.path() / "bin";
    write_files({{"sbatch", "#!/bin/sh\necho '7;short;PartitionTimeLimit' >${0%/*}/queue; echo 7"},
                 {"squeue", "#!/bin/sh\ncat ${0%/*}/queue"},
                 {"scancel", "#!/bin/sh\n: >${0%/*}/queue"},
                 {"queue", "6;short;PartitionConfig\n"}},
                bin);
    for (const fs::path& file : fs::directory_iterator(bin)) {
        fs::permissions(file, fs::perms::owner_all);
    }
    write_files({{"ann/solution.cpp", right_solution()}}, in());
    Command command = course.grade({in(), "--out", out(), "--no-timing", "--slurm"});
    command.variables.push_back(
        fmt::format("PATH={}:{}", bin.string(), environment_variable("PATH").value_or("")));
    const Completed result = run(command);
    EXPECT_EQ(result.status, 3);
    EXPECT_THAT(result.output, AllOf(HasSubstr("never start job 7 (PartitionTimeLimit)"),
                                     Not(HasSubstr("Sent again"))));
    EXPECT_EQ(grades({"score", "status"}).at("ann"), " pending");
    EXPECT_EQ(read_file(bin / "queue"), "");
}

TEST_F(Grade, RefusesWhatWouldDoHarm) {
    const TestCourse course;
    write_files({{"class/ann/solution.cpp", "#error\n"}, {"out/grades.csv", "mine"}}, work.path());
    EXPECT_THAT(grade(course, {}, 2), HasSubstr("would be replaced"));
    EXPECT_EQ(read_file(out() / "grades.csv"), "mine");
    fs::remove_all(out());

    Command exposed = course.grade({in(), "--out", out()});
    exposed.variables.emplace_back("STRAND_SANDBOX=none");
    const Completed refusal = run(exposed);
    EXPECT_EQ(refusal.status, 3);
    EXPECT_THAT(refusal.output, HasSubstr("--allow-no-isolation"));
    exposed.arguments.emplace_back("--allow-no-isolation");
    EXPECT_EQ(run(exposed).status, 0);

    write_file(out() / "grading.toml", "format = 2\n");
    EXPECT_THAT(grade(course, {}, 2), HasSubstr("Update Strand"));
    write_file(out() / "grading.toml", "format = 1\nassignment = 'other'\n");
    EXPECT_THAT(grade(course, {}, 2), HasSubstr("its own folder"));
}

TEST_F(Grade, SlurmGivesTheSameGradebookThoughANodeFails) {
    const fs::path cluster =
        strand::testing::source_directory() / "grader/support/slurm/test_cluster.sh";
    if (const Completed probe = run({{cluster, "--possible"}}); !probe.succeeded()) {
        GTEST_SKIP() << probe.output;
    }
    const TestCourse course(R"(seed = "both"
slurm = { partition = "marking", exclusive = true, cpus = 1, submissions_per_task = 2, options = ["--no-requeue"] })");
    const std::vector<Pupil> pupils = generate_class(4);
    grade_class(course, pupils, Platform::canvas);

    const fs::path remote = work.path() / "on the cluster's disk";
    Command command = course.grade({submissions, "--out", remote, "--no-timing", "--slurm",
                                    "--roster", work.path() / "roster.csv"});
    command.arguments.insert(command.arguments.begin(), cluster);
    const Completed result = run(command, {.seconds = 600});
    ASSERT_TRUE(result.succeeded()) << result.output;
    EXPECT_THAT(result.output, AllOf(HasSubstr("Sent 4 solutions"), HasSubstr("Sent again"),
                                     HasSubstr("JobState=NODE_FAIL")));
    EXPECT_EQ(read_file(remote / "grades.csv"), read_file(out() / "grades.csv"));
    EXPECT_EQ(read_file(remote / "gradebook.csv"), read_file(out() / "gradebook.csv"));
}

}  // namespace
}  // namespace strand::classroom::testing
