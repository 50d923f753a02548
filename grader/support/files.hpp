/// \file
/// Whole-file reads, writes that leave no partial file, and folders that remove themselves.
#pragma once

#include <fcntl.h>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "grader/support/descriptor.hpp"

namespace strand {

namespace fs = std::filesystem;

/// Opens one of Strand's own files. Throws MachineError.
Descriptor open_file(const fs::path& path, int flags);

/// A path by which the user's other processes can open the file too, while it is open here.
fs::path path_of(const Descriptor& file);

/// Whether a file could not be made since its name is impossible, or is that of a folder.
bool is_bad_name(std::error_code error);

/// Throws InputError if `error` says that `path` is badly chosen, and otherwise MachineError.
[[noreturn]] void fail_to_write(const fs::path& path, std::error_code error);

/// The contents of a file. Throws InputError for a bad path, or for more than `limit` bytes.
std::string read_file(const fs::path& path, std::size_t limit = std::size_t{64} << 20);

/// Creates or replaces a file in one step.
void write_file(const fs::path& path, std::string_view contents);

/// A file that appears under its name only on commit(). "-" is standard output; it, pipes and
/// devices are written directly.
class OutputFile {
public:
    /// Throws as fail_to_write() does.
    explicit OutputFile(const fs::path& path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(std::string_view bytes) {
        write_all(file_.get(), bytes.data(), bytes.size(), "write " + name_);
    }
    /// Appends all of another file.
    void append_file(const fs::path& source);
    /// In place of writing: the path of an empty file that another process may fill, and commit()
    /// then delivers. Where the file system allows, nothing is left of it even if Strand is killed.
    /// What is bound for standard output, a pipe or a device waits in `spare_folder`.
    fs::path lend(const fs::path& spare_folder);
    void commit();

    [[nodiscard]] const std::string& name() const { return name_; }

    /// Empty for standard output, a pipe or a device.
    [[nodiscard]] const fs::path& path() const { return path_; }

private:
    std::string name_;  ///< For messages.
    fs::path path_;
    fs::path draft_;
    Descriptor file_;
    fs::path waiting_;
    std::optional<fs::perms> withheld_permissions_;  ///< They could keep the other process out.
    bool is_nameless_ = false;
};

/// A private folder that is removed, with all in it, when this goes out of scope. If its owner
/// is killed, the next one that the same user makes in the same place and machine removes it.
class TemporaryDirectory {
public:
    explicit TemporaryDirectory(const fs::path& parent = fs::temp_directory_path());
    TemporaryDirectory(const TemporaryDirectory&) = delete;
    TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
    ~TemporaryDirectory();

    [[nodiscard]] const fs::path& path() const { return path_; }

private:
    fs::path path_;
    Descriptor lock_;  ///< Shows that the owner lives.
};

/// Holds a lock on a file, seen by all processes and users of the machine.
class FileLock {
public:
    enum class Mode { exclusive, shared };

    explicit FileLock(const fs::path& path, Mode mode = Mode::exclusive);
    /// Takes the lock if it is free.
    bool try_lock();
    /// Waits for the lock. Ctrl-C ends the wait.
    void lock();
    /// Likewise, but gives up after so long.
    bool lock_within(double seconds);

private:
    Descriptor file_;
    Mode mode_;
};

/// Whether `path` is `folder` or lies below it. Both must be in normal form.
bool is_within(const fs::path& path, const fs::path& folder);

}  // namespace strand
