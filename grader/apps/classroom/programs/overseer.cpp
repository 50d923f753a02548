// A seccomp filter hands the system calls to another thread, as seccomp_unotify(2) describes.
#include "grader/apps/classroom/programs/overseer.hpp"

#include <fmt/format.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <array>
#include <csignal>
#include <fstream>
#include <future>
#include <map>
#include <regex>

#include "grader/support/files.hpp"

namespace strand::testing {
namespace {

/// What a system call does, and which of its arguments says to what.
struct Call {
    enum class Object { program, folder, descriptor };
    Object object;
    int argument;
};

const std::map<int, Call> calls = {
#ifdef SYS_mkdir
    {SYS_mkdir, {Call::Object::folder, 0}},
#endif
    {SYS_mkdirat, {Call::Object::folder, 1}},
    {SYS_execve, {Call::Object::program, 0}},
    {SYS_write, {Call::Object::descriptor, 0}},
    {SYS_writev, {Call::Object::descriptor, 0}},
    {SYS_pwrite64, {Call::Object::descriptor, 0}},
    {SYS_sendfile, {Call::Object::descriptor, 0}},
    {SYS_copy_file_range, {Call::Object::descriptor, 2}}};

/// Filters this thread, and what it starts. Returns where their calls arrive, if the kernel can.
Descriptor filter_this_thread() {
    std::vector<sock_filter> filter = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
    for (const auto& [number, call] : calls) {
        filter.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, static_cast<__u32>(number), 0, 1));
        filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF));
    }
    filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
    const sock_fprog program = {static_cast<unsigned short>(filter.size()), filter.data()};
    checked(::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "forbid new privileges");
    // Without the second flag, a signal would make a call that never fails so give EINTR.
    constexpr unsigned wait_killable = 1U << 5;
    return Descriptor(
        static_cast<int>(::syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                                   SECCOMP_FILTER_FLAG_NEW_LISTENER | wait_killable, &program)));
}

/// A process that waits in a system call. If it is killed meanwhile, all that is read is empty.
class Caller {
public:
    explicit Caller(pid_t thread) : folder_(fmt::format("/proc/{}", thread)) {}

    [[nodiscard]] pid_t process() const { return status("Tgid:"); }
    [[nodiscard]] pid_t parent() const { return status("PPid:"); }

    [[nodiscard]] fs::path link(const std::string& name) const {
        std::error_code gone;
        return fs::read_symlink(folder_ / name, gone);
    }

    [[nodiscard]] std::string text_at(std::uint64_t address) const {
        std::string text;
        std::getline(memory_at(address), text, '\0');
        return text;
    }

    /// The texts of a list such as `argv`.
    [[nodiscard]] std::string texts_at(std::uint64_t address) const {
        std::string texts;
        std::ifstream list = memory_at(address);
        for (std::uint64_t entry = 0;
             list.read(reinterpret_cast<char*>(&entry), sizeof entry) && entry != 0;) {
            texts += text_at(entry) + " ";
        }
        return texts;
    }

private:
    [[nodiscard]] std::ifstream memory_at(std::uint64_t address) const {
        std::ifstream memory(folder_ / "mem", std::ios::binary);
        memory.seekg(static_cast<std::streamoff>(address));
        return memory;
    }

    [[nodiscard]] pid_t status(const std::string& key) const {
        std::ifstream words(folder_ / "status");
        for (std::string word; words >> word && word != key;) {
        }
        pid_t value = 0;
        words >> value;
        return value;
    }

    fs::path folder_;
};

/// Tells the command's children apart by what they run, in whichever sandbox.
std::string errand_of(const std::string& arguments) {
    const std::string inner = steady(arguments.substr(arguments.rfind(" -- ") + 1));
    return fmt::format("{:04x}", std::hash<std::string>()(inner) % 0x10000);
}

class Overseer {
public:
    Overseer(Descriptor listener, const std::function<Mishap(const Step&)>& decide)
        : listener_(std::move(listener)), decide_(decide) {}

