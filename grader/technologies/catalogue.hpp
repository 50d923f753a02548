/// \file
/// The technologies that assignments can use. CMakeLists.txt beside this file lists them.
#pragma once

#include "grader/core/course/technology.hpp"

namespace strand {

Catalogue technologies();

}  // namespace strand
