#include "grader/core/course/assignment.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "grader/core/course/sources.hpp"
#include "grader/core/course/toml_table.hpp"
#include "grader/core/course/version.hpp"
#include "grader/support/errors.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

constexpr int newest_format = 1;

std::vector<std::string> names_in(const Catalogue& catalogue) {
    std::vector<std::string> names;
    for (const Technology* technology : catalogue) {
        std::ranges::copy(technology->names(), std::back_inserter(names));
    }
    return names;
}

template <class Number>
Range<Number> read_range(const TomlTable& table, const std::string& key,
                         const std::vector<Number>& ends) {
    if (ends.size() != 2 || ends[0] > ends[1]) {
        table.refuse(key, "must be a range, as in [1, 16] or [0.1, 0.25]");
    }
    return {ends[0], ends[1]};
}

fs::path existing(const TomlTable& table, const std::string& key, const fs::path& path) {
    if (!fs::exists(path)) {
        table.refuse(key, fmt::format("names {}, which does not exist", path.string()));
    }
    return path.lexically_normal();
}

/// Those that `program` lists, or else its usual one.
std::vector<fs::path> read_sources(const TomlTable& build, const std::string& program,
                                   const Assignment& assignment) {
    std::vector<fs::path> sources;
    for (const std::string& name : build.texts(program)) {
        sources.push_back(existing(build, program, grading_file(assignment, name)));
    }
    for (const std::string& extension : {assignment.extension(), std::string(".cpp")}) {
        if (const fs::path usual = assignment.folder() / "grading" / (program + extension);
            sources.empty() && fs::exists(usual)) {
            sources = {usual};
        }
    }
    if (sources.empty()) {
        build.refuse(program, fmt::format("must list at least one source file under [build], "
                                          "since there is no grading/{}.cpp",
                                          program));
    }
    return sources;
}

void read_build(const TomlTable& build, Assignment& assignment) {
    build.allow_only({"driver", "judge", "shared", "flags", "libraries"});
    assignment.flags = build.texts("flags");
    assignment.libraries = build.texts("libraries");
    if (std::ranges::any_of(assignment.libraries, [](auto& one) { return one.starts_with('-'); })) {
        build.refuse("libraries", "must hold names alone, as in \"fftw3\". Put options in `flags`");
    }
    assignment.driver_sources = read_sources(build, "driver", assignment);
    assignment.judge_sources = read_sources(build, "judge", assignment);
    for (const std::string& name : build.texts("shared")) {
        assignment.shared_folders.push_back(
            existing(build, "shared", assignment.folder().parent_path() / name).filename());
    }
}

CaseLimits read_limits(const TomlTable& table) {
    constexpr std::int64_t most_mib = 1 << 24;
    table.allow_only({"seconds", "memory_mib", "output_mib"});
    CaseLimits limits;
    limits.seconds = table.positive("seconds", limits.seconds);
    limits.memory_mib = table.integer("memory_mib", limits.memory_mib, 1, most_mib);
    limits.output_mib = table.integer("output_mib", limits.output_mib, 1, most_mib);
    return limits;
}

SpeedMarks read_speed(const TomlTable& table, const std::vector<std::string>& ladder) {
    table.allow_only({"points", "target", "full_at", "zero_at", "hint"});
    SpeedMarks speed = {table.number("points"), table.text("target"), table.number("full_at", 1.2),
                        table.number("zero_at")};
    if (std::ranges::count(ladder, speed.target) == 0) {
        table.refuse("target", "must be a rung of the ladder");
    }
    if (speed.full_at == 0 || speed.zero_at <= speed.full_at) {
        table.refuse("zero_at", "must be greater than `full_at`, and that greater than 0");
    }
    for (const TomlTable& hint : table.tables("hint")) {
        hint.allow_only({"text", "bounds"});
        speed.hints.push_back({hint.text("text"), hint.texts("bounds")});
    }
    return speed;
}

Settings read_set(const TomlTable& table) {
    Settings settings;
    for (const std::string& key : table.keys()) {
        settings.values[key] = table.scalar(key);
    }
    return settings;
}

