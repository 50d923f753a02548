#include "grader/apps/server/store.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "grader/apps/server/limits.hpp"
#include "grader/apps/server/schema.sql.hpp"
#include "grader/support/sha256.hpp"
#include "grader/support/text.hpp"

namespace strand::server {
namespace {

constexpr int data_format = 1;
constexpr const char* database_name = "strand.sqlite";
constexpr double session_seconds = 30 * day_seconds;
constexpr int most_sessions_each = 20;

std::string new_secret() {
    std::array<unsigned char, 24> bytes{};
    checked(::getentropy(bytes.data(), bytes.size()), "get random bytes");
    return fmt::format("{:02x}", fmt::join(bytes, ""));
}

std::string new_alias() {
    constexpr std::array colours = {"amber", "azure", "coral", "ebony", "hazel", "indigo",
                                    "ivory", "jade",  "lilac", "ochre", "olive", "silver"};
    constexpr std::array birds = {"avocet", "crane",  "curlew", "finch", "heron", "kestrel",
                                  "lark",   "petrel", "plover", "swift", "tern",  "wren"};
    std::random_device random;
    return fmt::format("{}-{}-{}", colours.at(random() % colours.size()),
                       birds.at(random() % birds.size()), 100 + random() % 900);
}

fs::path existing_database(const fs::path& folder) {
    if (!Store::is_data_folder(folder)) {
        throw InputError(fmt::format(
            "{} is no data folder that you can read. Check the path, and run this as the user who "
            "owns it. `strand enrol ROSTER --data DIR --out FILE` makes one.",
            printable(folder.string())));
    }
    return folder / database_name;
}

/// Makes a database appear in `folder` only once it is whole, and for its owner alone.
void make_data_folder(const fs::path& folder, const std::function<void(const fs::path&)>& fill) {
    std::error_code error;
    if (fs::create_directories(folder, error); error) {
        fail_to_write(folder, error);
    }
    if (::access(folder.c_str(), W_OK) != 0) {
        fail_to_write(folder, {errno, std::generic_category()});
    }
    if (fs::is_empty(folder)) {
        fs::permissions(folder, fs::perms::owner_all, error);  // A mount may be another's.
    }
    const TemporaryDirectory work(folder);
    const fs::path draft = work.path() / database_name;
    fill(draft);
    fs::permissions(draft, fs::perms::owner_read | fs::perms::owner_write);
    checked(::fsync(open_file(draft, O_RDONLY).get()), "write " + draft.string());
    fs::rename(draft, folder / database_name);
    checked(::fsync(open_file(folder, O_RDONLY).get()), "write " + folder.string());
}

}  // namespace

double now() {
    return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch())
        .count();
}

Moment moment_of(double time) {
    return Moment(std::chrono::seconds(std::llround(std::floor(time))));
}

std::string Upload::sha256() const {
    return strand::sha256(fingerprint(files));
}

bool Store::is_data_folder(const fs::path& folder) {
    std::error_code unreadable;
    return fs::is_regular_file(folder / database_name, unreadable);
}

void Store::found(const fs::path& folder) {
    if (!is_data_folder(folder)) {
        make_data_folder(folder, [](const fs::path& file) {
            Database(file).execute(fmt::format("BEGIN; {} COMMIT", embedded::schema_sql));
        });
    }
}

