#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>
#include <sched.h>
#include <sys/resource.h>

#include <array>
#include <cctype>
#include <csignal>

#include "grader/support/files.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/parallel.hpp"
#include "grader/support/process.hpp"
#include "grader/support/sha256.hpp"
#include "grader/support/shell_words.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

Command shell(const std::string& script) {
    return {{"sh", "-c", script}};
}

TEST(Text, FormatsNumbersAndDurations) {
    EXPECT_EQ(with_commas(999), "999");
    EXPECT_EQ(with_commas(1'002'003), "1,002,003");
    EXPECT_EQ(counted(1, "read"), "1 read");
    EXPECT_EQ(counted(0, "read"), "0 reads");
    EXPECT_EQ(format_seconds(0.00087), "870 us");
    EXPECT_EQ(format_seconds(0.0009999), "1 ms");
    EXPECT_EQ(format_seconds(1200), "1200 s");
}

TEST(Text, SplitsAndTrims) {
    EXPECT_THAT(split("a,,b,", ','), ElementsAre("a", "", "b"));
    EXPECT_EQ(trim(" \t\r\n"), "");
    EXPECT_EQ(trim(" a b\r"), "a b");
    EXPECT_EQ(parse_number<int>("12x"), std::nullopt);
}

TEST(Text, ShowsLettersOfAnyScriptAndEscapesWhatCannotBeSeen) {
    const std::string names = "Zoë \"李\" O'Néill\\Ωмега\t😀\n";
    EXPECT_EQ(printable(names), names);
    EXPECT_EQ(printable("\x1b[2J\r\x7f"), R"(\x1b[2J\x0d\x7f)");
    EXPECT_EQ(printable("a\u009bb\u00a0c\u2028d\ufeff"), R"(a\x9bb\xa0c\u2028d\ufeff)");
    EXPECT_EQ(printable("Zo\xeb é\xc3 \xc0\xaf \xed\xa0\x80"),
              R"(Zo\xeb é\xc3 \xc0\xaf \xed\xa0\x80)");
}

RC_GTEST_PROP(Text, AnyBytesBecomePrintable, (const std::string& bytes)) {
    const std::string text = printable(bytes);
    RC_ASSERT(printable(text) == text);
    for (const unsigned char byte : text) {
        RC_ASSERT(std::iscntrl(byte) == 0 || byte == '\n' || byte == '\t');
    }
}

TEST(ShellWords, ComeBackFromAShellUnchanged) {
    EXPECT_EQ(quoted_for_shell("../a-1.cpp"), "../a-1.cpp");
    for (const std::string word : {"", "a b", "it's", "$HOME", "~", "*", "a\nb", "é", "0,1:2"}) {
        EXPECT_EQ(run(shell("printf '[%s]' " + quoted_for_shell(word) + " end")).output,
                  "[" + word + "][end]");
    }
}

RC_GTEST_PROP(HeadAndTail, KeepsBothEndsHoweverTheStreamIsCut,
              (const std::vector<std::string>& pieces)) {
    constexpr std::size_t each = 7;
    HeadAndTail kept(each);
    std::string whole;
    for (const std::string& piece : pieces) {
        kept.append(piece);
        whole += piece;
    }
    const std::string expected = whole.size() <= 2 * each
                                     ? whole
                                     : whole.substr(0, each) + "\n[... " +
                                           counted(whole.size() - 2 * each, "byte") +
                                           " left out ...]\n" + whole.substr(whole.size() - each);
    RC_ASSERT(kept.text() == expected);
}

