/// \file
/// Which server a student talks to, and with which token.
#pragma once

#include <string>

#include "grader/core/course/course.hpp"

namespace strand::remote {

struct Account {
    std::string address;  ///< With its scheme, and no slash at the end.
    std::string token;
};

/// `typed` in that form. Throws InputError if it is no address, or one to which a token would go
/// unencrypted over a network.
std::string checked_address(std::string_view typed);
/// `typed` without the space and quotes that copying leaves. Throws InputError.
std::string checked_token(std::string_view typed);

/// STRAND_SERVER, else the one that the course names, else that of the last login. May be empty.
std::string find_address(const Course& course);

/// That address, with STRAND_TOKEN or else the token that was stored for this very address. Throws
/// InputError if either is lacking.
Account find_account(const Course& course);

/// Stores it where only this user can read it.
void remember(const Account& account);

}  // namespace strand::remote
