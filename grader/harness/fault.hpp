/// \file
/// How code that shares a process with a submission ends a case.
#pragma once

#include <string>

namespace strand {

enum class Fault { wrong_answer, crash, deadlock, memory_error, rule_broken, limit_exceeded };

/// Ends the process, and has the grader report `message` under the fault's verdict, together with
/// the line of the submission that led here. Works on any thread and any rank.
[[noreturn]] void fail(Fault fault, const std::string& message);

}  // namespace strand
