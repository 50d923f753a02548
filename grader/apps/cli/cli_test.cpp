// The command line as scripts and students meet it, on the course's first assignment.
#include <gmock/gmock.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "grader/support/files.hpp"
#include "grader/support/process.hpp"
#include "grader/support/resources.hpp"
#include "grader/support/testing.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class Cli : public ::testing::Test {
protected:
    Cli() { fs::create_directory(temporary_); }

    /// Runs a shell line in a fresh folder, with `strand` standing for the built program.
    Completed shell(const std::string& line) {
        return run({{"bash", "-c", "strand() { \"$STRAND\" \"$@\"; }; " + line},
                    folder_.path(),
                    {"STRAND=" + testing::strand_program(), "TMPDIR=" + temporary_.string(),
                     "STRAND_SEED="}});
    }

    void write(const std::string& name, const std::string& text) {
        write_file(folder_.path() / name, text);
    }

    void write_edited_baseline(const std::string& old_text, const std::string& new_text) {
        std::string text =
            read_file(testing::source_directory() / "reference/pthread-kmers/baseline.cpp");
        write("mine.cpp", text.replace(text.find(old_text), old_text.size(), new_text));
    }

    nlohmann::json report() {
        return nlohmann::json::parse(read_file(folder_.path() / "report.json"));
    }

    void TearDown() override {
        EXPECT_TRUE(fs::is_empty(temporary_)) << "temporary files were left";
    }

    TemporaryDirectory folder_;
    fs::path temporary_ = folder_.path() / "temporary files";
};

TEST_F(Cli, DoctorTellsASimulatorThatIsBrokenFromOneThatIsNotBuilt) {
    ASSERT_TRUE(shell("mkdir build; cp -a \"$STRAND\" \"${STRAND%/*}/runtime\" build").succeeded());
    const auto doctor_without = [&](const std::string& part, const std::string& names) {
        return shell("rm -r build/runtime/" + part + "; STRAND_COURSE='" +
                     testing::source_directory().string() + "' build/strand doctor " + names);
    };
    const Completed broken = doctor_without("include/cuda_sim/thrust", "cuda");
    EXPECT_EQ(broken.status, 3);
    EXPECT_THAT(broken.output, ContainsRegex("cuda, simulator +no "));
    EXPECT_THAT(doctor_without("bin/strand-simcc", "threads cuda").output,
                AllOf(ContainsRegex("threads, ThreadSanitizer +yes"), Not(HasSubstr("mpi, ")),
                      ContainsRegex("cuda +not tried +the simulator is not built yet"),
                      Not(HasSubstr("cuda, simulator")), Not(HasSubstr("\ncuda: "))));
}

TEST_F(Cli, BadUsageGivesStatusTwoAndSaysWhatToDo) {
    write("reads.fa", ">one\nACGT\nAC!T\n");
    write("good.fa", ">one\nACGT\n");
    const std::string run = "strand run pthread-kmers --serial --output out.txt ";
    const std::vector<std::pair<std::string, std::string>> mistakes = {
        {"strand", "--help"},
        {"strand check", "NAME"},
        {"strand check pthreads", "Use one of: "},
        {"strand check pthread-kmers --reference fastest", "Use one of: baseline"},
        {"strand check pthread-kmers --solution absent.cpp", "absent.cpp"},
        {"strand check pthread-kmers --json absent/report.json", "cannot write"},
        {"strand check pthread-kmers --replay good.fa", "not a saved case"},
        {"strand check pthread-kmers --reference baseline --case absent", "no case or stage"},
        {run + "--input absent.fa", "absent.fa"},
        {run + "--input reads.fa", "reads.fa:3"},
        {run + "--input good.fa --set k=17", "from 1 to 16"},
        {run + "--input good.fa --set k", "KEY=VALUE"},
        {run + "--input good.fa --set q=1", "no setting named 'q'"},
        {run + "--input good.fa --workers 0", "--workers"},
        {"strand run pthread-kmers --serial --input good.fa --output good.fa",
         "both an input and"}};
    for (const auto& [line, phrase] : mistakes) {
        const Completed result = shell(line);
        EXPECT_EQ(result.status, 2) << line;
        EXPECT_THAT(result.output, HasSubstr(phrase)) << line;
    }
    EXPECT_FALSE(fs::exists(folder_.path() / "out.txt"));
}

