#include "grader/core/toolchain/builder.hpp"

#include <fmt/format.h>

#include "grader/core/toolchain/blame.hpp"
#include "grader/core/toolchain/cache.hpp"
#include "grader/core/toolchain/commands.hpp"
#include "grader/core/toolchain/prelude.hpp"
#include "grader/core/toolchain/trusted.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/parallel.hpp"
#include "grader/support/progress.hpp"
#include "grader/support/shell_words.hpp"

namespace strand {
namespace {

constexpr double compile_seconds = 600;
constexpr std::size_t compile_memory_bytes = std::size_t{4} << 30;

fs::path harness_file(const char* name) {
    return runtime_directory() / "include" / "grader" / "harness" / name;
}

fs::path scratch_of(const Program& program) {
    return program.folder->path() / "out";
}

std::string object_of(const Program& program) {
    return scratch_of(program) / "solution.o";
}

[[noreturn]] void blame_machine(std::string_view what, std::string_view output) {
    throw MachineError(fmt::format("{}. `{} doctor` checks this machine.\n{}", what,
                                   strand_as_typed(), excerpt(output)));
}

Program require_built(Program program, std::string_view step) {
    if (program.verdict != Verdict::pass) {
        blame_machine(fmt::format("even code that is known to be good does not {} here", step),
                      program.log);
    }
    return program;
}

}  // namespace

std::optional<Precompiled> Builder::host_headers(const Submission& submission,
                                                 const Build& build) const {
    // A reference is compiled only once, so it would gain nothing.
    if (!expects_many_ || submission.is_reference) {
        return std::nullopt;
    }
    const std::string prelude =
        prelude_for(submission.files,
                    with_includes(assignment_.folder() / "api.hpp", include_path(assignment_)));
    if (prelude.empty()) {
        return std::nullopt;
    }
    const Arguments compiler = solution_compiler(plan_, build);
    const fs::path kept =
        cached("host-headers", toolchain_stamp(compiler) + prelude, [&](const fs::path& folder) {
            write_file(folder / "prelude.hpp", prelude);
            run_trusted(compiler + Arguments{"-x", "c++-header", folder / "prelude.hpp"},
                        "the system's headers");
            make_readable(folder);
        });
    return Precompiled{kept, {"-include", kept / "prelude.hpp"}};
}

Arguments Builder::driver_objects(std::vector<fs::path> sources, const Build& build) const {
    sources.insert(sources.end(), build.probes.begin(), build.probes.end());
    Arguments objects(sources.size());
    for_each_index(sources.size(), sources.size(), [&](std::size_t i) {
        // Plain C++ is neither instrumented nor built anew for each way of checking.
        const fs::path extension = sources[i].extension();
        objects[i] = extension != ".cpp" && extension == assignment_.extension()
                         ? trusted_object(assignment_, sources[i], solution_compiler(plan_, build),
                                          build.stamped)
                         : trusted_object(assignment_, sources[i], driver_compiler(plan_));
    });
    return objects;
}

void Builder::run_step(Program& program, const Command& command, std::vector<fs::path> readable,
                       const FileSet& files) const {
    const CompilerSlot slot;
    const Access access = {std::move(readable), scratch_of(program)};
    const Limits limits = {.seconds = compile_seconds, .memory_bytes = compile_memory_bytes};
    Completed result;
    const auto own_verdict = [&] {
        const auto found = program.build.statuses.find(result.status);
        return found != program.build.statuses.end() ? found->second : Verdict::compile_error;
    };
    const auto is_in_trouble = [&] {
        return result.status != 0 && result.exceeded == Exceeded::nothing &&
               (result.status == failed_to_start || was_killed(result.status) ||
                own_verdict() == Verdict::grader_error || result.output.starts_with("bwrap: ") ||
                (tells_of_trouble(result.output) && !blames_a_line_of(files, result.output)));
    };
    result = workspace_.sandbox().run(command, access, limits);
    if (is_in_trouble()) {
        result = workspace_.sandbox().run(command, access, limits);
    }
    if (is_in_trouble()) {
        blame_machine("the compiler could not do its work",
                      result.output + (was_killed(result.status) ? "Killed" : ""));
    }
    program.log += result.output;
    if (result.succeeded()) {
        return;
    }
    if (const auto lack = shortfall(limits, scratch_of(program));
        lack && !blames_a_line_of(files, result.output)) {
        blame_machine("the compiler failed, and " + *lack, result.output);
    }
    program.verdict = own_verdict();
    if (result.exceeded != Exceeded::nothing) {
        program.verdict = Verdict::limit_exceeded;
        program.log += fmt::format(
            "The compiler needed more than {} s, {} GiB or its share of the "
            "disk for this solution. Look for huge arrays with initial "
            "values, or endless templates or includes.\n",
            compile_seconds, compile_memory_bytes >> 30);
    } else if (trim(result.output).empty()) {
        blame_machine(
            fmt::format("the compiler ended with status {}, and gave no reason", result.status),
            "");
    }
}

Program Builder::try_to_compile(const Submission& submission, const Build& build) const {
    Program program = {.build = build, .folder = workspace_.shareable_folder()};
    const fs::path sources = program.folder->path() / "sources";
    write_files(submission.files, sources / submission_folder);
    if (!assignment_.name.empty()) {
        write_files(public_headers(assignment_), sources / "assignments");
    }
    make_readable(sources);
    make_scratch(scratch_of(program));

    Arguments arguments = solution_compiler(plan_, build);
    std::vector<fs::path> readable = {sources};
    if (const std::optional<Precompiled> headers =
            build.precompiled ? build.precompiled() : host_headers(submission, build)) {
        readable.push_back(headers->folder);
        arguments += headers->options;
    }
    // Relative paths keep messages short. Whatever its name, the file is a source and no option.
    const std::string main = submission.main.string();
    arguments += {"-I../assignments/" + assignment_.name, "-I../assignments"};
    if (submission.main.extension() != assignment_.extension()) {
        arguments += build.language;
    }
    arguments +=
        {build.compile_option, main.starts_with('-') || main.starts_with('@') ? "./" + main : main,
         "-o", object_of(program)};
    progress("compiling " + printable(submission.label));
    run_step(program, {arguments, sources / submission_folder}, readable, submission.files);
    return program;
}

Submission Builder::known_good_source() const {
    // Neither is in a prelude for its own sake, so this shares the plainest solution's.
    std::string text = "#include <cstdio>\n#include <vector>\n";
    text += assignment_.name.empty() ? "" : "#include \"api.hpp\"\n";
    for (const std::string& header : plan_.known_good) {
        text += fmt::format("#include <{}>\n", header);
    }
    return make_submission(assignment_, "code that is known to be good", text);
}

Program Builder::compile_known_good(const Build& build) const {
    return require_built(try_to_compile(known_good_source(), build), "compile");
}

Program Builder::compile(const Submission& submission, const Build& build) const {
    Program program = try_to_compile(submission, build);
    if (!is_fault(program.verdict)) {
        return program;
    }
    const auto try_known_good = [&](const fs::path&) { std::ignore = compile_known_good(build); };
    if (blames_a_line_of(submission.files, program.log)) {
        // The compiler is evidently at work, so it is enough that these very tools once were sound.
        cached("sound-compilers",
               toolchain_stamp(solution_compiler(plan_, build), build.stamped) +
                   fingerprint(known_good_source().files) + stamp(harness_file("")) +
                   fingerprint(public_headers(assignment_)),
               try_known_good);
        return program;
    }
    try_known_good({});
    // What stopped the compiler may have passed since.
    return program.verdict == Verdict::limit_exceeded ? program : try_to_compile(submission, build);
}

std::optional<std::string> Builder::preprocess(const Submission& submission, Build build,
                                               const Arguments& pass) const {
    build.compiler = pass;
    build.compile_option = "-E";
    build.precompiled = [] { return std::nullopt; };
    const Program program = try_to_compile(submission, build);
    if (program.verdict != Verdict::pass) {
        return std::nullopt;
    }
    return read_file(object_of(program), compile_memory_bytes);
}

void Builder::try_to_link(Program& program, const Arguments& own_objects,
                          const Arguments& objects) const {
    program.executable = scratch_of(program) / "solution";
    run_step(
        program,
        {link_driver(program.build, objects + own_objects) + Arguments{"-o", program.executable}},
        {own_objects.begin(), own_objects.end()}, {});
}

Program Builder::compile_and_link(const Submission& submission, const Build& build) const {
    auto driver = start_in_job([&] { return driver_objects(assignment_.driver_sources, build); });
    Program compiled = compile(submission, build);
    if (compiled.verdict == Verdict::compile_error && build.second_opinion) {
        build.second_opinion(*this, submission, compiled);
    }
    if (compiled.verdict != Verdict::pass) {
        return compiled;
    }
    compiled.object = object_of(compiled);
    const Arguments own_objects = driver.get();
    const auto link = [&] {
        Program program = compiled;
        // Of an inline function the first copy is kept, so the instrumented one must come first.
        try_to_link(program, own_objects, {object_of(program)});
        return program;
    };
    if (Program program = link(); program.verdict == Verdict::pass) {
        return program;
    }
    std::ignore = own_driver(harness_file("idle_driver.cpp"), build);
    Program program = link();
    if (program.verdict == Verdict::compile_error) {
        program.log +=
            "The solution compiles but does not link. Define every function of api.hpp, "
            "with the same parameters, and no main().\n";
    }
    return program;
}

Program Builder::build(const Submission& submission, const Build& build) const {
    if (!submission.is_reference) {
        return compile_and_link(submission, build);
    }
    std::string recipe = toolchain_stamp(solution_compiler(plan_, build), build.stamped) +
                         toolchain_stamp(link_driver(build, {})) + fingerprint(submission.files) +
                         fingerprint(public_headers(assignment_)) + stamp(harness_file(""));
    for (const auto& sources : {assignment_.driver_sources, build.probes}) {
        for (const fs::path& source : sources) {
            recipe += sources_fingerprint(assignment_, source);
        }
    }
    Program program = {.build = build, .folder = workspace_.shareable_folder()};
    struct NotBuilt : std::exception {};
    try {
        const fs::path kept = cached("references", recipe, [&](const fs::path& folder) {
            Program built = compile_and_link(submission, build);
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

Program Builder::own_driver(const fs::path& source, const Build& build) const {
    Program program = {.build = build, .folder = workspace_.shareable_folder()};
    make_scratch(scratch_of(program));
    try_to_link(program, driver_objects({source}, build), {});
    return require_built(std::move(program), "link");
}

Program Builder::known_good(const Build& build) const {
    Program program = compile_known_good(build);
    try_to_link(program, driver_objects({harness_file("idle_driver.cpp")}, build),
                {object_of(program)});
    return require_built(std::move(program), "link");
}

}  // namespace strand
