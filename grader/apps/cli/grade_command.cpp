// `strand grade`, and the command that its further processes run.
#include "grader/apps/classroom/grade.hpp"
#include "grader/apps/classroom/task.hpp"
#include "grader/apps/cli/request.hpp"

namespace strand::cli {

int grade_command(const Request& request) {
    const Course course = Course::find();
    classroom::GradeOptions options = request.grade;
    options.backend = request.backend;
    if (!classroom::grade(course, course.assignment(request.assignment), options)) {
        throw MachineError("some solutions have no result. The same command goes on with them.");
    }
    return 0;
}

int grade_task_command(const Request& request) {
    classroom::perform_file(request.inputs.at(0));
    return 0;
}

}  // namespace strand::cli
