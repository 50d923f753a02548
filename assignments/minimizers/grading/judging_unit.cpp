// What the judges share as one translation unit, which compiles in half the time of its parts.
#include "answers.cpp"
#include "inputs.cpp"
#include "judging.cpp"
#include "serial.cpp"
