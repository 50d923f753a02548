#include "grader/core/report/json.hpp"

#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "grader/support/errors.hpp"

namespace strand {
namespace {

using Json = nlohmann::ordered_json;

constexpr int format = 1;

template <class T>
Json json_of(const std::vector<T>& items);
template <class T>
void read(const Json& json, std::vector<T>& items);

/// Whole marks are written as integers.
Json marks(double score) {
    return score == std::round(score) ? Json(std::llround(score)) : Json(score);
}

Json json_of(const StageResult& stage) {
    return {{"name", stage.name},
            {"title", stage.title},
            {"score", marks(stage.score)},
            {"max_score", marks(stage.max_score)}};
}

Json json_of(const CaseResult& result) {
    Json json = {{"name", result.name},       {"verdict", name_of(result.verdict)},
                 {"message", result.message}, {"stage", result.stage},
                 {"about", result.about},     {"hidden", result.hidden},
                 {"printed", result.printed}};
    if (result.example) {
        json["example"] = {{"input", result.example->input},
                           {"message", result.example->message},
                           {"replay", result.example->replay}};
    }
    return json;
}

Json with_effort(Json json, const Effort& effort) {
    json["seconds"] = effort.seconds;
    json["seconds_apart"] = effort.seconds_apart;
    json["amount"] = effort.amount;
    json["unit"] = effort.unit;
    json["workers"] = effort.workers;
    json["counters"] = effort.counters;
    return json;
}

Json json_of(const Timing& timing) {
    return with_effort({{"name", timing.name},
                        {"seconds", timing.seconds},
                        {"reference_seconds", timing.reference_seconds},
                        {"ratio", timing.ratio},
                        {"ratio_low", timing.ratio_low},
                        {"ratio_high", timing.ratio_high},
                        {"serial_seconds", timing.serial_seconds},
                        {"repeats", timing.repeats},
                        {"noisy", timing.noisy},
                        {"score", marks(timing.score)},
                        {"max_score", marks(timing.max_score)}},
                       timing);
}

Json json_of(const Measurement& row) {
    Json json = with_effort({{"name", row.name},
                             {"solution", row.solution},
                             {"peak_memory_bytes", row.peak_memory_bytes},
                             {"about", row.about},
                             {"runs", row.runs},
                             {"peer", row.is_peer},
                             {"bounds", row.bounds}},
                            row);
    if (row.sweep) {
        json["sweep"] = {{"key", row.sweep->key}, {"value", row.sweep->value}};
    }
    return json;
}

Json json_of(const Limit& limit) {
    return {{"name", limit.name},
            {"seconds", limit.seconds},
            {"amount", limit.amount},
            {"unit", limit.unit}};
}

Json json_of(const Behaviour& behaviour) {
    return {{"name", behaviour.name},
            {"workers", behaviour.workers},
            {"thread_seconds", behaviour.thread_seconds},
            {"rank_bytes", behaviour.rank_bytes}};
}

Json with_costs(Json json, const sim::Costs& costs) {
    for (const auto& [key, kind] : sim::kinds_of_traffic) {
        json[key] = {{"requests", (costs.*kind).requests},
                     {"units", (costs.*kind).units},
                     {"ideal_units", (costs.*kind).ideal_units}};
    }
    return json;
}

Json json_of(const sim::KernelCosts& kernel) {
    return with_costs({{"name", kernel.name}, {"launches", kernel.launches}}, kernel.costs);
}

Json json_of(const Listing& listing) {
    Json lines = Json::array();
    for (const auto& [line, costs] : listing.lines) {
        lines.push_back(with_costs({{"line", line}}, costs));
    }
    return {{"file", listing.file}, {"text", listing.text}, {"lines", lines}};
}

Json json_of(const DeviceCounts& counts) {
    return {{"kernels", json_of(counts.kernels)},
            {"bytes_to_device", counts.bytes_to_device},
            {"bytes_to_host", counts.bytes_to_host}};
}

Json json_of(const Profile& profile) {
    return {{"name", profile.name},
            {"own", json_of(profile.own)},
            {"reference", profile.reference ? json_of(*profile.reference) : Json()},
            {"listings", json_of(profile.listings)}};
}

Json json_of(const Provenance& provenance) {
    return {{"solution", provenance.solution},   {"sha256", provenance.sha256},
            {"seed", provenance.seed},           {"strand", provenance.strand},
            {"compiler", provenance.compiler},   {"machine", provenance.machine},
            {"isolation", provenance.isolation}, {"command", provenance.command}};
}

template <class T>
Json json_of(const std::vector<T>& items) {
    Json array = Json::array();
    for (const T& item : items) {
        array.push_back(json_of(item));
    }
    return array;
}

Verdict verdict_in(const Json& json) {
    return verdict_named(json.at("verdict").get<std::string>()).value_or(Verdict::grader_error);
}

/// JSON has no infinity, so one that was written comes back as null.
double real(const Json& json) {
    return json.is_null() ? std::numeric_limits<double>::infinity() : json.get<double>();
}

void read(const Json& json, double& number) {
    number = real(json);
}

void read(const Json& json, StageResult& stage) {
    stage = {json.at("name"), json.at("title"), json.at("score"), json.at("max_score")};
}

void read(const Json& json, CaseResult& result) {
    result = {json.at("name"),  json.at("stage"),   verdict_in(json), json.at("message"),
              json.at("about"), json.at("printed"), json.at("hidden")};
    if (const auto example = json.find("example"); example != json.end()) {
        result.example = {example->at("input"), example->at("message"), example->at("replay")};
    }
}

void read_effort(const Json& json, Effort& effort) {
    effort.seconds = real(json.at("seconds"));
    effort.amount = real(json.at("amount"));
    effort.unit = json.at("unit");
    effort.workers = json.at("workers");
    for (const auto& item : json.at("seconds_apart").items()) {
        effort.seconds_apart[item.key()] = real(item.value());
    }
    for (const auto& item : json.at("counters").items()) {
        read(item.value(), effort.counters[item.key()]);
    }
}

void read(const Json& json, Timing& timing) {
    read_effort(json, timing);
    timing.name = json.at("name");
    timing.reference_seconds = real(json.at("reference_seconds"));
    timing.serial_seconds = real(json.at("serial_seconds"));
    timing.ratio = real(json.at("ratio"));
    timing.ratio_low = real(json.at("ratio_low"));
    timing.ratio_high = real(json.at("ratio_high"));
    timing.repeats = json.at("repeats");
    timing.noisy = json.at("noisy");
    timing.score = json.at("score");
    timing.max_score = json.at("max_score");
}

void read(const Json& json, Measurement& row) {
    read_effort(json, row);
    row.name = json.at("name");
    row.solution = json.at("solution");
    row.peak_memory_bytes = json.at("peak_memory_bytes");
    if (const auto sweep = json.find("sweep"); sweep != json.end()) {
        row.sweep = {sweep->at("key"), sweep->at("value")};
    }
    row.about = json.value("about", "");
    row.runs = json.value("runs", 0);
    row.is_peer = json.value("peer", false);
    row.bounds = json.value("bounds", row.bounds);
}

void read(const Json& json, Limit& limit) {
    limit.name = json.at("name");
    limit.seconds = real(json.at("seconds"));
    limit.amount = real(json.at("amount"));
    limit.unit = json.at("unit");
}

void read(const Json& json, Behaviour& behaviour) {
    behaviour.name = json.at("name");
    behaviour.workers = json.at("workers");
    read(json.at("thread_seconds"), behaviour.thread_seconds);
    read(json.at("rank_bytes"), behaviour.rank_bytes);
}

void read(const Json& json, sim::Costs& costs) {
    for (const auto& [key, kind] : sim::kinds_of_traffic) {
        const Json& traffic = json.at(key);
        costs.*kind = {traffic.at("requests"), traffic.at("units"), traffic.at("ideal_units")};
    }
}

void read(const Json& json, sim::KernelCosts& kernel) {
    kernel.name = json.at("name");
    kernel.launches = json.at("launches");
    read(json, kernel.costs);
}

void read(const Json& json, Listing& listing) {
    listing.file = json.at("file");
    listing.text = json.at("text");
    for (const Json& line : json.at("lines")) {
        read(line, listing.lines[line.at("line")]);
    }
}

void read(const Json& json, DeviceCounts& counts) {
    read(json.at("kernels"), counts.kernels);
    counts.bytes_to_device = json.at("bytes_to_device");
    counts.bytes_to_host = json.at("bytes_to_host");
}

void read(const Json& json, Profile& profile) {
    profile.name = json.at("name");
    read(json.at("own"), profile.own);
    if (!json.at("reference").is_null()) {
        read(json.at("reference"), profile.reference.emplace());
    }
    read(json.at("listings"), profile.listings);
}

void read(const Json& json, SpeedBand& band) {
    band = {json.at("full_at"), json.at("zero_at")};
}

void read(const Json& json, std::string& text) {
    text = json;
}

void read(const Json& json, Provenance& provenance) {
    provenance = {json.at("solution"),  json.at("sha256"),        json.at("seed"),
                  json.at("strand"),    json.at("compiler"),      json.at("machine"),
                  json.at("isolation"), json.value("command", "")};
}

template <class T>
void read(const Json& json, std::vector<T>& items) {
    for (const Json& item : json) {
        read(item, items.emplace_back());
    }
}

/// For keys that a stored report of this format may lack.
template <class T>
void read_if_present(const Json& json, const char* key, T& value) {
    if (json.contains(key)) {
        read(json.at(key), value);
    }
}

Report read_report(const Json& json) {
    Report report;
    report.assignment = json.at("assignment");
    report.backend = json.at("backend");
    report.target = json.at("target");
    report.verdict = verdict_in(json);
    if (!json.at("score").is_null()) {
        report.score = real(json.at("score"));
    }
    report.max_score = json.at("max_score");
    report.warnings = json.at("warnings");
    report.counts = json.at("counts");
    read(json.at("stages"), report.stages);
    read(json.at("cases"), report.cases);
    read(json.at("timings"), report.timings);
    read(json.at("benchmarks"), report.benchmarks);
    read(json.at("notes"), report.notes);
    read(json.at("flags"), report.flags);
    read(json.at("provenance"), report.provenance);
    read_if_present(json, "title", report.title);
    read_if_present(json, "speed_band", report.speed_band);
    read_if_present(json, "behaviours", report.behaviours);
    read_if_present(json, "limits", report.limits);
    read_if_present(json, "profiles", report.profiles);
    return report;
}

}  // namespace

std::string to_json_text(const Report& report) {
    const Json json = {
        {"format", format},
        {"assignment", report.assignment},
        {"backend", report.backend},
        {"verdict", name_of(report.verdict)},
        {"score", report.score ? marks(*report.score) : Json()},
        {"max_score", marks(report.max_score)},
        {"title", report.title},
        {"target", report.target},
        {"speed_band",
         {{"full_at", report.speed_band.full_at}, {"zero_at", report.speed_band.zero_at}}},
        {"stages", json_of(report.stages)},
        {"cases", json_of(report.cases)},
        {"timings", json_of(report.timings)},
        {"benchmarks", json_of(report.benchmarks)},
        {"limits", json_of(report.limits)},
        {"behaviours", json_of(report.behaviours)},
        {"profiles", json_of(report.profiles)},
        {"warnings", report.warnings},
        {"counts", report.counts},
        {"notes", report.notes},
        {"flags", report.flags},
        {"provenance", json_of(report.provenance)}};
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::optional<Report> report_from_json(std::string_view text, std::string_view origin) {
    try {
        const Json json = Json::parse(text);
        if (const int found = json.at("format"); found > format) {
            throw InputError(std::string(origin) + " has format " + std::to_string(found) +
                             ", which is newer than this Strand's " + std::to_string(format) +
                             ". Update Strand.");
        }
        return json.at("format") == format ? std::optional(read_report(json)) : std::nullopt;
    } catch (const Json::exception&) {
        return std::nullopt;
    }
}

std::string as_utf8(const std::string& bytes) {
    return Json::parse(Json(bytes).dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace strand
