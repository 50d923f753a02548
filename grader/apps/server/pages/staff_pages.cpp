// The queue, the cards, who is stuck where, and each person's record.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "grader/apps/server/log.hpp"
#include "grader/apps/server/pages/pages.hpp"
#include "grader/apps/server/pages/parts.hpp"

namespace strand::server {
namespace {

constexpr int most_jobs_listed = 25;
constexpr int most_failures_listed = 5;
constexpr int most_versions_listed = 3000;
constexpr int most_named_at_a_stage = 5;
constexpr int people_on_a_page = 200;

using Rows = std::vector<std::vector<Markup>>;

std::string label_of(const Person& person) {
    return person.name.empty() ? person.id : fmt::format("{} ({})", person.name, person.id);
}

Markup person_link(const Person& person) {
    return link_to("/staff/people/", person.number, label_of(person));
}

Markup owner_of(const Call& call, const Entry& entry) {
    const std::optional<Person> owner = call.store.person(entry.person);
    return owner ? person_link(*owner) : Markup("the rung " + entry.rung);
}

Markup places_part(const Call& call) {
    constexpr std::array states = {"being tried", "sound", "card set aside", "set aside"};
    Rows rows;
    for (const Place& place : call.scheduler.places()) {
        const Verdict tone = place.health == Place::Health::sound     ? Verdict::pass
                             : place.health == Place::Health::untried ? Verdict::skipped
                                                                      : Verdict::crash;
        rows.push_back(
            {Markup(place.name),
             html_badge(states.at(static_cast<std::size_t>(place.health)), tone),
             Markup(std::to_string(place.slots)), Markup(with_commas(place.jobs_done)),
             Markup(place.card_seconds > 0 ? format_seconds(place.card_seconds / place.jobs_done)
                                           : ""),
             Markup(excerpt(place.remark, 300))});
        for (const auto& [node, fault] : place.bad_nodes) {
            rows.push_back({Markup(node),
                            html_badge("set aside", Verdict::crash),
                            {},
                            {},
                            {},
                            Markup(excerpt(fault.second, 300))});
        }
    }
    std::vector<std::string> remarks;
    if (std::ranges::count(call.syllabus.offers, "sim", &Offer::backend) > 0) {
        remarks.emplace_back("There is no GPU to use, so CUDA runs in the simulator.");
    }
    if (!fs::exists(call.store.bundle())) {
        remarks.push_back(
            "`strand update` has nothing to fetch until you run `strand release --out " +
            call.store.bundle().string() + "`.");
    }
    return heading("Cards and machines") +
           table_of(
               {"place", "state", "jobs at once", "jobs since the start", "card held a job", ""},
               rows) +
           html_notes(remarks);
}

Markup queue_part(const Call& call) {
    Rows rows;
    for (const State state : {State::running, State::waiting}) {
        for (const Entry& entry : call.queue.entries_in(state, most_jobs_listed)) {
            const bool runs = state == State::running;
            rows.push_back({Markup(runs ? "on " + entry.place : "waiting"),
                            Markup(roughly(now() - (runs ? entry.began : entry.time))),
                            Markup(entry.assignment), Markup(kind_of(entry)),
                            owner_of(call, entry)});
        }
    }
    Rows failures;
    for (const Entry& entry : call.queue.entries_in(State::failed, most_failures_listed)) {
        failures.push_back({time_cell(call, entry.time), Markup(entry.assignment),
                            owner_of(call, entry), Markup(excerpt(entry.message, 400))});
    }
    const std::string summary = fmt::format(
        "Waiting: {} for students, and {} in the background. A job takes about {}.",
        counted(call.queue.count(State::waiting, false), "job"),
        call.queue.count(State::waiting, true), roughly(call.scheduler.usual_seconds()));
    return heading("Queue") + html_notes({summary}) +
           table_of({"state", "for", "assignment", "job", "whose"}, rows) +
           (failures.empty() ? Markup() : heading("The latest jobs that the server failed")) +
           table_of({"time", "assignment", "whose", "cause"}, failures);
}

/// In the order in which a student meets them, with their titles.
std::vector<std::pair<std::string, std::string>> stages_of(const Assignment& assignment) {
    std::vector<std::pair<std::string, std::string>> stages = {{build_stage, "does not build"}};
    for (const Stage& stage : assignment.stages) {
        stages.emplace_back(stage.name, stage.name);
    }
    stages.insert(stages.end(),
                  {{leak_stage, "leaks"}, {speed_stage, "speed"}, {finished_stage, "finished"}});
    return stages;
}

Markup stuck_line(const Standing& one) {
    return Markup::trusted("<div>") + person_link(one.student) +
           Markup(fmt::format(", {} in {}", counted(one.checks, "check"),
                              roughly(now() - one.since))) +
           Markup::trusted("</div>");
}

Markup assignment_part(const Call& call, const Assignment& assignment) {
    const std::vector<Standing> standings =
        call.queue.standings(assignment.name, most_named_at_a_stage);
    Rows rows;
    int students = 0;
    for (const auto& [stage, title] : stages_of(assignment)) {
        Markup names;
        int count = 0;
        for (const Standing& one : standings) {
            if (one.stage == stage) {
                count = one.students;
                names += stage == finished_stage ? Markup() : stuck_line(one);
            }
        }
        if (count > 0) {
            rows.push_back({Markup(title), Markup(with_commas(count)), names});
        }
        students += count;
    }
    const std::int64_t hand_ins = call.store.count_handed_in(assignment.name);
    return render(
               "<h3>{{name}}</h3><p class=\"aside\">Checked by {{checked}}, and handed in by "
               "{{handed}}.</p>\n",
               {{"name", assignment.name},
                {"checked", counted(students, "student")},
                {"handed", with_commas(hand_ins)}}) +
           table_of({"stage", "students", "those with the most checks there"}, rows) +
           (standings.empty() && hand_ins == 0
                ? Markup()
                : button(call, "/staff/regrade", "Check everyone's latest version again",
                         "assignment", assignment.name));
}

Person subject_person(const Call& call) {
    if (std::optional<Person> person = call.store.person(call.subject)) {
        return *person;
    }
    throw Refusal(not_found, "nobody has this number.");
}

}  // namespace

Response show_overview(const Call& call) {
    Markup body = queue_part(call) + places_part(call) + heading("Who is at which stage");
    for (const Offer& offer : call.syllabus.offers) {
        body += assignment_part(call, offer.assignment);
    }
    return page_of(call, "Staff", call.syllabus.settings.name, body);
}

Response show_roster(const Call& call) {
    const std::int64_t everybody = call.store.count_people();
    const std::int64_t pages = (everybody + people_on_a_page - 1) / people_on_a_page;
    if (call.subject < 1 || call.subject > pages) {
        throw Refusal(not_found, "the list of people has no page with this number.");
    }
    const RosterPart part = {(call.subject - 1) * people_on_a_page, people_on_a_page};
    const std::vector<Person> people = call.store.people(part);
    std::vector<std::string> header = {"who"};
    Rows rows;
    rows.reserve(people.size());
    for (const Person& person : people) {
        rows.push_back({person_link(person) + Markup(person.is_staff ? ", staff" : "") +
                        Markup(person.has_token ? "" : ", revoked")});
    }
    for (const Offer& offer : call.syllabus.offers) {
        const auto stages = stages_of(offer.assignment);
        std::map<std::string, std::string> titles(stages.begin(), stages.end());
        std::map<Number, std::string> reached;
        for (const Standing& one :
             call.queue.standings(offer.assignment.name, people_on_a_page, part)) {
            reached[one.student.number] = titles[one.stage];
        }
        header.push_back(offer.assignment.name);
        for (std::size_t row = 0; row < rows.size(); ++row) {
            rows[row].emplace_back(reached[people[row].number]);
        }
    }
    Markup links;
    for (std::int64_t page = 1; page <= pages && pages > 1; ++page) {
        const std::string text = std::to_string(page);
        links += Markup(" ") +
                 (page == call.subject ? Markup(text) : link_to("/staff/roster/", page, text));
    }
    return page_of(call, "People",
                   with_commas(everybody) +
                       " in all, with the stage at which each student's latest version stops",
                   render("{{#links}}<p>Page{{{links.html}}}</p>\n{{/links}}", {{"links", links}}) +
                       table_of(header, rows));
}

Response regrade(const Call& call) {
    const Offer& offer = call.offer(call.request.form_field("assignment"));
    call.store.database().transaction([&] {
        for (const Version& version : call.store.latest_versions(offer.assignment.name, false)) {
            call.queue.check_later(offer, version);
        }
    });
    return redirect_to("/staff");
}

Response show_person(const Call& call) {
    const Person person = subject_person(call);
    const std::vector<Entry> entries = call.queue.entries_of(person.number, most_versions_listed);
    // The newest whole check of each version, or else its newest job.
    std::map<Number, const Entry*> jobs;
    for (const Entry& entry : entries) {
        const Entry*& job = jobs[entry.version];
        if (job == nullptr || (!job->wish.is_whole_check() && entry.wish.is_whole_check())) {
            job = &entry;
        }
    }
    Rows rows;
    for (const Version& version :
         call.store.versions_of(person.number, false, most_versions_listed)) {
        const Entry* const job = jobs[version.number];
        rows.push_back({link_to("/versions/", version.number,
                                fmt::format("{} {}", version.is_hand_in ? "hand-in" : "version",
                                            version.number)),
                        Markup(version.assignment), job != nullptr ? outcome_cell(*job) : Markup(),
                        job != nullptr ? marks_cell(*job) : Markup(), time_cell(call, version.time),
                        Markup(version.sha256.substr(0, 10))});
    }
    const std::string path = fmt::format("/staff/people/{}/", person.number);
    return page_of(
        call, label_of(person),
        fmt::format("{}{}", person.is_staff ? "Staff" : "Student",
                    person.alias.empty() ? "" : ", on the leaderboard as " + person.alias),
        speed_charts(call, entries) + heading("Versions") +
            html_notes({rows.empty()
                            ? "They have sent nothing."
                            : "Each version's page shows what changed since the one before."}) +
            table_of({"changes", "assignment", "report", "marks", "time", "SHA-256"}, rows) +
            heading("Token") +
            html_notes({person.has_token
                            ? "Both of these end the present token at once. The work stays."
                            : "Their token is revoked."}) +
            button(call, path + "replace-token", "Give a new token") +
            (person.has_token ? button(call, path + "revoke-token", "Revoke the token")
                              : Markup()));
}

Response replace_token(const Call& call) {
    const Person person = subject_person(call);
    const std::string token = call.store.replace_token(person.number);
    note(fmt::format("{} replaced the token of {}", call.person.id, person.id));
    return page_of(call, "A new token", label_of(person),
                   render("<p>Pass it on now. It is not stored, and cannot be shown again.</p>"
                          "<pre>{{token}}</pre>\n",
                          {{"token", token}}));
}

Response revoke_token(const Call& call) {
    const Person person = subject_person(call);
    call.store.revoke_token(person.number);
    note(fmt::format("{} revoked the token of {}", call.person.id, person.id));
    return redirect_to(fmt::format("/staff/people/{}", person.number));
}

}  // namespace strand::server