TEST_F(Cli, HelpShowsEveryCommandAndFlagThatWasReleased) {
    const std::string solution = "NAME --solution --reference --backend ";
    const std::string input = "--input --set --workers ";
    const std::vector<std::pair<std::string, std::string>> released = {
        {"list", "NAME"},
        {"doctor", "--help"},
        {"check", solution + input + "--json --html --no-timing --case --replay --gdb --nvcc"},
        {"watch", solution + "--case"},
        {"hint", "NAME STAGE --solution --backend"},
        {"prepare", "NAME"},
        {"run", solution + input + "--hostfile --launcher --serial --output"},
        {"bench", solution + input +
                      "--hostfile --launcher --json --html --only --rung --peer --full --out"},
        {"submit", "NAME --solution --write-up --out --no-timing --backend"},
        {"update", "BUNDLE"},
        {"totals", "DIR --out --weight --roster --column --behind"},
        {"init", "DIR NAME --from --empty"},
        {"sim", "FILE ARGS --json"},
        {"overview", "--reference --no-timing --backend"},
        {"new", "NAME --uses"},
        {"verify", "NAME --backend --only --misbehaving --nvcc --allow-quote"},
        {"release", "NAME --out --prebuilt --no-timing --allow-quote"},
        {"docs", "--out --student --allow-quote"},
        {"grade",
         "NAME SUBMISSIONS --out --roster --column --times --only --no-timing --practice "
         "--jobs --backend --gpus --slurm --allow-no-isolation"},
        {"export", "PLATFORM NAME --memory --out --seconds --image --allow-quote"},
        {"autograde", "PLATFORM NAME FOLDER --memory --out"},
        {"skeleton", "NAME"},
        {"handout", "NAME"}};
    const std::string overview = shell("strand --help").output;
    for (const auto& [command, options] : released) {
        EXPECT_THAT(overview, HasSubstr("\n  " + command + " "));
        const Completed help = shell("strand " + command + " --help");
        EXPECT_EQ(help.status, 0) << command;
        for (const std::string_view option : split(options, ' ')) {
            EXPECT_THAT(help.output, ContainsRegex("\n +(-h, *)?" + std::string(option) + " "));
        }
    }
}

TEST_F(Cli, RunWritesOnlyTheResultToStandardOutput) {
    write("reads.txt", "2\nAACTN\nC\n");
    const Completed result = shell(
        "strand run pthread-kmers --reference baseline --input reads.txt --output - 2>warnings");
    EXPECT_EQ(result.status, 0);
    EXPECT_EQ(result.output, "0 7 \n-1 \n");
}

TEST_F(Cli, RunNamesOnlyAFileThatItWroteAndOnlyOnStandardError) {
    write("reads.txt", "2\nAACT\n");
    const std::string run = "strand run pthread-kmers --serial --input reads.txt --output ";
    EXPECT_EQ(shell(run + "résultat.txt >/dev/null").output, "wrote résultat.txt: 5 bytes\n");
    EXPECT_EQ(shell(run + "lists.txt 2>/dev/null").output, "");
    EXPECT_EQ(shell(run + "-").output, "0 7 \n");
    EXPECT_EQ(shell(run + "/dev/null").output, "");
}

TEST_F(Cli, RunShowsAllThatTheSolutionPrints) {
    write("reads.txt", "2\nAACT\n");
    write_edited_baseline(
        "return concatenate(parts);",
        "__builtin_puts(\"" + std::string(80, '-') + "\\nphase 1\"); return concatenate(parts);");
    EXPECT_THAT(
        shell("strand run pthread-kmers --solution mine.cpp --input reads.txt --output -").output,
        HasSubstr("---\nphase 1\n"));
}

TEST_F(Cli, ReportHasTheFixedKeysAndNoColourInAPipe) {
    const Completed result =
        shell("strand check pthread-kmers --reference baseline --no-timing --json report.json");
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.output, Not(HasSubstr("\x1b")));
    EXPECT_THAT(result.output, HasSubstr(usable_cores() > 1 ? "A plain `make check` measures it."
                                                            : "If your course has a server"));
    const nlohmann::json json = report();
    EXPECT_EQ(json["format"], 1);
    EXPECT_EQ(json["assignment"], "pthread-kmers");
    EXPECT_EQ(json["backend"], "cpu");
    EXPECT_EQ(json["verdict"], "pass");
    EXPECT_EQ(json["score"], 60);
    EXPECT_EQ(json["max_score"], 60);
    EXPECT_EQ(json["cases"][0]["verdict"], "pass");
    EXPECT_EQ(json["timings"], nlohmann::json::array());
}

TEST_F(Cli, CheckSaysThatTheUsersFilePassed) {
    write("reads.txt", "2\nAACT\n");
    const Completed result =
        shell("strand check pthread-kmers --reference baseline --no-timing --input reads.txt");
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.output, HasSubstr("pass  input\n"));
}

