#include "grader/core/report/json.hpp"

#include "grader/core/report/keys.hpp"
#include "grader/core/report/released_keys.hpp"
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

NLOHMANN_JSON_SERIALIZE_ENUM(FlagKind, {{FlagKind::other, "other"},
                                        {FlagKind::open, "open"},
                                        {FlagKind::unearned, "unearned"},
                                        {FlagKind::resembles, "resembles"},
                                        {FlagKind::standing, "standing"},
                                        {FlagKind::points, "points"},
                                        {FlagKind::hand_in, "hand-in"},
                                        {FlagKind::unchecked, "unchecked"},
                                        {FlagKind::noisy, "noisy"},
                                        {FlagKind::late, "late"},
                                        {FlagKind::unused, "unused"},
                                        {FlagKind::missing, "missing"}})

STRAND_KEYS_OF(Behaviour, name, workers, thread_seconds, rank_bytes)
STRAND_KEYS_OF(Effort, seconds, seconds_apart, amount, unit, workers, counters)
STRAND_KEYS_OF(EstimatedPart, name, place, bound, seconds, operations, bytes)
STRAND_KEYS_OF(Estimate, name, ratio, ratio_low, ratio_high, seconds, reference_seconds, score_low,
               score_high, max_score, parts, reference_parts)
STRAND_KEYS_OF(Outlook, device, operations_per_second, bytes_per_second, score_low, score_high,
               max_score, advice, bound)
STRAND_KEYS_OF(Example, input, message, replay)
STRAND_KEYS_OF(Limit, name, seconds, amount, unit)
STRAND_KEYS_OF(SpeedBand, full_at, zero_at)
STRAND_KEYS_OF(SweepPoint, key, value)
STRAND_KEYS_OF(Track, name, seconds, bytes, edges)

void keys_of(const Keys& key, StageResult& value) {
    STRAND_KEYS(name, title);
    key.marks("score", value.score);
    key.marks("max_score", value.max_score);
}

void keys_of(const Keys& key, CaseResult& value) {
    STRAND_KEYS(name, verdict, message, stage, about, hidden, printed);
    key.if_set("example", value.example);
}

void keys_of(const Keys& key, Timing& value) {
    STRAND_KEYS(name, seconds, reference_seconds, ratio, ratio_low, ratio_high, serial_seconds,
                repeats, noisy);
    key.marks("score", value.score);
    key.marks("max_score", value.max_score);
    keys_of(key, static_cast<Effort&>(value));
}

void keys_of(const Keys& key, Measurement& value) {
    STRAND_KEYS(name, solution, peak_memory_bytes);
    key.if_stored("about", value.about);
    key.if_stored("runs", value.runs);
    key.if_stored("peer", value.is_peer);
    key.if_stored("bounds", value.bounds);
    key.if_stored("tracks", value.tracks);
    keys_of(key, static_cast<Effort&>(value));
    key.if_set("sweep", value.sweep);
}

void keys_of(const Keys& key, Provenance& value) {
    STRAND_KEYS(solution, sha256, seed, strand, compiler, machine, isolation);
    key.if_stored("command", value.command);
    key.if_stored("checks", value.checks);
    key.if_stored("accept_without", value.accept_without);
    key.if_stored("version", value.version);
}

/// `flags` was released as a list of texts, so their kinds are a list of their own.
void keys_of_flags(const Keys& key, std::vector<Flag>& flags) {
    std::vector<std::string> texts = texts_of(flags);
    std::vector<FlagKind> kinds(flags.size());
    std::ranges::transform(flags, kinds.begin(), &Flag::kind);
    key("flags", texts);
    key.if_stored("flag_kinds", kinds);
    flags.clear();
    for (std::size_t i = 0; i < texts.size(); ++i) {
        flags.emplace_back(texts[i], i < kinds.size() ? kinds[i] : kind_of_released_flag(texts[i]));
    }
}

void keys_of(const Keys& key, Report& value) {
    STRAND_KEYS(assignment, backend, verdict);
    if (value.score) {
        key.marks("score", *value.score);
    } else {
        key("score", value.score);
    }
    key.marks("max_score", value.max_score);
    key.if_stored("title", value.title);
    STRAND_KEYS(target);
    key.if_stored("speed_band", value.speed_band);
    STRAND_KEYS(stages, cases, timings, benchmarks);
    key.if_set("outlook", value.outlook);
    if (value.outlook) {
        STRAND_KEYS(estimates);
    }
    key.if_stored("limits", value.limits);
    key.if_stored("behaviours", value.behaviours);
    key.if_stored("profiles", value.profiles);
    STRAND_KEYS(warnings, counts, notes);
    keys_of_flags(key, value.flags);
    STRAND_KEYS(provenance);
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
