// A machine that fails at each step of a check and of a grading run, one step a run. The steps are
// not listed here: each run strikes the first one that it comes to and that no run has struck yet.
//
// A mishap that passes at once is the harder kind, since any control that follows it succeeds. One
// that lasts is tried once for each program. STRAND_TEST_FAULTS=all takes many minutes: it tries
// that at every step too, always uses the sandbox, adds the steps of timing and lists the outcomes.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <iostream>
#include <map>
#include <mutex>
#include <set>

#include "grader/apps/classroom/programs/overseer.hpp"
#include "grader/core/check/programs/sum_course.hpp"
#include "grader/core/report/json.hpp"
#include "grader/core/toolchain/plan.hpp"
#include "grader/support/archive/archive.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/parallel.hpp"
#include "grader/support/resources.hpp"
#include "grader/support/testing.hpp"

namespace strand::testing {
namespace {

using ::testing::AllOf;

constexpr const char* one_case = R"(
speed = { points = 40, target = "baseline", full_at = 1e6, zero_at = 2e6 }
stage = [{ name = "few", title = "Few", points = 60 }]
case = [{ name = "three", stage = "few", set = { count = 3 } }]
timed = [{ name = "long", set = { count = 1000 } }]
)";

const bool tries_all = environment_variable("STRAND_TEST_FAULTS") == "all";

struct Strike {
    Step step;
    Mishap mishap = Mishap::none;
    bool lasts = false;

    [[nodiscard]] std::string name() const {
        return fmt::format("{} {}: {}", lasts ? "lasting" : "passing",
                           std::array{"", "full disk", "kill", "lack"}.at(static_cast<int>(mishap)),
                           lasts && !tries_all ? step.program : step.name);
    }

    [[nodiscard]] bool also_hits(const Step& later) const {
        return lasts && (mishap == Mishap::full_disk
                             ? later.kind == Step::Kind::write
                             : later.kind == step.kind && later.program == step.program);
    }
};

std::vector<Mishap> mishaps_of(const Step& step) {
    switch (step.kind) {
        case Step::Kind::start:
            return {Mishap::killed, Mishap::missing};
        case Step::Kind::write:
            return {Mishap::full_disk};
        default:
            return step.is_tool ? std::vector{Mishap::killed} : std::vector<Mishap>();
    }
}

/// Hands out each strike once, to runs on any number of threads.
class Campaign {
public:
    /// Returns how the command ended, and what struck it if there was anything left to try.
    std::pair<Completed, std::optional<Strike>> run(const Command& command) {
        std::optional<Strike> strike;
        const Completed ended = run_overseen(command, [&](const Step& step) {
            if (strike) {
                return strike->also_hits(step) ? strike->mishap : Mishap::none;
            }
            strike = claim(step);
            return strike ? strike->mishap : Mishap::none;
        });
        return {ended, strike};
    }

    /// Whether no run has left things so before.
    bool is_new(const std::string& remains) {
        const std::scoped_lock lock(mutex_);
        return remains_.insert(remains).second;
    }

    /// Lets the steps of this program be struck again.
    void forget(const std::string& program) {
        std::erase_if(tried_,
                      [&](const auto& tried) { return tried.second == program || tries_all; });
    }

    /// The strikes since this was last called.
    std::vector<std::string> take_news() { return std::exchange(news_, {}); }

private:
    std::optional<Strike> claim(const Step& step) {
        const std::scoped_lock lock(mutex_);
        for (const bool lasts : {false, true}) {
            for (const Mishap mishap : mishaps_of(step)) {
                if (Strike strike = {step, mishap, lasts};
                    tried_.emplace(strike.name(), step.program).second) {
                    news_.push_back(strike.name());
                    return strike;
                }
            }
        }
        return std::nullopt;
    }

