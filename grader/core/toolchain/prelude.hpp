/// \file
/// The system headers that can be compiled once for all solutions of a CPU assignment. Reading
/// them is a third of a compilation, and over half with the vector intrinsics.
#pragma once

#include <string>

#include "grader/core/course/sources.hpp"

namespace strand {

/// The text of a header that may come before `solution` without changing its meaning: it names
/// only what `solution` or the `given` headers include anyway. Empty if the solution sets the
/// compiler or the library up in its own way, which must happen before any header is read.
std::string prelude_for(const FileSet& solution, const FileSet& given);

}  // namespace strand
