#include "grader/core/toolchain/builder.hpp"

#include <fmt/format.h>

#include <future>
#include <semaphore>

#include "grader/core/toolchain/cache.hpp"
#include "grader/core/toolchain/machine.hpp"
#include "grader/core/toolchain/prelude.hpp"
#include "grader/sim/compiler/refusal.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/parallel.hpp"
#include "grader/support/progress.hpp"
#include "grader/support/shell_words.hpp"

namespace strand {
namespace {

constexpr double compile_seconds = 600;
constexpr std::size_t compile_memory_bytes = std::size_t{4} << 30;
constexpr const char* prelude_name = "prelude.hpp";

/// Holds one of the places for a running compiler: one more than there are cores.
class CompilerSlot {
public:
    CompilerSlot() { free_slots().acquire(); }
    CompilerSlot(const CompilerSlot&) = delete;
    CompilerSlot& operator=(const CompilerSlot&) = delete;
    ~CompilerSlot() { free_slots().release(); }

private:
    static std::counting_semaphore<>& free_slots() {
        static std::counting_semaphore<> slots(available_cores() + 1);
        return slots;
    }
};

/// Builds code of Strand's or the instructor's, outside the sandbox.
void run_trusted(const Arguments& arguments, const std::string& what) {
    const CompilerSlot slot;
    progress(fmt::format("building {} (once)", what));
    if (const Completed result = run({arguments, "", {"LC_ALL=C"}}); !result.succeeded()) {
        throw MachineError(
            fmt::format("cannot build {}. The fault lies with the course or this "
                        "machine, not with the solution: run `make`, then `{} doctor`.\n{}",
                        what, strand_as_typed(), excerpt(result.output, 4000)));
    }
}

/// The compiler's driver reports in words that one of its own programs was killed.
bool compiler_was_killed(const Completed& result) {
    return result.status != 0 && result.exceeded == Exceeded::nothing &&
           (was_killed(result.status) ||
            result.output.find("signal terminated") != std::string::npos ||
            result.output.find("terminated with signal") != std::string::npos);
}

fs::path harness_file(const char* name) {
    return runtime_directory() / "include" / "grader" / "harness" / name;
}

fs::path scratch_of(const Program& program) {
    return program.folder->path() / "out";
}

}  // namespace

std::vector<fs::path> Builder::include_path() const {
    std::vector<fs::path> folders = grading_include_path(assignment_);
    folders.push_back(runtime_directory() / "include");
    return folders;
}

fs::path Builder::simulator_headers() const {
    const Arguments thrust = assignment_.uses.thrust ? Arguments{"--thrust"} : Arguments{};
    return cached("simulator-headers", toolchain_stamp(simulator_compiler() + thrust),
                  [&](const fs::path& folder) {
                      run_trusted(simulator_compiler() + Arguments{"--make-pch", folder} + thrust,
                                  "the simulator's headers");
                      make_readable(folder);
                  });
}

std::optional<fs::path> Builder::host_headers(const Submission& submission, Flavour flavour) const {
    // A reference is compiled only once, so it would gain nothing.
    if (!expects_many_ || assignment_.uses.cuda || submission.is_reference) {
        return std::nullopt;
    }
    const std::string prelude = prelude_for(
        submission.files, with_includes(assignment_.folder() / "api.hpp", include_path()));
    if (prelude.empty()) {
        return std::nullopt;
    }
    const Arguments compiler = submission_compiler(flavour, assignment_.uses);
    return cached("host-headers", toolchain_stamp(compiler) + prelude, [&](const fs::path& folder) {
        write_file(folder / prelude_name, prelude);
        run_trusted(compiler + Arguments{"-x", "c++-header", folder / prelude_name},
                    "the system's headers");
        make_readable(folder);
    });
}

std::string Builder::sources_fingerprint(const fs::path& source) const {
    // Without the course's own path, so that a copy of it can use the same cache.
    FileSet files;
    for (auto& [path, contents] : with_includes(source, include_path())) {
        const bool is_assignments = is_within(path, assignment_.folder().parent_path());
        files[is_assignments ? path.lexically_relative(assignment_.course_root) : path] =
            std::move(contents);
    }
    return fingerprint(files);
}

std::string Builder::own_object(const fs::path& source, const Arguments& compiler) const {
    // The include path is left out, so that a source shared by assignments is compiled once.
    const std::string recipe = toolchain_stamp(compiler) + sources_fingerprint(source);
    return cached("objects", recipe,
                  [&](const fs::path& folder) {
                      Arguments command = compiler;
                      for (const fs::path& headers : grading_include_path(assignment_)) {
                          command = command + Arguments{"-I", headers};
                      }
                      run_trusted(command + Arguments{"-c", source, "-o", folder / "own.o"},
                                  (source.parent_path().filename() / source.filename()).string());
                      make_readable(folder);
                  }) /
           "own.o";
}

fs::path Builder::judge() const {
    return trusted_program(assignment_.judge_sources, {}, "the judge of " + assignment_.name);
}

fs::path Builder::trusted_program(const std::vector<fs::path>& sources, const Arguments& libraries,
                                  const std::string& what) const {
    Arguments objects(sources.size());
    for_each_index(sources.size(), sources.size(),
                   [&](std::size_t i) { objects[i] = own_object(sources[i], judge_compiler()); });
    Arguments command = link_judge(objects);
    for (const std::string& library : libraries) {
        command.push_back("-l" + library);
    }
    return cached("judges", toolchain_stamp(command),
                  [&](const fs::path& folder) {
                      run_trusted(command + Arguments{"-o", folder / "judge"}, what);
                  }) /
           "judge";
}

Arguments Builder::driver_objects(std::vector<fs::path> sources, Flavour flavour) const {
    if (assignment_.uses.cuda) {
        sources.push_back(runtime_directory() / "include/grader/technologies/cuda/probe.cu");
    }
    Arguments objects(sources.size());
    for_each_index(sources.size(), sources.size(), [&](std::size_t i) {
        objects[i] = own_object(sources[i], sources[i].extension() == ".cu"
                                                ? submission_compiler(flavour, assignment_.uses)
                                                : host_code_compiler(assignment_.uses));
    });
    return objects;
}

void Builder::run_step(Program& program, const Command& command,
                       std::vector<fs::path> readable) const {
    const CompilerSlot slot;
    const Access access = {std::move(readable), scratch_of(program)};
    const Limits limits = {.seconds = compile_seconds, .memory_bytes = compile_memory_bytes};
    Completed result = workspace_.sandbox().run(command, access, limits);
    if (compiler_was_killed(result)) {
        result = workspace_.sandbox().run(command, access, limits);
    }
    const auto simulator_says = [&](sim::CompilerStatus status) {
        return program.flavour == Flavour::sim && result.status == static_cast<int>(status);
    };
    program.log += result.output;
    if (result.exceeded != Exceeded::nothing) {
        program.verdict = Verdict::limit_exceeded;
        program.log += fmt::format(
            "The compiler needed more than {} s, {} GiB or its share of the "
            "disk for this solution. Look for huge arrays with initial "
            "values, or endless templates or includes.\n",
            compile_seconds, compile_memory_bytes >> 30);
    } else if (result.status == failed_to_start || was_killed(result.status) ||
               simulator_says(sim::CompilerStatus::machine_failed) ||
               result.output.starts_with("bwrap: ")) {
        throw MachineError("the compiler did not run. `" + strand_as_typed() +
                           " doctor` checks this machine.\n" + excerpt(result.output));
    } else if (result.status != 0) {
        program.verdict = simulator_says(sim::CompilerStatus::unsupported) ? Verdict::unsupported
                                                                           : Verdict::compile_error;
    }
}

Program Builder::compile(const Submission& submission, Flavour flavour, Sides sides) const {
    Program program = {.flavour = flavour, .folder = workspace_.shareable_folder()};
    const fs::path sources = program.folder->path() / "sources";
    write_files(submission.files, sources / submission_folder);
    write_files(public_headers(assignment_), sources / "assignments");
    make_readable(sources);
    make_scratch(scratch_of(program));

    Arguments arguments = submission_compiler(flavour, assignment_.uses);
    std::vector<fs::path> readable = {sources};
    if (flavour == Flavour::sim) {
        readable.push_back(simulator_headers());
        arguments = arguments + Arguments{"--pch", readable.back()};
    } else if (const std::optional<fs::path> headers = host_headers(submission, flavour)) {
        readable.push_back(*headers);
        arguments = arguments + Arguments{"-include", *headers / prelude_name};
    }
    // Relative paths keep messages short. Whatever its name, the file is a source and no option.
    const std::string main = submission.main.string();
    arguments = arguments + Arguments{"-I../assignments/" + assignment_.name, "-I../assignments"};
    if (submission.main.extension() != assignment_.extension() && flavour != Flavour::sim) {
        arguments = arguments + Arguments{"-x", flavour == Flavour::gpu ? "cu" : "c++"};
    }
    arguments =
        arguments + Arguments{sides == Sides::device ? "-cubin" : "-c",
                              main.starts_with('-') || main.starts_with('@') ? "./" + main : main,
                              "-o", scratch_of(program) / "solution.o"};
    progress("compiling " + printable(submission.label));
    run_step(program, {arguments, sources / submission_folder}, readable);
    return program;
}

/// What nvcc accepts and the simulator cannot compile is not the solution's fault.
void Builder::ask_nvcc(Program& refused, const Submission& submission) const {
    if (!find_nvcc()) {
        refused.remark = sim::nvcc_is_missing;
    } else if (compile(submission, Flavour::gpu).verdict == Verdict::pass) {
        refused.verdict = Verdict::unsupported;
        refused.remark = sim::nvcc_accepts;
    }
}

void Builder::link(Program& program, const Arguments& own_objects, const Arguments& objects) const {
    program.executable = scratch_of(program) / "solution";
    run_step(program,
             {link_driver(program.flavour, assignment_.uses, objects + own_objects) +
              Arguments{"-o", program.executable}},
             {own_objects.begin(), own_objects.end()});
    if (program.verdict == Verdict::compile_error) {
        program.log +=
            "The solution compiles but does not link. Define every function of api.hpp, "
            "with the same parameters, and no main().\n";
    }
}

Program Builder::compile_and_link(const Submission& submission, Flavour flavour) const {
    auto driver = std::async(std::launch::async,
                             [&] { return driver_objects(assignment_.driver_sources, flavour); });
    Program program = compile(submission, flavour);
    if (program.verdict == Verdict::pass) {
        // Of an inline function the first copy is kept, so the instrumented one must come first.
        link(program, driver.get(), {scratch_of(program) / "solution.o"});
    } else if (flavour == Flavour::sim && program.verdict == Verdict::compile_error) {
        ask_nvcc(program, submission);
    }
    return program;
}

Program Builder::build(const Submission& submission, Flavour flavour) const {
    if (!submission.is_reference) {
        return compile_and_link(submission, flavour);
    }
    std::string recipe = toolchain_stamp(submission_compiler(flavour, assignment_.uses)) +
                         toolchain_stamp(link_driver(flavour, assignment_.uses, {})) +
                         fingerprint(submission.files) + fingerprint(public_headers(assignment_)) +
                         stamp(harness_file(""));
    for (const fs::path& source : assignment_.driver_sources) {
        recipe += sources_fingerprint(source);
    }
    Program program = {.flavour = flavour, .folder = workspace_.shareable_folder()};
    struct NotBuilt : std::exception {};
    try {
        const fs::path kept = cached("references", recipe, [&](const fs::path& folder) {
            Program built = compile_and_link(submission, flavour);
            if (built.verdict != Verdict::pass) {
                program = std::move(built);
                throw NotBuilt();
            }
            fs::copy_file(built.executable, folder / "solution");
            write_file(folder / "log", built.log);
        });
        program.log = read_file(kept / "log");
        program.executable = program.folder->path() / "solution";
        fs::copy_file(kept / "solution", program.executable);
        make_readable(program.executable);
    } catch (const NotBuilt&) {
        return program;
    }
    return program;
}

Program Builder::own_driver(const fs::path& source, Flavour flavour) const {
    Program program = {.flavour = flavour, .folder = workspace_.shareable_folder()};
    make_scratch(scratch_of(program));
    link(program, driver_objects({source}, flavour), {});
    return program;
}

Program Builder::idle_driver(Flavour flavour) const {
    return own_driver(harness_file("idle_driver.cpp"), flavour);
}

}  // namespace strand