    std::mutex mutex_;
    std::map<std::string, std::string> tried_;  ///< Each strike's name, and its step's program.
    std::vector<std::string> news_;
    std::set<std::string> remains_;
};

/// "pass 60", or nothing if there is no report or its mark is open.
std::optional<std::string> closed_mark(const fs::path& file) {
    const auto report = fs::exists(file) ? report_from_json(read_file(file)) : std::nullopt;
    return report && report->score
               ? std::optional(fmt::format("{} {:g}", name_of(report->verdict), *report->score))
               : std::nullopt;
}

/// A command, and what comes of it on a sound machine.
struct Errand {
    std::vector<std::string> arguments;
    fs::path report;
    std::string mark;
    int status = 0;
    /// A sandbox doubles the cost of a run.
    bool is_confined = false;
    /// The cache then holds nothing but objects, which take seconds to compile.
    bool starts_cold = false;
};

/// Runs errands in a folder of its own, which also holds its cache.
class Clerk {
public:
    Clerk(const Errand& errand, const fs::path& course, const fs::path& objects) : errand_(errand) {
        fs::permissions(home_.path(), fs::perms::others_exec, fs::perm_options::add);
        fs::create_directory(cache_);
        fs::copy(objects, cache_ / "objects", fs::copy_options::recursive);
        command_ = {Arguments{strand_program()} + errand.arguments,
                    desk_,
                    {"STRAND_COURSE=" + course.string(), "STRAND_CACHE=" + cache_.string()}};
        if (!errand.is_confined && !tries_all) {
            command_.variables.emplace_back("STRAND_SANDBOX=none");
        }
    }

    /// Goes on until a run finds nothing left to strike.
    void work_through(Campaign& campaign) const {
        clear();
        expect_right_mark(run(command_));
        while (!::testing::Test::HasFailure()) {
            clear();
            const auto [ended, strike] = campaign.run(command_);
            if (!strike) {
                return expect_right_mark(ended);
            }
            SCOPED_TRACE(strike->name());
            const std::optional<std::string> mark = closed_mark(desk_ / errand_.report);
            if (tries_all) {
                std::cout << fmt::format("{}: {}\n", strike->name(), mark.value_or("open"))
                          << std::flush;
            }
            EXPECT_EQ(mark.value_or(errand_.mark), errand_.mark) << ended.output;
            // Only `grade` may succeed with an open mark, which its report then explains.
            const bool may_succeed =
                mark || (errand_.arguments[0] == "grade" && fs::exists(desk_ / errand_.report));
            EXPECT_TRUE(ended.status == 3 || (may_succeed && ended.status == errand_.status))
                << ended.status << ": " << ended.output;
            if (campaign.is_new(what_is_left() + mark.value_or("")) || tries_all) {
                expect_right_mark(run(command_));
            }
        }
    }

private:
    void clear() const {
        fs::remove_all(desk_);
        fs::create_directory(desk_);
        for (const fs::path& shelf : std::set<fs::path>(fs::directory_iterator(cache_), {})) {
            if (errand_.starts_cold && shelf.filename() != "objects") {
                fs::remove_all(shelf);
            }
        }
    }

    void expect_right_mark(const Completed& ended) const {
        EXPECT_EQ(closed_mark(desk_ / errand_.report), errand_.mark) << ended.output;
        EXPECT_EQ(ended.status, errand_.status) << ended.output;
    }

    /// All that a rerun can depend on, in brief: which files there are, and which of them are
    /// empty.
    [[nodiscard]] std::string what_is_left() const {
        std::multiset<std::string> files;
        for (const fs::path& file : fs::recursive_directory_iterator(home_.path())) {
            files.insert(steady(file) + (fs::is_empty(file) ? " empty" : ""));
        }
        return fmt::to_string(fmt::join(files, "\n"));
    }

