#include "grader/core/toolchain/cache.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>
#include <set>

#include "grader/support/files.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/sha256.hpp"

namespace strand {
namespace {

void remove_unused(const fs::path& shelf) {
    const auto long_ago = fs::file_time_type::clock::now() - std::chrono::weeks(1);
    std::error_code taken_by_another;
    for (const fs::directory_entry& entry : fs::directory_iterator(shelf)) {
        if (entry.last_write_time(taken_by_another) < long_ago && !taken_by_another) {
            fs::remove_all(entry, taken_by_another);
        }
    }
}

}  // namespace

fs::path cached(const std::string& label, const std::string& recipe,
                const std::function<void(const fs::path&)>& fill) {
    const fs::path shelf = cache_directory() / label;
    fs::path entry = shelf / sha256(recipe).substr(0, 24);
    if (!fs::exists(entry)) {
        fs::create_directories(shelf);
        remove_unused(shelf);
        FileLock lock(entry.string() + ".lock");
        lock.lock();
        if (!fs::exists(entry)) {
            const TemporaryDirectory draft(shelf);
            fill(draft.path());
            // After a power cut, an empty object would look like a solution that does not link.
            for (const fs::path& file : fs::recursive_directory_iterator(draft.path())) {
                checked(::fsync(open_file(file, O_RDONLY).get()), "write " + file.string());
            }
            fs::rename(draft.path(), entry);
        }
    }
    std::error_code read_only;
    fs::last_write_time(entry, fs::file_time_type::clock::now(), read_only);
    return entry;
}

std::string stamp(const fs::path& path) {
    if (!fs::is_directory(path)) {
        std::error_code absent;
        return fmt::format("{} {} {}\n", path.string(), fs::file_size(path, absent),
                           fs::last_write_time(path, absent).time_since_epoch().count());
    }
    std::set<std::string> stamps;
    for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
        stamps.insert(stamp(entry.path()));
    }
    return fmt::to_string(fmt::join(stamps, ""));
}

}  // namespace strand
