/// \file
/// What the server offers of the course. It follows the staff's edits without a restart.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "grader/apps/server/queue.hpp"
#include "grader/core/course/course.hpp"

namespace strand::server {

/// The course at one moment.
struct Syllabus {
    CourseSettings settings;
    std::vector<Offer> offers;
    int daily_checks = 0;
    int jobs_at_once = 0;  ///< On each card, or on the cluster. 0 leaves it to the server.

    /// Null if no such assignment is open.
    [[nodiscard]] const Offer* offer(const std::string& name) const;
};

class CourseWatch {
public:
    /// CUDA runs on `cuda_backend`. Throws InputError if the course cannot be read.
    CourseWatch(Course course, std::string cuda_backend);

    [[nodiscard]] const Course& course() const { return course_; }
    [[nodiscard]] const std::string& cuda_backend() const { return cuda_backend_; }
    [[nodiscard]] std::shared_ptr<const Syllabus> syllabus() const;

    /// From one thread: reads the course again if a file has changed. If that throws, the syllabus
    /// stays as it was, so that a slip in an edit turns no hand-in away.
    void refresh();

private:
    Course course_;
    std::string cuda_backend_;
    std::string stamp_;
    mutable std::mutex mutex_;
    std::shared_ptr<const Syllabus> syllabus_;
};

/// The `strand` that belongs to this program.
fs::path strand_program();

}  // namespace strand::server
