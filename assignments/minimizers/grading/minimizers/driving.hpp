// For assignments that include "minimizers/driving.hpp", its released name.
#include "minimizers/grading/driving.hpp"
