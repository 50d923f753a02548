/// \file
/// Compares each message with the receive that takes it.
#pragma once

#include <mpi.h>

#include <memory>
#include <optional>

#include "grader/technologies/mpi/driver/communicators.hpp"

namespace strand::harness::mpi {

/// One end of a message.
struct Envelope {
    Origin origin;
    std::shared_ptr<Communicator> communicator;
    int peer = 0;
    int tag = 0;
    Signature signature = {};
};

/// Call just before the message is sent.
void announce(const Envelope& send);

/// Call once `request` has been posted.
void expect(MPI_Request request, const Envelope& receive);

/// Whether `request` is complete. It stays allocated. Ends the case if it is a receive that does
/// not fit its message, before MPI can complain with less to say.
bool is_complete(MPI_Request request);

/// For a matched probe, which takes the message of `status` before a receive is named.
std::optional<Notice> claim(const std::shared_ptr<Communicator>& communicator,
                            const MPI_Status& status);

/// Ends the case if `receive` does not fit the message that `sent` tells of.
void compare_message(const Notice& sent, const Envelope& receive);

}  // namespace strand::harness::mpi