    void answer_next() {
        pollfd waiting = {listener_.get(), POLLIN, 0};
        seccomp_notif notice = {};
        if (::poll(&waiting, 1, 10) <= 0 || (waiting.revents & POLLIN) == 0 ||
            ::ioctl(listener_.get(), SECCOMP_IOCTL_NOTIF_RECV, &notice) < 0) {
            return;
        }
        const Mishap mishap = mishap_for(notice);
        seccomp_notif_resp reply = {notice.id, 0, 0, 0};
        if (mishap == Mishap::none) {
            reply.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
        } else {
            reply.error = mishap == Mishap::full_disk ? -ENOSPC : -ENOENT;
        }
        // While the notice is valid, the id is still the caller's.
        if (mishap == Mishap::killed &&
            ::ioctl(listener_.get(), SECCOMP_IOCTL_NOTIF_ID_VALID, &notice.id) == 0) {
            ::kill(static_cast<pid_t>(notice.pid), SIGKILL);
        } else if (::ioctl(listener_.get(), SECCOMP_IOCTL_NOTIF_SEND, &reply) < 0 &&
                   errno != ENOENT) {
            throw MachineError("cannot answer a system call: " + error_text());
        }
    }

private:
    Mishap mishap_for(const seccomp_notif& notice) {
        const Caller caller(static_cast<pid_t>(notice.pid));
        if (command_ == 0) {
            command_ = caller.process();
            return Mishap::none;
        }
        const auto [object, argument] = calls.at(notice.data.nr);
        const bool has_path = object != Call::Object::descriptor;
        const fs::path path = has_path
                                  ? fs::path(caller.text_at(notice.data.args[argument]))
                                  : caller.link(fmt::format("fd/{}", notice.data.args[argument]));
        if (path.string().starts_with("socket:")) {
            return ask(Step::Kind::send, caller, "sends");
        }
        const bool is_start = object == Call::Object::program;
        // A search of PATH is one step, and so are all writes to one file.
        const std::pair<pid_t, fs::path> deed(notice.pid, is_start ? path.filename() : path);
        if (const auto earlier = decided_.find(deed); earlier != decided_.end()) {
            return earlier->second;
        }
        if (is_start) {
            if (caller.parent() == command_ && !errands_.contains(caller.process())) {
                errands_[caller.process()] = errand_of(caller.texts_at(notice.data.args[1]));
            }
            return decided_[deed] = ask(Step::Kind::start, caller, "starts", path.filename());
        }
        if (!is_on_disk(path) || caller.link("exe").filename() == "bwrap") {
            return Mishap::none;  // bubblewrap builds its tree in memory.
        }
        return decided_[deed] =
                   ask(Step::Kind::write, caller, (has_path ? "makes " : "writes ") + steady(path));
    }

    static bool is_on_disk(const fs::path& path) {
        return path.is_absolute() && !is_within(path, "/proc") && !is_within(path, "/dev");
    }

    Mishap ask(Step::Kind kind, const Caller& caller, const std::string& deed,
               std::string program = "") {
        program = program.empty() ? caller.link("exe").filename().string() : program;
        pid_t child = caller.process();
        while (child > 1 && child != command_ && !errands_.contains(child)) {
            child = Caller(child).parent();
        }
        const std::string name = fmt::format(
            "{} {}{}", program, deed, errands_.contains(child) ? " for " + errands_[child] : "");
        return decide_({kind, program, caller.process() != command_,
                        fmt::format("{} #{}", name, ++counts_[name])});
    }

    Descriptor listener_;
    const std::function<Mishap(const Step&)>& decide_;
    pid_t command_ = 0;
    std::map<pid_t, std::string> errands_;  ///< By child of the command.
    std::map<std::pair<pid_t, fs::path>, Mishap> decided_;
    std::map<std::string, int> counts_;
};

}  // namespace

std::string steady(const std::string& path) {
    static const std::regex chance(
        R"(strand-\w{6}(\.\w{8})?(?=/|$)|\.strand-\w{8}|cc\w{6}(?=\.)|[0-9a-f]{24,})");
    return std::regex_replace(path, chance, "*");
}

bool can_oversee() {
    return static_cast<bool>(std::async(std::launch::async, filter_this_thread).get());
}

Completed run_overseen(const Command& command, const std::function<Mishap(const Step&)>& decide) {
    std::promise<Descriptor> listener;
    std::future<Completed> ended = std::async(std::launch::async, [&] {
        listener.set_value(filter_this_thread());
        return run(command);
    });
    Overseer overseer(listener.get_future().get(), decide);
    while (ended.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
        overseer.answer_next();
    }
    return ended.get();
}

}  // namespace strand::testing
