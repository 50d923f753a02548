/// \file
/// The exit statuses of `strand-archive`, beside 0.
#pragma once

namespace strand::archiver {

inline constexpr int not_an_archive = 1;
inline constexpr int bad_archive = 2;
inline constexpr int machine_failed = 3;

}  // namespace strand::archiver
