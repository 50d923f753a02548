/// \file
/// Packs and unpacks archives, through the helper program `strand-archive`.
#pragma once

#include <cctype>
#include <cstdint>
#include <string>
#include <string_view>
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
    /// Folders of these names are made, but what they hold is passed over, and not counted.
    std::vector<std::string> left_empty = {};
};

inline constexpr std::string_view leaves_its_folder = "leaves its folder";
inline constexpr std::string_view is_link_or_device = "is a link or a device";

/// An entry that was left out.
struct RefusedEntry {
    std::string path;
    std::string reason;  ///< Such as "is a link or a device".

    [[nodiscard]] std::string said() const { return path + " " + reason; }
    /// Whether it was left out on purpose. If not, it could not be read.
    [[nodiscard]] bool is_unsafe() const {
        return reason == leaves_its_folder || reason == is_link_or_device;
    }
};

/// `name` with a slash for each backslash that Windows put between its parts. In Shift JIS, Big5
/// and GBK the same byte also ends some characters, and there it becomes an underscore.
inline std::string with_slashes(std::string name) {
    for (std::size_t at = 0; (at = name.find('\\', at)) != std::string::npos;) {
        const bool ends_character = at > 0 && static_cast<unsigned char>(name[at - 1]) >= 0x80 &&
                                    std::isalnum(static_cast<unsigned char>(name[at + 1])) == 0;
        name[at] = ends_character ? '_' : '/';
    }
    return name;
}

struct Unpacked {
    enum class Outcome { done, not_an_archive, failed };

    Outcome outcome = Outcome::done;
    std::string failure = {};  ///< Such as "is damaged or encrypted".
    std::vector<RefusedEntry> refused = {};
};

/// Whether a file starts as one of the formats that unpack_archive() reads.
bool looks_like_archive(const fs::path& file);

/// Unpacks a zip, tar, 7z or rar file that anyone may have made. Only plain files and folders are
/// created, and only below `folder`. Names go through with_slashes(). Whatever is not the
/// archive's fault, such as a full disk, is a MachineError.
Unpacked unpack_archive(const fs::path& archive, const fs::path& folder,
                        const UnpackLimits& limits);

}  // namespace strand
