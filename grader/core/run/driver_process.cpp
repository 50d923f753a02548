#include "grader/core/run/driver_process.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "grader/harness/files_message.hpp"

namespace strand {
namespace {

constexpr std::size_t transfer_block = std::size_t{1} << 18;
constexpr double seconds_until_deadlock = 1;
/// Far longer than one look at a process takes.
constexpr double longest_look_seconds = 1;

Descriptor listen_in(const fs::path& folder) {
    Descriptor listener(
        checked(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), "make a socket"));
    // A socket's path may have only 107 bytes, so the folder is named by a descriptor.
    const Descriptor parent = open_file(folder, O_PATH);
    sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = {}};
    fmt::format("/proc/self/fd/{}/{}", parent.get(), harness::socket_name)
        .copy(address.sun_path, sizeof address.sun_path - 1);
    checked(::bind(listener.get(), reinterpret_cast<sockaddr*>(&address), sizeof address),
            "make a socket in " + folder.string());
    checked(::listen(listener.get(), 1), "listen for the driver");
    fs::permissions(folder / harness::socket_name, fs::perms::all);
    return listener;
}

Command confined(const Command& command, const Builder& builder, const Program& program,
                 const fs::path& scratch) {
    const std::shared_ptr<const Launcher>& launcher = builder.plan().launcher;
    const Access access = {.readable = {program.executable},
                           .scratch = scratch,
                           .devices = program.build.devices,
                           .loopback = launcher != nullptr};
    return launcher && !launcher->is_confined()
               ? command
               : builder.workspace().sandbox().confine(command, access);
}

}  // namespace

DriverProcess::DriverProcess(const Builder& builder, const Program& program, const Launch& launch)
    : waits_for_device_(!program.build.devices.empty()),
      folder_(builder.workspace().shareable_folder()),
      scratch_(make_scratch(folder_->path() / "scratch")),
      listener_(listen_in(scratch_)),
      departure_(prepare_launch(builder.plan(), program, launch, scratch_)),
      process_(confined(departure_.command, builder, program, scratch_)) {}

void DriverProcess::begin(Limits limits, double spin_seconds) {
    limits.scratch = scratch_;
    process_.reset_limits(limits);
    spin_seconds_ = spin_seconds;
    since_look_ = since_progress_ = {};
    was_suspended_ = false;
}

void DriverProcess::accept() {
    await(listener_.get(), POLLIN);
    socket_ = Descriptor(
        checked(::accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK),
                "accept the driver"));
}

void DriverProcess::send(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (count >= 0) {
            bytes.remove_prefix(count);
        } else if (errno == EAGAIN || errno == EINTR) {
            await(socket_.get(), POLLOUT);
        } else {
            throw Broken(Broken::Why::ended);
        }
    }
}

void DriverProcess::send_file(const fs::path& file) {
    const Descriptor source = open_file(file, O_RDONLY);
    std::string block(transfer_block, '\0');
    while (const std::size_t count = read_up_to(source.get(), block.data(), block.size())) {
        send({block.data(), count});
    }
}

void DriverProcess::send_with_files(std::string_view bytes, const Descriptor& first,
                                    const Descriptor& second) {
    const harness::FilesMessage::Files files = {first.get(), second.get()};
    harness::FilesMessage message;
    message.byte = bytes.front();
    cmsghdr* const attached = CMSG_FIRSTHDR(&message.header);
    attached->cmsg_level = SOL_SOCKET;
    attached->cmsg_type = SCM_RIGHTS;
    attached->cmsg_len = CMSG_LEN(sizeof files);
    std::memcpy(CMSG_DATA(attached), files.data(), sizeof files);
    while (::sendmsg(socket_.get(), &message.header, MSG_NOSIGNAL) < 0) {
        if (errno != EAGAIN && errno != EINTR) {
            throw Broken(Broken::Why::ended);
        }
        await(socket_.get(), POLLOUT);
    }
    send(bytes.substr(1));
}

std::size_t DriverProcess::receive_some(char* bytes, std::size_t size) {
    while (true) {
        await(socket_.get(), POLLIN);
        const ssize_t count = ::read(socket_.get(), bytes, size);
        if (count > 0) {
            return count;
        }
        if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
            throw Broken(Broken::Why::ended);
        }
    }
}

harness::Signal DriverProcess::receive_signal() {
    char received = 0;
    receive_some(&received, 1);
    return static_cast<harness::Signal>(received);
}

void DriverProcess::expect(harness::Signal signal) {
    if (receive_signal() != signal) {
        throw Broken(Broken::Why::garbled);
    }
}

void DriverProcess::receive_message(const fs::path& file, std::uint64_t most_bytes) {
    std::array<char, sizeof(std::uint64_t)> header{};
    for (std::size_t done = 0; done < header.size();) {
        done += receive_some(&header[done], header.size() - done);
    }
    auto left = std::bit_cast<std::uint64_t>(header);
    if (left > most_bytes) {
        throw Broken(Broken::Why::too_large);
    }
    // Truncating a file that holds data would make the file system write it out first.
    fs::remove(file);
    const Descriptor destination = open_file(file, O_WRONLY | O_CREAT);
    write_all(destination.get(), header.data(), header.size());
    std::string block(std::min<std::uint64_t>(left, transfer_block), '\0');
    while (left > 0) {
        const std::size_t count =
            receive_some(block.data(), std::min<std::uint64_t>(left, block.size()));
        write_all(destination.get(), block.data(), count);
        left -= count;
    }
}

void DriverProcess::await(int descriptor, short events) {
    while (true) {
        const bool arrived = process_.watch(descriptor, events);
        was_suspended_ |= std::exchange(since_look_, {}).seconds() > longest_look_seconds;
        peak_memory_bytes_ = std::max(peak_memory_bytes_, process_.usage().memory_bytes);
        if (arrived && process_.exceeded() == Exceeded::nothing) {
            since_progress_ = {};
            cpu_seconds_at_progress_ = process_.usage().cpu_seconds;
            return;
        }
        if (!process_.running()) {
            throw Broken(Broken::Why::ended);
        }
        look_for_deadlock();
    }
}

void DriverProcess::look_for_deadlock() {
    Motion motion = Motion::unknown;
    for (const std::unique_ptr<Monitor>& monitor : monitors()) {
        motion = std::max(motion, monitor->motion());
    }
    // The patience of spinning workers is counted in CPU time, which a busy machine does not
    // inflate. Sleeping ones use none at all.
    const Usage& usage = process_.usage();
    const double spent = usage.cpu_seconds - cpu_seconds_at_progress_;
    const bool is_awake = waits_for_device_ || usage.running_tasks > 0 || spent != 0;
    if (motion == Motion::moving || (motion == Motion::unknown && is_awake)) {
        since_progress_ = {};
        cpu_seconds_at_progress_ = usage.cpu_seconds;
    } else if (since_progress_.seconds() > seconds_until_deadlock &&
               (motion == Motion::unknown || spent > spin_seconds_)) {
        // The silence may have been the grader's own, if it was stopped during this very look.
        was_suspended_ |= since_look_.seconds() > longest_look_seconds;
        throw Broken(Broken::Why::stuck);
    }
}

}  // namespace strand
