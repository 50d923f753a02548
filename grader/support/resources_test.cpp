#include "grader/support/resources.hpp"

#include <gmock/gmock.h>
#include <sched.h>

#include <future>
#include <map>

#include "grader/support/files.hpp"

namespace strand {
namespace {

using ::testing::FieldsAre;

constexpr const char* v2_mount =
    "30 1 0:5 / /proc rw - proc proc rw\n"
    "31 1 0:6 / /cg rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n";

GroupLimits limits_from(const std::string& mounts, const std::string& groups,
                        std::map<std::string, std::string> files) {
    const TemporaryDirectory root;
    files["proc/self/mountinfo"] = mounts;
    files["proc/self/cgroup"] = groups;
    for (const auto& [name, text] : files) {
        fs::create_directories((root.path() / name).parent_path());
        write_file(root.path() / name, text);
    }
    return read_group_limits(root.path());
}

auto is_unlimited() {
    return FieldsAre(GroupLimits().cores, GroupLimits().memory_bytes);
}

TEST(GroupLimits, AreTheTightestOfNestedV2Groups) {
    EXPECT_THAT(limits_from(v2_mount, "0::/slurm/job:7/step\n",
                            {{"cg/slurm/cpu.max", "800000 100000\n"},
                             {"cg/slurm/memory.max", "3000\n"},
                             {"cg/slurm/job:7/cpu.max", "175000 50000\n"},
                             {"cg/slurm/job:7/memory.max", "5000\n"},
                             {"cg/slurm/job:7/step/cpu.max", "max 100000\n"},
                             {"cg/slurm/job:7/step/memory.max", "max\n"},
                             {"cg/slurm/other/cpu.max", "100000 100000\n"}}),
                FieldsAre(3, 3000));
}

TEST(GroupLimits, LeaveOneCoreToAContainerWithAFractionOfOne) {
    EXPECT_THAT(limits_from(v2_mount, "0::/\n",
                            {{"cg/cpu.max", "25000 100000\n"},
                             {"cg/memory.max", "900\n"},
                             {"cg/memory.high", "700\n"}}),
                FieldsAre(1, 700));
}

TEST(GroupLimits, AreFoundUnderV1WhereOnlyTheContainersPartIsMounted) {
    EXPECT_THAT(
        limits_from("1 0 0:1 /box\\134x2d1 /cg/cpu\\040time rw - cgroup cgroup rw,cpu,cpuacct\n"
                    "2 0 0:2 / /cg/cpuset rw - cgroup cgroup rw,cpuset\n"
                    "3 0 0:3 /box\\134x2d1 /cg/memory rw - cgroup cgroup rw,memory\n"
                    "4 0 0:4 / /cg/unified rw - cgroup2 cgroup2 rw\n",
                    "5:cpuset:/\n4:cpu,cpuacct:/box\\x2d1/in\n3:memory:/box\\x2d1/in\n0::/\n",
                    {{"cg/cpu time/cpu.cfs_quota_us", "-1\n"},
                     {"cg/cpu time/cpu.cfs_period_us", "100000\n"},
                     {"cg/cpu time/in/cpu.cfs_quota_us", "200000\n"},
                     {"cg/cpu time/in/cpu.cfs_period_us", "100000\n"},
                     {"cg/memory/memory.limit_in_bytes", "8589934592\n"},
                     {"cg/memory/in/memory.limit_in_bytes", "9223372036854771712\n"}}),
        FieldsAre(2, std::size_t{8} << 30));
}

TEST(GroupLimits, AreNoneWhereNothingReadableApplies) {
    EXPECT_THAT(read_group_limits(TemporaryDirectory().path()), is_unlimited());
    EXPECT_THAT(limits_from(v2_mount, "0::/\n", {{"cg/cpu.max", "5000"}, {"cg/memory.max", ""}}),
                is_unlimited());
    EXPECT_THAT(limits_from(v2_mount, "0::/../beside\n", {{"cg/memory.max", "1\n"}}),
                is_unlimited());
}

TEST(Resources, StayWithinTheAffinityTheGroupAndTheMachine) {
    const auto cores_when_pinned = [] {
        cpu_set_t one = {};
        CPU_SET(checked(::sched_getcpu(), "find the core"), &one);
        checked(::sched_setaffinity(0, sizeof one, &one), "pin a thread");
        return usable_cores();
    };
    EXPECT_EQ(std::async(std::launch::async, cores_when_pinned).get(), 1);
    EXPECT_LE(usable_cores(), read_group_limits("/").cores);
    const std::size_t physical = ::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE);
    EXPECT_EQ(usable_memory_bytes(), std::min(physical, read_group_limits("/").memory_bytes));
}

}  // namespace
}  // namespace strand
