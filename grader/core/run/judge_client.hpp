/// \file
/// The grader's side of the conversation with a judge.
#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "grader/harness/judge_protocol.hpp"
#include "grader/support/files.hpp"
#include "grader/support/process.hpp"

namespace strand {

class JudgeClient {
public:
    /// `build` is called for the judge's executable when it is first needed.
    explicit JudgeClient(std::function<fs::path()> build) : build_(std::move(build)) {}

    /// May be called from several threads. Throws InputError if the judge refuses a user's input,
    /// and MachineError if it fails; the next question then goes to a new judge.
    harness::JudgeReply ask(const harness::JudgeRequest& request);

private:
    std::unique_ptr<Process> start();

    std::function<fs::path()> build_;
    std::mutex mutex_;
    Descriptor socket_;
    std::unique_ptr<Process> idle_;
};

}  // namespace strand
