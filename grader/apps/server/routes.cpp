#include "grader/apps/server/routes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "grader/apps/server/api.hpp"
#include "grader/apps/server/limits.hpp"
#include "grader/apps/server/log.hpp"
#include "grader/apps/server/pages/pages.hpp"
#include "grader/support/csv.hpp"
#include "grader/support/sha256.hpp"

namespace strand::server {
namespace {

constexpr std::size_t form_bytes = 4096;
constexpr double requests_per_second = 10;
constexpr double requests_at_once = 200;

using enum Audience;
constexpr auto all_routes = std::to_array<Route>({
    {"GET", "/health", anyone, tell_health},
    {"GET", "/api/me", members, tell_identity},
    {"POST", "/api/jobs", members, add_job, most_preamble_bytes + most_check_bytes},
    {"GET", "/api/jobs/#", members, tell_job},
    {"POST", "/api/hand-ins", members, add_hand_in, most_preamble_bytes + most_hand_in_bytes},
    {"GET", "/api/bundle", members, give_bundle},
    {"GET", "/", anyone, show_home},
    {"POST", "/login", anyone, log_in, form_bytes},
    {"POST", "/logout", members, log_out, form_bytes},
    {"GET", "/reports/#", members, show_report},
    {"GET", "/versions/#", members, show_version},
    {"GET", "/leaderboard", members, show_leaderboard},
    {"POST", "/leaderboard", members, set_listed, form_bytes},
    {"GET", "/staff", staff, show_overview},
    {"POST", "/staff/regrade", staff, regrade, form_bytes},
    {"GET", "/staff/roster/#", staff, show_roster},
    {"GET", "/staff/people/#", staff, show_person},
    {"POST", "/staff/people/#/replace-token", staff, replace_token, form_bytes},
    {"POST", "/staff/people/#/revoke-token", staff, revoke_token, form_bytes},
});

/// The number in `path`, or 0 if the pattern has none. Nothing if it does not fit.
std::optional<Number> match_path(std::string_view pattern, std::string_view path) {
    const std::size_t hole = pattern.find('#');
    if (hole == std::string_view::npos) {
        return pattern == path ? std::optional<Number>(0) : std::nullopt;
    }
    const std::string_view tail = pattern.substr(hole + 1);
    if (path.size() < pattern.size() || !path.starts_with(pattern.substr(0, hole)) ||
        !path.ends_with(tail)) {
        return std::nullopt;
    }
    return parse_number<Number>(path.substr(hole, path.size() - hole - tail.size()));
}

std::pair<const Route*, Number> find_route(const Request& request) {
    bool has_other_method = false;
    for (const Route& route : all_routes) {
        const std::optional<Number> subject = match_path(route.path, request.path);
        if (subject && route.method == (request.method == "HEAD" ? "GET" : request.method)) {
            return {&route, *subject};
        }
        has_other_method |= subject.has_value();
    }
    throw has_other_method ? Refusal(method_not_allowed, "this address takes another method.")
                           : Refusal(not_found, "there is nothing at this address.");
}

bool is_for_programs(const Request& request) {
    return request.path.starts_with("/api/") || request.path == "/health";
}

std::string bearer_token(const Request& request) {
    constexpr std::string_view scheme = "bearer ";
    const std::string value = request.header("authorization");
    return csv::lower_case(value).starts_with(scheme)
               ? std::string(trim(value.substr(scheme.size())))
               : "";
}

/// A browser says which site a form was on. That also guards the form that logs in, which has no
/// session yet to make a key from.
void require_own_site(const Request& request) {
    const std::string origin = request.header("origin");
    const std::string site = request.header("sec-fetch-site");
    if ((!site.empty() && site != "same-origin") ||
        (!origin.empty() && !origin.ends_with("://" + request.header("host")))) {
        throw Refusal(forbidden, "this request came from another site, and was not carried out.");
    }
}

}  // namespace

std::span<const Route> routes() {
    return all_routes;
}

void Call::require_sight_of(Number owner) const {
    if (owner < 0 || (owner != person.number && !person.is_staff)) {
        throw Refusal(not_found, "you have nothing with this number.");
    }
}

Entry Call::subject_job() const {
    const std::optional<Entry> entry = queue.entry(subject);
    require_sight_of(entry ? entry->person : -1);
    return entry.value_or(Entry());
}

const Offer& Call::offer(const std::string& name) const {
    if (const Offer* found = syllabus.offer(name)) {
        return *found;
    }
    std::vector<std::string> open;
    open.reserve(syllabus.offers.size());
    for (const Offer& one : syllabus.offers) {
        open.push_back(one.assignment.name);
    }
    throw Refusal(
        bad_request,
        fmt::format("the server has no open assignment '{}'. It has: {}.", excerpt(name, 40),
                    fmt::join(open.empty() ? Arguments{"none"} : open, ", ")));
}

void Router::count_request(Number person) {
    const std::scoped_lock lock(mutex_);
    Allowance& allowance = allowances_[person];
    const double regained = requests_per_second * std::exchange(allowance.since, {}).seconds();
    allowance.used = std::max(0.0, allowance.used - regained);
    if (allowance.used + 1 > requests_at_once) {
        throw Refusal(too_many_requests,
                      fmt::format("the limit is {} requests a second.", requests_per_second), 1);
    }
    ++allowance.used;
}

Admission Router::admit(const Request& request) {
    const auto [route, subject] = find_route(request);
    if (!request.is_confidential && route->answer != tell_health) {
        throw Refusal(forbidden,
                      "this server is reached over plain HTTP, on which anyone can read a token. "
                      "Use its https:// address. If you have sent your token, ask for a new one.");
    }
    // The routes for programs take no cookie, so no page can forge a request to them.
    const std::string token = bearer_token(request);
    const auto cookie = request.cookies.find(session_cookie);
    const bool is_browser =
        token.empty() && !is_for_programs(request) && cookie != request.cookies.end();
    const Person person = (is_browser      ? store_.person_with_session(cookie->second)
                           : token.empty() ? std::nullopt
                                           : store_.person_with_token(token))
                              .value_or(Person());
    // All strangers share one allowance, so what they need in order to log in must not count.
    if (person.number != 0 || route->audience != anyone) {
        count_request(person.number);
    }
    if (person.number == 0 && route->audience != anyone) {
        throw Refusal(unauthorized,
                      token.empty() ? "you are not logged in."
                                    : "the server does not know this token. It may be mistyped, or "
                                      "have been replaced. Ask the staff for a new one.");
    }
    if (route->audience == staff && !person.is_staff) {
        throw Refusal(forbidden, "this is for the staff only.");
    }
    if (request.method == "POST") {
        require_own_site(request);
    }
    const std::string form_key = is_browser ? sha256("form/" + cookie->second) : "";
    const auto answer = [this, route = route, subject = subject, person,
                         form_key](const Request& whole) {
        // Hashes are compared, so that the time this takes tells nothing.
        if (whole.method == "POST" && route->audience != anyone && !form_key.empty() &&
            sha256(whole.form_field("key")) != sha256(form_key)) {
            throw Refusal(forbidden, "this form is out of date. Load its page again.");
        }
        const std::shared_ptr<const Syllabus> syllabus = course_.syllabus();
        return route->answer(
            {whole, store_, queue_, scheduler_, *syllabus, person, subject, form_key});
    };
    return {route->most_bytes, person.id, answer};
}

Response Router::explain(const Request& request, const std::exception& error) {
    Refusal refusal(unavailable,
                    "the server could not do this, and has stored nothing of it. Its disk may be "
                    "full. That is not your fault: try again, and tell the staff if it goes on.",
                    1);
    if (const auto* own = dynamic_cast<const Refusal*>(&error)) {
        refusal = *own;
    } else if (dynamic_cast<const OverQuota*>(&error) != nullptr) {
        refusal = Refusal(too_many_requests, error.what());
    } else {
        note(fmt::format("a request failed: {}", error.what()));
    }
    Response response =
        is_for_programs(request) ? refusal_as_json(refusal) : refusal_as_page(refusal);
    if (refusal.retry_seconds > 0) {
        response.headers["Retry-After"] = std::to_string(refusal.retry_seconds);
    }
    if (refusal.status == unauthorized) {
        response.headers["WWW-Authenticate"] = "Bearer";
    }
    return response;
}

}  // namespace strand::server
