/// \file
/// Memory that a solution has lent to MPI, from the start of an operation to its completion.
#pragma once

#include <cstddef>
#include <vector>

#include "grader/technologies/mpi/driver/call.hpp"
#include "grader/technologies/mpi/driver/region.hpp"

namespace strand::harness::mpi {

/// What MPI does with a buffer.
enum class Use { reads, writes };

/// What MPI reads must not change. What it writes goes to a copy first, and reaches the solution
/// at the last moment that the standard allows: so a buffer that is used too early is never right
/// by luck, and the sanitizer can forbid all access to it meanwhile.
class Loan {
public:
    Loan(const Origin& origin, Region region, Use use);
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan();

    /// What MPI must be given in place of `address`, the buffer's own.
    [[nodiscard]] void* landing(void* address);

    /// A persistent request does this, and give_back(), many times.
    void lend();
    /// Ends the case if the solution has touched the memory. `call` has completed the operation.
    void give_back(const Origin& call);

    [[nodiscard]] const Origin& origin() const { return origin_; }
    [[nodiscard]] const Region& region() const { return region_; }
    [[nodiscard]] Use use() const { return use_; }

private:
    [[nodiscard]] std::size_t checksum() const;
    [[nodiscard]] char* copy_of(const Block& block);

    Origin origin_;
    Region region_;
    Use use_;
    bool is_guarded_;  ///< Otherwise it is too large, and only other MPI calls are kept off it.
    bool is_lent_ = false;
    std::vector<char> copy_;
    std::size_t checksum_ = 0;
};

/// The unfinished operation that writes to `address`, if any.
const Loan* loan_at(std::intptr_t address);

/// Ends the case if `call` may not use `region`, because an unfinished operation has it.
void require_unlent(const Origin& call, const Region& region, Use use);

}  // namespace strand::harness::mpi
