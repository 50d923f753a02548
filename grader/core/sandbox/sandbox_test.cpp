// Every test aims only at files, listeners and processes that it has made itself.
#include "grader/core/sandbox/sandbox.hpp"

#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <netinet/in.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "grader/support/process_tree.hpp"

namespace strand {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

bool any_process_mentions(const std::string& word) {
    return std::ranges::any_of(
        fs::directory_iterator("/proc"), [&](const fs::directory_entry& entry) {
            std::string command_line;
            std::getline(std::ifstream(entry.path() / "cmdline"), command_line);
            return command_line.find(word) != std::string::npos;
        });
}

class Confined : public ::testing::TestWithParam<const char*> {
protected:
    void SetUp() override {
        fs::create_directories(tools_ / "course");
        write_file(tools_ / "tool", "tool");
        write_file(tools_ / "course" / "answer", "answer");
        fs::create_directories(installed_);
        write_file(installed_ / "tuned.cpp", "answer");
        write_file(given_, "given");
        write_file(elsewhere_.path() / "secret", "secret");
        make_readable(tools_);
        make_readable(given_);
        fs::permissions(tools_ / "course", fs::perms::owner_all);
        ASSERT_EQ(::setenv("STRAND_SANDBOX", GetParam(), 1), 0);
        try {
            sandbox_ =
                std::make_unique<Sandbox>(Admitted{{tools_}}, std::vector{tools_ / "course"});
        } catch (const MachineError&) {
            GTEST_SKIP() << GetParam() << " does not work on this machine for this user";
        }
        sandbox_->admit(work_.path());
    }

    Completed shell(const std::string& script, const Limits& limits = {}) {
        return sandbox_->run({{"bash", "-c", script}}, {{given_}, scratch_}, limits);
    }

    TemporaryDirectory work_;
    TemporaryDirectory elsewhere_;
    fs::path tools_ = work_.path() / "tools";
    fs::path installed_ = tools_ / "share" / "strand" / "reference";
    fs::path given_ = work_.path() / "given";
    fs::path scratch_ = make_scratch(work_.path() / "scratch");
    std::unique_ptr<Sandbox> sandbox_;
};

TEST_P(Confined, ReadsWhatItIsGivenAndNothingElse) {
    EXPECT_EQ(shell("cat " + given_.string()).output, "given");
    EXPECT_EQ(shell("cat " + (tools_ / "tool").string()).output, "tool");
    EXPECT_FALSE(shell("cat " + (elsewhere_.path() / "secret").string()).succeeded());
    EXPECT_FALSE(shell("cat " + (tools_ / "course" / "answer").string()).succeeded());
}

TEST_P(Confined, CannotReadTheReferencesOfAnInstalledStrand) {
    if (!sandbox_->protection().bubblewrap && !sandbox_->protection().landlock) {
        GTEST_SKIP() << "another user reads what all users can";
    }
    EXPECT_TRUE(shell("cat " + (tools_ / "tool").string()).succeeded());
    EXPECT_FALSE(shell("cat " + (installed_ / "tuned.cpp").string()).succeeded());
}

TEST_P(Confined, WritesOnlyToItsScratch) {
    EXPECT_TRUE(shell("echo kept > note").succeeded());
    EXPECT_EQ(read_file(scratch_ / "note"), "kept\n");
    for (const fs::path& file : {given_, tools_ / "new", elsewhere_.path() / "new"}) {
        EXPECT_FALSE(shell("echo changed > " + file.string()).succeeded()) << file;
    }
    EXPECT_EQ(read_file(given_), "given");
}

TEST_P(Confined, HasACleanEnvironmentAndNoPrivileges) {
    ASSERT_EQ(::setenv("STRAND_TEST_SECRET", "swordfish", 1), 0);
    EXPECT_THAT(shell("env; cat /proc/$PPID/environ").output, Not(HasSubstr("swordfish")));
    EXPECT_THAT(shell("cat /proc/self/status").output, HasSubstr("CapEff:\t0000000000000000"));
    if (sandbox_->protection().separate_user) {
        EXPECT_NE(shell("id -u").output, "0\n");
    }
}

TEST_P(Confined, TellsACommandThatNeverStartedFromOneThatSaysSo) {
    const Completed absent = sandbox_->run({{tools_ / "absent"}}, {{}, scratch_}, {});
    EXPECT_EQ(absent.status, failed_to_start);
    EXPECT_THAT(absent.output, HasSubstr("cannot start"));
    EXPECT_EQ(shell("exit " + std::to_string(failed_to_start)).status, 1);
    EXPECT_EQ(shell("exit 7").status, 7);
}

TEST_P(Confined, CannotReachAListener) {
    const Descriptor listener(
        checked(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "make a socket"));
    sockaddr_in address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
    socklen_t size = sizeof address;
    ASSERT_EQ(::bind(listener.get(), reinterpret_cast<sockaddr*>(&address), size), 0);
    ASSERT_EQ(::listen(listener.get(), 4), 0);
    ASSERT_EQ(::getsockname(listener.get(), reinterpret_cast<sockaddr*>(&address), &size), 0);
    const std::string connect =
        "exec 3<>/dev/tcp/127.0.0.1/" + std::to_string(ntohs(address.sin_port));
    ASSERT_TRUE(run({{"bash", "-c", connect}}).succeeded());
    EXPECT_FALSE(shell(connect).succeeded());
}

TEST_P(Confined, LeavesNoProcessAfterAnExitOrALimit) {
    const std::string name = work_.path().filename();
    const std::string daemon =
        "setsid -f bash -c 'trap \"\" TERM; touch started; exec -a " + name +
        " sleep 60' >/dev/null 2>&1; until rm started 2>/dev/null; do sleep 0.01; done";
    EXPECT_TRUE(shell(daemon).succeeded());
    EXPECT_FALSE(any_process_mentions(name));
    EXPECT_EQ(shell(daemon + "; yes", {.output_bytes = 100}).exceeded, Exceeded::output);
    EXPECT_FALSE(any_process_mentions(name));
}

TEST_P(Confined, LeavesNoOrphanForInitToReap) {
    const std::vector<pid_t> before = children_of(::getpid());
    ASSERT_EQ(::prctl(PR_SET_CHILD_SUBREAPER, 1), 0);  // Orphans would now come here.
    EXPECT_TRUE(shell("true").succeeded());
    EXPECT_FALSE(shell("sleep 60 & sleep 60", {.seconds = 0.1}).succeeded());
    ASSERT_EQ(::prctl(PR_SET_CHILD_SUBREAPER, 0), 0);
    EXPECT_EQ(children_of(::getpid()), before);
}

INSTANTIATE_TEST_SUITE_P(Protections, Confined, ::testing::Values("bubblewrap", "landlock", "user"),
                         [](const auto& protection) { return protection.param; });

}  // namespace
}  // namespace strand
