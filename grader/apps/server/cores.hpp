/// \file
/// Sets a part of the machine aside for timing, so that compiling goes on beside it.
#pragma once

#include <optional>

#include "grader/support/files.hpp"

namespace strand::server {

/// While the lock lives, commands that start keep off half of the cores, except to time. Nothing if
/// the machine is too small for that, or another server has done it.
std::optional<FileLock> set_cores_aside();

/// Call now and then: systemd clears files out of /tmp that have been unused for ten days.
void keep_cores_aside();

}  // namespace strand::server