Store::Store(const fs::path& folder)
    : folder_(fs::absolute(folder)), database_(existing_database(folder)) {
    if (const auto format = database_.one("PRAGMA user_version").integer(); format != data_format) {
        throw InputError(
            fmt::format("{} has format {}, which is {}.", (folder / database_name).string(), format,
                        format > data_format
                            ? fmt::format("newer than this Strand's {}. Update Strand", data_format)
                            : "none of Strand's. Restore it from a backup"));
    }
    // With a write-ahead log, `grade` and a backup read while the server writes.
    database_.execute(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON");
}

void Store::back_up(const fs::path& copy) {
    if (fs::exists(copy) && !(fs::is_directory(copy) && fs::is_empty(copy))) {
        throw InputError(printable(copy.string()) +
                         " is in use, and nothing was written. Choose a new or empty folder.");
    }
    make_data_folder(
        copy, [&](const fs::path& file) { database_.query("VACUUM INTO ?", {file.string()}); });
    if (fs::exists(bundle())) {
        fs::copy_file(bundle(), copy / bundle().filename());
    }
}

std::vector<Person> Store::people_where(const std::string& condition, const Values& values) {
    std::vector<Person> found;
    for (const Values& row : database_.query(
             "SELECT number, id, name, is_staff, token_sha256 IS NOT NULL, alias FROM people "
             "WHERE " +
                 condition,
             values)) {
        found.push_back({row[0].integer(), row[1].text(), row[2].text(), row[3].flag(),
                         row[4].flag(), row[5].text()});
    }
    return found;
}

std::vector<Person> Store::people(RosterPart part) {
    return people_where("1 ORDER BY is_staff, id LIMIT ? OFFSET ?", {part.count, part.first});
}

std::int64_t Store::count_people() {
    return database_.one("SELECT count(*) FROM people").integer();
}

std::optional<Person> Store::person(Number number) {
    return first_of(people_where("number = ?", {number}));
}

std::optional<Person> Store::person_with_id(const std::string& id) {
    return first_of(people_where("id = ?", {id}));
}

std::optional<Person> Store::person_with_token(const std::string& token) {
    return first_of(people_where("token_sha256 = ?", {sha256(token)}));
}

std::optional<Person> Store::person_with_session(const std::string& session) {
    return first_of(
        people_where("number = (SELECT person FROM sessions WHERE sha256 = ? AND time > ?)",
                     {sha256(session), now() - session_seconds}));
}

Number Store::enrol(const std::string& id, const std::string& name, bool is_staff) {
    return database_
        .one("INSERT INTO people (id, name, is_staff) VALUES (?, ?, ?) RETURNING number",
             {id, name, is_staff})
        .integer();
}

void Store::rename(Number person, const std::string& name) {
    database_.query("UPDATE people SET name = ? WHERE number = ?", {name, person});
}

std::string Store::replace_token(Number person) {
    // The letters keep a spreadsheet from reading it as a number.
    std::string token = "strand_" + new_secret();
    database_.transaction([&] {
        revoke_token(person);
        database_.query("UPDATE people SET token_sha256 = ? WHERE number = ?",
                        {sha256(token), person});
    });
    return token;
}

void Store::revoke_token(Number person) {
    database_.transaction([&] {
        database_.query("UPDATE people SET token_sha256 = NULL WHERE number = ?", {person});
        database_.query("DELETE FROM sessions WHERE person = ?", {person});
    });
}

std::string Store::open_session(Number person) {
    std::string session = new_secret();
    database_.transaction([&] {
        database_.query("INSERT INTO sessions VALUES (?, ?, ?)", {sha256(session), person, now()});
        database_.query(
            "DELETE FROM sessions WHERE sha256 IN "
            "(SELECT sha256 FROM sessions WHERE person = ? ORDER BY time DESC LIMIT -1 OFFSET ?)",
            {person, most_sessions_each});
    });
    return session;
}

void Store::close_session(const std::string& session) {
    database_.query("DELETE FROM sessions WHERE sha256 = ?", {sha256(session)});
}

void Store::set_listed(Number person, bool is_listed) {
    database_.transaction([&] {
        std::optional<std::string> alias;
        while (is_listed &&
               (!alias || database_.one("SELECT 1 FROM people WHERE alias = ?", {alias}).flag())) {
            alias = new_alias();
        }
        database_.query("UPDATE people SET alias = ? WHERE number = ?", {alias, person});
    });
}

std::vector<Version> Store::versions_where(const std::string& condition, const Values& values) {
    std::vector<Version> found;
    for (const Values& row : database_.query(
             "SELECT number, person, assignment, main, sha256, is_hand_in, time FROM versions "
             "WHERE " +
                 condition,
             values)) {
        found.push_back({row[0].integer(), row[1].integer(), row[2].text(), row[3].text(),
                         row[4].text(), row[5].flag(), row[6].real()});
    }
    return found;
}

Version Store::keep(Number person, const Upload& upload, bool is_hand_in) {
    Version kept = {0,          person,     upload.assignment, upload.main, upload.sha256(),
                    is_hand_in, upload.time};
    std::size_t bytes = 0;
    std::map<fs::path, std::string> hashes;
    for (const auto& [path, contents] : upload.files) {
        bytes += contents.size();
        hashes[path] = sha256(contents);
    }
    database_.transaction([&] {
        const std::optional<Version> latest = first_of(versions_where(
            "person = ? AND assignment = ? AND is_hand_in = ? ORDER BY number DESC LIMIT 1",
            {person, upload.assignment, is_hand_in}));
        if (latest && latest->sha256 == kept.sha256 && latest->main == kept.main) {
            kept = *latest;
            return;
        }
        const std::size_t allowed = is_hand_in ? daily_hand_in_bytes : daily_check_bytes;
        const std::size_t used =
            database_
                .one(
                    "SELECT sum(max(bytes, ?)) FROM versions "
                    "WHERE person = ? AND is_hand_in = ? AND time > ?",
                    {least_bytes_counted, person, is_hand_in, upload.time - day_seconds})
                .integer();
        if (used + bytes > allowed) {
            throw OverQuota(fmt::format(
                "you have sent {} MiB of {} in 24 hours, which is the limit. Nothing was stored. "
                "Try again later, or ask the staff.",
                allowed / mebibyte, is_hand_in ? "hand-ins" : "solutions to check"));
        }
        kept.number =
            database_
                .one(
                    "INSERT INTO versions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) "
                    "RETURNING number",
                    {person, kept.assignment, kept.main, kept.sha256, is_hand_in, kept.time, bytes})
                .integer();
        for (const auto& [path, contents] : upload.files) {
            database_.query("INSERT OR IGNORE INTO contents VALUES (?, CAST(? AS BLOB))",
                            {hashes[path], contents});
            database_.query("INSERT INTO files VALUES (?, ?, ?)",
                            {kept.number, path.string(), hashes[path]});
        }
    });
    return kept;
}

std::optional<Version> Store::version(Number number) {
    return first_of(versions_where("number = ?", {number}));
}

std::optional<Version> Store::version_before(const Version& later) {
    return first_of(
        versions_where("person = ? AND assignment = ? AND number < ? ORDER BY number DESC LIMIT 1",
                       {later.person, later.assignment, later.number}));
}

std::vector<Version> Store::versions_of(Number person, bool hand_ins_only, int most) {
    return versions_where("person = ? AND is_hand_in >= ? ORDER BY number DESC LIMIT ?",
                          {person, hand_ins_only, most});
}

std::vector<Version> Store::latest_versions(const std::string& assignment, bool hand_ins_only) {
    return versions_where(
        "number IN (SELECT max(number) FROM versions WHERE assignment = ? AND is_hand_in >= ? "
        "AND person IN (SELECT number FROM people WHERE NOT is_staff) GROUP BY person)",
        {assignment, hand_ins_only});
}

std::int64_t Store::count_handed_in(const std::string& assignment) {
    return database_
        .one(
            "SELECT count(DISTINCT person) FROM versions WHERE assignment = ? AND is_hand_in "
            "AND person NOT IN (SELECT number FROM people WHERE is_staff)",
            {assignment})
        .integer();
}

FileSet Store::files_of(Number version) {
    FileSet files;
    for (const Values& row : database_.query(
             "SELECT path, bytes FROM files JOIN contents USING (sha256) WHERE version = ?",
             {version})) {
        files[row[0].text()] = row[1].text();
    }
    return files;
}

}  // namespace strand::server
