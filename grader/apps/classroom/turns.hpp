/// \file
/// Keeps compiling and checking away from timing, among all of a user's graders on one machine.
#pragma once

#include "grader/support/files.hpp"

namespace strand::classroom {

enum class Activity { checking, timing };

/// Waits until no process is at the other activity, and keeps them from it while the lock lives.
/// Any number may be at the same one, as when each times on its own GPU.
FileLock take_turn(Activity activity);

}  // namespace strand::classroom
