#include "grader/sim/runtime/progress.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "grader/sim/runtime/findings.hpp"

namespace strand::sim {

// A program is not stopped for want of a progress line.
Gauge::Gauge() {
    const char* path = std::getenv("STRAND_SIM_PROGRESS");
    const int file =
        path == nullptr ? -1 : ::open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    if (file < 0) {
        return;
    }
    if (::write(file, &unseen_, sizeof unseen_) == sizeof unseen_) {
        void* mapped = ::mmap(nullptr, sizeof unseen_, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        position_ = mapped == MAP_FAILED ? position_ : static_cast<Whereabouts*>(mapped);
    }
    ::close(file);
}

void Gauge::show_launch(const std::string& kernel, std::uint64_t number, std::uint64_t blocks) {
    constexpr std::uint64_t most_updates = 200;
    *position_ = {number, blocks, 0, {}};
    kernel.copy(position_->kernel.data(), position_->kernel.size());
    stride_ = blocks / most_updates + 1;
}

}  // namespace strand::sim
