#include "grader/apps/server/queue.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "grader/core/check/marks.hpp"
#include "grader/core/report/json.hpp"
#include "grader/support/sha256.hpp"

namespace strand::server {
namespace {

constexpr std::array<std::string_view, 6> state_names = {"waiting",  "running", "done",
                                                         "replaced", "refused", "failed"};

std::string as_lines(const std::vector<std::string>& names) {
    return fmt::to_string(fmt::join(names, "\n"));
}

std::vector<std::string> from_lines(const std::string& text) {
    const std::vector<std::string_view> lines = split(text, '\n');
    return {lines.begin(), lines.end()};
}

/// Each person has keys of their own, or a quick answer would tell that another sent the same code.
std::string key_of(Number person, const Offer& offer, const std::string& solution,
                   const Wish& wish) {
    return sha256(fmt::format("{} {} {} {} {} {} {} {} {}", person, offer.assignment.name,
                              offer.conditions, solution, wish.is_bench, wish.is_timed,
                              wish.backend, wish.cases, wish.rungs));
}

std::string stage_reached(const Report& report) {
    if (const CaseResult* failure = report.first_failure()) {
        return failure->stage;
    }
    return report.score < report.max_score ? speed_stage : finished_stage;
}

std::optional<double> mean_ratio(const Report& report) {
    if (report.timings.empty() || !report.score || !is_correct(report)) {
        return std::nullopt;
    }
    double logarithms = 0;
    int count = 0;
    for (const Timing& timing : report.timings) {
        // A scaling is a ratio of ratios, and has no case of its own.
        if (std::ranges::count(report.cases, "timed/" + timing.name, &CaseResult::name) > 0) {
            logarithms += std::log(timing.ratio);
            ++count;
        }
    }
    return std::exp(logarithms / count);
}

}  // namespace

std::string name_of(State state) {
    return std::string(state_names.at(static_cast<std::size_t>(state)));
}

std::vector<Entry> Queue::entries_where(const std::string& condition, const Values& values) {
    std::vector<Entry> found;
    for (const Values& row : database_.query(
             "SELECT number, person, version, rung, assignment, is_bench, is_timed, backend, "
             "cases, rungs, is_background, state, attempts, place, time, began, message, verdict, "
             "score, max_score, ratio FROM jobs WHERE " +
                 condition,
             values)) {
        const auto state = std::ranges::find(state_names, row[11].text()) - state_names.begin();
        found.push_back({.number = row[0].integer(),
                         .person = row[1].integer(),
                         .version = row[2].integer(),
                         .rung = row[3].text(),
                         .assignment = row[4].text(),
                         .wish = {row[5].flag(), row[6].flag(), row[7].text(),
                                  from_lines(row[8].text()), from_lines(row[9].text())},
                         .is_background = row[10].flag(),
                         .state = static_cast<State>(state),
                         .attempts = static_cast<int>(row[12].integer()),
                         .place = row[13].text(),
                         .time = row[14].real(),
                         .began = row[15].real(),
                         .message = row[16].text(),
                         .verdict = row[17].text(),
                         .score = row[18].real_if_any(),
                         .max_score = row[19].real(),
                         .ratio = row[20].real_if_any()});
    }
    return found;
}

Number Queue::add(const Offer& offer, const Entry& entry, const std::string& key) {
    const Wish& wish = entry.wish;
    return database_
        .one(
            "INSERT INTO jobs (person, version, rung, assignment, edition, is_bench, is_timed, "
            "backend, cases, rungs, key, is_background, time, turn) "
            "VALUES (nullif(?1, 0), nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, "
            "coalesce((SELECT served FROM people WHERE number = ?1), 0)) RETURNING number",
            {entry.person, entry.version, entry.rung, offer.assignment.name,
             offer.assignment.version, wish.is_bench, wish.is_timed, wish.backend,
             as_lines(wish.cases), as_lines(wish.rungs), key, entry.is_background, now()})
        .integer();
}

void Queue::drop_older(const Entry& entry) {
    // In the background, each assignment has a place of its own.
    database_.query(
        "UPDATE jobs SET state = 'replaced' WHERE person = ?1 AND +state = 'waiting' "
        "AND is_background = ?2 AND (NOT ?2 OR assignment = ?3) AND number < "
        "(SELECT max(number) FROM jobs WHERE person = ?1 AND +state = 'waiting' "
        "AND is_background = ?2 AND (NOT ?2 OR assignment = ?3))",
        {entry.person, entry.is_background, entry.assignment});
}

std::optional<Entry> Queue::find(Number person, const Offer& offer, const Upload& upload,
                                 const Wish& wish) {
    return first_of(entries_where(
        "key = ? AND (+state = 'done' OR (+state IN ('waiting', 'running') AND NOT is_background)) "
        "ORDER BY state = 'done' DESC LIMIT 1",
        {key_of(person, offer, upload.sha256() + upload.main, wish)}));
}

Entry Queue::ask(Number person, const Offer& offer, const Upload& upload, const Wish& wish,
                 int daily_checks) {
    Entry asked;
    database_.transaction([&] {
        if (const std::optional<Entry> same = find(person, offer, upload, wish)) {
            asked = *same;
            return;
        }
        asked.person = person;
        asked.version = store_.keep(person, upload, false).number;
        asked.assignment = offer.assignment.name;
        asked.wish = wish;
        asked.number =
            add(offer, asked, key_of(person, offer, upload.sha256() + upload.main, wish));
        drop_older(asked);
        if (checks_today(person) > daily_checks) {
            throw OverQuota(fmt::format(
                "you have had {} in 24 hours, which is the limit. You can still hand in, check on "
                "your own machine, and get the report of any code that was checked before.",
                counted(daily_checks, "check")));
        }
    });
    return asked;
}

int Queue::checks_today(Number person) {
    return static_cast<int>(
        database_
            .one("SELECT count(*) FROM jobs WHERE person = ? AND time > ? AND NOT is_background "
                 "AND +state IN ('waiting', 'running', 'done')",
                 {person, now() - day_seconds})
            .integer());
}

bool Queue::is_answered(const std::string& key) {
    return database_
        .one("SELECT 1 FROM jobs WHERE key = ? AND +state IN ('waiting', 'running', 'done')", {key})
        .flag();
}

void Queue::check_later(const Offer& offer, const Version& version) {
    Entry later;
    later.person = version.person;
    later.version = version.number;
    later.assignment = offer.assignment.name;
    later.wish.backend = offer.backend;
    later.is_background = true;
    const std::string key = key_of(later.person, offer, version.sha256 + version.main, later.wish);
    database_.transaction([&] {
        if (!is_answered(key)) {
            add(offer, later, key);
            drop_older(later);
        }
    });
}

void Queue::time_rungs_later(const Offer& offer) {
    Entry later;
    later.wish.backend = offer.backend;
    later.is_background = true;
    database_.transaction([&] {
        for (const std::string& rung : offer.assignment.ladder) {
            later.rung = rung;
            const std::string key = key_of(0, offer, rung, later.wish);
            if (rung != offer.assignment.speed.target && offer.assignment.has_rung(rung) &&
                !database_.one("SELECT 1 FROM jobs WHERE key = ?", {key}).flag()) {
                add(offer, later, key);
            }
        }
    });
}

bool Queue::has_foreground() {
    return database_
        .one(
            "SELECT 1 FROM jobs WHERE state IN ('waiting', 'running') AND is_background = 0 "
            "LIMIT 1")
        .flag();
}

std::optional<Entry> Queue::take(const std::string& place, bool has_card) {
    // Nobody has two jobs running at once.
    const auto next = [&] {
        return first_of(entries_where(
            "state = 'waiting' AND is_background = ? AND (? OR backend != 'gpu') AND "
            "(is_background OR person NOT IN "
            "(SELECT person FROM jobs WHERE state = 'running' AND is_background = 0)) "
            "ORDER BY turn, number LIMIT 1",
            {!has_foreground(), has_card}));
    };
    std::optional<Entry> taken;
    if (!next()) {
        return taken;
    }
    database_.transaction([&] {
        if (taken = next(); !taken) {
            return;
        }
        taken->began = now();
        database_.query("UPDATE jobs SET state = 'running', place = ?, began = ? WHERE number = ?",
                        {place, taken->began, taken->number});
        database_.query("UPDATE people SET served = ? WHERE number = ? AND NOT ?",
                        {taken->began, taken->person, taken->is_background});
    });
    return taken;
}

void Queue::put_back(const Entry& entry, bool counts_as_attempt) {
    database_.transaction([&] {
        database_.query(
            "UPDATE jobs SET state = 'waiting', attempts = attempts + ? WHERE number = ?",
            {counts_as_attempt, entry.number});
        drop_older(entry);
    });
}

void Queue::put_all_back() {
    for (const Entry& entry : entries_where("state = 'running'", {})) {
        put_back(entry, false);
    }
}

void Queue::finish(const Entry& entry, const Outcome& outcome) {
    const std::optional<Report> report = report_from_json(outcome.report);
    const State state = !outcome.refusal.empty()            ? State::refused
                        : report && outcome.trouble.empty() ? State::done
                                                            : State::failed;
    database_.transaction([&] {
        database_.query(
            "UPDATE jobs SET state = ?, ended = ?, message = ? WHERE number = ?",
            {name_of(state), now(), state == State::refused ? outcome.refusal : outcome.trouble,
             entry.number});
        if (!report) {
            return;
        }
        const bool is_whole = state == State::done && entry.wish.is_whole_check();
        database_.query(
            "UPDATE jobs SET verdict = ?, score = ?, max_score = ?, stage = ?, ratio = ?, "
            "is_doubted = ? WHERE number = ?",
            {std::string(name_of(report->verdict)), report->score, report->max_score,
             is_whole ? Value(stage_reached(*report)) : Value(),
             is_whole ? Value(mean_ratio(*report)) : Value(),
             std::ranges::count(report->flags, FlagKind::unearned, &Flag::kind) > 0, entry.number});
        database_.query("INSERT OR REPLACE INTO reports VALUES (?, ?, CAST(? AS BLOB))",
                        {entry.number, outcome.report, outcome.saved_case});
    });
}

std::optional<Entry> Queue::entry(Number number) {
    return first_of(entries_where("number = ?", {number}));
}

int Queue::place_in_line(const Entry& entry) {
    return static_cast<int>(
        database_
            .one("SELECT count(*) FROM jobs WHERE state = 'waiting' AND is_background = ? AND "
                 "(turn, number) <= (SELECT turn, number FROM jobs WHERE number = ?)",
                 {entry.is_background, entry.number})
            .integer());
}

Outcome Queue::outcome_of(Number job) {
    const auto rows = database_.query("SELECT json, saved_case FROM reports WHERE job = ?", {job});
    return rows.empty() ? Outcome() : Outcome{rows[0][0].text(), rows[0][1].text()};
}

std::vector<Entry> Queue::entries_of(Number person, int most) {
    return entries_where("person = ? AND +state != 'replaced' ORDER BY time DESC LIMIT ?",
                         {person, most});
}

std::vector<Entry> Queue::entries_in(State state, int most) {
    return entries_where(state == State::waiting
                             ? "state = ? ORDER BY is_background, turn, number LIMIT ?"
                             : "state = ? ORDER BY time DESC LIMIT ?",
                         {name_of(state), most});
}

int Queue::count(State state, bool is_background) {
    return static_cast<int>(
        database_
            .one("SELECT count(*) FROM jobs WHERE state = ? AND is_background = ?",
                 {name_of(state), is_background})
            .integer());
}

std::vector<Standing> Queue::standings(const std::string& assignment, int most, RosterPart part) {
    const std::string each_stage =
        "SELECT person, stage, count(*) AS checks, min(time) AS since, "
        "max(version << 32 | number) AS recency FROM jobs INDEXED BY stages "
        "WHERE assignment = ? AND stage IS NOT NULL AND person IN "
        "(SELECT number FROM people WHERE NOT is_staff ORDER BY id LIMIT ? OFFSET ?) "
        "GROUP BY person, stage";
    // Beside max(), SQLite gives the other columns of the row that has the maximum.
    const std::string latest = "SELECT *, max(recency) FROM (" + each_stage + ") GROUP BY person";
    const std::string ranked =
        "SELECT *, count(*) OVER (PARTITION BY stage) AS students, "
        "row_number() OVER (PARTITION BY stage ORDER BY checks DESC, since) AS rank FROM (" +
        latest + ")";
    std::vector<Standing> found;
    for (const Values& row :
         database_.query("SELECT person, id, name, stage, checks, since, students FROM (" + ranked +
                             ") JOIN people ON number = person WHERE rank <= ? ORDER BY rank",
                         {assignment, part.count, part.first, most})) {
        found.push_back({{row[0].integer(), row[1].text(), row[2].text()},
                         row[3].text(),
                         static_cast<int>(row[4].integer()),
                         row[5].real(),
                         static_cast<int>(row[6].integer())});
    }
    return found;
}

std::vector<Speed> Queue::speeds(const std::string& sql, const Assignment& assignment) {
    std::vector<Speed> found;
    for (const Values& row : database_.query(sql, {assignment.version, assignment.name})) {
        found.push_back({row[0].text(), row[1].real()});
    }
    return found;
}

std::vector<Speed> Queue::leaders(const Assignment& assignment) {
    return speeds(
        "SELECT alias, min(ratio) FROM jobs INDEXED BY ratios JOIN people ON person = "
        "people.number "
        "WHERE edition = ? AND assignment = ? AND ratio IS NOT NULL AND NOT is_doubted "
        "AND alias IS NOT NULL AND token_sha256 IS NOT NULL GROUP BY person ORDER BY 2",
        assignment);
}

std::vector<Speed> Queue::rung_speeds(const Assignment& assignment) {
    std::vector<Speed> found = speeds(
        "SELECT rung, avg(ratio) FROM jobs INDEXED BY ratios WHERE edition = ? AND assignment = ? "
        "AND ratio IS NOT NULL AND person IS NULL GROUP BY rung",
        assignment);
    found.push_back({assignment.speed.target, 1});
    std::ranges::sort(found, std::greater(), &Speed::ratio);
    return found;
}

}  // namespace strand::server
