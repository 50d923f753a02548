// `strand totals`: a term's marks, added up.
#include "grader/apps/classroom/totals.hpp"
#include "grader/apps/cli/commands.hpp"

namespace strand::cli {
namespace {

int totals_command(const classroom::TotalsOptions& options) {
    classroom::write_totals(this_course(), options);
    return 0;
}

}  // namespace

void add_totals(CommandLine& line) {
    auto [totals, options] =
        line.add("totals", totals_command, "Add up a term's marks, and see who is falling behind",
                 "marks/kmers marks/csr --out totals.csv");
    totals.add_option("DIR", options.folders, "The --out folders of `strand grade`")->required();
    add_value(totals, "--out FILE", options.out,
              "The CSV file; a page and a gradebook go beside it")
        ->required();
    add_value(totals, "--weight NAME=NUMBER", options.weights,
              "What full marks count; by default as in course.toml");
    add_value(totals, "--roster FILE", options.roster,
              "A CSV class list; a Canvas gradebook is filled in");
    add_value(totals, "--column HEADING", options.column, "The total's heading in that gradebook")
        ->needs("--roster");
    add_value(totals, "--behind PERCENT", options.behind_percent,
              "Less than this share of the marks is falling behind; by default 50")
        ->check(CLI::Range(0, 100));
}

}  // namespace strand::cli