/// Reads the tables of one manifest, and sees that no two of a kind share a name.
class RecipeReader {
public:
    explicit RecipeReader(const Assignment& assignment)
        : samples_(assignment.course_root / "datasets" / "samples"),
          has_ranks_(std::ranges::any_of(assignment.technologies, &Technology::sends_messages)) {}

    Recipe read(const TomlTable& table, const std::string& kind, std::vector<std::string> keys) {
        keys.insert(keys.end(), {"name", "about", "set", "files", "workers", "one_rank"});
        table.allow_only(keys);
        Recipe recipe;
        recipe.name = unique_name(table, kind);
        recipe.about = table.text("about", "");
        recipe.settings = read_set(table.table("set"));
        for (const std::string& name : table.texts("files")) {
            recipe.files.push_back(existing(table, "files", samples_ / name));
        }
        if (kind != "bench") {
            recipe.workers = static_cast<int>(table.integer("workers", 1, 1, most_workers));
        }
        recipe.one_rank = table.flag("one_rank");
        if (recipe.one_rank && !has_ranks_) {
            table.refuse("one_rank", "is only for an assignment whose workers send messages");
        }
        if (table.has("sample")) {
            recipe.sample = read_sample(table.table("sample"), table.table("set"));
        }
        return recipe;
    }

    std::string unique_name(const TomlTable& table, const std::string& kind) {
        std::string name = table.text("name");
        if (!names_.emplace(kind, name).second) {
            table.refuse("name", fmt::format("is that of an earlier [[{}]]. Choose another", kind));
        }
        return name;
    }

private:
    [[nodiscard]] Sample read_sample(const TomlTable& table, const TomlTable& set) const {
        table.allow_only({"from", "to", "set", "files"});
        Sample sample = {.settings = read_set(table.table("set"))};
        const TomlTable from = table.table("from");
        const TomlTable to = table.table("to");
        to.allow_only(from.keys());
        for (const std::string& key : from.keys()) {
            if (!to.has(key) && !set.has(key)) {
                from.refuse(key, "must also be in the case's `set`, or in `to`");
            }
            const std::int64_t whole = (to.has(key) ? to : set).integer(key, {}, 1, INT64_MAX / 8);
            sample.sizes.push_back({key, from.integer(key, {}, 1, whole), whole});
        }
        for (const std::string& name : table.texts("files")) {
            sample.files.push_back(existing(table, "files", samples_ / name));
        }
        return sample;
    }

    fs::path samples_;
    bool has_ranks_;
    std::set<std::pair<std::string, std::string>> names_;
};

Case read_case(const TomlTable& table, RecipeReader& reader) {
    Case result;
    static_cast<Recipe&>(result) = reader.read(
        table, "case", {"stage", "hidden", "vary", "devices", "large", "profile", "weight"});
    result.stage = table.text("stage");
    result.hidden_copies = static_cast<int>(table.integer("hidden", 0, 0, 100));
    result.devices = static_cast<int>(table.integer("devices", 1, 1, 16));
    result.large = table.flag("large");
    result.profile = table.flag("profile");
    const TomlTable varied = table.table("vary");
    for (const std::string& key : varied.keys()) {
        if (const auto ends = varied.reals(key)) {
            result.varied[key] = read_range(varied, key, *ends);
        } else {
            result.varied[key] = read_range(varied, key, varied.integers(key));
        }
    }
    if (table.has("weight")) {
        result.weight = table.positive("weight", 1);
    }
    return result;
}

