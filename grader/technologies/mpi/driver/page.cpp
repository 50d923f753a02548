#include "grader/technologies/mpi/driver/page.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include "grader/support/descriptor.hpp"

namespace strand::harness::mpi {
namespace {

static_assert(sizeof(Page) <= board_page_bytes);

std::byte* board = nullptr;
Page* page_on_board = nullptr;

Page* page_at(int rank) {
    return reinterpret_cast<Page*>(board + rank * board_page_bytes);
}

}  // namespace

void Page::post(const Notice& notice) {
    latest_[posted_ % latest_.size()] = notice;
    ++posted_;
}

std::optional<Notice> Page::find(const Notice::Key& key) const {
    const std::uint64_t newest = posted_;
    for (std::uint64_t age = 1; age <= newest && age < latest_.size(); ++age) {
        const std::uint64_t number = newest - age;
        if (latest_[number % latest_.size()].key == key) {
            const Notice copy = latest_[number % latest_.size()];
            std::atomic_thread_fence(std::memory_order_acquire);
            const bool is_whole = posted_ - number < latest_.size();
            return is_whole ? std::optional(copy) : std::nullopt;
        }
    }
    return std::nullopt;
}

void open_board() {
    const Descriptor file(::open(board_name, O_RDWR | O_CLOEXEC));
    if (!file) {
        return;
    }
    // The mapping lasts as long as the process: the grader reads it after a kill.
    void* const pages = ::mmap(nullptr, size_of(MPI_COMM_WORLD) * board_page_bytes,
                               PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
    if (pages == MAP_FAILED) {
        throw MachineError("cannot map the ranks' board: " + error_text());
    }
    board = static_cast<std::byte*>(pages);
    page_on_board = page_at(rank_in(MPI_COMM_WORLD));
}

Page& own_page() {
    if (page_on_board != nullptr) {
        return *page_on_board;
    }
    static const auto unseen = std::make_unique<Page>();
    return *unseen;
}

const Page* page_of(int rank) {
    return board != nullptr ? page_at(rank) : nullptr;
}

}  // namespace strand::harness::mpi
