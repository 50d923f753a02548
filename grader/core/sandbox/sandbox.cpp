#include "grader/core/sandbox/sandbox.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <random>

#include "grader/support/locations.hpp"

namespace strand {
namespace {

constexpr std::array system_paths = {"/usr",
                                     "/bin",
                                     "/sbin",
                                     "/lib",
                                     "/lib32",
                                     "/lib64",
                                     "/etc/alternatives",
                                     "/etc/ld.so.cache",
                                     "/etc/passwd",
                                     "/etc/group",
                                     "/sys/devices/system"};
constexpr std::array harmless_devices = {"/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"};

fs::path warden_program() {
    return runtime_directory() / "bin" / "strand-warden";
}

/// One of the ids that neither Debian nor systemd hands out. Commands that run side by side
/// seldom share one, so they do not share its limit on processes either.
unsigned spare_user_id() {
    std::random_device random;
    return std::uniform_int_distribution<unsigned>(60600, 61100)(random);
}

/// Landlock can only allow, so a folder with something to hide is allowed entry by entry.
void allow_all_but(const fs::path& path, const std::vector<fs::path>& hidden,
                   Arguments& arguments) {
    if (std::ranges::count(hidden, path) > 0) {
        return;
    }
    if (std::ranges::none_of(hidden,
                             [&](const fs::path& inner) { return is_within(inner, path); })) {
        arguments += {"--read", path};
        return;
    }
    for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
        if (!entry.is_symlink()) {
            allow_all_but(entry.path(), hidden, arguments);
        }
    }
}

/// An installed Strand keeps references among the system's files, whichever Strand is running.
std::vector<fs::path> installed_courses(const std::vector<fs::path>& prefixes) {
    std::vector<fs::path> folders = {fs::path("/usr/local") / installed_data};
    for (const fs::path& prefix : prefixes) {
        folders.push_back(prefix / installed_data);
    }
    if (const auto own = installed_course()) {
        folders.push_back(*own);
    }
    return folders;
}

/// From the strongest to the weakest. Only root can become another user.
std::vector<Protection> candidates() {
    const bool is_root = ::geteuid() == 0;
    std::vector<Protection> all = {{.bubblewrap = true, .separate_user = is_root},
                                   {.landlock = true, .separate_user = true},
                                   {.landlock = true},
                                   {.separate_user = true},
                                   {}};
    std::erase_if(all, [&](const Protection& one) { return one.separate_user && !is_root; });
    if (const char* wanted = std::getenv("STRAND_SANDBOX")) {
        std::erase_if(all, [&](const Protection& one) { return !one.name().starts_with(wanted); });
    }
    return all;
}

}  // namespace

std::string Protection::name() const {
    std::vector<std::string_view> parts;
    for (const auto& [in_force, part] :
         {std::pair{bubblewrap, "bubblewrap"}, {landlock, "landlock"}, {separate_user, "user"}}) {
        if (in_force) {
            parts.emplace_back(part);
        }
    }
    return parts.empty() ? "none" : fmt::to_string(fmt::join(parts, "+"));
}

Sandbox::Sandbox(const Admitted& admitted, const std::vector<fs::path>& hidden) {
    // Cluster modules pass the tools on through the first two.
    variables_ = Arguments{"PATH", "LD_LIBRARY_PATH"} + admitted.variables;
    const auto is_visible = [&](const fs::path& path) {
        return std::ranges::any_of(system_, [&](auto& outer) { return is_within(path, outer); });
    };
    std::ranges::copy_if(system_paths, std::back_inserter(system_),
                         [](const char* path) { return fs::exists(path); });
    for (const fs::path& folder : admitted.paths) {
        if (std::error_code unreadable;
            folder.has_relative_path() && fs::exists(folder, unreadable) && !is_visible(folder)) {
            system_.push_back(folder);
        }
    }
    std::vector<fs::path> unwanted = installed_courses(system_);
    unwanted.insert(unwanted.end(), hidden.begin(), hidden.end());
    for (const fs::path& folder : unwanted) {
        std::error_code missing;
        if (const fs::path real = fs::canonical(folder, missing);
            !missing && is_visible(real) && std::ranges::count(hidden_, real) == 0) {
            hidden_.push_back(real);
        }
    }
    for (const Protection& candidate : candidates()) {
        protection_ = candidate;
        if (works()) {
            return;
        }
    }
    throw MachineError(
        "no sandbox can be started. If STRAND_SANDBOX is set, unset it or name one "
        "that works here: bubblewrap, landlock, user or none. Otherwise run `make` "
        "again, and check that TMPDIR is writable.");
}

