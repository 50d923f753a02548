/// \file
/// Gives each communicator a number that all its ranks share, to file their notices under.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "grader/technologies/mpi/driver/page.hpp"

namespace strand::harness::mpi {

struct Communicator {
    Communicator(MPI_Comm handle, std::uint64_t shared_id);

    /// The notice that rank `author` has posted under `key`, if it can be found.
    [[nodiscard]] std::optional<Notice> notice_of(int author, const Notice::Key& key) const;

    std::uint64_t id;
    int rank;
    std::vector<int> world_ranks;
    std::uint64_t collectives = 0;
    /// Messages so far, by peer and tag. MPI keeps those in order, so the nth sent is the nth
    /// received.
    std::map<std::pair<int, int>, std::uint64_t> sent;
    std::map<std::pair<int, int>, std::uint64_t> received;
};

/// Null for one whose making was not seen. The two sides of its calls are then not compared.
std::shared_ptr<Communicator> known_communicator(MPI_Comm handle);

}  // namespace strand::harness::mpi
