/// \file
/// A server's data folder: who is enrolled, and every version of their work that they have sent.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "grader/apps/server/database.hpp"
#include "grader/core/course/moment.hpp"
#include "grader/core/course/sources.hpp"

namespace strand::server {

/// The key of a row. No row has 0.
using Number = std::int64_t;

/// Times are seconds since 1970.
double now();
Moment moment_of(double time);
inline constexpr double day_seconds = 24 * 60 * 60;

/// Somebody has had their share for the day.
class OverQuota : public InputError {
public:
    using InputError::InputError;
};

struct Person {
    Number number = 0;
    std::string id = {};
    std::string name = {};
    bool is_staff = false;
    bool has_token = false;
    std::string alias = {};  ///< Empty unless they are on the leaderboard.
};

/// A part of the list of everybody, which has the students by their ids, and then the staff.
struct RosterPart {
    std::int64_t first = 0;
    std::int64_t count = INT64_MAX;
};

/// Files as they arrive.
struct Upload {
    std::string assignment;
    std::string main;  ///< The solution's own file.
    FileSet files;
    double time = 0;

    [[nodiscard]] std::string sha256() const;
};

struct Version {
    Number number = 0;
    Number person = 0;
    std::string assignment;
    std::string main;
    std::string sha256;  ///< Of all its files.
    bool is_hand_in = false;
    double time = 0;
};

/// Several threads and processes may use one folder. Members throw MachineError if the disk fails.
class Store {
public:
    /// Throws InputError if `folder` is no data folder, or one of a newer Strand.
    explicit Store(const fs::path& folder);
    static bool is_data_folder(const fs::path& folder);
    /// Makes `folder` a data folder if it is not yet one.
    static void found(const fs::path& folder);

    [[nodiscard]] const fs::path& folder() const { return folder_; }
    /// Where the staff put what `strand update` fetches.
    [[nodiscard]] fs::path bundle() const { return folder_ / "bundle.zip"; }
    [[nodiscard]] Database& database() { return database_; }

    /// Makes `copy`, which is new or empty, a data folder with all that is here at one moment.
    void back_up(const fs::path& copy);

    std::vector<Person> people(RosterPart part = {});
    std::int64_t count_people();
    std::optional<Person> person(Number number);
    std::optional<Person> person_with_id(const std::string& id);
    std::optional<Person> person_with_token(const std::string& token);
    std::optional<Person> person_with_session(const std::string& session);

    /// Adds somebody, who has no token yet.
    Number enrol(const std::string& id, const std::string& name, bool is_staff);
    void rename(Number person, const std::string& name);
    /// Only a token's hash is kept. These two end the old token, and its browsers' sessions.
    std::string replace_token(Number person);
    void revoke_token(Number person);

    /// Returns the secret for a browser's cookie.
    std::string open_session(Number person);
    void close_session(const std::string& session);

    /// Whoever joins gets a new alias, which the server chooses so that it gives nobody away.
    void set_listed(Number person, bool is_listed);

    /// Stores a version, unless it is the same as their latest of its kind, which is then returned.
    /// Throws OverQuota.
    Version keep(Number person, const Upload& upload, bool is_hand_in);
    std::optional<Version> version(Number number);
    std::optional<Version> version_before(const Version& later);
    /// The newest first.
    std::vector<Version> versions_of(Number person, bool hand_ins_only, int most);
    /// Each student's latest.
    std::vector<Version> latest_versions(const std::string& assignment, bool hand_ins_only);
    /// How many students have handed it in.
    std::int64_t count_handed_in(const std::string& assignment);
    FileSet files_of(Number version);

private:
    std::vector<Person> people_where(const std::string& condition, const Values& values);
    std::vector<Version> versions_where(const std::string& condition, const Values& values);

    fs::path folder_;
    Database database_;
};

/// The first of `all`, if there is one.
template <class T>
std::optional<T> first_of(std::vector<T> all) {
    return all.empty() ? std::nullopt : std::optional(std::move(all[0]));
}

}  // namespace strand::server
