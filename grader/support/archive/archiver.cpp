// strand-archive: all of Strand's use of libarchive.
//
//     strand-archive zip|tar FOLDER ARCHIVE
//     strand-archive unpack ARCHIVE FOLDER MOST_BYTES MOST_ENTRIES MOST_BYTES_EACH [LEFT_EMPTY]...
//
// `unpack` prints "REASON<tab>PATH" for each entry that it leaves out. If it gives up, its last
// line says why.
#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <cstdio>
#include <memory>
#include <set>
#include <vector>

#include "grader/support/archive/archive.hpp"
#include "grader/support/text.hpp"

namespace strand::archiver {
namespace {

using Archive = std::unique_ptr<archive, decltype(&archive_free)>;
using Entry = std::unique_ptr<archive_entry, decltype(&archive_entry_free)>;

constexpr std::size_t block_size = std::size_t{1} << 16;
constexpr std::size_t longest_path = 1000;
constexpr std::ptrdiff_t deepest_path = 32;

std::string last_error(const Archive& handle) {
    const char* text = archive_error_string(handle.get());
    return printable(trim(text != nullptr ? text : "no reason given"));
}

void pack(bool as_zip, const fs::path& folder, const fs::path& file) {
    const Archive writer(archive_write_new(), archive_free);
    const auto check = [&](la_ssize_t result) {
        if (result < ARCHIVE_OK && result != ARCHIVE_WARN) {
            throw MachineError(fmt::format("{} in {}: {}", last_error(writer),
                                           file.parent_path().string(),
                                           error_text(archive_errno(writer.get()))));
        }
    };
    check(archive_write_set_format_filter_by_ext(writer.get(), as_zip ? "a.zip" : "a.tar.gz"));
    check(archive_write_open_filename(writer.get(), file.c_str()));
    std::vector<char> block(block_size);
    for (const fs::path& path : std::set<fs::path>(fs::recursive_directory_iterator(folder), {})) {
        struct stat status = {};
        checked(::stat(path.c_str(), &status), "read " + path.string());
        const Entry entry(archive_entry_new(), archive_entry_free);
        archive_entry_set_pathname(entry.get(), path.lexically_relative(folder).c_str());
        archive_entry_set_mode(entry.get(), (status.st_mode & S_IFMT) |
                                                ((status.st_mode & S_IXUSR) != 0 ? 0755 : 0644));
        archive_entry_set_mtime(entry.get(), status.st_mtime, 0);
        archive_entry_set_size(entry.get(), S_ISREG(status.st_mode) ? status.st_size : 0);
        check(archive_write_header(writer.get(), entry.get()));
        if (S_ISREG(status.st_mode)) {
            const Descriptor source = open_file(path, O_RDONLY);
            while (const std::size_t count = read_up_to(source.get(), block.data(), block.size())) {
                check(archive_write_data(writer.get(), block.data(), count));
            }
        }
    }
    check(archive_write_close(writer.get()));
}

class Unpacker {
public:
    Unpacker(fs::path folder, UnpackLimits limits)
        : folder_(std::move(folder)), limits_(std::move(limits)) {
        // Not all formats: some start other programs, and mtree reads files from the disk.
        for (const auto support :
             {archive_read_support_format_zip, archive_read_support_format_tar,
              archive_read_support_format_7zip, archive_read_support_format_rar,
              archive_read_support_format_rar5, archive_read_support_filter_gzip,
              archive_read_support_filter_bzip2, archive_read_support_filter_xz,
              archive_read_support_filter_zstd}) {
            support(reader_.get());  // An archive that needs a missing one fails to open.
        }
    }

