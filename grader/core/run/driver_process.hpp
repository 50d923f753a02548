/// \file
/// One confined driver, and a connection to it that never blocks: whatever the submission does,
/// every wait ends when the process does, passes a limit or deadlocks.
#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <vector>

#include "grader/core/run/launch.hpp"
#include "grader/core/toolchain/workspace.hpp"
#include "grader/harness/driver_protocol.hpp"

namespace strand {

/// The conversation cannot go on.
struct Broken : std::exception {
    enum class Why { ended, garbled, too_large, threads_stuck, ranks_stuck };
    explicit Broken(Why reason) : why(reason) {}
    Why why;
};

class DriverProcess {
public:
    DriverProcess(const Workspace& workspace, const Program& program, const Launch& launch);

    /// Starts the limits afresh. Ranks count as stuck once they have together spent
    /// `spin_seconds` of CPU time without leaving their calls.
    void begin(Limits limits, double spin_seconds);

    // These throw Broken.
    void accept();
    void send(std::string_view bytes);
    void send_file(const fs::path& file);
    void expect(harness::Signal signal);
    /// Copies the next message, size and all, into `file`.
    void receive_message(const fs::path& file, std::uint64_t most_bytes);

    [[nodiscard]] Process& process() { return process_; }
    [[nodiscard]] const fs::path& scratch() const { return scratch_; }
    [[nodiscard]] const std::vector<harness::RankStatus>& board() const { return last_board_; }
    [[nodiscard]] std::size_t peak_memory_bytes() const { return peak_memory_bytes_; }

private:
    void await(int descriptor, short events);
    std::size_t receive_some(char* bytes, std::size_t size);
    void look_for_deadlock();
    bool ranks_have_moved();

    Launch launch_;
    bool waits_for_gpu_;
    std::shared_ptr<TemporaryDirectory> folder_;
    fs::path scratch_;
    Descriptor listener_;
    Descriptor board_;
    Descriptor socket_;
    Process process_;

    std::vector<harness::RankStatus> last_board_;
    Stopwatch since_progress_;
    double cpu_seconds_at_progress_ = 0;
    double spin_seconds_ = 0;
    std::size_t peak_memory_bytes_ = 0;
};

}  // namespace strand