bool Sandbox::works() const {
    if (protection_.bubblewrap && !find_program("bwrap")) {
        return false;
    }
    const TemporaryDirectory work;
    admit(work.path());
    const Access access = {.scratch = make_scratch(work.path() / "scratch")};
    const Command trial{{"test", "-r", runtime_directory() / "lib", "-a", "-x", host_compiler(),
                         "-a", "-w", access.scratch}};
    return run(trial, access, {.seconds = 60}).succeeded();
}

Command Sandbox::confine(const Command& command, const Access& access) const {
    Command confined = command;
    confined.arguments = protection_.bubblewrap ? bubblewrap(access) : Arguments();
    confined.arguments += warden(command, access);
    confined.directory = "/";
    confined.variables = {};
    return confined;
}

Completed Sandbox::run(const Command& command, const Access& access, Limits limits) const {
    limits.scratch = access.scratch;
    return strand::run(confine(command, access), limits);
}

void Sandbox::admit(const fs::path& work) const {
    if (protection_.separate_user && !protection_.bubblewrap) {
        fs::permissions(work, fs::perms::others_exec, fs::perm_options::add);
    }
}

Arguments Sandbox::bubblewrap(const Access& access) const {
    // bwrap does not wait for its namespace's first process, which a container's init never reaps.
    Arguments arguments = {warden_program(), "--"};
    arguments += {"bwrap",         "--die-with-parent",
                  "--new-session", "--unshare-ipc",
                  "--unshare-pid", "--unshare-net",
                  "--unshare-uts", "--unshare-cgroup-try",
                  "--proc",        "/proc",
                  "--dev",         "/dev",
                  "--cap-drop",    "ALL"};
    // A user namespace would only rename root. The warden really becomes another user instead.
    arguments += protection_.separate_user ? Arguments{"--cap-add",  "CAP_SETUID", "--cap-add",
                                                       "CAP_SETGID", "--cap-add",  "CAP_KILL"}
                                           : Arguments{"--unshare-user"};
    const auto mount = [&](const char* how, const fs::path& path) {
        // Left to itself, bubblewrap makes the folders above a mount private to their owner.
        arguments += {"--dir", path.parent_path(), how, path, path};
    };
    for (const fs::path& path : system_) {
        mount("--ro-bind", path);
    }
    for (const fs::path& path : hidden_) {
        arguments += {"--tmpfs", path};
    }
    mount("--ro-bind", runtime_directory());
    for (const fs::path& path : access.readable) {
        mount("--ro-bind", path);
    }
    mount("--bind", access.scratch);
    if (!access.devices.empty()) {
        mount("--ro-bind", "/sys");
    }
    for (const fs::path& device : access.devices) {
        mount("--dev-bind", device);
    }
    for (const fs::path& path : hidden_) {
        arguments += {"--remount-ro", path};
    }
    arguments += {"--remount-ro", "/dev", "--remount-ro", "/", "--"};
    return arguments;
}

Arguments Sandbox::warden(const Command& command, const Access& access) const {
    Arguments arguments = {warden_program(), "--directory",
                           command.directory.empty() ? access.scratch : command.directory};
    if (protection_.separate_user) {
        arguments += {"--user", std::to_string(spare_user_id())};
    }
    if (protection_.any() && !protection_.bubblewrap && !access.loopback) {
        arguments += {"--network", "no"};
    }
    if (protection_.landlock) {
        for (const fs::path& path : system_) {
            allow_all_but(path, hidden_, arguments);
        }
        arguments += {"--read", runtime_directory(), "--read", "/sys", "--read", "/proc"};
        for (const fs::path& path : access.readable) {
            arguments += {"--read", path};
        }
        std::vector<fs::path> writable = access.devices;
        writable.insert(writable.end(), harmless_devices.begin(), harmless_devices.end());
        writable.push_back(access.scratch);
        if (!access.devices.empty()) {
            writable.emplace_back("/proc");  // A driver names its threads there.
        }
        for (const fs::path& path : writable) {
            arguments += {"--write", path};
        }
    }

    Arguments variables = {"LC_ALL=C", "HOME=" + access.scratch.string(),
                           "TMPDIR=" + access.scratch.string()};
    for (const std::string& name : variables_) {
        if (const char* value = std::getenv(name.c_str())) {
            variables.push_back(fmt::format("{}={}", name, value));
        }
    }
    for (const std::string& variable : variables + command.variables) {
        arguments += {"--set", variable};
    }
    return arguments + Arguments{"--"} + command.arguments;
}

fs::path make_scratch(const fs::path& path) {
    fs::create_directory(path);
    fs::permissions(path, fs::perms::all);
    return path;
}

void make_readable(const fs::path& path) {
    const bool runnable =
        (fs::status(path).permissions() & fs::perms::owner_exec) != fs::perms::none;
    fs::permissions(path, runnable ? fs::perms{0755} : fs::perms{0644});
    if (fs::is_directory(path)) {
        for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
            make_readable(entry.path());
        }
    }
}

}  // namespace strand
