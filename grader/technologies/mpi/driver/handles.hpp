/// \file
/// Notes the handles that a solution makes in every call and never frees.
#pragma once

#include "grader/technologies/mpi/driver/call.hpp"

namespace strand::harness::mpi {

/// `call` has made a handle, which the function `freed_by` would free. Open MPI's are pointers.
void opened(const Origin& call, const void* handle, const char* freed_by);
void closed(const void* handle);

}  // namespace strand::harness::mpi
