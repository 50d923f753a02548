// A person's own work, and the leaderboard.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "grader/apps/server/pages/pages.hpp"
#include "grader/apps/server/pages/parts.hpp"
#include "grader/core/report/json.hpp"

namespace strand::server {
namespace {

constexpr int most_reports_listed = 1000;
constexpr std::size_t reports_in_sight = 15;
constexpr std::size_t most_leaders = 50;

Response with_cookie(const Call& call, const std::string& session) {
    constexpr auto seconds_kept = static_cast<int>(30 * day_seconds);
    Response response = redirect_to("/");
    response.headers["Set-Cookie"] = fmt::format(
        "{}={}; Path=/; Max-Age={}; HttpOnly; SameSite=Lax{}", session_cookie, session,
        session.empty() ? 0 : seconds_kept, call.request.is_encrypted ? "; Secure" : "");
    return response;
}

Markup own_hand_ins(const Call& call) {
    std::vector<std::vector<Markup>> rows;
    std::set<std::string> seen;
    for (const Version& version : call.store.versions_of(call.person.number, true, 100)) {
        rows.push_back({link_to("/versions/", version.number, std::to_string(version.number)),
                        Markup(version.assignment),
                        Markup(seen.insert(version.assignment).second ? "yes" : "no"),
                        time_cell(call, version.time), Markup(version.sha256.substr(0, 10))});
    }
    return heading("Hand-ins") +
           (rows.empty()
                ? html_notes({"You have handed nothing in here. `make submit REMOTE=1` does."})
                : table_of({"receipt", "assignment", "counts", "time", "SHA-256"}, rows));
}

Markup own_reports(const Call& call, std::span<const Entry> entries) {
    std::vector<std::vector<Markup>> rows;
    for (const Entry& entry : entries) {
        rows.push_back({Markup(entry.assignment), outcome_cell(entry), marks_cell(entry),
                        Markup(entry.ratio ? ratio_text(*entry.ratio) : ""),
                        time_cell(call, entry.time),
                        link_to("/versions/", entry.version, kind_of(entry))});
    }
    return table_of({"assignment", "report", "marks", "ratio", "time", "code"}, rows);
}

Markup leaders_of(const Call& call, const Assignment& assignment) {
    const std::vector<Speed> leaders = call.queue.leaders(assignment);
    std::vector<std::vector<Markup>> rows;
    for (std::size_t place = 0; place < leaders.size(); ++place) {
        const auto& [alias, ratio] = leaders[place];
        if (const bool is_own = alias == call.person.alias; is_own || place < most_leaders) {
            rows.push_back({Markup(std::to_string(place + 1)), Markup(ratio_text(ratio)),
                            is_own ? html_badge(alias + " (you)", Verdict::pass) : Markup(alias)});
        }
    }
    return rows.empty() ? Markup()
                        : heading(assignment.name) + table_of({"place", "ratio", "alias"}, rows);
}

}  // namespace

Response show_home(const Call& call) {
    if (call.person.number == 0) {
        return login_page(call.syllabus.settings.name, "", ok);
    }
    const std::vector<Entry> entries =
        call.queue.entries_of(call.person.number, most_reports_listed);
    const std::size_t recent = std::min(entries.size(), reports_in_sight);
    const Markup reports = render(
        "<h2>Reports</h2>{{{recent.html}}}{{#older}}<details><summary>Older reports</summary>"
        "{{{older.html}}}</details>{{/older}}\n",
        {{"recent", entries.empty()
                        ? html_notes({"There are none yet. `make check REMOTE=1` asks for one."})
                        : own_reports(call, std::span(entries).first(recent))},
         {"older", own_reports(call, std::span(entries).subspan(recent))}});
    return page_of(
        call, call.person.name.empty() ? call.person.id : call.person.name,
        fmt::format("{} of {} checks used in the last 24 hours",
                    call.queue.checks_today(call.person.number), call.syllabus.daily_checks),
        speed_charts(call, entries) + own_hand_ins(call) + reports);
}

Response log_in(const Call& call) {
    const std::optional<Person> person =
        call.store.person_with_token(std::string(trim(call.request.form_field("token"))));
    if (!person) {
        return login_page(call.syllabus.settings.name,
                          "The server does not know this token. It may be mistyped, or have been "
                          "replaced. Ask the staff for a new one.",
                          unauthorized);
    }
    return with_cookie(call, call.store.open_session(person->number));
}

Response log_out(const Call& call) {
    if (call.request.cookies.contains(session_cookie)) {
        call.store.close_session(call.request.cookies.at(session_cookie));
    }
    return with_cookie(call, "");
}

Response show_report(const Call& call) {
    const Entry entry = call.subject_job();
    const std::optional<Report> report =
        report_from_json(call.queue.outcome_of(entry.number).report);
    if (!report) {
        return page_of(call, entry.assignment, "",
                       html_notes({"This job has no report. It is " + name_of(entry.state) + "."}));
    }
    const Markup origin = render(
        "<p class=\"aside\">From {{{time.html}}}, without the hidden cases. {{{code.html}}}</p>\n",
        {{"time", time_cell(call, entry.time)},
         {"code",
          entry.version != 0 ? link_to("/versions/", entry.version, "See the code") : Markup()}});
    return html_response(to_html(*report, navigation(call) + origin));
}

Response show_leaderboard(const Call& call) {
    Markup boards;
    for (const Offer& offer : call.syllabus.offers) {
        boards += leaders_of(call, offer.assignment);
    }
    const bool is_listed = !call.person.alias.empty();
    const Markup standing = html_notes(
        {is_listed
             ? "You are on it as `" + call.person.alias + "`. Only the staff can tell who that is."
             : "You are not on it. If you join, you get an alias, and can leave at any time."});
    return page_of(
        call, "Leaderboard",
        "Time over the target's, in everyone's best check that passed and raised no doubt. No "
        "marks depend on it.",
        standing +
            button(call, "/leaderboard", is_listed ? "Leave" : "Join", "listed",
                   is_listed ? "no" : "yes") +
            (boards.empty() ? html_notes({"Nobody who has joined has a time yet."}) : boards));
}

Response set_listed(const Call& call) {
    if (const bool is_listed = call.request.form_field("listed") == "yes";
        is_listed == call.person.alias.empty()) {
        call.store.set_listed(call.person.number, is_listed);
    }
    return redirect_to("/leaderboard");
}

}  // namespace strand::server