TEST_F(Cli, RunReadsFromPipes) {
    const Completed result = shell(
        "echo CT | strand run pthread-kmers --serial --set k=2 --input <(echo AA) --input "
        "/dev/stdin --output -");
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.output, ::testing::EndsWith("0 \n7 \n"));
}

TEST_F(Cli, ACompileErrorNamesTheStudentsLine) {
    write("my solution.cpp", "#include \"api.hpp\"\nint broken = missing;\n");
    const Completed result =
        shell("strand check pthread-kmers --solution 'my solution.cpp' --json report.json");
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.output, HasSubstr("my solution.cpp:2:"));
    EXPECT_EQ(report()["verdict"], "compile-error");
    EXPECT_EQ(report()["score"], 0);
}

TEST_F(Cli, WorksWithEmptyVariablesAndUnderAParentThatIgnoresItsChildren) {
    write("broken.cpp", "#error\n");
    const Completed result = shell(
        "env --ignore-signal=CHLD STRAND_CACHE= STRAND_COURSE= HOME= CONDA_PREFIX=${CONDA_PREFIX-} "
        "\"$STRAND\" check pthread-kmers --solution broken.cpp --case tiny");
    EXPECT_EQ(result.status, 1) << result.output;
    EXPECT_THAT(result.output, AllOf(HasSubstr("broken.cpp:1:"), Not(HasSubstr("does not link"))));
}

TEST_F(Cli, AFailureIsSavedAndReplayedWhileHiddenCasesStayHidden) {
    write_edited_baseline("shift + part.offsets[row + 1]", "shift * 0 + part.offsets[row + 1]");
    EXPECT_EQ(
        shell(
            "STRAND_SEED=secret strand check pthread-kmers --solution mine.cpp --json report.json")
            .status,
        1);
    const nlohmann::json cases = report()["cases"];
    const auto shown =
        std::ranges::find_if(cases, [](const auto& one) { return one.contains("example"); });
    ASSERT_NE(shown, cases.end());
    const Completed replay = shell((*shown)["example"]["replay"]);
    EXPECT_EQ(replay.status, 1);
    EXPECT_THAT(replay.output, HasSubstr("wrong-answer in replay"));

    const auto hidden = std::ranges::find_if(
        cases, [](const auto& one) { return one["hidden"] && one["verdict"] != "pass"; });
    ASSERT_NE(hidden, cases.end());
    EXPECT_THAT((*hidden)["message"].get<std::string>(), HasSubstr("This hidden case"));
    EXPECT_THAT(report().dump(), Not(HasSubstr("secret")));
}

TEST_F(Cli, CtrlCEndsTheSolutionAndRemovesItsFiles) {
    write_edited_baseline(
        "namespace strand {",
        "#include <unistd.h>\n#include <fstream>\n"
        "const bool slow = (std::ofstream(\"started\"), sleep(60));\nnamespace strand {");
    const Completed result = shell(
        "set -m; \"$STRAND\" check pthread-kmers --solution mine.cpp & "
        "until find \"$TMPDIR\" -name started 2>/dev/null | grep -q .; do kill -0 $! || exit; "
        "sleep 0.05; done; "
        "kill -INT $!; wait $!; echo status $?; "
        "echo left $(grep -lf - /proc/[0-9]*/cmdline <<<\"$TMPDIR\" 2>/dev/null | wc -l)");
    EXPECT_THAT(result.output, HasSubstr("status 130\n"));
    EXPECT_THAT(result.output, HasSubstr("left 0\n"));
}

TEST_F(Cli, ACompilerThatIsKilledFromOutsideCostsNoMarks) {
    fs::copy(testing::source_directory() / "reference/pthread-kmers/baseline.cpp",
             folder_.path() / "killed-once.cpp");
    // Only a compiler below this test's own strand is ended.
    const Completed result = shell(R"sh(
        below() {
            for child in $(cat /proc/$1/task/*/children 2>/dev/null); do
                echo $child; below $child
            done
        }
        "$STRAND" check pthread-kmers --solution killed-once.cpp --case tiny &
        grader=$!
        while kill -0 $grader; do
            for pid in $(below $grader); do
                if grep -qsa 'cc1plus.*killed-once' /proc/$pid/cmdline && kill $pid; then
                    wait $grader; exit
                fi
            done
        done
        exit 9)sh");
    EXPECT_EQ(result.status, 0) << result.output;
}

TEST_F(Cli, AMachineThatCannotDoTheJobGivesStatusThree) {
    const Completed result = shell("CUDA_VISIBLE_DEVICES= strand check cuda-read-id --backend gpu");
    EXPECT_EQ(result.status, 3);
    EXPECT_THAT(result.output, HasSubstr("--backend sim"));
}

}  // namespace
}  // namespace strand
