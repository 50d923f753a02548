#include "grader/core/run/session.hpp"

#include <fmt/format.h>

#include <utility>

#include "grader/core/run/sanitizer_report.hpp"
#include "grader/core/toolchain/blame.hpp"
#include "grader/harness/wire.hpp"
#include "grader/support/interrupt.hpp"
#include "grader/support/shell_words.hpp"

namespace strand {
namespace {

constexpr double start_up_seconds = 30;
constexpr std::uint64_t most_measurement_bytes = std::uint64_t{4} << 20;

template <class T>
T decode(const fs::path& file) {
    try {
        return wire::receive<T>(open_file(file, O_RDONLY).get());
    } catch (const wire::Malformed&) {
        throw Broken(Broken::Why::garbled);
    }
}

/// Waits for the driver's greeting, and returns whether it has the processes that were asked for.
bool greet(DriverProcess& driver, const Launch& launch, const fs::path& file) {
    driver.accept();
    driver.receive_message(file, most_measurement_bytes);
    return decode<harness::Hello>(file).ranks == std::max(1, launch.processes);
}

void send_case(DriverProcess& driver, const RunOrder& order) {
    const harness::CaseHeader header = {order.workers, static_cast<std::int16_t>(order.timed),
                                        static_cast<std::int16_t>(order.traced),
                                        static_cast<std::int16_t>(order.schedule),
                                        static_cast<std::int16_t>(order.one_rank)};
    const std::string message =
        wire::to_bytes(std::uint64_t{sizeof header}) + wire::to_bytes(header);
    if (order.shared_output.empty()) {
        driver.send(message);
        driver.send_file(order.input);
    } else {
        driver.send_with_files(message, open_file(order.input, O_RDONLY),
                               open_file(order.shared_output, O_WRONLY));
    }
}

/// A large message keeps all workers inside their calls for a while.
double spin_seconds_for(const RunOrder& order) {
    constexpr double slowest_bytes_per_second = 20e6;
    return (order.timed ? 30 : 1) +
           static_cast<double>(fs::file_size(order.input)) / slowest_bytes_per_second;
}

}  // namespace

void require_working_harness(const Builder& builder, const Build& build, const Launch& launch) {
    const Program good = builder.known_good(build);
    DeviceTurn turn(builder.plan(), build);
    turn.take(DeviceTurn::Use::passage);
    DriverProcess control(builder, good, launch);
    control.begin({.seconds = 2 * start_up_seconds}, start_up_seconds);
    try {
        if (!greet(control, launch, builder.workspace().private_folder()->path() / "message")) {
            throw MachineError(fmt::format(
                "the launcher was asked for {} processes, but the program saw another number. This "
                "machine's launcher and library do not belong together: install one of each, and "
                "run `make` in a fresh build folder.",
                launch.processes));
        }
    } catch (const Broken&) {
        Process& process = control.process();
        process.wait();
        const bool killed = process.exceeded() == Exceeded::nothing && was_killed(process.status());
        throw MachineError(fmt::format(
            "even a program with no solution in it does not start here. Run `{} doctor`. It ended "
            "with status {}, and printed:\n{}{}",
            strand_as_typed(), process.status(), excerpt(process.output()),
            killed ? "Killed" : ""));
    }
}

Session::Session(const Builder& builder, Program program, const Launch& launch)
    : builder_(builder),
      program_(std::move(program)),
      launch_(launch),
      received_(builder.workspace().private_folder()) {}

Attempt Session::run(const RunOrder& order) {
    Attempt attempt = run_once(order);
    if (is_in_doubt_ && order.continues) {
        if (is_fault(attempt.verdict)) {
            attempt.verdict = Verdict::grader_error;
            attempt.message =
                "This may not be the solution's fault: try again.\n" + attempt.message;
        }
        return attempt;
    }
    // If the cause lies inside, it will come again: also right after a control has got through.
    if (is_in_doubt_ && attempt.verdict != Verdict::timeout) {
        attempt = run_once(order);
    }
    if (is_in_doubt_) {
        require_working_harness(builder_, program_.build, launch_);
        attempt = run_once(order);
    }
    return attempt;
}

void Session::close() noexcept {
    close_with(*this);
}

void Session::close_with(Session& other) noexcept {
    const auto is_running = [](const Session& one) {
        return one.driver_ && one.driver_->process().running();
    };
    DeviceTurn turn(builder_.plan(), program_.build);
    try {
        if (is_running(*this) || is_running(other)) {
            turn.take(DeviceTurn::Use::passage);
        }
    } catch (const std::exception&) {
        turn.release();  // After Ctrl-C the process must end all the same.
    }
    if (&other != this && is_running(other)) {
        other.driver_->process().ask_to_stop();
    }
    driver_.reset();
    other.driver_.reset();
}

void Session::start_with(Session& other, const Limits& limits) {
    DeviceTurn turn(builder_.plan(), program_.build);
    turn.take(DeviceTurn::Use::passage);
    try {
        launch(limits);
        other.launch(limits);
        await_greeting();
        other.await_greeting();
    } catch (const Broken&) {
        driver_.reset();
        other.driver_.reset();
    }
}

Attempt Session::run_once(const RunOrder& order) {
    Attempt attempt;
    std::optional<Broken::Why> broken;
    DeviceTurn turn(builder_.plan(), program_.build);
    try {
        if (!driver_) {
            turn.take(DeviceTurn::Use::passage);
            launch(order.limits);
            await_greeting();
        }
        converse(order, turn, attempt);
    } catch (const Broken& reason) {
        broken = reason.why;
        // A process that has dropped the connection is usually still printing why.
        for (const Stopwatch watch; broken == Broken::Why::ended && driver_->process().running() &&
                                    watch.seconds() < limits_.seconds;) {
            driver_->process().watch();
        }
        driver_->process().stop();
    }
    turn.release();
    throw_if_interrupted();
    const Process& process = driver_->process();
    killed_ = broken == Broken::Why::ended && process.exceeded() == Exceeded::nothing &&
              was_killed(process.status());
    is_in_doubt_ =
        broken && (!greeted_ || killed_ || driver_->was_suspended() ||
                   (process.exceeded() == Exceeded::nothing && tells_of_trouble(process.output())));
    attempt.peak_memory_bytes = driver_->peak_memory_bytes();
    examine(order, broken, attempt);
    Diagnosis& diagnosis = attempt;
    diagnosis =
        broken ? explain(*broken, order, attempt) : attempt.findings.fault.value_or(Diagnosis());
    if (diagnosis.verdict == Verdict::pass) {
        require_room(driver_->scratch());  // A tool's findings may not have reached the disk.
        return attempt;
    }
    if (const auto lack = shortfall(limits_, driver_->scratch());
        lack && broken && is_fault(diagnosis.verdict)) {
        diagnosis = {Verdict::grader_error,
                     fmt::format("This may not be the solution's fault: {}, and check again.\n{}",
                                 *lack, diagnosis.message)};
    }
    close();
    return attempt;
}

void Session::launch(const Limits& limits) {
    greeted_ = false;
    driver_ = std::make_unique<DriverProcess>(builder_, program_, launch_);
    limits_ = limits;
    // Starting many processes, or a device, takes time that is not the solution's.
    limits_.seconds +=
        launch_.processes > 0 || !program_.build.devices.empty() ? start_up_seconds : 0;
    driver_->begin(limits_, start_up_seconds);
}

void Session::await_greeting() {
    if (!greet(*driver_, launch_, received_->path() / "message")) {
        throw Broken(Broken::Why::garbled);
    }
    greeted_ = true;
}

void Session::converse(const RunOrder& order, DeviceTurn& turn, Attempt& attempt) {
    using harness::Signal;
    const auto limit_to = [&](double seconds) {
        limits_ = order.limits;
        limits_.seconds = seconds;
        driver_->begin(limits_, spin_seconds_for(order));
    };
    const auto take_turn = [&] {
        turn.take(order.timed ? DeviceTurn::Use::timed : DeviceTurn::Use::untimed);
        limit_to(order.limits.seconds);
    };
    const std::string go = wire::to_bytes(Signal::go);
    take_turn();
    send_case(*driver_, order);
    if (const Signal first = driver_->receive_signal(); first == Signal::aside) {
        turn.release();
        driver_->expect(Signal::back);
        take_turn();
        driver_->send(go);
        driver_->expect(Signal::ready);
    } else if (first != Signal::ready) {
        throw Broken(Broken::Why::garbled);
    }

    if (order.interval_seconds) {
        limit_to(*order.interval_seconds);
    }
    const Stopwatch watch;
    driver_->send(go);
    driver_->expect(Signal::done);
    attempt.grader_seconds = watch.seconds();
    if (order.interval_seconds) {
        limit_to(order.limits.seconds);
    }

    const fs::path message = received_->path() / "message";
    driver_->receive_message(message, most_measurement_bytes);
    if (fs::file_size(message) == sizeof harness::empty_message) {
        turn.release();
        driver_->receive_message(message, most_measurement_bytes);
    }
    attempt.measurements = decode<harness::Measurements>(message);
    receive_output(order, attempt);
    attempt.delivery_seconds = watch.seconds() - attempt.grader_seconds;
    driver_->expect(Signal::finished);
}

void Session::receive_output(const RunOrder& order, Attempt& attempt) {
    using harness::Signal;
    const Signal way = order.shared_output.empty() ? Signal::follows : driver_->receive_signal();
    if (way == Signal::stored) {
        attempt.output = order.shared_output;
    } else if (way == Signal::follows) {
        attempt.output = received_->path() / "output";
        driver_->receive_message(attempt.output, order.answer_bytes);
    } else {
        throw Broken(Broken::Why::garbled);
    }
}

void Session::examine(const RunOrder& order, std::optional<Broken::Why> broken, Attempt& attempt) {
    const std::string output = driver_->process().output();
    const Symbolizer lines = symbolizer();
    const Aftermath aftermath = {output, lines, broken.has_value(), broken == Broken::Why::stuck,
                                 order.wants_tally};
    std::string_view own = broken ? own_output(output) : output;
    Findings& all = attempt.findings;
    for (const std::unique_ptr<Monitor>& monitor : driver_->monitors()) {
        own = own.substr(0, monitor->own_output(aftermath).size());
        const Findings found = monitor->examine(aftermath);
        all.fault = all.fault ? all.fault : found.fault;
        all.leak = all.leak ? all.leak : found.leak;
        all.freedom = all.freedom ? all.freedom : found.freedom;
        all.gap = all.gap ? all.gap : found.gap;
        all.burden = all.burden ? all.burden : found.burden;
        all.tally = all.tally ? all.tally : found.tally;
        all.notes.insert(all.notes.end(), found.notes.begin(), found.notes.end());
    }
    attempt.printed = excerpt(own);
}

Diagnosis Session::explain(Broken::Why why, const RunOrder& order, const Attempt& attempt) {
    const Process& process = driver_->process();
    const std::string output = process.output();
    const std::optional<Diagnosis>& finding = attempt.findings.fault;
    if (finding && finding->verdict == Verdict::grader_error) {
        return *finding;
    }
    if (process.status() == failed_to_start) {
        return {Verdict::grader_error,
                "Not the solution's fault: it could not be started. Check again, and if this "
                "recurs, run `strand doctor`.\n" +
                    excerpt(output)};
    }
    for (const std::optional<Diagnosis>& found :
         {diagnose_todo(output), finding, diagnose_sanitizer(output)}) {
        if (found) {
            return *found;
        }
    }
    if (const std::optional<Diagnosis> fault = diagnose_fault(output, symbolizer())) {
        return *fault;
    }
    if (process.exceeded() != Exceeded::nothing) {
        Diagnosis diagnosis = diagnose_limit(process.exceeded(), limits_);
        diagnosis.message += diagnosis.verdict == Verdict::timeout ? build().timeout_advice : "";
        return diagnosis;
    }
    if (killed_) {
        return {Verdict::grader_error,
                "The solution was killed from outside, as by a machine that lacks memory. Unless "
                "it sends that signal itself, this is not its fault: check again."};
    }
    switch (why) {
        case Broken::Why::stuck:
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
        const auto folder = builder_.workspace().shareable_folder();
        return builder_.workspace().sandbox().run(
            command, {{program_.executable}, make_scratch(folder->path() / "scratch")},
            {.seconds = start_up_seconds, .memory_bytes = std::size_t{2} << 30});
    });
}

}  // namespace strand
