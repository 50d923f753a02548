/// \file
/// What every part of the checker knows of a solution's MPI call, and how it reports on one.
///
/// The checker defines MPI's functions itself, and reaches the library's by their PMPI_ names.
#pragma once

#include <mpi.h>

#include <array>
#include <cstdint>
#include <sstream>
#include <string>
#include <string_view>

#include "grader/harness/fault.hpp"
#include "grader/harness/probe.hpp"
#include "grader/technologies/mpi/board.hpp"
#include "grader/technologies/mpi/driver/traffic.hpp"

namespace strand::harness::mpi {

/// Whether calls are checked. In timed cases they are only counted, and shown on the board.
bool checking();

/// Ends the case if one of the harness's own MPI calls failed.
void check_mpi(int status);

/// Ends the case for an error that the library has found in a solution's call.
[[noreturn]] void fail_with(int error);

int rank_in(MPI_Comm communicator);
int size_of(MPI_Comm communicator);
bool is_inter(MPI_Comm communicator);

/// A call in the solution. In a message it reads as "MPI_Send at solution.cpp:12".
struct Origin {
    std::array<char, 40> call = {};  ///< Empty: the rank has returned from the solution.
    std::uint64_t caller = 0;
};

std::ostream& operator<<(std::ostream& stream, const Origin& origin);

template <class... Parts>
[[gnu::cold]] std::string text(const Parts&... parts) {
    std::ostringstream stream;
    (stream << ... << parts);
    return stream.str();
}

/// Leaves a remark on the board, once a case.
void remark(Remark::Kind kind, const std::string& words);

/// A call that only looks, such as MPI_Test. A rank that repeats one is not taken to be stuck.
class Look : public Origin {
public:
    /// The defaults are evaluated in the wrapper, so they give its name and its caller.
    explicit Look(std::string_view name = __builtin_FUNCTION(),
                  const void* from = __builtin_return_address(0));
    Look(const Look&) = delete;
    Look& operator=(const Look&) = delete;
    ~Look();

private:
    WorkPause pause_;
};

/// Any other call. The board shows that the rank is inside it, for as long as this lives.
class Call : public Look {
public:
    explicit Call(int peer = RankStatus::none, int tag = RankStatus::none,
                  std::string_view name = __builtin_FUNCTION(),
                  const void* from = __builtin_return_address(0));
    ~Call();
};

}  // namespace strand::harness::mpi
