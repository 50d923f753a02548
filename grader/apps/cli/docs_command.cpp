// `strand docs`.
#include "grader/apps/cli/common.hpp"
#include "grader/apps/site/site.hpp"

namespace strand::cli {

int docs_command(const Request& request) {
    print_warnings(site::build_site(Course::find(), {.out = request.output,
                                                     .for_students = request.student_edition,
                                                     .allowed_quotes = request.allowed_quotes}));
    Terminal(STDOUT_FILENO)
        .print("Open " + (fs::path(request.output) / "index.html").string() + " in a browser.\n");
    return 0;
}

}  // namespace strand::cli
