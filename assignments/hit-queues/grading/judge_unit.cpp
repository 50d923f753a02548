// The whole judge as one translation unit, which compiles in half the time of its parts.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "explain.cpp"
#include "explain_drills.cpp"
#include "files.cpp"
#include "fresh_reads.cpp"
#include "generate.cpp"
#include "judge.cpp"
#include "peers/exchange.cpp"
#include "seeds.cpp"
#include "serial.cpp"
#include "shrink.cpp"
#include "timed_answers.cpp"
// NOLINTEND(bugprone-suspicious-include)