Benchmark read_benchmark(const TomlTable& table, RecipeReader& reader,
                         const Assignment& assignment) {
    Benchmark result;
    static_cast<Recipe&>(result) =
        reader.read(table, "bench", {"sweep", "skip", "heavy", "pure_compute"});
    for (const std::int64_t workers : table.integers("workers")) {
        if (workers < 1 || workers > most_workers) {
            table.refuse("workers", fmt::format("must hold numbers from 1 to {}", most_workers));
        }
        result.worker_counts.push_back(static_cast<int>(workers));
    }
    if (result.worker_counts.empty()) {
        result.worker_counts = {1};
    }
    if (const TomlTable sweep = table.table("sweep"); table.has("sweep")) {
        sweep.allow_only({"key", "start", "step", "max"});
        result.sweep = {sweep.text("key"), sweep.integer("start", {}, 0, INT64_MAX),
                        sweep.integer("step", {}, 1, INT64_MAX),
                        sweep.integer("max", {}, 0, INT64_MAX)};
    }
    result.skipped_rungs = table.texts("skip");
    for (const std::string& rung : result.skipped_rungs) {
        if (std::ranges::count(assignment.ladder, rung) == 0) {
            table.refuse(
                "skip", fmt::format("names '{}', which is no rung of the ladder", printable(rung)));
        }
    }
    if (table.has("pure_compute") &&
        std::ranges::none_of(assignment.technologies, &Technology::sends_messages)) {
        table.refuse("pure_compute", "is only for an assignment whose workers send messages");
    }
    result.heavy = table.flag("heavy");
    result.pure_compute = read_set(table.table("pure_compute"));
    return result;
}

Scaling read_scaling(const TomlTable& table, RecipeReader& reader, const Assignment& assignment) {
    table.allow_only({"name", "from", "to", "weight", "strict"});
    for (const char* key : {"from", "to"}) {
        if (std::ranges::count(assignment.timed, table.text(key), &Recipe::name) == 0) {
            table.refuse(key, "must be the name of a [[timed]]");
        }
    }
    if (table.text("from") == table.text("to")) {
        table.refuse("to", "must be another timed case than `from`");
    }
    const auto workers_of = [&](const char* key) {
        return std::ranges::find(assignment.timed, table.text(key), &Recipe::name)->workers;
    };
    if (table.flag("strict") && workers_of("to") < 2 * workers_of("from")) {
        table.refuse("strict", "needs at least twice as many workers in `to` as in `from`");
    }
    return {reader.unique_name(table, "timed"), table.text("from"), table.text("to"),
            table.positive("weight", 1), table.flag("strict")};
}

PackagedPeer read_peer(const TomlTable& table, RecipeReader& reader, const Assignment& assignment) {
    table.allow_only({"name", "source", "header", "program", "libraries", "package", "workloads"});
    PackagedPeer peer;
    peer.name = reader.unique_name(table, "peer");
    peer.source = existing(table, "source", grading_file(assignment, table.text("source")));
    peer.program = table.text("program", "");
    peer.header = peer.program.empty() ? table.text("header") : "";
    peer.libraries = table.texts("libraries");
    peer.package = table.text("package");
    peer.workloads = table.texts("workloads");
    const auto is_known = [&](const std::string& name) {
        return std::ranges::count(assignment.benchmarks, name, &Benchmark::name) > 0;
    };
    if (peer.workloads.empty() || !std::ranges::all_of(peer.workloads, is_known)) {
        table.refuse("workloads", "must list names of [[bench]] tables");
    }
    return peer;
}

void read_stages(const TomlTable& file, RecipeReader& reader, Assignment& assignment) {
    std::map<std::string, std::vector<Case>> cases_of_stage;
    for (const TomlTable& table : file.tables("stage")) {
        table.allow_only({"name", "title", "points", "hints", "given"});
        const bool given = table.flag("given");
        assignment.stages.push_back({reader.unique_name(table, "stage"), table.text("title"),
                                     given ? 0 : table.number("points"), table.texts("hints"),
                                     given});
        cases_of_stage[assignment.stages.back().name] = {};
    }
    if (assignment.stages.empty()) {
        file.refuse("stage", "is missing. Add at least one [[stage]]");
    }
    for (const TomlTable& table : file.tables("case")) {
        if (!cases_of_stage.contains(table.text("stage"))) {
            table.refuse("stage", "must be the name of a [[stage]]");
        }
        cases_of_stage[table.text("stage")].push_back(read_case(table, reader));
    }
    for (const TomlTable& table : file.tables("stage")) {
        const std::vector<Case>& cases = cases_of_stage[table.text("name")];
        if (std::ranges::all_of(cases, &Case::large)) {
            table.refuse("name", "is a stage that needs at least one [[case]] that is not large");
        }
        assignment.cases.insert(assignment.cases.end(), cases.begin(), cases.end());
    }
}

}  // namespace

