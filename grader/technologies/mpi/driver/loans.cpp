#include "grader/technologies/mpi/driver/loans.hpp"

#include <execinfo.h>

#include <algorithm>
#include <cstring>
#include <string_view>
#include <utility>

#include "grader/technologies/mpi/driver/shadow.hpp"

namespace strand::harness::mpi {
namespace {

constexpr std::size_t largest_guarded_bytes = std::size_t{4} << 20;
/// Every call is compared with all of them.
constexpr std::size_t most_listed_loans = 1024;
constexpr std::size_t copy_alignment = alignof(std::max_align_t);

std::vector<const Loan*> listed_loans;

/// The line of the solution that is running, as a place.
std::string place_on_stack() {
    std::array<void*, 40> stack{};
    const int depth = ::backtrace(stack.data(), stack.size());
    std::ostringstream addresses;
    for (int i = 0; i < depth; ++i) {
        addresses << std::hex << reinterpret_cast<std::uintptr_t>(stack[i]) << ',';
    }
    return text(place_prefix, addresses.str(), "}");
}

}  // namespace

Loan::Loan(const Origin& origin, Region region, Use use)
    : origin_(origin),
      region_(std::move(region)),
      use_(use),
      is_guarded_(!region_.empty() && region_.span().size() <= largest_guarded_bytes),
      copy_(is_guarded_ && use == Use::writes ? region_.span().size() + copy_alignment : 0) {}

Loan::~Loan() {
    std::erase(listed_loans, this);
}

char* Loan::copy_of(const Block& block) {
    const std::intptr_t first = region_.span().begin;
    return copy_.data() + first % copy_alignment + (block.begin - first);
}

void* Loan::landing(void* address) {
    return copy_.empty() ? address : copy_of({reinterpret_cast<std::intptr_t>(address)});
}

std::size_t Loan::checksum() const {
    std::size_t sum = 0;
    for (const Block& block : region_.blocks()) {
        sum = sum * 31 + std::hash<std::string_view>()({block.data(), block.size()});
    }
    return sum;
}

void Loan::lend() {
    is_lent_ = true;
    if (listed_loans.size() < most_listed_loans) {
        listed_loans.push_back(this);
    }
    checksum_ = is_guarded_ ? checksum() : 0;
    if (!copy_.empty()) {
        // A short message leaves the rest of its buffer as it was.
        for (const Block& block : region_.blocks()) {
            std::memcpy(copy_of(block), block.data(), block.size());
            forbid(block);
        }
    }
}

void Loan::give_back(const Origin& call) {
    if (!std::exchange(is_lent_, false)) {
        return;
    }
    std::erase(listed_loans, this);
    if (!region_.empty() && is_gone(region_.span().begin)) {
        fail(Fault::memory_error,
             text("A buffer of ", origin_, " was freed, or went out of scope, before ", call,
                  " completed the operation. MPI owns it until then: keep it alive and in place."));
    }
    if (!copy_.empty()) {
        std::ranges::for_each(region_.blocks(), allow);
    }
    if (is_guarded_ && checksum() != checksum_) {
        fail(Fault::memory_error,
             text("A buffer of ", origin_, " was changed before ", call,
                  " completed the operation. MPI owns it until then, and may ",
                  use_ == Use::reads ? "read" : "write",
                  " it at any time. Give each unfinished operation a buffer of its own, or "
                  "complete it before you reuse the buffer."));
    }
    if (!copy_.empty()) {
        for (const Block& block : region_.blocks()) {
            std::memcpy(block.data(), copy_of(block), block.size());
        }
    }
}

void require_unlent(const Origin& call, const Region& region, Use use) {
    for (const Loan* loan : listed_loans) {
        if ((use == Use::writes || loan->use() == Use::writes) && region.overlaps(loan->region())) {
            fail(Fault::memory_error,
                 text(call, use == Use::reads ? " reads" : " writes",
                      " a buffer that the unfinished ", loan->origin(),
                      " still owns. Complete that operation first, or use buffers ",
                      "that do not overlap."));
        }
    }
}

const Loan* loan_at(std::intptr_t address) {
    const auto found = std::ranges::find_if(listed_loans, [&](const Loan* loan) {
        return loan->use() == Use::writes && loan->region().overlaps(Block{address, address + 1});
    });
    return found == listed_loans.end() ? nullptr : *found;
}

void on_forbidden_access(std::intptr_t address, bool is_write) {
    if (const Loan* const loan = loan_at(address)) {
        fail(Fault::memory_error,
             text(place_on_stack(), ": The solution ", is_write ? "writes" : "reads",
                  " the buffer of ", loan->origin(),
                  " before that operation is complete. MPI owns it, and the data need not be "
                  "there, until MPI_Wait or, for a window, the next fence, flush or unlock."));
    }
}

}  // namespace strand::harness::mpi