TEST(Sha256, MatchesTheStandardsExample) {
    EXPECT_EQ(sha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST(OutputFile, LeavesTheOldFileUntilCommitted) {
    const TemporaryDirectory folder;
    const fs::path path = folder.path() / "out";
    write_file(path, "old");
    OutputFile(path).write("half");
    EXPECT_EQ(read_file(path), "old");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST(OutputFile, WritesThroughALink) {
    const TemporaryDirectory folder;
    write_file(folder.path() / "real", "old");
    fs::create_symlink("real", folder.path() / "link");
    write_file(folder.path() / "link", "new");
    EXPECT_EQ(read_file(folder.path() / "real"), "new");
}

TEST(OutputFile, KeepsAPrivateFilePrivate) {
    const TemporaryDirectory folder;
    const fs::path path = folder.path() / "marks";
    write_file(path, "old");
    fs::permissions(path, fs::perms{0640});
    OutputFile file(path);
    std::vector<fs::perms> of_old_and_draft;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.path())) {
        of_old_and_draft.push_back(entry.status().permissions());
    }
    EXPECT_EQ(of_old_and_draft, std::vector(2, fs::perms{0640}));
    file.commit();
    EXPECT_EQ(fs::status(path).permissions(), fs::perms{0640});
}

TEST(OutputFile, NamesTheFileThatDoesNotFit) {
    EXPECT_THAT([] { write_file("/dev/full", "text"); },
                ThrowsMessage<MachineError>(HasSubstr("cannot write /dev/full: No space")));
}

TEST(Files, BlameTheInputForABadPath) {
    const TemporaryDirectory folder;
    EXPECT_THROW(read_file(folder.path() / "absent"), InputError);
    EXPECT_THROW(read_file(folder.path()), InputError);
    EXPECT_THROW(OutputFile(folder.path() / "absent" / "out"), InputError);
    EXPECT_THROW(OutputFile(""), InputError);
    EXPECT_THAT([] { read_file("/dev/zero", 10); }, ThrowsMessage<InputError>(HasSubstr("limit")));
}

TEST(Files, BlameTheMachineForAFullDisk) {
    for (const int error : {ENOSPC, EDQUOT, EIO, EMFILE}) {
        EXPECT_THROW(fail_to_write("out", {error, std::generic_category()}), MachineError);
    }
}

TEST(TemporaryDirectory, RemovesThoseOfKilledOwnersAndNoOthers) {
    const TemporaryDirectory work;
    const fs::path parent = work.path() / "tmp";
    // An older Strand holds no lock, so nothing shows whether its folder is in use.
    fs::create_directories(parent / "strand-Ab3dEf");
    const TemporaryDirectory alive(parent);
    EXPECT_EXIT(
        {
            const TemporaryDirectory doomed(parent);
            write_file(doomed.path() / "file", "text");
            ::raise(SIGKILL);
        },
        ::testing::KilledBySignal(SIGKILL), "");
    ASSERT_EQ(std::distance(fs::directory_iterator(parent), {}), 3);

    const TemporaryDirectory next(parent);
    EXPECT_THAT(
        std::vector<fs::path>(fs::directory_iterator(parent), {}),
        ::testing::UnorderedElementsAre(parent / "strand-Ab3dEf", alive.path(), next.path()));
}

TEST(FileLock, MayBeSharedButNotWithAnExclusiveHolder) {
    const TemporaryDirectory folder;
    FileLock first(folder.path() / "lock", FileLock::Mode::shared);
    ASSERT_TRUE(first.try_lock());
    EXPECT_TRUE(FileLock(folder.path() / "lock", FileLock::Mode::shared).try_lock());
    EXPECT_FALSE(FileLock(folder.path() / "lock").try_lock());
}

TEST(FileLock, HasOneHolderAtATime) {
    const TemporaryDirectory folder;
    FileLock second(folder.path() / "lock");
    {
        FileLock first(folder.path() / "lock");
        ASSERT_TRUE(first.try_lock());
        EXPECT_FALSE(second.try_lock());
    }
    EXPECT_TRUE(second.try_lock());
}

TEST(FileLock, IsOpenForWritingAsNfsDemands) {
    const TemporaryDirectory folder;
    const FileLock first(folder.path() / "lock");
    const FileLock second(folder.path() / "lock");
    std::vector<int> modes;
    for (const fs::path& link : fs::directory_iterator("/proc/self/fd")) {
        if (fs::read_symlink(link) == folder.path() / "lock") {
            modes.push_back(::fcntl(std::stoi(link.filename()), F_GETFL) & O_ACCMODE);
        }
    }
    EXPECT_THAT(modes, ElementsAre(O_RDWR, O_RDWR));
}

TEST(Process, GivesStatusAndOutput) {
    Command command = shell("echo $WORD; pwd >&2; exit 7");
    command.directory = "/";
    command.variables = {"WORD=hello"};
    const Completed result = run(command);
    EXPECT_EQ(result.status, 7);
    EXPECT_EQ(result.output, "hello\n/\n");
    EXPECT_EQ(run(shell("kill -KILL $$")).status, 128 + SIGKILL);
}

TEST(Process, SleepsWhileItWaits) {
    const auto wake_ups = [] {
        rusage usage = {};
        checked(::getrusage(RUSAGE_THREAD, &usage), "count the wake-ups");
        return static_cast<double>(usage.ru_nvcsw);
    };
    Process process(
        {.arguments = {"sleep", "0.5"}, .captures_stdout = false, .captures_stderr = false});
    const Stopwatch watch;
    const double before = wake_ups();
    process.wait();
    EXPECT_LT(wake_ups() - before, 20 + 20 * watch.seconds());
    EXPECT_EQ(process.usage().tasks, 0U);
}

TEST(Process, BlamesTheMachineForAMissingProgram) {
    EXPECT_THROW(run({{"strand-no-such-program"}}), MachineError);
}

TEST(Process, InheritsNoOpenFile) {
    const Descriptor file(checked(::open("/dev/null", O_WRONLY), "open a file"));
    EXPECT_FALSE(run(shell("test -e /proc/$$/fd/" + std::to_string(file.get()))).succeeded());
}

TEST(Process, EnforcesEachLimit) {
    const TemporaryDirectory folder;
    EXPECT_EQ(run(shell("sleep 60"), {.seconds = 0.1}).exceeded, Exceeded::time);
    EXPECT_EQ(run(shell("yes"), {.output_bytes = 1000}).exceeded, Exceeded::output);
    EXPECT_EQ(run(shell("sleep 60"), {.memory_bytes = 1000}).exceeded, Exceeded::memory);
    EXPECT_EQ(run(shell("sleep 60 & sleep 60 & wait"), {.tasks = 2}).exceeded, Exceeded::tasks);
    Command litter = shell("seq 2001 | xargs touch; sleep 60");
    litter.directory = folder.path();
    EXPECT_EQ(run(litter, {.scratch = folder.path()}).exceeded, Exceeded::files);
}

TEST(Process, IsChargedOnceForMemoryThatItsForksShare) {
    // The shell holds 8 MB, and each of its subshells is a fork that stays.
    const Command forks = shell(
        "text=$(head -c 8000000 /dev/zero | tr '\\0' x); "
        "for i in $(seq 16); do (sleep 0.3; :) & done; wait");
    EXPECT_EQ(run(forks, {.memory_bytes = 64 << 20}).exceeded, Exceeded::nothing);
    EXPECT_EQ(run(forks, {.memory_bytes = 4 << 20}).exceeded, Exceeded::memory);
}

TEST(Process, IsNotChargedForWaitingForACore) {
    // All share one core, so the one with the limit gets about a quarter of it.
    const Command spin = {
        {"taskset", "-c", std::to_string(::sched_getcpu()), "sh", "-c", "while :; do :; done"}};
    const std::array<Process, 3> rivals = {Process(spin), Process(spin), Process(spin)};
    const Stopwatch watch;
    Process limited(spin, {.seconds = 0.4});
    limited.wait();
    EXPECT_EQ(limited.exceeded(), Exceeded::time);
    // On a crowded machine the allowance for waiting runs out first, at ten times the limit.
    EXPECT_TRUE(limited.usage().cpu_seconds > 0.2 || watch.seconds() > 4);
}

TEST(Locations, ReachTheProgramsOfACondaEnvironmentOnly) {
    const TemporaryDirectory prefix;
    const fs::path programs = prefix.path() / "bin";
    fs::create_directory(programs);
    fs::create_symlink("/bin/sh", programs / "only-here");
    reach_conda_programs(programs / "g++");
    EXPECT_EQ(find_program("only-here"), std::nullopt);
    fs::create_directory(prefix.path() / "conda-meta");
    reach_conda_programs(programs / "g++");
    EXPECT_EQ(find_program("only-here"), programs / "only-here");
}

TEST(ForEachIndex, VisitsEveryIndexAndPassesOnExceptions) {
    std::vector<int> visits(100);
    for_each_index(visits.size(), 4, [&](std::size_t i) { ++visits[i]; });
    EXPECT_THAT(visits, ::testing::Each(1));
    EXPECT_THROW(for_each_index(9, 4, [](std::size_t i) { checked(i == 5 ? -1 : 0, "go on"); }),
                 MachineError);
}

}  // namespace
}  // namespace strand
