/// \file
/// The server's log, on standard error. No part of a request goes into it but a person's id.
#pragma once

#include <fmt/chrono.h>

#include <ctime>
#include <iostream>
#include <string>

#include "grader/apps/server/store.hpp"
#include "grader/support/text.hpp"

namespace strand::server {

/// As in "2027-02-01T21:58:07Z".
inline std::string in_utc(double time) {
    return fmt::format("{:%FT%TZ}", fmt::gmtime(static_cast<std::time_t>(time)));
}

/// A log that cannot be written must not stop the server, and so this reports no failure.
inline void note(const std::string& event) {
    std::cerr.clear();
    std::cerr << in_utc(now()) + " " + printable(event) + "\n";
}

}  // namespace strand::server
