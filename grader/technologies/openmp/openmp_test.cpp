// Whole checks of small OpenMP solutions, alone and under MPI.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "grader/core/check/check.hpp"
#include "grader/technologies/catalogue.hpp"

namespace strand {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

/// A solution gives 42. The case `counts` always fails, with the counters as its message.
constexpr const char* judge = R"(
#include "grader/harness/simple_judge.hpp"
#include "grader/technologies/openmp/counters.hpp"
using namespace strand;
struct Answer : SimpleJudge<bool, long> {
    bool generate(const CaseSpec& spec) override { return spec.name == "counts"; }
    long solve(const bool&) override { return 42; }
    Complaint check_rules(const bool& tells, const Counters& seen) override {
        using namespace openmp_counter;
        return !tells ? Complaint()
            : fmt::format("regions {} team {} of {} tasks {} locks {} clocks {}",
                          seen.list(regions), seen.list(largest_team), seen.list(offered),
                          seen.list(tasks),
                          seen.list(locks), seen.list(cpu_seconds).size());
    }
};
int main() { return Answer().serve(); }
)";

constexpr const char* driver = R"(
#include "api.hpp"
#include "grader/harness/driver.hpp"
long call(const bool&) { return answer(); }
int main() { return strand::serve(call); }
)";

constexpr const char* manifest = R"(
format = 1
title = "Answer"
uses = [{}]
ladder = ["baseline"]
limits.seconds = 100
stage = [{{name = "all", title = "All", points = 1}}]
case = [{{name = "plain", stage = "all", workers = 3}}, {{name = "counts", stage = "all", workers = 3, one_rank = {}}}]
)";

/// Right, in every way that OpenMP has of ordering threads.
constexpr const char* every_construct = R"(
    std::vector<double> x(1000), y(1000);
    std::vector<std::string> words;
    long sum = 0, guarded = 0, cells[8] = {};
    omp_lock_t lock;
    omp_init_lock(&lock);
    for (int round = 0; round < 20; ++round) {
        #pragma omp parallel
        {
            #pragma omp for schedule(dynamic, 3)
            for (int i = 0; i < 1000; ++i) x[i] = i;
            #pragma omp for reduction(+ : sum, cells[:8])
            for (int i = 0; i < 1000; ++i) { sum += x[999 - i]; ++cells[i % 8]; }
            #pragma omp critical(words)
            words.push_back(std::string(100, 'x'));
            omp_set_lock(&lock); ++guarded; omp_unset_lock(&lock);
            #pragma omp sections
            {
                #pragma omp section
                std::copy_n(x.begin(), 500, y.begin());
                #pragma omp section
                std::copy_n(x.begin(), 500, y.begin() + 500);
            }
            #pragma omp single
            {
                int first = 0, second = 0;
                #pragma omp task depend(out : first) shared(first)
                first = 1;
                #pragma omp task depend(in : first) shared(first, second)
                second = first;
                std::vector<int> own(100, 1);
                for (int k = 0; k < 50; ++k) {
                    #pragma omp task firstprivate(own) if(k % 7 != 0)
                    { own.push_back(k); x[k] = own.size(); }
                }
                #pragma omp taskwait
                #pragma omp taskloop grainsize(10) firstprivate(own)
                for (int i = 0; i < 1000; ++i) { own.push_back(i); y[i] = own.back() + second; }
                assert(x[0] == 101 && x[49] == 101 && y[0] == 1 && y[999] == 1000);
            }
            #pragma omp for ordered schedule(guided)
            for (int i = 0; i < 50; ++i) {
                #pragma omp ordered
                sum += i;
            }
            #pragma omp atomic
            ++guarded;
        }
        #pragma omp parallel for schedule(dynamic) collapse(2)
        for (int i = 0; i < 10; ++i) for (int j = 0; j < 100; ++j) x[i * 100 + j] = y[j];
    }
    return sum == 20 * (499500 + 1225) ? 42 : 0;
)";

constexpr const char* shared_counter = R"(
    static volatile long done;
    #pragma omp parallel
    done = done + 1;
    return 42;
)";

