#include "grader/core/course/course_settings.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "grader/core/course/check_settings.hpp"
#include "grader/core/course/toml_table.hpp"
#include "grader/support/csv.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

constexpr int newest_course_format = 1;
constexpr int largest_count = 10'000'000;
constexpr int most_late_days = 1000;
constexpr double longest_extension_days = 1000;

using Days = std::chrono::duration<double, std::chrono::days::period>;

std::optional<double> number_if_any(const TomlTable& table, const std::string& key) {
    return table.has(key) ? std::optional(table.number(key)) : std::nullopt;
}

Moment read_deadline(const TomlTable& table, const std::string& key, const std::string& zone) {
    const std::optional<Moment> moment =
        parse_moment(table.scalar(key), zone, BareDate::end_of_day);
    if (!moment) {
        table.refuse(key, "must be a date and time, as in 2027-02-01 23:59:00");
    }
    return *moment;
}

double read_days(const TomlTable& table, const std::string& key) {
    if (table.number(key) > longest_extension_days) {
        table.refuse(key, "must be a number of days");
    }
    return table.number(key);
}

LatePolicy read_late_policy(const TomlTable& table) {
    table.allow_only({"percent_per_day", "grace_minutes", "zero_after_days", "bank_days"});
    return {table.number("percent_per_day", 0),
            std::chrono::minutes(table.integer("grace_minutes", 0, 0, largest_count)),
            number_if_any(table, "zero_after_days")};
}

/// Each name becomes that of a file.
std::vector<std::string> read_assistants(const TomlTable& table) {
    const std::vector<std::string> names = table.texts("assistants");
    for (const std::string& name : names) {
        if (name.empty() || name.find_first_of(".~_") == 0 || name != printable(name) ||
            name.find_first_of("/\\\n") != std::string::npos ||
            std::ranges::count(names, csv::lower_case(name), csv::lower_case) > 1) {
            table.refuse("assistants", "must hold different names, each fit for a file");
        }
    }
    return names;
}

void read_rubric(const TomlTable& table, Terms& terms) {
    // The other columns of a sheet.
    std::set<std::string> taken = {"",     "id",     "name",    "points",
                                   "mark", "reason", "comment", "comments"};
    double sum = 0;
    for (const TomlTable& item : table.tables("rubric")) {
        item.allow_only({"name", "points"});
        terms.rubric.push_back({std::string(trim(item.text("name"))), item.number("points")});
        if (!taken.insert(csv::lower_case(terms.rubric.back().name)).second) {
            item.refuse("name",
                        "is that of another item, or of a sheet's own column. Choose another");
        }
        sum += terms.rubric.back().points;
    }
    if (terms.rubric.empty()) {
        return;
    }
    if (sum == 0 || (table.has("writeup_points") && std::abs(sum - terms.writeup_points) > 1e-6)) {
        table.refuse("rubric",
                     "must add up to more than 0, and to `writeup_points` if that is given");
    }
    terms.writeup_points = sum;
}

Terms read_terms(const TomlTable& table, const TomlTable& standing_extensions,
                 const std::string& zone) {
    table.allow_only({"due", "weight", "writeup_points", "column", "late_days", "extensions",
                      "rubric", "assistants", "bonus_points"});
    Terms terms = {.weight = number_if_any(table, "weight"),
                   .writeup_points = table.number("writeup_points", 0),
                   .column = table.text("column", ""),
                   .assistants = read_assistants(table),
                   .bonus_points = table.number("bonus_points", 0)};
    read_rubric(table, terms);
    if (!table.has("due")) {
        if (table.has("extensions")) {
            table.refuse("due", "is missing, so nothing can be extended. Add the deadline");
        }
        return terms;
    }
    const Moment due = read_deadline(table, "due", zone);
    terms.due = due;
    for (const TomlTable& extensions : {standing_extensions, table.table("extensions")}) {
        for (const std::string& id : extensions.keys()) {
            terms.extended.emplace_back(id, parse_number<double>(extensions.scalar(id))
                                                ? add_days(due, read_days(extensions, id), zone)
                                                : read_deadline(extensions, id, zone));
        }
    }
    return terms;
}

}  // namespace

double LatePolicy::percent_for(std::chrono::seconds delay) const {
    constexpr double everything = 100;
    if (delay <= grace) {
        return 0;
    }
    const double days = Days(delay).count();
    return zero_after_days && days > *zero_after_days
               ? everything
               : std::min(everything, percent_per_day * std::ceil(days));
}

CourseSettings read_course_settings(const std::filesystem::path& file,
                                    const std::vector<std::string>& assignments,
                                    const Catalogue& catalogue) {
    const TomlTable top(file);
    top.require_format(newest_course_format);
    std::vector<std::string> keys = {"format",     "name",        "seed",  "time_zone",  "late",
                                     "extensions", "assignments", "slurm", "assistants", "server"};
    std::ranges::copy(check_settings_keys(catalogue), std::back_inserter(keys));
    top.allow_only(keys);
    CourseSettings settings = {.name = top.text("name", ""),
                               .time_zone = top.text("time_zone", ""),
                               .slurm = top.table("slurm"),
                               .server = top.table("server")};
    settings.server.allow_only({"address", "assignments", "daily_checks", "jobs"});
    if (top.has("seed")) {
        settings.seed = top.scalar("seed");
    }
    if (top.has("time_zone") && !is_time_zone(settings.time_zone)) {
        top.refuse("time_zone",
                   "is not a zone that this machine knows. Write it as in \"Europe/Helsinki\", "
                   "and install the package tzdata");
    }
    if (top.has("late")) {
        const TomlTable late = top.table("late");
        settings.late = read_late_policy(late);
        settings.bank.days = static_cast<int>(late.integer("bank_days", 0, 0, most_late_days));
    }
    const TomlTable standing_extensions = top.table("extensions");
    for (const std::string& id : standing_extensions.keys()) {
        read_days(standing_extensions, id);  // One date cannot serve every assignment.
    }
    const std::vector<std::string> assistants = read_assistants(top);
    const TomlTable all_terms = top.table("assignments");
    all_terms.allow_only(assignments);
    for (const std::string& name : all_terms.keys()) {
        settings.terms[name] =
            read_terms(all_terms.table(name), standing_extensions, settings.time_zone);
        if (!all_terms.table(name).has("assistants")) {
            settings.terms[name].assistants = assistants;
        }
        if (const TomlTable terms = all_terms.table(name); terms.has("late_days")) {
            if (!top.table("late").has("bank_days")) {
                terms.refuse(
                    "late_days",
                    "limits what is taken from the bank, so it needs `bank_days` under [late]");
            }
            settings.bank.limits[name] =
                static_cast<int>(terms.integer("late_days", {}, 0, most_late_days));
        }
    }
    return settings;
}

}  // namespace strand
