/// \file
/// What a process can give up for itself and its descendants, for good. Each throws MachineError.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace strand {

/// Becomes the user and the group `id`. Needs root.
void become_user(uid_t id);

/// Gives up every capability, and every way of gaining one.
void drop_privileges();

/// Limits files, core dumps and processes. These are a backstop: the grader watches lower limits.
void limit_resources(bool has_own_user);

/// With Landlock, denies all files but those below the given paths.
void restrict_files(const std::vector<std::string>& readable,
                    const std::vector<std::string>& writable);

/// With seccomp, denies every kind of socket but the local one.
void deny_network();

}  // namespace strand
