// For assignments that include "minimizers/serial.hpp", its released name.
#include "minimizers/grading/serial.hpp"
