#include "grader/support/files.hpp"

#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <random>

#include "grader/support/interrupt.hpp"
#include "grader/support/stopwatch.hpp"

namespace strand {
namespace {

constexpr std::size_t block_size = std::size_t{1} << 16;
constexpr mode_t anyone_may_write = 0666;
constexpr mode_t owner_may_write = 0600;

/// A submission may leave folders behind that their owner cannot enter.
void make_removable(const fs::path& folder) {
    std::error_code ignored;
    fs::permissions(folder, fs::perms::owner_all, fs::perm_options::add, ignored);
    for (fs::directory_iterator entry(folder, ignored), end; entry != end;
         entry.increment(ignored)) {
        if (fs::is_directory(entry->symlink_status(ignored))) {
            make_removable(entry->path());
        }
    }
}

void remove_folder(const fs::path& folder) {
    std::error_code error;
    fs::remove_all(folder, error);
    if (error) {
        make_removable(folder);
        fs::remove_all(folder, error);
    }
}

/// Empty if another holds the lock, or the file system has none.
Descriptor lock_folder(const fs::path& path) {
    Descriptor folder(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    return folder && ::flock(folder.get(), LOCK_EX | LOCK_NB) == 0 ? std::move(folder)
                                                                   : Descriptor();
}

/// Ends the name of each folder that was locked by its owner. It is particular to the machine,
/// since a network file system does not show the lock of a folder to the others.
std::string locked_extension() {
    utsname machine = {};
    checked(::uname(&machine), "ask for this machine's name");
    const std::size_t hash = std::hash<std::string_view>()(machine.nodename);
    return fmt::format(".{:08x}", static_cast<std::uint32_t>(hash));
}

void remove_abandoned(const fs::path& parent, const std::string& extension) {
    std::error_code unlisted;
    for (fs::directory_iterator entry(parent, unlisted), end; entry != end;
         entry.increment(unlisted)) {
        const fs::path& path = entry->path();
        struct stat status = {};
        if (path.extension() == extension && path.filename().string().starts_with("strand-") &&
            ::lstat(path.c_str(), &status) == 0 && status.st_uid == ::geteuid()) {
            if (const Descriptor lock = lock_folder(path)) {
                remove_folder(path);
            }
        }
    }
}

bool is_one_of(std::error_code error, std::initializer_list<int> numbers) {
    return std::ranges::count(numbers, error.value()) > 0;
}

/// A full disk, a failing one and a lack of descriptors are no fault of whoever chose the path.
bool is_bad_path(std::error_code error) {
    return is_bad_name(error) || is_one_of(error, {ENOENT, EACCES, EPERM, EROFS, ELOOP, ENXIO});
}

std::error_code last_error() {
    return {errno, std::generic_category()};
}

}  // namespace

bool is_bad_name(std::error_code error) {
    return is_one_of(error, {EEXIST, EILSEQ, EINVAL, EISDIR, ENAMETOOLONG, ENOTDIR});
}

void fail_to_write(const fs::path& path, std::error_code error) {
    const std::string what = fmt::format("cannot write {}: {}.", path.string(), error.message());
    if (is_bad_path(error)) {
        throw InputError(what + " Choose another place for it.");
    }
    throw MachineError(what + " The machine is at fault: make room there, or check the disk.");
}

Descriptor open_file(const fs::path& path, int flags) {
    const std::string action = "open " + path.string();
    return Descriptor(checked(::open(path.c_str(), flags | O_CLOEXEC, anyone_may_write), action));
}

fs::path path_of(const Descriptor& file) {
    return fmt::format("/proc/{}/fd/{}", ::getpid(), file.get());
}

std::string read_file(const fs::path& path, std::size_t limit) {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file && is_bad_path(last_error())) {
        throw InputError(fmt::format("{}: {}. Check the path.", path.string(), error_text()));
    }
    checked(file.get(), "read " + path.string());
    if (fs::is_directory(path)) {
        throw InputError(fmt::format("{} is a folder. Name a file in it.", path.string()));
    }
    std::string contents;
    std::string block(block_size, '\0');
    while (const std::size_t count = read_up_to(file.get(), block.data(), block.size())) {
        contents.append(block, 0, count);
        if (contents.size() > limit) {
            throw InputError(
                fmt::format("{} is larger than the limit of {} bytes. Check that it "
                            "is the file you meant.",
                            path.string(), limit));
        }
    }
    return contents;
}

void write_file(const fs::path& path, std::string_view contents) {
    OutputFile file(path);
    file.write(contents);
    file.commit();
}

OutputFile::OutputFile(const fs::path& path)
    : name_(path == "-" ? "standard output" : path.string()) {
    std::error_code ignored;
    if (path == "-") {
        file_ = Descriptor(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
    } else if (!path.has_filename() ||
               (fs::exists(path, ignored) && !fs::is_regular_file(path, ignored))) {
        file_ = Descriptor(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
    } else {
        // Write through a link rather than replace it.
        path_ = fs::exists(path, ignored) ? fs::canonical(path) : path;
        draft_ = path_.parent_path() / fmt::format(".strand-{:08x}", std::random_device()());
        // A file that was kept from others stays so, and so does its draft.
        const fs::file_status old = fs::status(path_, ignored);
        file_ = Descriptor(::open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                  fs::exists(old) ? owner_may_write : anyone_may_write));
        if (file_ && fs::exists(old)) {
            fs::permissions(draft_, old.permissions(), ignored);  // Not all file systems have any.
        }
    }
    if (!file_) {
        fail_to_write(path, last_error());
    }
}

OutputFile::~OutputFile() {
    std::error_code ignored;
    fs::remove(draft_, ignored);
}

void OutputFile::append_file(const fs::path& source) {
    const Descriptor file = open_file(source, O_RDONLY);
    std::string block(block_size, '\0');
    while (const std::size_t count = read_up_to(file.get(), block.data(), block.size())) {
        throw_if_interrupted();
        write({block.data(), count});
    }
}

fs::path OutputFile::lend(const fs::path& spare_folder) {
    if (draft_.empty()) {
        waiting_ = spare_folder / "output";
        open_file(waiting_, O_WRONLY | O_CREAT | O_EXCL);
        return waiting_;
    }
    withheld_permissions_ = fs::status(draft_).permissions();
    const fs::path folder = fs::absolute(draft_).parent_path();
    if (Descriptor nameless(
            ::open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, owner_may_write));
        nameless) {
        file_ = std::move(nameless);
        is_nameless_ = fs::remove(draft_);
    }
    std::error_code ignored;  // Not all file systems have permissions.
    fs::permissions(path_of(file_), fs::perms{owner_may_write}, ignored);
    return path_of(file_);
}

void OutputFile::commit() {
    if (!waiting_.empty()) {
        append_file(waiting_);
    }
    if (std::error_code ignored; withheld_permissions_) {
        fs::permissions(path_of(file_), *withheld_permissions_, ignored);
    }
    if (is_nameless_) {
        checked(
            ::linkat(AT_FDCWD, path_of(file_).c_str(), AT_FDCWD, draft_.c_str(), AT_SYMLINK_FOLLOW),
            "write " + name_);
    }
    // A network file system may not say before this that the disk is full.
    checked(::close(file_.release()), "write " + name_);
    if (!draft_.empty()) {
        fs::rename(draft_, path_);
        draft_.clear();
    }
}

TemporaryDirectory::TemporaryDirectory(const fs::path& parent) {
    const std::string extension = locked_extension();
    // A folder inside another goes with it, and a large class has more of them than descriptors.
    const bool needs_lock = parent.extension() != extension;
    if (needs_lock) {
        remove_abandoned(parent, extension);
    }
    std::string name = (parent / "strand-XXXXXX").string();
    if (::mkdtemp(name.data()) == nullptr) {
        throw MachineError(
            fmt::format("cannot make a folder in {}: {}. Free some space there, or "
                        "point TMPDIR at another folder.",
                        parent.string(), error_text()));
    }
    // The extension comes after the lock, so that no other process finds the one without the other.
    lock_ = needs_lock ? lock_folder(name) : Descriptor();
    if (lock_ && ::rename(name.c_str(), (name + extension).c_str()) == 0) {
        name += extension;
    }
    path_ = fs::canonical(name);
}

TemporaryDirectory::~TemporaryDirectory() {
    remove_folder(path_);
}

FileLock::FileLock(const fs::path& path, Mode mode) : mode_(mode) {
    // NFS locks only a file that is open for writing. Another user's may allow just reading.
    for (const int access : {O_RDWR, O_RDONLY}) {
        if (file_ = Descriptor(::open(path.c_str(), access | O_NOFOLLOW | O_CLOEXEC)); file_) {
            return;
        }
    }
    // O_CREAT is refused on another user's file in a sticky folder, so it comes last.
    file_ = open_file(path, O_RDWR | O_CREAT | O_NOFOLLOW);
    std::error_code not_the_owner;
    fs::permissions(path, fs::perms{0444}, fs::perm_options::add, not_the_owner);
}

bool FileLock::try_lock() {
    const int result = ::flock(file_.get(), (mode_ == Mode::shared ? LOCK_SH : LOCK_EX) | LOCK_NB);
    if (result < 0 && errno == EWOULDBLOCK) {
        return false;
    }
    return checked(result, "lock a file") == 0;
}

void FileLock::lock() {
    lock_within(std::numeric_limits<double>::infinity());
}

bool FileLock::lock_within(double seconds) {
    // A blocking call could be neither cancelled nor timed. The longer the wait has been, the less
    // a late start matters.
    constexpr double shortest_pause = 1e-3;
    constexpr double longest_pause = 50e-3;
    constexpr double pause_share = 0.02;
    for (const Stopwatch watch; !try_lock();) {
        pause_for(std::clamp(pause_share * watch.seconds(), shortest_pause, longest_pause));
        if (watch.seconds() > seconds) {
            return false;
        }
    }
    return true;
}

bool is_within(const fs::path& path, const fs::path& folder) {
    return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
           folder.end();
}

}  // namespace strand
