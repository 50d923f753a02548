#include "grader/apps/classroom/gathering.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/apps/classroom/file_names.hpp"
#include "grader/core/course/sources.hpp"

namespace strand::classroom {
namespace {

constexpr int most_archives = 50;
constexpr int deepest_nesting = 4;
constexpr std::uintmax_t largest_document = std::uintmax_t{32} << 20;
constexpr std::uintmax_t largest_other_file = std::uintmax_t{2} << 20;

class Gatherer {
public:
    Gatherer(const HandIn& hand_in, fs::path scratch)
        : scratch_(std::move(scratch)), gathered_{.tree = scratch_ / "tree"} {
        fs::create_directories(gathered_.tree);
        gathered_.refusals = hand_in.refusals;
        for (const Piece& piece : hand_in.pieces) {
            const bool is_new = !gathered_.files.contains(piece.name);
            if (std::ranges::count(piece.name, fs::path("..")) > 0) {
                refuse(piece.name, leaves_its_folder);
            } else {
                gather(piece.source, piece.name, 0);
            }
            if (piece.is_spare && is_new) {
                gathered_.spares.insert(piece.name);
            }
        }
        gathered_.is_past_limit = is_past_limit();
    }

    [[nodiscard]] Gathered result() && { return std::move(gathered_); }

private:
    [[nodiscard]] bool is_past_limit() const {
        return entries_ > most_files_handed_in || bytes_ > most_bytes_handed_in;
    }

    void refuse(const fs::path& name, std::string_view reason) {
        gathered_.refusals.push_back({name, std::string(reason)});
    }

    void gather(const fs::path& source, const fs::path& name, int nesting) {
        if (is_past_limit()) {
            return;
        }
        ++entries_;
        const fs::path shown = name.has_filename() ? name : name / source.filename();
        try {
            const fs::file_status status = fs::symlink_status(source);
            const bool is_folder = fs::is_directory(status);
            if (!is_folder && !fs::is_regular_file(status)) {
                refuse(shown, is_link_or_device);
            } else if (::access(source.c_str(), is_folder ? R_OK | X_OK : R_OK) != 0) {
                refuse(is_folder ? shown / "" : shown, "cannot be read");
            } else if (is_folder) {
                gather_folder(source, name, nesting);
            } else if (name.has_filename() && !is_litter(name)) {
                gather_file(source, name, nesting);
            }
        } catch (const fs::filesystem_error& error) {
            if (!is_bad_name(error.code())) {
                throw;
            }
            refuse(shown, fmt::format("cannot be read ({})", error.code().message()));
        }
    }

    void gather_folder(const fs::path& folder, const fs::path& name, int nesting) {
        for (const fs::path& entry : std::set<fs::path>(fs::directory_iterator(folder), {})) {
            // Unpacking by hand leaves the backslashes of a Windows archive in the names.
            std::string inner = entry.filename();
            if (inner.find("..") == std::string::npos && !inner.starts_with('\\')) {
                inner = with_slashes(inner);
            }
            if (is_tool_folder(entry) && entry.filename() != ".git") {
                gathered_.passed_over.insert(name / inner / "");
            } else if (!is_litter(entry)) {
                gather(entry, name / inner, nesting);
            }
        }
    }

    void gather_file(const fs::path& source, const fs::path& name, int nesting) {
        if (!is_document(name) && looks_like_archive(source) && unpack(source, name, nesting)) {
            return;
        }
        const std::uintmax_t size = fs::file_size(source);
        const bool is_for_readers = is_document(name) || is_picture(name);
        if (has_archive_name(name) && !is_compressed_file(name)) {
            refuse(name, "is damaged, or not an archive");
        } else if (fs::is_directory(gathered_.tree / name)) {
            refuse(name, "has the name of a folder");
        } else if (size <= (is_for_readers ? largest_document : largest_other_file)) {
            bytes_ += nesting == 0 ? size : 0;
            if (!gathered_.files.contains(name)) {
                write_files({{name, read_file(source)}}, gathered_.tree);
            }
            gathered_.files.insert(name);
        } else if (is_source(name) || is_header(name) || is_for_readers) {
            refuse(name, "is too large");
        } else {
            gathered_.passed_over.insert(name);
        }
    }

    /// Returns false if the file is no archive after all, as gzipped data is not.
    bool unpack(const fs::path& archive, const fs::path& name, int nesting) {
        if (nesting == deepest_nesting || ++archives_ > most_archives) {
            refuse(name, fmt::format("is past the limit of {} archives, nested {} deep",
                                     most_archives, deepest_nesting));
            return true;
        }
        const TemporaryDirectory contents(scratch_);
        const Unpacked unpacked = unpack_archive(archive, contents.path(),
                                                 {.bytes = most_bytes_handed_in,
                                                  .entries = most_files_handed_in,
                                                  .bytes_each = most_bytes_handed_in,
                                                  .left_empty = tool_folders});
        for (const auto& entry : fs::recursive_directory_iterator(contents.path())) {
            bytes_ += entry.is_regular_file() ? entry.file_size() : 0;
        }
        for (const RefusedEntry& entry : unpacked.refused) {
            refuse(name.string() + "/" + entry.path, entry.reason);
        }
        if (unpacked.outcome == Unpacked::Outcome::failed) {
            refuse(name, unpacked.failure);
        } else {
            gather_folder(contents.path(), name, nesting + 1);
        }
        return unpacked.outcome != Unpacked::Outcome::not_an_archive;
    }

    fs::path scratch_;
    Gathered gathered_;
    std::uintmax_t entries_ = 0;
    std::uintmax_t bytes_ = 0;
    int archives_ = 0;
};

}  // namespace

Gathered gather(const HandIn& hand_in, const fs::path& scratch) {
    return Gatherer(hand_in, scratch).result();
}

}  // namespace strand::classroom
