/// \file
/// One confined driver, and a connection to it that never blocks: whatever the submission does,
/// every wait ends when the process does, passes a limit or deadlocks.
#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <vector>

#include "grader/core/run/monitor.hpp"
#include "grader/harness/driver_protocol.hpp"

namespace strand {

/// The conversation cannot go on.
struct Broken : std::exception {
    enum class Why { ended, garbled, too_large, stuck };
    explicit Broken(Why reason) : why(reason) {}
    Why why;
};

class DriverProcess {
public:
    DriverProcess(const Builder& builder, const Program& program, const Launch& launch);

    /// Starts the limits afresh. Spinning workers count as stuck once they have together spent
    /// `spin_seconds` of CPU time on it.
    void begin(Limits limits, double spin_seconds);

    // These throw Broken.
    void accept();
    void send(std::string_view bytes);
    void send_file(const fs::path& file);
    /// Gives the driver two open files along with `bytes`.
    void send_with_files(std::string_view bytes, const Descriptor& first, const Descriptor& second);
    harness::Signal receive_signal();
    void expect(harness::Signal signal);
    /// Copies the next message, size and all, into `file`.
    void receive_message(const fs::path& file, std::uint64_t most_bytes);

    [[nodiscard]] Process& process() { return process_; }
    [[nodiscard]] const fs::path& scratch() const { return scratch_; }
    [[nodiscard]] const std::vector<std::unique_ptr<Monitor>>& monitors() const {
        return departure_.monitors;
    }
    [[nodiscard]] std::size_t peak_memory_bytes() const { return peak_memory_bytes_; }
    /// Whether the grader itself has stood still, as after Ctrl-Z, while a limit ran on.
    [[nodiscard]] bool was_suspended() const { return was_suspended_; }

private:
    void await(int descriptor, short events);
    std::size_t receive_some(char* bytes, std::size_t size);
    void look_for_deadlock();

    bool waits_for_device_;
    std::shared_ptr<TemporaryDirectory> folder_;
    fs::path scratch_;
    Descriptor listener_;
    Departure departure_;
    Descriptor socket_;
    Process process_;

    Stopwatch since_look_;
    bool was_suspended_ = false;
    Stopwatch since_progress_;
    double cpu_seconds_at_progress_ = 0;
    double spin_seconds_ = 0;
    std::size_t peak_memory_bytes_ = 0;
};

}  // namespace strand
