/// \file
/// Packs and unpacks archives, through the helper program `strand-archive`.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "grader/support/files.hpp"

namespace strand {

/// The exit statuses of `strand-archive`, beside 0.
enum ArchiverStatus : std::uint8_t { not_an_archive = 1, bad_archive = 2, archiver_failed = 3 };

/// The helper program, or a library that it needs, is not on this machine.
class NoArchiver : public MachineError {
public:
    using MachineError::MachineError;
};

/// Packs all that is in `folder`, but not the folder itself, and keeps which files are programs.
/// The result is a gzipped tar file if its name ends in .gz or .tgz, and otherwise a zip file. It
/// appears in one step. Throws as fail_to_write() does.
void pack_archive(const fs::path& folder, const fs::path& archive);

struct UnpackLimits {
    std::uintmax_t bytes = 0;    ///< In all.
    std::uintmax_t entries = 0;  ///< Files and folders.
    std::uintmax_t bytes_each = 0;
    double seconds = 60;
};

/// An entry that was left out.
struct RefusedEntry {
    std::string path;
    std::string reason;  ///< Such as "is a link".
};

struct Unpacked {
    enum class Outcome { done, not_an_archive, failed };

    Outcome outcome = Outcome::done;
    std::string failure = {};  ///< Such as "is damaged or encrypted".
    std::vector<RefusedEntry> refused = {};
};

/// Whether a file starts as one of the formats that unpack_archive() reads.
bool looks_like_archive(const fs::path& file);

/// Unpacks a zip, tar, 7z or rar file that anyone may have made. Only plain files and folders are
/// created, and only below `folder`. A backslash counts as a slash. Whatever is not the
/// archive's fault, such as a full disk, is a MachineError.
Unpacked unpack_archive(const fs::path& archive, const fs::path& folder,
                        const UnpackLimits& limits);

}  // namespace strand
