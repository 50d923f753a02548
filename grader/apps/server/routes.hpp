/// \file
/// Who may ask the server for what. docs/instructors/server-reference.md describes each route.
#pragma once

#include <map>
#include <mutex>
#include <span>
#include <string>

#include "grader/apps/server/http.hpp"
#include "grader/apps/server/scheduler.hpp"

namespace strand::server {

/// A request that has been let in, with all that it takes to answer it.
struct Call {
    const Request& request;
    Store& store;
    Queue& queue;
    const Scheduler& scheduler;
    const Syllabus& syllabus;
    const Person& person;  ///< With the number 0 for nobody.
    Number subject;        ///< The number in the path.
    std::string form_key;  ///< What this browser's forms must send back.

    /// Throws the same Refusal for what is another's as for what does not exist.
    void require_sight_of(Number owner) const;
    [[nodiscard]] Entry subject_job() const;
    /// Throws Refusal if no such assignment is open.
    [[nodiscard]] const Offer& offer(const std::string& name) const;
};

enum class Audience { anyone, members, staff };

struct Route {
    std::string_view method;
    std::string_view path;  ///< `#` stands for a number.
    Audience audience;
    Response (*answer)(const Call&);
    std::size_t most_bytes = 0;
};

std::span<const Route> routes();

inline constexpr const char* session_cookie = "strand_session";

class Router final : public Service {
public:
    Router(Store& store, const CourseWatch& course, const Scheduler& scheduler)
        : store_(store), queue_(store), course_(course), scheduler_(scheduler) {}

    Admission admit(const Request& request) override;
    Response explain(const Request& request, const std::exception& error) override;

private:
    /// The requests that somebody may still make at once. It fills up again with time.
    struct Allowance {
        double used = 0;
        Stopwatch since;
    };

    void count_request(Number person);

    Store& store_;
    Queue queue_;
    const CourseWatch& course_;
    const Scheduler& scheduler_;
    std::mutex mutex_;
    std::map<Number, Allowance> allowances_;
};

}  // namespace strand::server
