#include "grader/apps/server/syllabus.hpp"

#include <algorithm>

#include "grader/apps/classroom/conditions.hpp"
#include "grader/core/toolchain/cache.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/sha256.hpp"

namespace strand::server {

fs::path strand_program() {
    return runtime_directory().parent_path() / "strand";
}

const Offer* Syllabus::offer(const std::string& name) const {
    const auto found =
        std::ranges::find(offers, name, [](const Offer& one) { return one.assignment.name; });
    return found == offers.end() ? nullptr : &*found;
}

CourseWatch::CourseWatch(Course course, std::string cuda_backend)
    : course_(std::move(course)), cuda_backend_(std::move(cuda_backend)) {
    refresh();
}

std::shared_ptr<const Syllabus> CourseWatch::syllabus() const {
    const std::scoped_lock lock(mutex_);
    return syllabus_;
}

void CourseWatch::refresh() {
    constexpr int usual_daily_checks = 100;
    constexpr int largest_count = 1'000'000;
    const fs::path& root = course_.root();
    const std::string stamps =
        stamp(root / "course.toml") + stamp(root / "assignments") + stamp(root / "reference");
    if (std::exchange(stamp_, stamps) == stamps) {
        return;
    }
    const auto fresh = std::make_shared<Syllabus>();
    fresh->settings = course_.settings();
    const TomlTable& table = fresh->settings.server;
    fresh->daily_checks =
        static_cast<int>(table.integer("daily_checks", usual_daily_checks, 0, largest_count));
    fresh->jobs_at_once = static_cast<int>(table.integer("jobs", 0, 0, most_workers));

    const std::vector<std::string> open = table.texts("assignments");
    for (Assignment& assignment : course_.assignments(open)) {
        if (open.empty() && table.has("assignments")) {
            break;
        }
        const std::string backend = assignment.extension() == ".cu" ? cuda_backend_ : "cpu";
        const std::string conditions =
            classroom::hash_of(classroom::conditions_for(assignment, backend, true, std::nullopt));
        fresh->offers.push_back(
            {std::move(assignment), sha256(conditions + stamp(strand_program())), backend});
    }
    const std::scoped_lock lock(mutex_);
    syllabus_ = fresh;
}

}  // namespace strand::server
