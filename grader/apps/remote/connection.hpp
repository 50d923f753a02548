/// \file
/// Requests to a course's server. The program curl carries them, so that a student needs no library
/// of HTTP or TLS to build against.
#pragma once

#include <string>

#include "grader/apps/remote/account.hpp"
#include "grader/support/files.hpp"
#include "grader/support/process.hpp"

namespace strand::remote {

class Connection {
public:
    explicit Connection(Account account);

    /// Sends `body`, or asks if that is empty, and returns the file that holds the answer until the
    /// next request. Every request may be repeated, so this tries for up to `patience` seconds.
    /// Throws InputError if the server refuses, and MachineError if it is away or has failed.
    fs::path request(const std::string& path, const std::string& body, double patience);

private:
    /// The status of HTTP, or else 0 with curl's own in `failure`.
    int try_once(const std::string& path, bool has_body, Completed& failure) const;

    Account account_;
    TemporaryDirectory folder_;
};

}  // namespace strand::remote