double SpeedMarks::share_for(double ratio) const {
    return std::clamp(std::log(zero_at / ratio) / std::log(zero_at / full_at), 0.0, 1.0);
}

std::string Assignment::extension() const {
    for (const Technology* technology : technologies) {
        if (!technology->extension().empty()) {
            return technology->extension();
        }
    }
    return ".cpp";
}

fs::path Assignment::rung(const std::string& rung_name) const {
    if (std::ranges::count(ladder, rung_name) == 0) {
        throw InputError(fmt::format("{} has no rung named '{}'. Use one of: {}.", name,
                                     printable(rung_name), fmt::join(ladder, ", ")));
    }
    return course_root / "reference" / name / (rung_name + extension());
}

bool Assignment::has_rung(const std::string& rung_name) const {
    return ::access(rung(rung_name).c_str(), R_OK) == 0;
}

double Assignment::correctness_points() const {
    double points = 0;
    for (const Stage& stage : stages) {
        points += stage.points;
    }
    return points;
}

double Assignment::speed_points_for(double weight) const {
    double total = 0;
    for (const TimedCase& one : timed) {
        total += one.weight;
    }
    for (const Scaling& one : scalings) {
        total += one.weight;
    }
    return speed.points * weight / total;
}

bool Assignment::marks_case_by_case(const std::string& stage) const {
    return std::ranges::any_of(cases,
                               [&](const Case& one) { return one.stage == stage && one.weight; });
}

bool Assignment::use(const std::vector<std::string>& names, const Catalogue& catalogue) {
    uses = names;
    technologies = catalogue;
    std::erase_if(technologies, [&](const Technology* technology) {
        return std::ranges::find_first_of(names, technology->names()) == names.end();
    });
    return std::ranges::all_of(names, [known = names_in(catalogue)](const std::string& one) {
        return std::ranges::count(known, one) > 0;
    });
}

Assignment load_assignment(const fs::path& course_root, const std::string& name,
                           const Catalogue& catalogue) {
    Assignment assignment;
    assignment.name = name;
    assignment.course_root = course_root;

    const TomlTable file(assignment.folder() / "assignment.toml");
    file.require_format(newest_format);
    file.allow_only({"format", "title", "summary", "order", "uses", "ladder", "build", "limits",
                     "speed", "stage", "case", "timed", "scaling", "bench", "peer"});
    assignment.title = file.text("title");
    assignment.summary = file.text("summary", "");
    assignment.order = static_cast<int>(file.integer("order", 1000, 0, 1000));
    if (!assignment.use(file.texts("uses"), catalogue)) {
        file.refuse("uses", fmt::format("may hold only {}", fmt::join(names_in(catalogue), ", ")));
    }
    assignment.ladder = file.texts("ladder");
    if (std::ranges::count(assignment.ladder, "baseline") == 0) {
        file.refuse("ladder", "must list the rungs, \"baseline\" among them");
    }
    read_build(file.table("build"), assignment);
    assignment.limits = read_limits(file.table("limits"));

    RecipeReader reader(assignment);
    read_stages(file, reader, assignment);
    for (const TomlTable& table : file.tables("timed")) {
        assignment.timed.push_back(
            {reader.read(table, "timed", {"weight", "sample"}), table.positive("weight", 1)});
    }
    for (const TomlTable& table : file.tables("scaling")) {
        assignment.scalings.push_back(read_scaling(table, reader, assignment));
    }
    if (file.has("speed") == assignment.timed.empty()) {
        file.refuse("speed", "and [[timed]] go together. Give both or neither");
    }
    if (file.has("speed")) {
        assignment.speed = read_speed(file.table("speed"), assignment.ladder);
    }
    for (const TomlTable& table : file.tables("bench")) {
        assignment.benchmarks.push_back(read_benchmark(table, reader, assignment));
    }
    for (const TomlTable& table : file.tables("peer")) {
        assignment.peers.push_back(read_peer(table, reader, assignment));
    }
    assignment.version = version_of(version_parts(assignment));
    return assignment;
}

}  // namespace strand
