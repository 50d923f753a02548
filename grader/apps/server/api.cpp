#include "grader/apps/server/api.hpp"

#include <absl/strings/escaping.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <climits>
#include <nlohmann/json.hpp>
#include <set>

#include "grader/apps/bench/bench.hpp"
#include "grader/apps/server/limits.hpp"
#include "grader/apps/server/log.hpp"
#include "grader/core/check/trials.hpp"
#include "grader/support/encoding.hpp"

namespace strand::server {
namespace {

using Json = nlohmann::ordered_json;

Response as_json(const Json& json, Status status = ok) {
    return {status, "application/json",
            json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n"};
}

[[noreturn]] void refuse_request(const std::string& why) {
    throw Refusal(bad_request, why);
}

/// The fields of a request's body.
class Body {
public:
    explicit Body(std::string_view text) {
        const std::string_view line = text.substr(0, text.find('\n'));
        // Copying a value takes stack for each level, and no honest request has more than three.
        const auto limit_depth = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
            if (depth > 3) {
                refuse_request("the request's JSON is nested too deeply.");
            }
            return true;
        };
        if (line.size() < most_preamble_bytes) {
            json_ = Json::parse(line, limit_depth, false);
        }
        if (!json_.is_object()) {
            refuse_request(fmt::format(
                "the request must begin with a JSON object on one line, of at most {} KiB.",
                most_preamble_bytes >> 10));
        }
        contents_ = text.substr(std::min(text.size(), line.size() + 1));
    }

    [[nodiscard]] std::string text(const char* key, const std::string& fallback = "") const {
        return has(key, Json::value_t::string) ? json_.at(key).get<std::string>() : fallback;
    }

    [[nodiscard]] bool flag(const char* key, bool fallback) const {
        return has(key, Json::value_t::boolean) ? json_.at(key).get<bool>() : fallback;
    }

    /// Sorted, and each once.
    [[nodiscard]] std::vector<std::string> names(const char* key) const {
        std::set<std::string> found;
        for (const Json& name : has(key, Json::value_t::array) ? json_.at(key) : Json::array()) {
            if (!name.is_string() || !is_plain(name.get<std::string>())) {
                refuse_request(fmt::format("`{}` must be a list of names.", key));
            }
            found.insert(name.get<std::string>());
        }
        return {found.begin(), found.end()};
    }

    [[nodiscard]] FileSet files(std::size_t most_bytes) const {
        if (!has("files", Json::value_t::array) || json_.at("files").size() > most_files_sent) {
            refuse_request(fmt::format("`files` must list 1 to {} files.", most_files_sent));
        }
        if (contents_.size() > most_bytes) {
            throw Refusal(too_large,
                          fmt::format("the files may have {} MiB in all.", most_bytes / mebibyte));
        }
        FileSet found;
        std::string_view rest = contents_;
        for (const Json& file : json_.at("files")) {
            if (!file.is_array() || file.size() != 2 || !file[0].is_string() ||
                !file[1].is_number_unsigned() || file[1].get<std::size_t>() > rest.size() ||
                !found.emplace(checked_path(file[0]), rest.substr(0, file[1])).second) {
                refuse_request("each of `files` must be a new path, and the size of what follows.");
            }
            rest.remove_prefix(file[1]);
        }
        if (!rest.empty()) {
            refuse_request("the request has more bytes than its `files` do.");
        }
        const auto clash = std::ranges::adjacent_find(found, [](const auto& one, const auto& next) {
            return is_within(next.first, one.first);
        });
        if (clash != found.end()) {
            refuse_request(clash->first.string() + " is both a file and a folder.");
        }
        return found;
    }

private:
    static bool is_plain(const std::string& name) {
        return !name.empty() && name.size() <= longest_path_sent && name == one_line(name);
    }

    static fs::path checked_path(const std::string& name) {
        fs::path path = name;
        if (!is_plain(name) || path.is_absolute() || !path.has_filename() ||
            path.lexically_normal().string() != name || *path.begin() == ".." || path == ".") {
            refuse_request(fmt::format(
                "'{}' cannot be the name of a file. It must be a plain path below the solution's "
                "folder, of at most {} bytes.",
                excerpt(name, 40), longest_path_sent));
        }
        return path;
    }

    [[nodiscard]] bool has(const char* key, Json::value_t type) const {
        if (json_.contains(key) && json_.at(key).type() != type) {
            refuse_request(fmt::format("`{}` must be a JSON {}.", key, Json(type).type_name()));
        }
        return json_.contains(key);
    }

    Json json_;
    std::string_view contents_;
};

Upload upload_from(const Call& call, const Body& body, const Offer& offer, bool is_hand_in) {
    const std::string usual = offer.assignment.skeleton().filename();
    Upload upload = {offer.assignment.name, is_hand_in ? usual : body.text("main", usual),
                     body.files(is_hand_in ? most_hand_in_bytes : most_check_bytes),
                     call.request.time};
    const auto main = upload.files.find(upload.main);
    if (main == upload.files.end()) {
        refuse_request(fmt::format("there is no {} among the files.", excerpt(upload.main, 40)));
    }
    upload.main = main->first;
    return upload;
}

Wish wish_from(const Body& body, const Offer& offer) {
    const std::string kind = body.text("kind", "check");
    const std::string backend = body.text("backend", "auto");
    if ((kind != "check" && kind != "bench") ||
        (backend != "auto" && backend != "gpu" && backend != "sim")) {
        refuse_request("`kind` must be check or bench, and `backend` auto, gpu or sim.");
    }
    if (backend == "gpu" && offer.backend == "sim") {
        throw Refusal(unavailable, "the server has no GPU. Leave out --backend gpu.");
    }
    const bool is_bench = kind == "bench";
    const Wish wish = {is_bench, is_bench || body.flag("timing", true),
                       backend == "sim" && offer.backend == "gpu" ? "sim" : offer.backend,
                       body.names("cases"), is_bench ? body.names("rungs") : Arguments()};
    for (const std::string& rung : wish.rungs) {
        if (std::ranges::count(offer.assignment.ladder, rung) == 0) {
            refuse_request(fmt::format("there is no rung '{}'. Use one of: {}.", rung,
                                       fmt::join(offer.assignment.ladder, ", ")));
        }
    }
    // Nobody should wait in the queue only to hear of a typing mistake.
    try {
        if (is_bench) {
            chosen_workloads(offer.assignment, {.only = wish.cases});
        } else {
            require_known_cases(offer.assignment, wish.cases);
        }
    } catch (const InputError& error) {
        refuse_request(error.what());
    }
    return wish;
}

/// The last of the disk is for hand-ins.
void require_room_for_checks(const Store& store) {
    const fs::space_info disk = fs::space(store.folder());
    if (disk.available < std::min<std::uintmax_t>(200 * mebibyte, disk.capacity / 20)) {
        throw Refusal(unavailable,
                      "the server's disk is nearly full, so it takes only hand-ins. That is not "
                      "your fault: tell the staff.");
    }
}

void add_forecast(const Call& call, const Entry& entry, Json& json) {
    constexpr double shortest_pause = 0.5;
    constexpr double longest_pause = 15;
    const double usual = call.scheduler.usual_seconds();
    double seconds = std::max(1.0, usual - (now() - entry.began));
    double pause = shortest_pause;
    if (entry.state == State::waiting) {
        // It may have started since it was read.
        const int place = std::max(1, call.queue.place_in_line(entry));
        const int slots = call.scheduler.slots_for(entry.wish);
        const int before = std::max(0, place + call.queue.count(State::running, false) - slots);
        const double queueing = usual * before / std::max(1, slots);
        seconds = usual + queueing;
        pause = std::clamp(queueing / 20, shortest_pause, longest_pause);
        json["place"] = place;
        if (slots == 0) {
            json["message"] = "the server's machine has a fault, and the job waits for its repair";
        }
    }
    json["seconds_left"] = std::lround(seconds);
    json["ask_again_seconds"] = pause;
}

Json job_as_json(const Call& call, const Entry& entry) {
    Json json = {{"job", entry.number}, {"state", name_of(entry.state)}};
    if (entry.state == State::waiting || entry.state == State::running) {
        add_forecast(call, entry, json);
    } else if (!entry.verdict.empty()) {
        const Outcome outcome = call.queue.outcome_of(entry.number);
        json["report"] = Json::parse(outcome.report);
        json["saved_case"] = absl::Base64Escape(outcome.saved_case);
    } else if (entry.state == State::refused) {
        json["message"] = entry.message;
    } else {
        json["message"] = entry.state == State::replaced
                              ? "a newer job of yours has taken this one's place."
                              : "the server could not finish this job, and the staff can see why. "
                                "Check again, and tell them if it recurs.";
    }
    return json;
}

}  // namespace

Response refusal_as_json(const Refusal& refusal) {
    return as_json({{"error", refusal.what()}, {"retry_seconds", refusal.retry_seconds}},
                   refusal.status);
}

Response tell_health(const Call& call) {
    if (call.scheduler.slots_for({}) == 0) {
        throw Refusal(unavailable, "no machine is sound. Jobs wait, and hand-ins are taken.");
    }
    return as_json({{"status", "ok"}});
}

Response tell_identity(const Call& call) {
    const int left = call.syllabus.daily_checks - call.queue.checks_today(call.person.number);
    return as_json({{"id", call.person.id},
                    {"name", call.person.name},
                    {"is_staff", call.person.is_staff},
                    {"checks_left", std::max(0, left)}});
}

Response add_job(const Call& call) {
    const Body body(call.request.body);
    const Offer& offer = call.offer(body.text("assignment"));
    const Wish wish = wish_from(body, offer);
    const Upload upload = upload_from(call, body, offer, false);
    std::optional<Entry> entry = call.queue.find(call.person.number, offer, upload, wish);
    const bool is_new = !entry;
    if (!entry) {
        require_room_for_checks(call.store);
        entry = call.queue.ask(call.person.number, offer, upload, wish,
                               call.person.is_staff ? INT_MAX : call.syllabus.daily_checks);
    }
    Json json = job_as_json(call, *entry);
    json["is_new"] = is_new;
    return as_json(json);
}

Response tell_job(const Call& call) {
    return as_json(job_as_json(call, call.subject_job()));
}

Response add_hand_in(const Call& call) {
    const Body body(call.request.body);
    const Offer& offer = call.offer(body.text("assignment"));
    const Upload upload = upload_from(call, body, offer, true);
    Version version;
    call.store.database().transaction([&] {
        version = call.store.keep(call.person.number, upload, true);
        call.queue.check_later(offer, version);
    });
    note(fmt::format("receipt {} of {} for {}, with SHA-256 {}, from {}", version.number,
                     in_utc(version.time), version.assignment, version.sha256, call.person.id));

    const CourseSettings& settings = call.syllabus.settings;
    Json json = {{"receipt", version.number},
                 {"id", call.person.id},
                 {"assignment", version.assignment},
                 {"time", in_utc(version.time)},
                 {"local_time", format_moment(moment_of(version.time), settings.time_zone)},
                 {"sha256", version.sha256},
                 {"is_new", version.time == upload.time},
                 {"is_marked", !call.person.is_staff}};
    if (const auto terms = settings.terms.find(version.assignment); terms != settings.terms.end()) {
        if (const std::optional<Moment> due = terms->second.due;
            due && moment_of(version.time) > *due) {
            json["was_due"] = format_moment(*due, settings.time_zone);
        }
    }
    return as_json(json);
}

Response give_bundle(const Call& call) {
    if (!fs::exists(call.store.bundle())) {
        throw Refusal(not_found,
                      "the staff have put no bundle on the server. If they gave you a file, name "
                      "it: make update BUNDLE=strand.zip");
    }
    return {.type = "application/zip", .file = call.store.bundle()};
}

}  // namespace strand::server
