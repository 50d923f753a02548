// The whole judge as one translation unit, which compiles in half the time of its parts.
#include "explain.cpp"
#include "judge.cpp"
#include "serial.cpp"
#include "texts.cpp"
