// For assignments that include "minimizers/answers.hpp", its released name.
#include "minimizers/grading/answers.hpp"
