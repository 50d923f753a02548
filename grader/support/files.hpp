/// \file
/// Whole-file reads, writes that leave no partial file, and folders that remove themselves.
#pragma once

#include <fcntl.h>

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "grader/support/descriptor.hpp"

namespace strand {

namespace fs = std::filesystem;

/// Opens one of Strand's own files. Throws MachineError.
Descriptor open_file(const fs::path& path, int flags);

/// The contents of a file. Throws InputError if it is unreadable or holds more than `limit` bytes.
std::string read_file(const fs::path& path, std::size_t limit = std::size_t{64} << 20);

/// Creates or replaces a file in one step.
void write_file(const fs::path& path, std::string_view contents);

/// A file that appears under its name only on commit(). "-" is standard output; it, pipes and
/// devices are written directly.
class OutputFile {
public:
    /// Throws InputError if nothing can be written there.
    explicit OutputFile(const fs::path& path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(std::string_view bytes);
    /// Appends all of another file.
    void append_file(const fs::path& source);
    void commit();

    /// Empty for standard output, a pipe or a device.
    [[nodiscard]] const fs::path& path() const { return path_; }

private:
    std::string name_;  ///< For messages.
    fs::path path_;
    fs::path draft_;
    Descriptor file_;
};

/// A private folder that is removed, with all in it, when this goes out of scope.
class TemporaryDirectory {
public:
    explicit TemporaryDirectory(const fs::path& parent = fs::temp_directory_path());
    TemporaryDirectory(const TemporaryDirectory&) = delete;
    TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
    ~TemporaryDirectory();

    [[nodiscard]] const fs::path& path() const { return path_; }

private:
    fs::path path_;
};

/// Holds an exclusive lock on a file, shared by all processes and users of the machine.
class FileLock {
public:
    explicit FileLock(const fs::path& path);
    /// Takes the lock if it is free.
    bool try_lock();
    /// Waits for the lock. Ctrl-C ends the wait.
    void lock();

private:
    Descriptor file_;
};

/// Whether `path` is `folder` or lies below it. Both must be in normal form.
bool is_within(const fs::path& path, const fs::path& folder);

}  // namespace strand
