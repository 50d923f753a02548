// For assignments that include "minimizers/messages.hpp", its released name.
#include "minimizers/grading/messages.hpp"
