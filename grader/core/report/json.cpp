#include "grader/core/report/json.hpp"

#include "grader/core/report/keys.hpp"
#include "grader/support/errors.hpp"

namespace strand {

constexpr int report_format = 1;

template <>
struct Conversion<Verdict> {
    static void to_json(StoredJson& json, Verdict verdict) { json = name_of(verdict); }
    static void from_json(const StoredJson& json, Verdict& verdict) {
        verdict = verdict_named(json.get<std::string>()).value_or(Verdict::grader_error);
    }
};

template <>
struct Conversion<Exhibit> {
    static void to_json(StoredJson& json, const Exhibit& exhibit) {
        json = StoredJson::parse(exhibit.json);
    }
    static void from_json(const StoredJson& json, Exhibit& exhibit) { exhibit = {json.dump()}; }
};

STRAND_KEYS_OF(Behaviour, name, workers, thread_seconds, rank_bytes)
STRAND_KEYS_OF(Effort, seconds, seconds_apart, amount, unit, workers, counters)
STRAND_KEYS_OF(Example, input, message, replay)
STRAND_KEYS_OF(Limit, name, seconds, amount, unit)
STRAND_KEYS_OF(SpeedBand, full_at, zero_at)
STRAND_KEYS_OF(SweepPoint, key, value)

void keys_of(const Keys& key, StageResult& stage) {
    key("name", stage.name);
    key("title", stage.title);
    key.marks("score", stage.score);
    key.marks("max_score", stage.max_score);
}

void keys_of(const Keys& key, CaseResult& result) {
    key("name", result.name);
    key("verdict", result.verdict);
    key("message", result.message);
    key("stage", result.stage);
    key("about", result.about);
    key("hidden", result.hidden);
    key("printed", result.printed);
    key.if_set("example", result.example);
}

void keys_of(const Keys& key, Timing& timing) {
    key("name", timing.name);
    key("seconds", timing.seconds);
    key("reference_seconds", timing.reference_seconds);
    key("ratio", timing.ratio);
    key("ratio_low", timing.ratio_low);
    key("ratio_high", timing.ratio_high);
    key("serial_seconds", timing.serial_seconds);
    key("repeats", timing.repeats);
    key("noisy", timing.noisy);
    key.marks("score", timing.score);
    key.marks("max_score", timing.max_score);
    keys_of(key, static_cast<Effort&>(timing));
}

void keys_of(const Keys& key, Measurement& row) {
    key("name", row.name);
    key("solution", row.solution);
    key("peak_memory_bytes", row.peak_memory_bytes);
    key.if_stored("about", row.about);
    key.if_stored("runs", row.runs);
    key.if_stored("peer", row.is_peer);
    key.if_stored("bounds", row.bounds);
    keys_of(key, static_cast<Effort&>(row));
    key.if_set("sweep", row.sweep);
}

void keys_of(const Keys& key, Provenance& provenance) {
    key("solution", provenance.solution);
    key("sha256", provenance.sha256);
    key("seed", provenance.seed);
    key("strand", provenance.strand);
    key("compiler", provenance.compiler);
    key("machine", provenance.machine);
    key("isolation", provenance.isolation);
    key.if_stored("command", provenance.command);
    key.if_stored("checks", provenance.checks);
    key.if_stored("accept_without", provenance.accept_without);
}

void keys_of(const Keys& key, Report& report) {
    key("assignment", report.assignment);
    key("backend", report.backend);
    key("verdict", report.verdict);
    if (report.score) {
        key.marks("score", *report.score);
    } else {
        key("score", report.score);
    }
    key.marks("max_score", report.max_score);
    key.if_stored("title", report.title);
    key("target", report.target);
    key.if_stored("speed_band", report.speed_band);
    key("stages", report.stages);
    key("cases", report.cases);
    key("timings", report.timings);
    key("benchmarks", report.benchmarks);
    key.if_stored("limits", report.limits);
    key.if_stored("behaviours", report.behaviours);
    key.if_stored("profiles", report.profiles);
    key("warnings", report.warnings);
    key("counts", report.counts);
    key("notes", report.notes);
    key("flags", report.flags);
    key("provenance", report.provenance);
}

std::string to_json_text(const Report& report) {
    StoredJson json = {{"format", report_format}};
    json.update(StoredJson(report));
    return json.dump(2, ' ', false, StoredJson::error_handler_t::replace) + "\n";
}

std::optional<Report> report_from_json(std::string_view text, std::string_view origin) {
    try {
        const StoredJson json = StoredJson::parse(text);
        if (const int found = json.at("format"); found > report_format) {
            throw InputError(std::string(origin) + " has format " + std::to_string(found) +
                             ", which is newer than this Strand's " +
                             std::to_string(report_format) + ". Update Strand.");
        }
        return json.at("format") == report_format ? std::optional(json.get<Report>())
                                                  : std::nullopt;
    } catch (const StoredJson::exception&) {
        return std::nullopt;
    }
}

std::string as_utf8(const std::string& bytes) {
    return StoredJson::parse(
        StoredJson(bytes).dump(-1, ' ', false, StoredJson::error_handler_t::replace));
}

}  // namespace strand