    const Errand& errand_;
    TemporaryDirectory home_;
    fs::path cache_ = home_.path() / "cache";
    fs::path desk_ = home_.path() / "desk";
    Command command_;
};

class Faults : public ::testing::Test {
protected:
    void SetUp() override {
        if (!can_oversee()) {
            GTEST_SKIP() << "This kernel cannot stop a process at its system calls.";
        }
        FileSet files = sum_course("", one_case);
        // Linking is most of a run's cost, and this linker takes a third of the usual one's time.
        if (std::string& manifest = files.at("assignments/sum/assignment.toml");
            find_program("ld.gold")) {
            manifest.insert(manifest.find("driver ="), "flags = ['-fuse-ld=gold'], ");
        }
        write_files(files, course_);
        const Completed built =
            run({{strand_program(), "check", "sum", "--reference", "baseline", "--no-timing"},
                 "",
                 {"STRAND_COURSE=" + course_.string(), "STRAND_CACHE=" + lasting_cache_.string()}});
        ASSERT_TRUE(built.succeeded()) << built.output;
    }

    void hand_in(const std::string& solution, const std::string& mark) {
        mark_ = mark;
        campaign_.forget("solution");
        write_files({{"solution.cpp", solution}, {"class/ann/solution.cpp", solution}},
                    work_.path());
        pack_archive(work_.path() / "class", work_.path() / "class.zip");
    }

    [[nodiscard]] Errand check() const {
        return {{"check", "sum", "--solution", work_.path() / "solution.cpp", "--json",
                 "report.json", "--no-timing"},
                "report.json",
                mark_,
                mark_.starts_with("pass") ? 0 : 1};
    }

    [[nodiscard]] Errand grade() const {
        return {{"grade", "sum", work_.path() / "class.zip", "--out", "out", "--allow-no-isolation",
                 "--no-timing"},
                "out/students/ann/report.json",
                mark_};
    }

    /// Returns the strikes that no earlier errand of this test had.
    std::vector<std::string> strike_every_step(const Errand& errand) {
        const std::size_t cores = std::min(usable_cores(), 8);
        for_each_index(cores, cores, [&](std::size_t) {
            Clerk(errand, course_, lasting_cache_ / "objects").work_through(campaign_);
        });
        std::vector<std::string> strikes = campaign_.take_news();
        std::cout << fmt::format("{} mishaps in `{}`\n", strikes.size(), errand.arguments[0]);
        return strikes;
    }

private:
    TemporaryDirectory work_;
    fs::path course_ = work_.path() / "course";
    fs::path lasting_cache_ = STRAND_BINARY_DIR "/faults-test-cache";
    std::string mark_;
    Campaign campaign_;
};

auto has_strike(const std::string& words) {
    return ::testing::Contains(::testing::ContainsRegex(words));
}

// What only a sanitizer finds shows both a mishap that hides a fault and one that gives another
// verdict. So of the steps that the two solutions share, the right one repeats only its own.
TEST_F(Faults, NeverHideAFaultNorCostARightSolutionAMark) {
    hand_in(overrunning_solution(), "memory-error 0");
    EXPECT_THAT(strike_every_step(grade()),
                AllOf(has_strike("passing kill: strand-archive starts"),
                      has_strike("passing kill: cc1plus starts"), has_strike("lasting lack: as"),
                      has_strike("full disk: judge writes"),
                      has_strike("passing lack: solution starts .*#2"),
                      has_strike("full disk: .*/work/results/")));
    EXPECT_THAT(strike_every_step(check()), has_strike("full disk: .*/failures/"));

    hand_in(right_solution(), "pass 60");
    Errand errand = check();
    EXPECT_THAT(strike_every_step(errand), has_strike("kill: solution sends"));
    errand.is_confined = true;
    strike_every_step(errand);
    errand.is_confined = false;
    errand.starts_cold = true;
    EXPECT_THAT(strike_every_step(errand), has_strike("full disk: .*/cache/judges/"));
    strike_every_step(grade());
}

TEST_F(Faults, NeverCostMarksForSpeed) {
    if (!tries_all || usable_cores() < 2) {
        GTEST_SKIP() << "Timed runs go one at a time. Set STRAND_TEST_FAULTS=all, on two cores.";
    }
    hand_in(right_solution(), "pass 100");
    Errand errand = check();
    errand.arguments.pop_back();
    EXPECT_THAT(strike_every_step(errand), has_strike("kill: solution sends .*#50"));
}

}  // namespace
}  // namespace strand::testing
