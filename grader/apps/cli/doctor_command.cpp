// `strand doctor`: tries each thing that a check needs, and says how to get what is missing.
#include <set>

#include "grader/apps/cli/commands.hpp"
#include "grader/core/toolchain/configured.hpp"
#include "grader/core/toolchain/machine.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/progress.hpp"
#include "grader/technologies/cuda/card.hpp"
#include "grader/technologies/cuda/nvcc.hpp"

namespace strand::cli {
namespace {

/// It says yes only to what it has just built and run.
class Doctor {
public:
    explicit Doctor(const Course& course) {
        blank_.course_root = course.root();
        for (const Assignment& assignment : course.assignments()) {
            needed_.insert(assignment.technologies.begin(), assignment.technologies.end());
        }
    }

    [[nodiscard]] int examine(const Catalogue& chosen) {
        // A bundle builds the simulator only when CUDA first needs it, so its absence is no fault.
        const bool has_simulator =
            installed_course() || fs::exists(runtime_directory() / "bin" / "strand-simcc");
        for (const Technology* technology : chosen) {
            if (technology->names().front() != "cuda") {
                try_technology(*technology);
            } else if (has_simulator) {
                try_technology(*technology);
                try_toolkit();
            } else {
                table_.push_back({"cuda", "not tried",
                                  "the simulator is not built yet: run `make` in " +
                                      source_of_build().string()});
            }
        }
        try_the_rest();

        const Terminal terminal;
        terminal.print("Strand {}, with {}, on {} with {}\n", configured::version,
                       compiler_version(), cpu_name(), counted(usable_cores(), "core"));
        terminal.print(table_);
        terminal.print(problems_);
        return problems_.empty() ? 0 : machine_failed;
    }

private:
    void try_technology(const Technology& technology) {
        const std::string name = technology.names().front();
        const bool is_needed = needed_.empty() || needed_.contains(&technology);
        blank_.use(technology.names(), technologies());
        attempt(name, is_needed, "run `make` to install what is missing", [&] {
            const Workshop workshop(blank_);
            for (const Build* build : workshop.plan().checks()) {
                const std::string what = name + ", " + build->name;
                attempt(what, is_needed, build->remedy, [&] {
                    require_working_harness(workshop.builder(), *build,
                                            workshop.launch_for(*build, 3));
                    add(what, true,
                        build->role == Role::main ? "runs solutions" : "finds " + build->purpose);
                });
            }
        });
    }

    void try_toolkit() {
        blank_.use({"cuda"}, technologies());
        attempt("nvcc", false, "it could not be tried", [&] {
            const Workshop workshop(blank_, "sim");
            const Program program = workshop.plan().compile_as_marked(
                workshop.builder(), workshop.builder().known_good_source(), true);
            const bool compiles = program.verdict == Verdict::pass;
            add("nvcc", compiles,
                compiles ? "compiles for the card that marks"
                : cuda::find_nvcc()
                    ? program.remark
                    : "optional: install NVIDIA's CUDA Toolkit and put its bin in PATH");
            if (!cuda::find_card()) {
                add("GPU", false,
                    "optional: only CUDA's speed marks need an NVIDIA card and its driver");
            }
            for (const std::string& note : make_plan(blank_).notes) {
                add("GPU", false, note);
            }
        });
    }

    void try_the_rest() {
        add("CPU timing", usable_cores() > 1, "needs at least two cores");
        attempt("isolation", true, "no sandbox starts", [&] {
            const Protection protection = Sandbox(plain_plan(blank_).admitted, {}).protection();
            const char* const more = "; for more, install bubblewrap and allow user namespaces";
            add("isolation", protection.any(),
                protection.name() + (protection.bubblewrap ? "" : more));
        });
        add("gdb", find_program("gdb") && run({{"gdb", "--version"}}).succeeded(),
            "optional: for `strand check --replay FILE --gdb`");
    }

    void add(const std::string& what, bool works, const std::string& detail) {
        table_.push_back({what, works ? "yes" : "no", detail});
    }

    void attempt(const std::string& what, bool is_needed, const std::string& remedy,
                 const std::function<void()>& trial) {
        progress("trying " + what);
        try {
            trial();
        } catch (const MachineError& error) {
            add(what, false, is_needed ? remedy : "optional: " + remedy);
            problems_ += is_needed ? fmt::format("\n{}: {}\n", what, error.what()) : "";
        }
    }

    Assignment blank_;
    std::set<const Technology*> needed_;
    Table table_ = {{"what", "works", ""}};
    std::string problems_;
};

int see_doctor(const std::vector<std::string>& names) {
    Catalogue chosen = technologies();
    std::erase_if(chosen, [&](const Technology* technology) {
        return !names.empty() && std::ranges::count(names, technology->names().front()) == 0;
    });
    return Doctor(this_course()).examine(chosen);
}

}  // namespace

void add_doctor(CommandLine& line) {
    auto [doctor, names] = line.add(
        "doctor", see_doctor, "Say what this machine can run, and how to get the rest", "mpi");
    doctor.add_option("TECHNOLOGY", names, "Try only these; by default all")
        ->transform(names_a_technology());
}

}  // namespace strand::cli
