// `strand docs`.
#include "grader/apps/cli/commands.hpp"
#include "grader/apps/cli/options.hpp"
#include "grader/apps/site/site.hpp"

namespace strand::cli {
namespace {

int docs_command(const site::SiteOptions& options) {
    print_warnings(site::build_site(Course::find(technologies()), options));
    Terminal(STDOUT_FILENO)
        .print("Open " + (options.out / "index.html").string() + " in a browser.\n");
    return 0;
}

}  // namespace

void add_docs(CommandLine& line) {
    auto [docs, options] =
        line.add("docs", docs_command, "Build the handouts, manual and API as a site",
                 "--student --out ../site");
    docs.add_option("--out", options.out, "A new folder, or an earlier site")
        ->type_name("DIR")
        ->required();
    docs.add_flag("--student", options.for_students, "Hold only what a bundle does");
    add_allowed_quotes(docs, options.allowed_quotes);
}

}  // namespace strand::cli