    /// Returns whether `file` is an archive. Throws InputError if it is a bad one.
    bool unpack(const fs::path& file) {
        if (archive_read_open_filename(reader_.get(), file.c_str(), block_size) != ARCHIVE_OK) {
            return false;
        }
        archive_entry* entry = nullptr;
        for (;;) {
            const int result = archive_read_next_header(reader_.get(), &entry);
            if (result == ARCHIVE_EOF) {
                return true;
            }
            if (result < ARCHIVE_WARN) {
                throw InputError(fmt::format("is damaged ({})", last_error(reader_)));
            }
            take(entry);
        }
    }

private:
    void take(archive_entry* entry) {
        const char* raw_name = archive_entry_pathname(entry);
        std::string name = with_slashes(raw_name != nullptr ? raw_name : "");
        std::ranges::replace_if(name, [](unsigned char byte) { return byte < ' '; }, '_');
        for (const std::string& folder : limits_.left_empty) {
            if (const std::size_t at = ("/" + name).find("/" + folder + "/");
                at != std::string::npos) {
                name.resize(at + folder.size() + 1);
                if (!left_empty_.insert(name).second) {
                    return;
                }
            }
        }
        if (++entries_ > limits_.entries) {
            throw InputError("holds more than " + counted(limits_.entries, "file"));
        }
        const std::string reason = extract(entry, name);
        if (!reason.empty()) {
            fmt::print("{}\t{}\n", reason, name.substr(0, longest_path));
        }
    }

    /// Returns why the entry was left out, if it was.
    std::string extract(archive_entry* entry, const fs::path& path) {
        const bool is_folder = archive_entry_filetype(entry) == AE_IFDIR || !path.has_filename();
        if (path.empty()) {
            return "has a name that cannot be read";
        }
        if (path.is_absolute() || std::ranges::count(path, fs::path("..")) > 0) {
            return std::string(leaves_its_folder);
        }
        if (!is_folder && (archive_entry_hardlink(entry) != nullptr ||
                           archive_entry_filetype(entry) != AE_IFREG)) {
            return std::string(is_link_or_device);
        }
        if (path.native().size() > longest_path || std::ranges::distance(path) > deepest_path) {
            return "has too long a path";
        }
        const fs::path target = folder_ / path;
        std::error_code error;
        fs::create_directories(is_folder ? target : target.parent_path(), error);
        if (!error && !is_folder) {
            Descriptor file(::open(target.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0644));
            if (file) {
                return copy_contents(std::move(file), target);
            }
            error.assign(errno, std::generic_category());
        }
        if (error && !is_bad_name(error)) {
            throw MachineError(
                fmt::format("cannot write in {}: {}", folder_.string(), error.message()));
        }
        return error ? fmt::format("cannot be unpacked ({})", error.message()) : "";
    }

    std::string copy_contents(Descriptor file, const fs::path& target) {
        // The size that an entry declares proves nothing.
        for (std::uintmax_t size = 0; size <= limits_.bytes_each;) {
            const la_ssize_t count = archive_read_data(reader_.get(), block_.data(), block_.size());
            if (count == 0) {
                checked(::close(file.release()), "write in " + folder_.string());
                return "";
            }
            if (count < 0) {
                fs::remove(target);
                return fmt::format("is damaged or encrypted ({})", last_error(reader_));
            }
            size += count;
            total_ += count;
            if (total_ > limits_.bytes) {
                throw InputError(fmt::format("unpacks to more than {} MiB", limits_.bytes >> 20));
            }
            write_all(file.get(), block_.data(), count, "write in " + folder_.string());
        }
        fs::remove(target);
        return fmt::format("is larger than {} MiB", limits_.bytes_each >> 20);
    }

    Archive reader_{archive_read_new(), archive_free};
    fs::path folder_;
    UnpackLimits limits_;
    std::vector<char> block_ = std::vector<char>(block_size);
    std::uintmax_t total_ = 0;
    std::uintmax_t entries_ = 0;
    std::set<std::string> left_empty_;
};

int execute(const std::vector<std::string>& words) {
    if (words.at(0) != "unpack") {
        pack(words[0] == "zip", words.at(1), words.at(2));
        return 0;
    }
    const UnpackLimits limits = {.bytes = std::stoull(words.at(3)),
                                 .entries = std::stoull(words.at(4)),
                                 .bytes_each = std::stoull(words.at(5)),
                                 .left_empty = {words.begin() + 6, words.end()}};
    return Unpacker(words[2], limits).unpack(words[1]) ? 0 : int{not_an_archive};
}

}  // namespace
}  // namespace strand::archiver

int main(int count, char** arguments) {
    try {
        // libarchive converts names between the archive's encoding and the locale's.
        std::setlocale(LC_CTYPE, "C.UTF-8");
        return strand::archiver::execute({arguments + 1, arguments + count});
    } catch (const strand::InputError& error) {
        std::puts(error.what());
        return strand::bad_archive;
    } catch (const std::exception& error) {
        std::puts(error.what());
        return strand::archiver_failed;
    }
}
