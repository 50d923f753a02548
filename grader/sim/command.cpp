#include "grader/sim/command.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <nlohmann/json.hpp>

#include "grader/sim/compiler/refusal.hpp"
#include "grader/sim/log_format.hpp"
#include "grader/sim/results.hpp"
#include "grader/support/files.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/process.hpp"
#include "grader/support/resources.hpp"
#include "grader/support/text.hpp"

namespace strand::sim {
namespace {

using Json = nlohmann::ordered_json;

constexpr int all_well = 0;
constexpr int fell_short = 1;
constexpr int not_simulated = 3;

struct Outcome {
    int status = all_well;
    Results results = {};
    std::optional<Forecast> forecast = {};
};

std::string to_json(const Results& results, const std::optional<Forecast>& forecast) {
    Json json = {{"format", 1},
                 {"findings", Json::array()},
                 {"notes", Json::array()},
                 {"kernels", Json::array()}};
    for (const auto& [kind, file, line, message, is_note] : results.findings) {
        json[is_note ? "notes" : "findings"].push_back(
            {{"kind", kind}, {"file", file}, {"line", line}, {"message", message}});
    }
    for (const auto& [name, launches, costs] : results.kernels) {
        json["kernels"].push_back({{"name", name},
                                   {"launches", launches},
                                   {"global_load_requests", costs.global_loads.requests},
                                   {"global_load_sectors", costs.global_loads.units},
                                   {"global_store_requests", costs.global_stores.requests},
                                   {"global_store_sectors", costs.global_stores.units},
                                   {"shared_load_wavefronts", costs.shared_loads.units},
                                   {"shared_store_wavefronts", costs.shared_stores.units}});
    }
    json["bytes_to_device"] = results.bytes_to_device;
    json["bytes_to_host"] = results.bytes_to_host;
    if (forecast) {
        Json& estimate = json["estimate"] = {
            {"device", forecast->device}, {"seconds", forecast->seconds}, {"parts", Json::array()}};
        for (const auto& [name, place, bound, seconds] : forecast->parts) {
            estimate["parts"].push_back(
                {{"name", name}, {"place", place}, {"bound", bound}, {"seconds", seconds}});
        }
    }
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

/// From the line of the compiler driver's output that is "FILE:LINE", `label` and the message.
Finding unsupported_finding(std::string_view output, std::string_view label) {
    const std::size_t at = output.rfind(label);
    const std::string_view place = split(output.substr(0, at + 1), '\n').back();
    const auto pieces = split(place, ':');
    const std::optional<int> line =
        pieces.empty() ? std::nullopt : parse_number<int>(pieces.back());
    const std::string_view rest = output.substr(at + label.size());
    return {"unsupported",
            printable(place.substr(0, line ? place.rfind(':', place.size() - 2) : 0)),
            line.value_or(0), printable(rest.substr(0, rest.find('\n')))};
}

Outcome refused(Finding finding) {
    return {not_simulated, {{std::move(finding)}, {}, {}}};
}

/// Builds the program of one command.
class ProgramBuilder {
public:
    ProgramBuilder(const Options& options, fs::path folder)
        : options_(options), folder_(std::move(folder)) {
        for (const std::string& include : options.include_folders) {
            flags_.push_back("-I" + fs::absolute(include).lexically_normal().string());
        }
        for (const std::string& macro : options.macros) {
            flags_.push_back("-D" + macro);
        }
        // As under nvcc, only a .cu file is CUDA. Where there is none, C++ files are.
        const bool has_cu = std::ranges::any_of(
            options.sources, [](const fs::path& file) { return file.extension() == ".cu"; });
        for (const fs::path& source : options.sources) {
            const bool is_cuda = has_cu ? source.extension() == ".cu" : source.extension() != ".c";
            (is_cuda ? cuda_files_ : host_files_)
                .push_back(fs::absolute(source).lexically_normal());
        }
    }

    [[nodiscard]] std::string program() const { return folder_ / "program"; }

    /// What ends the command, if there is no program.
    [[nodiscard]] std::optional<Outcome> build() const {
        Arguments objects;
        Arguments own = {"-fopenmp"};
        own += options_.gdb ? Arguments{"--debug"} : Arguments{};
        own += options_.unchecked ? Arguments{"--unchecked"} : Arguments{};
        // Of an inline function the first copy is kept, which must be a CUDA file's.
        for (const std::string& source : cuda_files_ + host_files_) {
            const Arguments side =
                objects.size() < cuda_files_.size() ? Arguments{} : Arguments{"--host"};
            objects.push_back(folder_ / fmt::format("{}.o", objects.size()));
            if (auto failure =
                    step(own + side + flags_ + Arguments{"-c", source, "-o", objects.back()},
                         Arguments{"-c"} + language_of(source) + Arguments{source})) {
                return failure;
            }
        }
        return step(own + objects + Arguments{"-o", program()},
                    language_of(cuda_files_.front()) + cuda_files_ + host_files_);
    }

private:
    [[nodiscard]] Arguments language_of(const std::string& source) const {
        const bool is_cuda = std::ranges::count(cuda_files_, source) > 0;
        return is_cuda && !source.ends_with(".cu") ? Arguments{"-x", "cu"} : Arguments{};
    }

    /// `for_nvcc` makes nvcc do the same as `arguments` make the simulator's compiler do.
    [[nodiscard]] std::optional<Outcome> step(const Arguments& arguments,
                                              const Arguments& for_nvcc) const {
        const char* compiler = options_.profiling ? "strand-simprof" : "strand-simcc";
        const Completed done = run({Arguments{helper_program(compiler)} + arguments});
        switch (static_cast<CompilerStatus>(done.status)) {
            case CompilerStatus::success:
                return std::nullopt;
            case CompilerStatus::wrong_code:
                fmt::print(stderr, "{}", printable(done.output));
                return judge_errors(done.output, for_nvcc);
            case CompilerStatus::unsupported: {
                Finding finding = unsupported_finding(done.output, Unsupported::label);
                finding.message.append("\n").append(unsupported_cure);
                return refused(finding);
            }
            default:
                throw MachineError(excerpt(done.output));
        }
    }

    [[nodiscard]] Outcome judge_errors(const std::string& errors, const Arguments& for_nvcc) const {
        const bool may_be_gap = mentions(errors, gap_mark);
        const bool is_ours =
            options_.nvcc ? run({Arguments{*options_.nvcc, "-ccbin", host_compiler(), "-std=c++20",
                                           "--extended-lambda", "-Xcompiler", "-fopenmp",
                                           fmt::format("-arch=sm_{}", default_architecture), "-o",
                                           program()} +
                                 flags_ + for_nvcc})
                                .succeeded()
                          : may_be_gap;
        if (!is_ours) {
            return {fell_short};
        }
        Finding finding = {"unsupported", "", 0, ""};
        if (may_be_gap) {
            finding = unsupported_finding(errors, gap_mark);
            finding.message = "the simulator has only a part of " + finding.message + '\n';
        }
        finding.message += trim(options_.nvcc ? nvcc_accepts : nvcc_is_missing);
        return refused(finding);
    }

    const Options& options_;
    fs::path folder_;
    Arguments flags_;
    Arguments cuda_files_;
    Arguments host_files_;
};

int status_of(const Results& results, int program_status) {
    const auto is_unsupported = [](const Finding& finding) {
        return finding.kind == "unsupported" && !finding.is_note;
    };
    if (std::ranges::any_of(results.findings, is_unsupported)) {
        return not_simulated;
    }
    return results.first_fault() != nullptr || program_status != 0 ? fell_short : all_well;
}

/// The program shares the terminal, so each report is a line of its own.
int run_with_progress(const Command& command, const fs::path& gauge, bool is_unchecked) {
    constexpr int first_seconds = 5;
    constexpr int later_seconds = 10;
    Process process(command);
    const Stopwatch watch;
    for (int due = first_seconds; process.running(); process.watch()) {
        if (watch.seconds() < due) {
            continue;
        }
        const std::string position = describe_progress(gauge);
        fmt::print(stderr, "... {} s: {}{}\n", due, position.empty() ? "on the host" : position,
                   due == first_seconds && !is_unchecked ? " (--unchecked is far faster)" : "");
        due = static_cast<int>(watch.seconds()) + later_seconds;
    }
    return process.status();
}

Outcome simulate(const Options& options) {
    const TemporaryDirectory scratch;
    const ProgramBuilder builder(options, scratch.path());
    if (const std::optional<Outcome> failure = builder.build()) {
        return *failure;
    }
    const std::string program = builder.program();
    const Arguments debugger =
        options.gdb ? Arguments{"gdb", "--quiet"} + gdb_options() + Arguments{"--args"}
                    : Arguments{};
    const fs::path gauge = scratch.path() / "progress";
    const Command command{
        .arguments = debugger + Arguments{program} + options.arguments,
        .variables = Arguments{"STRAND_SIM_LOG=" + scratch.path().string(),
                               "STRAND_SIM_PROGRESS=" + gauge.string()} +
                     share_of_cores(1) + options.profiling.value_or(Profiling()).variables,
        .captures_stdout = false,
        .captures_stderr = false,
        // The program is not in the terminal's process group, so cannot read from it.
        .channel = ::isatty(STDIN_FILENO) != 0 ? -1 : STDIN_FILENO};
    const int status =
        options.gdb ? run_in_foreground(command)
                    : run_with_progress(command, gauge, options.unchecked || options.profiling);
    const std::string log = collect_logs(scratch.path());
    Results results = read_log(log, Symbolizer(program), LineDetail::include);
    if (!results.machine_failure.empty()) {
        throw MachineError(results.machine_failure);
    }
    if (status > 128) {
        fmt::print(stderr, "The program crashed: {}.\n", ::strsignal(status - 128));
    } else if (status != 0 && results.first_fault() == nullptr) {
        fmt::print(stderr, "The program ended with status {}.\n", status);
    }
    Outcome outcome = {status_of(results, status), std::move(results)};
    if (options.profiling && outcome.status == all_well) {
        outcome.results.kernels.clear();  // The profiler has had their accesses.
        outcome.forecast = options.profiling->estimate(log, Symbolizer(program));
    }
    return outcome;
}

void check_source(const fs::path& source, const Options& options) {
    if (read_file(source).find('\0') != std::string::npos) {
        throw InputError(source.string() + " has null bytes, as UTF-16 does. Save it as UTF-8.");
    }
    if (!is_source_name(source)) {
        throw InputError(source.string() + " is not a CUDA file: its name must end in .cu");
    }
    const auto is_same_file = [&](const fs::path& other) {
        std::error_code ignored;
        return fs::equivalent(other, source, ignored);
    };
    if (std::ranges::count_if(options.sources, is_same_file) > 1) {
        throw InputError(source.string() +
                         " is named twice. Put the program's arguments after --.");
    }
    if (options.json && is_same_file(*options.json)) {
        throw InputError("--json would overwrite " + source.string() + ". Name another file.");
    }
}

void check_options(const Options& options) {
    for (const fs::path& source : options.sources) {
        check_source(source, options);
    }
    if (std::ranges::all_of(options.sources,
                            [](const fs::path& file) { return file.extension() == ".c"; })) {
        throw InputError(
            "No CUDA file is named. Its name must end in .cu, and come before any --.");
    }
    for (const std::string& folder : options.include_folders) {
        if (!fs::is_directory(folder)) {
            throw InputError("-I names " + folder + ", which is not a folder.");
        }
    }
    for (const std::string& macro : options.macros) {
        if (macro.empty() ||
            (std::isalpha(static_cast<unsigned char>(macro[0])) == 0 && macro[0] != '_')) {
            throw InputError("-D takes NAME or NAME=VALUE, and not `" + macro + "`.");
        }
    }
    if (options.gdb && !find_program("gdb")) {
        throw MachineError("gdb is not installed. Install the package gdb.");
    }
}

}  // namespace

bool is_source_name(const fs::path& file) {
    const fs::path extension = file.extension();
    return extension == ".cu" || extension == ".cpp" || extension == ".cc" || extension == ".cxx" ||
           extension == ".c";
}

Arguments share_of_cores(int processes) {
    const char* chosen = std::getenv("STRAND_SIM_CORES");
    return {"STRAND_SIM_CORES=" +
            (chosen != nullptr ? chosen : std::to_string(std::max(usable_cores() / processes, 1)))};
}

Arguments gdb_options() {
    return {"-x", runtime_directory() / "include" / "cuda_sim" / "strand_sim" / "sim.gdb"};
}

int run_command(const Options& options) {
    check_options(options);
    std::optional<OutputFile> json;
    if (options.json) {
        json.emplace(*options.json);
    }
    Outcome outcome = simulate(options);
    // The user's own name for a file needs no escaping.
    for (const fs::path& file : options.sources) {
        const std::string source = fs::absolute(file).lexically_normal();
        for (Finding& finding : outcome.results.findings) {
            finding.file = finding.file == printable(source) ? source : finding.file;
        }
    }
    fmt::print(stderr, "{}", render_findings(outcome.results.findings));
    if (outcome.forecast) {
        fmt::print(stderr, "{}", outcome.forecast->text);
    } else if (outcome.status == all_well && !outcome.results.kernels.empty()) {
        fmt::print(stderr, "{}  For the time that a GPU would take, add --estimate.\n",
                   render_costs(outcome.results));
    }
    if (json) {
        json->write(to_json(outcome.results, outcome.forecast));
        json->commit();
    }
    return outcome.status;
}

}  // namespace strand::sim
