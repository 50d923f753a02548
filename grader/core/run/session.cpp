#include "grader/core/run/session.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <utility>

#include "grader/harness/wire.hpp"
#include "grader/support/interrupt.hpp"
#include "grader/support/shell_words.hpp"

namespace strand {
namespace {

constexpr double start_up_seconds = 30;
constexpr std::uint64_t most_measurement_bytes = std::uint64_t{4} << 20;
constexpr std::size_t most_log_bytes = std::size_t{16} << 20;

template <class T>
T receive(DriverProcess& driver, const fs::path& file) {
    driver.receive_message(file, most_measurement_bytes);
    try {
        return wire::receive<T>(open_file(file, O_RDONLY).get());
    } catch (const wire::Malformed&) {
        throw Broken(Broken::Why::garbled);
    }
}

/// Waits for the driver's greeting, and returns whether it has the ranks that were asked for.
bool greet(DriverProcess& driver, const Launch& launch, const fs::path& file) {
    driver.accept();
    return receive<harness::Hello>(driver, file).ranks == std::max(1, launch.ranks);
}

/// A large message keeps all ranks inside their calls for a while.
double spin_seconds_for(const RunOrder& order) {
    constexpr double slowest_bytes_per_second = 20e6;
    return (order.timed ? 30 : 1) +
           static_cast<double>(fs::file_size(order.input)) / slowest_bytes_per_second;
}

}  // namespace

void require_working_harness(const Workspace& workspace, const Builder& builder, Flavour flavour,
                             const Launch& launch) {
    const Program idle = builder.idle_driver(flavour);
    if (idle.verdict != Verdict::pass) {
        throw MachineError("a program with no solution in it does not link:\n" + excerpt(idle.log));
    }
    DriverProcess control(workspace, idle, launch);
    control.begin({.seconds = 2 * start_up_seconds}, start_up_seconds);
    try {
        if (!greet(control, launch, workspace.private_folder()->path() / "message")) {
            throw MachineError(fmt::format(
                "mpirun was asked for {} ranks, but the program saw another number. This machine's "
                "mpirun and MPI library do not belong together: install Open MPI, and run `make` "
                "in a fresh build folder.",
                launch.ranks));
        }
    } catch (const Broken&) {
        control.process().wait();
        throw MachineError("even a program with no solution in it does not start here. Run `" +
                           strand_as_typed() + " doctor`. It printed:\n" +
                           excerpt(control.process().output()));
    }
}

Session::Session(const Workspace& workspace, const Builder& builder, Program program,
                 const Launch& launch)
    : workspace_(workspace),
      builder_(builder),
      program_(std::move(program)),
      launch_(launch),
      received_(workspace.private_folder()) {}

Attempt Session::run(const RunOrder& order) {
    Attempt attempt = run_once(order);
    // A kill from outside, or a sandbox that fails to start, is no fault of the submission's. If
    // the cause lies inside, it will come again.
    const bool is_doubtful = attempt.verdict == Verdict::crash && (killed_ || !greeted_);
    return is_doubtful ? run_once(order) : attempt;
}

Attempt Session::run_once(const RunOrder& order) {
    Attempt attempt;
    std::optional<Broken::Why> broken;
    try {
        if (!driver_) {
            start(order);
        }
        converse(order, attempt);
    } catch (const Broken& reason) {
        broken = reason.why;
        // A process that has dropped the connection is usually still printing why.
        for (const Stopwatch watch; broken == Broken::Why::ended && driver_->process().running() &&
                                    watch.seconds() < limits_.seconds;) {
            driver_->process().watch();
        }
        driver_->process().stop();
        if (!greeted_ && driver_->process().exceeded() == Exceeded::nothing) {
            require_working_harness(workspace_, builder_, program_.flavour, launch_);
        }
    }
    throw_if_interrupted();
    killed_ = broken == Broken::Why::ended && was_killed(driver_->process().status());
    read_simulator_logs(order, attempt);
    // In a run that came to its end, what looks like a tool's report is the solution's own.
    const std::string output = driver_->process().output();
    attempt.printed = excerpt(broken || launch_.compute_sanitizer ? own_output(output) : output);
    attempt.peak_memory_bytes = driver_->peak_memory_bytes();
    static_cast<Diagnosis&>(attempt) =
        broken ? explain(*broken, order, attempt)
               : diagnose_findings(attempt.simulated).value_or(Diagnosis());
    if (attempt.verdict != Verdict::pass) {
        driver_.reset();
    }
    return attempt;
}

void Session::start(const RunOrder& order) {
    greeted_ = false;
    log_bytes_read_.clear();
    driver_ = std::make_unique<DriverProcess>(workspace_, program_, launch_);
    limits_ = order.limits;
    // Starting many ranks, or a GPU, takes time that is not the solution's.
    limits_.seconds += launch_.ranks > 0 || program_.flavour == Flavour::gpu ? start_up_seconds : 0;
    driver_->begin(limits_, start_up_seconds);
    if (!greet(*driver_, launch_, received_->path() / "message")) {
        throw Broken(Broken::Why::garbled);
    }
    greeted_ = true;
}

void Session::converse(const RunOrder& order, Attempt& attempt) {
    using harness::Signal;
    const auto limit_to = [&](double seconds) {
        limits_ = order.limits;
        limits_.seconds = seconds;
        driver_->begin(limits_, spin_seconds_for(order));
    };
    limit_to(order.limits.seconds);
    const harness::CaseHeader header = {order.workers, order.timed ? 1 : 0};
    driver_->send(wire::to_bytes(std::uint64_t{sizeof header}) + wire::to_bytes(header));
    driver_->send_file(order.input);
    driver_->expect(Signal::ready);

    if (order.interval_seconds) {
        limit_to(*order.interval_seconds);
    }
    const std::string go = wire::to_bytes(Signal::go);
    const Stopwatch watch;
    driver_->send(go);
    driver_->expect(Signal::done);
    attempt.grader_seconds = watch.seconds();
    if (order.interval_seconds) {
        limit_to(order.limits.seconds);
    }

    attempt.measurements = receive<harness::Measurements>(*driver_, received_->path() / "message");
    attempt.output = received_->path() / "output";
    driver_->receive_message(attempt.output, order.answer_bytes);
    attempt.delivery_seconds = watch.seconds() - attempt.grader_seconds;
    driver_->expect(Signal::finished);
}

void Session::read_simulator_logs(const RunOrder& order, Attempt& attempt) {
    if (program_.flavour != Flavour::sim) {
        return;
    }
    std::string log;
    for (const fs::directory_entry& entry : fs::directory_iterator(driver_->scratch())) {
        if (entry.path().extension() != ".log" || log.size() >= most_log_bytes) {
            continue;
        }
        // The submission can put anything here: follow no link, and wait for no pipe.
        const Descriptor file(
            ::open(entry.path().c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
        struct stat status = {};
        std::size_t& seen = log_bytes_read_[entry.path()];
        if (file && ::fstat(file.get(), &status) == 0 && S_ISREG(status.st_mode) &&
            std::cmp_greater(status.st_size, seen)) {
            std::string fresh(std::min(status.st_size - seen, most_log_bytes), '\0');
            fresh.resize(
                checked(::pread(file.get(), fresh.data(), fresh.size(), static_cast<off_t>(seen)),
                        "read the simulator's log"));
            seen += fresh.size();
            log += fresh;
        }
    }
    attempt.simulated = sim::read_log(log, symbolizer(), order.detail);
}

Diagnosis Session::explain(Broken::Why why, const RunOrder& order, const Attempt& attempt) {
    const Process& process = driver_->process();
    const std::string output = process.output();
    if (const std::string& failure = attempt.simulated.machine_failure; !failure.empty()) {
        return {Verdict::grader_error, "Not the solution's fault: " + failure};
    }
    if (process.status() == failed_to_start) {
        return {Verdict::grader_error,
                "Not the solution's fault: it could not be started. Check again, and if this "
                "recurs, run `strand doctor`.\n" +
                    excerpt(output)};
    }
    for (const std::optional<Diagnosis>& found :
         {diagnose_todo(output), diagnose_findings(attempt.simulated),
          diagnose_sanitizer(output)}) {
        if (found) {
            return *found;
        }
    }
    if (const std::optional<Diagnosis> fault = diagnose_fault(output, symbolizer())) {
        return *fault;
    }
    if (process.exceeded() != Exceeded::nothing) {
        return diagnose_limit(process.exceeded(), limits_,
                              program_.flavour == Flavour::sim || program_.flavour == Flavour::gpu);
    }
    switch (why) {
        case Broken::Why::ranks_stuck:
            return diagnose_stuck_ranks(driver_->board(), symbolizer());
        case Broken::Why::threads_stuck:
            return {Verdict::deadlock,
                    "Every thread waits for another, and none can go on. Look for a mutex that is "
                    "never unlocked, a barrier set up for more threads than reach it, or a "
                    "condition that is signalled before the wait."};
        case Broken::Why::too_large:
            return {
                Verdict::limit_exceeded,
                fmt::format("The answer is larger than {} MiB, far more than a right one. Check "
                            "the sizes that the solution computes.",
                            with_commas(order.answer_bytes >> 20))};
        case Broken::Why::garbled:
            return {Verdict::crash,
                    "The driver's messages arrived garbled. The solution must write "
                    "to no memory and no descriptor that is not its own."};
        default:
            return diagnose_exit(process.status());
    }
}

Symbolizer Session::symbolizer() const {
    return Symbolizer(program_.executable, [this](const Command& command) {
        const auto folder = workspace_.shareable_folder();
        return workspace_.sandbox().run(
            command, {{program_.executable}, make_scratch(folder->path() / "scratch")},
            {.seconds = start_up_seconds, .memory_bytes = std::size_t{2} << 30});
    });
}

}  // namespace strand
