// The queue, against scripts that stand in for Slurm's commands.
#include "grader/support/slurm/job_array.hpp"

#include <gmock/gmock.h>

#include <csignal>
#include <cstdlib>

#include "grader/support/files.hpp"
#include "grader/support/interrupt.hpp"
#include "grader/support/job.hpp"
#include "grader/support/locations.hpp"

namespace strand::slurm {
namespace {

using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

class Slurm : public ::testing::Test {
protected:
    Slurm() {
        script("sbatch", "echo 'sbatch: a warning'; echo '71;east'");
        script("squeue", "cat queue; : >queue");  // Whatever is listed has ended by the next call.
        script("scancel", "");
        checked(::setenv("PATH", (bin.path().string() + ":" + path).c_str(), 1), "set PATH");
    }
    void TearDown() override { checked(::setenv("PATH", path.c_str(), 1), "set PATH"); }

    void script(const std::string& name, const std::string& body) const {
        write_file(bin.path() / name,
                   "#!/bin/sh\ncd \"${0%/*}\"\necho " + name + " \"$@\" >>calls\n" + body + "\n");
        fs::permissions(bin.path() / name, fs::perms::owner_all);
    }

    std::optional<std::string> wait(const std::string& listing,
                                    const SlurmSettings& settings = {}) {
        write_file(bin.path() / "calls", "");
        write_file(bin.path() / "queue", listing);
        return Queue("marks", settings).wait([&](const std::string& why) { shown.push_back(why); });
    }

    [[nodiscard]] std::string calls() const { return read_file(bin.path() / "calls"); }

    TemporaryDirectory bin;
    std::string path = environment_variable("PATH").value_or("");
    std::vector<std::string> shown;
};

TEST_F(Slurm, GivesTheIdOfAJobOnAnotherCluster) {
    EXPECT_EQ(Queue("marks", {}).submit({{"true"}, bin.path(), 1}), "71");
}

TEST_F(Slurm, ExcludesANodeBesideThoseOfTheOptions) {
    SlurmSettings settings = {.options = {"-x", "old[1-2]", "--exclusive"}};
    exclude_node("a", settings);
    exclude_node("b", settings);
    EXPECT_EQ(settings.options.back(), "--exclude=old[1-2],a,b");
}

TEST_F(Slurm, AsksAndCancelsOnTheClusterThatItSentTo) {
    for (const auto& options : std::vector<std::vector<std::string>>{{"--clusters=east"},
                                                                     {"--clusters", "east"},
                                                                     {"--cluster=east"},
                                                                     {"-M", "east"},
                                                                     {"-Meast", "--no-requeue"}}) {
        wait("CLUSTER: east\n71;short;PartitionTimeLimit\n", {.options = options});
        EXPECT_THAT(calls(),
                    ContainsRegex("^squeue .* --clusters=east\n"
                                  "scancel --name=marks --user=[0-9]+ --clusters=east\n$"));
    }
    wait("", {.options = {"--cluster-constraint=fast"}});
    EXPECT_THAT(calls(), Not(HasSubstr("--clusters")));
}

TEST_F(Slurm, CancelsThereOnCtrlC) {
    write_file(bin.path() / "queue", "71;short;Priority\n");
    Job job;
    const JobScope scope(job);
    const Queue queue("marks", {.options = {"--clusters=east"}});
    EXPECT_THROW(queue.wait([&](const std::string&) { job.interrupt(SIGINT); }), Interrupted);
    EXPECT_THAT(calls(), ContainsRegex("scancel .* --clusters=east\n$"));
}

TEST_F(Slurm, GivesUpOnAJobThatCanNeverStart) {
    for (const std::string reason :
         {"PartitionTimeLimit", "PartitionConfig", "BadConstraints", "DependencyNeverSatisfied",
          "InvalidQOS", "AccountNotAllowed", "QOSMaxWallDurationPerJobLimit", "AssocMaxMemPerNode",
          "QOSMinGRES", "MaxMemPerLimit"}) {
        EXPECT_EQ(wait("71;short;" + reason + "\n"), reason);
        EXPECT_THAT(calls(), HasSubstr("scancel"));
    }
    script("scancel", "exit 1");
    EXPECT_THROW(wait("71;short;InvalidQOS\n"), MachineError);
}

TEST_F(Slurm, WaitsForWhatMayYetStartAndSaysWhy) {
    for (const char* listing :
         {"71;short;QOSMaxJobsPerUserLimit\n", "71;short;PartitionNodeLimit\n",
          "71;short,long;PartitionTimeLimit\n", "71;short;None\n71;short;JobHoldMaxRequeue\n"}) {
        EXPECT_EQ(wait(listing), std::nullopt) << listing;
        EXPECT_THAT(calls(), Not(HasSubstr("scancel")));
    }
    EXPECT_THAT(shown, ElementsAre("QOSMaxJobsPerUserLimit", "PartitionNodeLimit",
                                   "PartitionTimeLimit", "JobHoldMaxRequeue"));
}

TEST_F(Slurm, DoesNotTakeSilenceForAnEmptyQueue) {
    script("squeue", "exit 1");
    EXPECT_THROW(wait(""), MachineError);
}

}  // namespace
}  // namespace strand::slurm
