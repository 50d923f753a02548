// For assignments that include "minimizers/judging.hpp", its released name.
#include "minimizers/grading/judging.hpp"
