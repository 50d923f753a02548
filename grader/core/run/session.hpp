/// \file
/// Runs one program on input after input. Start-up is paid once, and again only after a failure.
#pragma once

#include <memory>
#include <optional>

#include "grader/core/run/diagnosis.hpp"
#include "grader/core/run/driver_process.hpp"
#include "grader/core/run/turns.hpp"

namespace strand {

struct RunOrder {
    fs::path input;
    int workers = 1;
    Limits limits = {};
    std::uint64_t answer_bytes = 0;  ///< The most that the output may hold.
    bool timed = false;
    /// If set, replaces the time limit from the start of the marked interval to its end.
    std::optional<double> interval_seconds = {};
    bool wants_tally = false;
    int schedule = 0;  ///< From 1, one of Freedom::schedules.
    /// Whether Workshop::attempt() runs those too, if the solution leaves something to chance.
    bool tries_schedules = false;
    /// If set, the driver reads `input` itself, and may write the output over this file. That is
    /// quicker, but leaves both open to the solution: so never where marks are given.
    fs::path shared_output = {};
    /// The driver may hold something of the runs before, so no new process can try again.
    bool continues = false;
    bool traced = false;  ///< As CaseHeader::traced.
    bool one_rank = false;
};

/// How a run went. `pass` means only that an output came back.
struct Attempt : Diagnosis {
    std::string printed;
    fs::path output;  ///< Lasts until the session's next run.
    harness::Measurements measurements;
    double grader_seconds = 0;    ///< The marked interval by the grader's own clock.
    double delivery_seconds = 0;  ///< From the end of the interval until the output was all there.
    std::size_t peak_memory_bytes = 0;
    Findings findings;
    std::vector<std::string> doubts;  ///< The judge's, about whether the rules were kept.
};

/// Builds and starts a driver that is known to be good. Throws MachineError if that fails.
void require_working_harness(const Builder& builder, const Build& build, const Launch& launch);

class Session {
public:
    Session(const Builder& builder, Program program, const Launch& launch);
    Session(Session&&) = default;
    ~Session() { close(); }

    [[nodiscard]] const Build& build() const { return program_.build; }

    /// A failure that may be the machine's is a `grader_error`. Throws MachineError if not even a
    /// driver without a submission would start.
    Attempt run(const RunOrder& order);

    /// Ends the process, to free its memory. The last output stays.
    void close() noexcept;

    /// Starts this process and another's side by side, which keeps timed runs off the device only
    /// once. Only this one is watched at first. If it fails, run() starts each anew and says why.
    void start_with(Session& other, const Limits& limits);
    /// Ends both likewise.
    void close_with(Session& other) noexcept;

private:
    Attempt run_once(const RunOrder& order);
    void launch(const Limits& limits);
    void await_greeting();
    void converse(const RunOrder& order, DeviceTurn& turn, Attempt& attempt);
    void receive_output(const RunOrder& order, Attempt& attempt);
    void examine(const RunOrder& order, std::optional<Broken::Why> broken, Attempt& attempt);
    Diagnosis explain(Broken::Why why, const RunOrder& order, const Attempt& attempt);
    [[nodiscard]] Symbolizer symbolizer() const;

    const Builder& builder_;
    Program program_;
    Launch launch_;
    std::shared_ptr<TemporaryDirectory> received_;
    std::unique_ptr<DriverProcess> driver_;
    bool greeted_ = false;
    bool killed_ = false;
    /// The last run failed in a way that the machine may have caused.
    bool is_in_doubt_ = false;
    Limits limits_;
};

}  // namespace strand