class OpenMp : public ::testing::Test {
protected:
    Report check(const std::string& body, const std::string& only = "plain") {
        const fs::path folder = "assignments/answer";
        write_files({{folder / "assignment.toml", fmt::format(manifest, uses, one_rank)},
                     {folder / "api.hpp", "long answer();\n"},
                     {folder / "grading/judge.cpp", judge},
                     {folder / "grading/driver.cpp", driver}},
                    course.path());
        const Assignment assignment = load_assignment(course.path(), "answer", technologies());
        Workshop workshop(assignment);
        const std::string text = fmt::format(
            "#include <omp.h>\n#include <algorithm>\n#include <cassert>\n#include <string>\n"
            "#include <vector>\n{}\nlong answer() {{{}}}\n",
            uses.ends_with("'mpi'") ? "#include <mpi.h>" : "", body);
        // As a reference it is built once, however many tests check it.
        Submission solution = make_submission(assignment, "solution", text);
        solution.is_reference = true;
        return Checker(workshop,
                       {.only = {only}, .timing = false, .correctness = {.shrink = false}})
            .check(solution);
    }

    static std::string told(const Report& report) {
        const CaseResult* failure = report.first_failure();
        return failure == nullptr ? "pass"
                                  : fmt::format("{}: {}{}", name_of(failure->verdict),
                                                failure->message, failure->printed);
    }

    TemporaryDirectory course;
    std::string uses = "'openmp'";
    bool one_rank = false;
};

TEST_F(OpenMp, ARightProgramIsNotAccused) {
    const Report report = check(every_construct);
    EXPECT_EQ(told(report), "pass");
    EXPECT_EQ(report.cases.at(0).printed, "");
}

TEST_F(OpenMp, ARaceGetsItsLineThoughTheAnswerIsRight) {
    EXPECT_THAT(told(check(shared_counter)),
                AllOf(HasSubstr("race: "), HasSubstr("solution.cpp:10"), HasSubstr("reduction")));
}

TEST_F(OpenMp, ARaceThroughTheLibraryIsFoundToo) {
    EXPECT_THAT(told(check(R"(
        std::vector<int> from(500), to(500);
        #pragma omp parallel
        std::copy(from.begin(), from.end(), to.begin());
        return 42;)")),
                HasSubstr("race: "));
}

TEST_F(OpenMp, CountsWhatTheIntervalAsksFor) {
    EXPECT_THAT(told(check(every_construct, "counts")),
                HasSubstr("regions [40] team [3] of [3] tasks [1060] locks [120] clocks 3"));
}

TEST_F(OpenMp, UnderMpiEachRankHasATeam) {
    uses = "'openmp', 'mpi'";
    const std::string meeting = R"(
        std::vector<int> own(5000, 1), all(5000);
        MPI_Allreduce(own.data(), all.data(), 5000, MPI_INT, MPI_SUM, MPI_COMM_WORLD);)";
    EXPECT_EQ(told(check(meeting + every_construct)), "pass");
    EXPECT_THAT(told(check(shared_counter, "counts")), HasSubstr("race: "));
    EXPECT_THAT(told(check(every_construct, "counts")), HasSubstr("team [2, 2, 2] of [2, 2, 2]"));
    EXPECT_THAT(told(check(R"(
        #pragma omp parallel
        if (omp_get_thread_num() == 1) MPI_Barrier(MPI_COMM_WORLD);
        return 42;)")),
                AllOf(HasSubstr("rule-broken: "), HasSubstr("main thread")));
    one_rank = true;
    EXPECT_THAT(told(check("return 42;", "counts")), HasSubstr("team [0] of [3]"));
}

TEST_F(OpenMp, WithoutAWorkingArcherNobodyIsAccusedOrCleared) {
    const TemporaryDirectory llvm;
    write_file(course.path() / "course.toml",
               fmt::format("format = 1\nopenmp.llvm = '{}'\n", llvm.path().string()));
    EXPECT_THAT(told(check(shared_counter)),
                AllOf(HasSubstr("grader-error"), HasSubstr("libomp-dev")));

    Assignment blank;
    blank.course_root = llvm.path();
    blank.use({"openmp"}, technologies());
    fs::copy_file(make_plan(blank).builds.at(1).stamped.at(0), llvm.path() / "libomp.so");
    fs::create_symlink("libomp.so", llvm.path() / "libomp.so.5");
    write_file(llvm.path() / "libarcher.so", "not a library");
    make_readable(llvm.path());
    EXPECT_THAT(told(check(every_construct)), HasSubstr("grader-error"));
}

}  // namespace
}  // namespace strand
