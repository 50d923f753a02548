#include "grader/core/sandbox/restrictions.hpp"

#include <fcntl.h>
#include <grp.h>
#include <linux/audit.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "grader/support/descriptor.hpp"
#include "grader/support/process.hpp"

namespace strand {
namespace {

// Landlock grew with its ABI, and older kernel headers lack the later names.
constexpr std::uint64_t rights_of_abi_1 = (1U << 13) - 1;
constexpr std::uint64_t right_to_move = 1U << 13;                // ABI 2
constexpr std::uint64_t right_to_truncate = 1U << 14;            // ABI 3
constexpr std::uint64_t scope_signals_and_abstract_sockets = 3;  // ABI 6

struct RulesetAttributes {
    std::uint64_t file_rights;
    std::uint64_t network_rights;
    std::uint64_t scopes;
};

void allow(const Descriptor& ruleset, const std::string& path, std::uint64_t rights) {
    const Descriptor target(checked(::open(path.c_str(), O_PATH | O_CLOEXEC), "open " + path));
    struct stat status = {};
    checked(::fstat(target.get(), &status), "examine " + path);
    if (!S_ISDIR(status.st_mode)) {
        rights &= LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE |
                  LANDLOCK_ACCESS_FS_WRITE_FILE | right_to_truncate;
    }
    const landlock_path_beneath_attr rule = {.allowed_access = rights, .parent_fd = target.get()};
    checked(::syscall(SYS_landlock_add_rule, ruleset.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0),
            "add a Landlock rule for " + path);
}

void lower_limit(decltype(RLIMIT_CORE) resource, rlim_t most) {
    rlimit limit = {};
    checked(::getrlimit(resource, &limit), "read a resource limit");
    limit = {std::min(limit.rlim_cur, most), std::min(limit.rlim_max, most)};
    checked(::setrlimit(resource, &limit), "set a resource limit");
}

}  // namespace

void become_user(uid_t id) {
    checked(::setgroups(0, nullptr), "leave root's groups");
    checked(::setgid(id), "change the group");
    checked(::setuid(id), "change the user");
}

void drop_privileges() {
    __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3, .pid = 0};
    std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> none{};
    checked(::syscall(SYS_capset, &header, none.data()), "drop capabilities");
    checked(::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "forbid new privileges");
}

void limit_resources(bool has_own_user) {
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_FSIZE, scratch_byte_limit);
    // A user's limit also counts the threads of their desktop.
    lower_limit(RLIMIT_NPROC, has_own_user ? 2048 : 8192);
}

void restrict_files(const std::vector<std::string>& readable,
                    const std::vector<std::string>& writable) {
    const long abi =
        checked(::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION),
                "use Landlock");
    const RulesetAttributes attributes = {
        .file_rights =
            rights_of_abi_1 | (abi >= 2 ? right_to_move : 0) | (abi >= 3 ? right_to_truncate : 0),
        .network_rights = 0,
        .scopes = abi >= 6 ? scope_signals_and_abstract_sockets : 0};
    const Descriptor ruleset(static_cast<int>(
        checked(::syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0),
                "make a Landlock ruleset")));
    for (const std::string& path : readable) {
        allow(ruleset, path,
              LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE |
                  LANDLOCK_ACCESS_FS_READ_DIR);
    }
    for (const std::string& path : writable) {
        allow(ruleset, path, attributes.file_rights);
    }
    checked(::syscall(SYS_landlock_restrict_self, ruleset.get(), 0), "enter the Landlock ruleset");
}

void deny_network() {
#ifdef __aarch64__
    constexpr std::uint32_t architecture = AUDIT_ARCH_AARCH64;
#else
    constexpr std::uint32_t architecture = AUDIT_ARCH_X86_64;
#endif
    constexpr std::uint32_t first_x32_call = 0x40000000;
    // A jump names how many instructions to skip if its test holds, and if not. Calls of another
    // architecture have other numbers, and io_uring can make sockets by itself.
    std::array<sock_filter, 10> filter = {{
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, arch)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, architecture, 0, 7),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, first_x32_call, 5, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_io_uring_setup, 4, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 2),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AF_UNIX, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
    }};
    const sock_fprog program = {.len = filter.size(), .filter = filter.data()};
    checked(::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program), "install a seccomp filter");
}

}  // namespace strand
