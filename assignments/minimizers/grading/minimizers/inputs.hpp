// For assignments that include "minimizers/inputs.hpp", its released name.
#include "minimizers/grading/inputs.hpp"
