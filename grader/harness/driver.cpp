#include "grader/harness/driver.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "grader/harness/files_message.hpp"
#include "grader/harness/interposing.hpp"
#include "grader/harness/probe.hpp"
#include "grader/support/stopwatch.hpp"

namespace strand::harness {
namespace {

/// The first touch of a page costs more than most solutions take to fill it. So while the pieces of
/// a run are small, each gets the memory of the one before.
void ready_heap_for(const Descriptor& input) {
    constexpr off_t largest_small = 64 << 20;
    constexpr int usual_most_mappings = 65536;
    struct stat status = {};
    checked(::fstat(input.get(), &status), "examine the input");
    // A refusal costs only time.
    mallopt(M_MMAP_MAX, status.st_size <= largest_small ? 0 : usual_most_mappings);
    mallopt(M_TRIM_THRESHOLD, 512 << 20);
}

/// Rank 0's end of the conversation. On other ranks, and in a replay, nobody listens.
class Channel {
public:
    explicit Channel(int rank) {
        if (rank != 0) {
            return;
        }
        if (const char* saved_case = std::getenv(replay_variable)) {
            source_ = Descriptor(checked(::open(saved_case, O_RDONLY), "open the saved case"));
            return;
        }
        source_ =
            Descriptor(checked(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "make a socket"));
        sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = {}};
        std::string_view(socket_name).copy(address.sun_path, sizeof address.sun_path - 1);
        checked(::connect(source_.get(), reinterpret_cast<sockaddr*>(&address), sizeof address),
                "reach the grader");
        heard_ = true;
    }

    [[nodiscard]] int descriptor() const { return source_.get(); }
    [[nodiscard]] bool heard() const { return heard_; }

    std::optional<CaseHeader> next_case() {
        if (heard_) {
            take_files();
        }
        return source_ ? wire::try_receive<CaseHeader>(descriptor()) : std::nullopt;
    }

    void receive_input(const Steps& steps) {
        if (input_file_ && files_seen_++ > 0) {
            ready_heap_for(input_file_);
        }
        steps.receive_input(input_file_ ? input_file_.get() : descriptor());
        input_file_ = {};
    }

    void send_output(const Steps& steps) {
        if (const Descriptor file = std::move(output_file_)) {
            rlimit limit = {};
            checked(::getrlimit(RLIMIT_FSIZE, &limit), "read the limit on files");
            if (sizeof(std::uint64_t) + steps.output_bytes() <= limit.rlim_cur) {
                steps.send_output(file.get());
                say(Signal::stored);
                return;
            }
            say(Signal::follows);
        }
        steps.send_output(descriptor());
    }

    void say(Signal signal) const {
        if (heard_) {
            write_all(descriptor(), &signal, sizeof signal);
        }
    }

    void await_go() const {
        if (Signal signal = Signal::go;
            heard_ && read_up_to(descriptor(), &signal, sizeof signal) == 0) {
            throw MachineError("the grader has gone");
        }
    }

private:
    /// Waits for the next message, and takes the files that come with it, if any do.
    void take_files() {
        FilesMessage message;
        checked(TEMP_FAILURE_RETRY(
                    ::recvmsg(descriptor(), &message.header, MSG_PEEK | MSG_CMSG_CLOEXEC)),
                "read");
        if ((message.header.msg_flags & MSG_CTRUNC) != 0) {
            throw MachineError("the driver has too many open files to take its input");
        }
        if (const cmsghdr* const attached = CMSG_FIRSTHDR(&message.header)) {
            FilesMessage::Files files = {};
            std::memcpy(files.data(), CMSG_DATA(attached), sizeof files);
            input_file_ = Descriptor(files[0]);
            output_file_ = Descriptor(files[1]);
        }
    }

    Descriptor source_;
    Descriptor input_file_;
    Descriptor output_file_;
    int files_seen_ = 0;
    bool heard_ = false;
};

void for_each_probe(void (Probe::*step)()) {
    for (Probe* probe : registry().probes) {
        (probe->*step)();
    }
}

double cpu_seconds_of_other_threads() {
    const double own = cpu_seconds_of_thread();
    return cpu_seconds_by(CLOCK_PROCESS_CPUTIME_ID) - own;
}

class CaseContext final : public Context {
public:
    CaseContext(CaseHeader header, double others_at_arrival, Team& team, Channel& channel,
                const Steps& steps)
        : header_(header),
          others_at_arrival_(others_at_arrival),
          team_(team),
          channel_(channel),
          steps_(steps) {}

    [[nodiscard]] int workers() const override { return header_.workers; }
    [[nodiscard]] int rank() const override { return team_.rank(); }
    [[nodiscard]] bool timed() const override { return header_.timed != 0; }

    void measure(const std::function<void()>& work) override {
        if (std::exchange(measured_, true)) {
            throw MachineError("the assignment's driver called measure() twice in one case");
        }
        for_each_probe(&Probe::synchronize);
        team_.meet();
        if (timed()) {
            count(early_seconds_counter,
                  std::max(0.0, cpu_seconds_of_other_threads() - others_at_arrival_));
        }
        for_each_probe(&Probe::begin_interval);
        channel_.say(Signal::ready);
        channel_.await_go();

        for_each_probe(&Probe::start_clock);
        const Stopwatch watch;
        team_.meet();
        work();
        for_each_probe(&Probe::synchronize);
        team_.meet_after_solution();
        measurements_.seconds = watch.seconds();
        channel_.say(Signal::done);

        for (Probe* probe : registry().probes) {
            probe->stop_clock(measurements_.counters);
            probe->end_interval(measurements_.counters);
        }
    }

    void time_apart(const std::string& name, const std::function<void()>& work) override {
        for_each_probe(&Probe::synchronize);
        for_each_probe(&Probe::start_clock);
        const Stopwatch watch;
        work();
        for_each_probe(&Probe::synchronize);
        measurements_.seconds_apart[name] += watch.seconds();
        for (Probe* probe : registry().probes) {
            probe->stop_clock(measurements_.counters);
        }
    }

    void count(const std::string& name, double value) override {
        measurements_.counters.add(name, value);
    }

    void prepare_on_host(const std::function<void()>& work) override {
        if (!can_lend_device() || measured_ || std::exchange(was_aside_, true)) {
            work();
            return;
        }
        channel_.say(Signal::aside);
        work();
        channel_.say(Signal::back);
        channel_.await_go();
    }

    void leave_device() override {
        if (can_lend_device() && measured_ && !std::exchange(has_left_, true)) {
            for_each_probe(&Probe::synchronize);
            write_all(channel_.descriptor(), &empty_message, sizeof empty_message);
        }
    }

    /// To the grader, one case ends here and the next begins.
    void fetch_next_piece() override {
        channel_.say(Signal::done);
        wire::send(channel_.descriptor(), Measurements());
        channel_.send_output(steps_);
        channel_.say(Signal::finished);
        if (!channel_.next_case()) {
            throw MachineError("the grader has gone");
        }
        channel_.receive_input(steps_);
        channel_.say(Signal::ready);
        channel_.await_go();
    }

    /// All ranks' measurements, on rank 0.
    const Measurements& conclude() {
        if (!measured_) {
            throw MachineError("the assignment's driver did not call measure()");
        }
        team_.gather(measurements_.counters);
        return measurements_;
    }

private:
    /// One rank cannot speak for the others.
    [[nodiscard]] bool can_lend_device() const { return channel_.heard() && team_.size() == 1; }

    CaseHeader header_;
    double others_at_arrival_;
    Team& team_;
    Channel& channel_;
    const Steps& steps_;
    Measurements measurements_;
    bool measured_ = false;
    bool was_aside_ = false;
    bool has_left_ = false;
};

void run_case(const Steps& steps, CaseHeader header, double others_at_arrival, Team& team,
              Channel& channel) {
    for (Probe* probe : registry().probes) {
        probe->begin_case(header);
    }
    CaseContext context(header, others_at_arrival, team, channel, steps);
    steps.run(context);
    const Measurements& measurements = context.conclude();
    if (channel.heard()) {
        wire::send(channel.descriptor(), measurements);
        channel.send_output(steps);
    }
    steps.release();
    for_each_probe(&Probe::end_case);
    team.meet();
    channel.say(Signal::finished);
}

}  // namespace

std::size_t read_input(int descriptor, void* bytes, std::size_t size) {
    constexpr std::size_t most_threads = 4;
    constexpr std::size_t least_bytes_each = 2 << 20;
    const std::size_t parts = std::min(size / least_bytes_each, most_threads);
    const off_t start = parts > 1 ? ::lseek(descriptor, 0, SEEK_CUR) : -1;
    if (start < 0) {
        return read_up_to(descriptor, bytes, size);
    }
    std::atomic<std::size_t> total = 0;
    const auto read_part = [&](std::size_t part) {
        const std::size_t end = size * (part + 1) / parts;
        ssize_t count = 1;
        for (std::size_t place = size * part / parts; place < end && count > 0; place += count) {
            count = TEMP_FAILURE_RETRY(::pread(descriptor, static_cast<char*>(bytes) + place,
                                               end - place, start + static_cast<off_t>(place)));
            total += std::max<ssize_t>(count, 0);
        }
    };
    {
        std::vector<std::jthread> others;
        for (std::size_t part = 1; part < parts; ++part) {
            others.emplace_back(read_part, part);
        }
        read_part(0);
    }
    checked(::lseek(descriptor, static_cast<off_t>(size), SEEK_CUR), "read the input");
    return total;
}

Registry& registry() {
    static Registry only;
    return only;
}

int serve(const Steps& steps) {
    // What a student prints while debugging must get out before a crash.
    if (std::setvbuf(stdout, nullptr, _IOLBF, 0) != 0) {
        throw MachineError("cannot set up standard output");
    }
    report_crashes();
    const std::unique_ptr<Team> team = registry().make_team();
    for_each_probe(&Probe::start);
    Channel channel(team->rank());
    if (channel.heard()) {
        wire::send(channel.descriptor(), Hello{team->size()});
    }
    while (true) {
        std::optional<CaseHeader> header = channel.next_case();
        const double others_at_arrival = cpu_seconds_of_other_threads();
        if (header) {
            channel.receive_input(steps);
        }
        team->share(header);
        if (!header) {
            return 0;
        }
        run_case(steps, *header, others_at_arrival, *team, channel);
    }
}

}  // namespace strand::harness

void strand::keep_freed_memory() {
    constexpr int thread_heap_bytes = 64 << 20;  // With less padding, threads' heaps are unmapped.
    // A refusal leaves the times noisier, for the reference too, and is no reason to stop.
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
    mallopt(M_TOP_PAD, thread_heap_bytes);
}
