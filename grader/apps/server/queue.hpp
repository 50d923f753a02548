/// \file
/// The jobs in a data folder: those that wait, those that run, and the reports of the rest.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grader/apps/server/order.hpp"
#include "grader/apps/server/store.hpp"

namespace strand::server {

enum class State {
    waiting,
    running,
    done,
    replaced,  ///< By a newer one, before it ran.
    refused,   ///< The student's request was at fault.
    failed,    ///< The machine or the course was.
};

std::string name_of(State state);

/// An assignment as the server offers it now.
struct Offer {
    Assignment assignment;
    std::string conditions;  ///< A hash of all on the server's side that can change a report.
    std::string backend;     ///< Where its solutions run unless they ask for the simulator.
};

/// How far a check got that passed every stage.
inline constexpr const char* finished_stage = "(finished)";

struct Entry {
    Number number = 0;
    Number person = 0;
    Number version = 0;
    std::string rung;  ///< If it times one, in which case it has no person and no version.
    std::string assignment;
    Wish wish;
    bool is_background = false;  ///< Nobody waits for it, so it yields to those who do.
    State state = State::waiting;
    int attempts = 0;  ///< That ended in trouble on a machine which seemed sound.
    std::string place;
    double time = 0;
    double began = 0;
    std::string message;  ///< Why it was refused; or, for the staff alone, why it failed.
    std::string verdict;  ///< Empty if it has no report.
    std::optional<double> score;
    double max_score = 0;
    std::optional<double> ratio;
};

/// The stage at which a student's latest version stopped.
struct Standing {
    Person student;  ///< With only a number, an id and a name.
    std::string stage;
    int checks = 0;    ///< How many have stopped there.
    double since = 0;  ///< When the first of them was asked for.
    int students = 0;  ///< How many are at that stage, this one included.
};

/// A time over the target's, under an alias or a rung's name.
struct Speed {
    std::string name;
    double ratio = 0;
};

class Queue {
public:
    explicit Queue(Store& store) : store_(store), database_(store.database()) {}

    /// The job that is answering, or has answered, this very question of theirs.
    std::optional<Entry> find(Number person, const Offer& offer, const Upload& upload,
                              const Wish& wish);
    /// That job, or else a new one, which replaces the one that they have waiting. Throws OverQuota
    /// if they have had `daily_checks`.
    Entry ask(Number person, const Offer& offer, const Upload& upload, const Wish& wish,
              int daily_checks);
    /// The jobs that count against the quota.
    int checks_today(Number person);

    /// These add jobs in the background, except where there is a report already.
    void check_later(const Offer& offer, const Version& version);
    void time_rungs_later(const Offer& offer);

    /// Starts the job whose turn it is: that of the student who was served longest ago. One in the
    /// background starts only if not has_foreground().
    std::optional<Entry> take(const std::string& place, bool has_card);
    /// Whether anybody is waiting for a report.
    bool has_foreground();
    /// Lets a running job wait again, at its old place.
    void put_back(const Entry& entry, bool counts_as_attempt);
    /// After a restart, no job is running.
    void put_all_back();
    /// Stores how a job ended.
    void finish(const Entry& entry, const Outcome& outcome);

    std::optional<Entry> entry(Number number);
    /// From 1, for a job that waits.
    int place_in_line(const Entry& entry);
    /// The report as JSON, and the saved case. Both are empty if there is none.
    Outcome outcome_of(Number job);

    /// The newest first.
    std::vector<Entry> entries_of(Number person, int most);
    /// Those that wait in the order of their turns, and others with the newest first.
    std::vector<Entry> entries_in(State state, int most);
    int count(State state, bool is_background);

    /// At each stage, the `most` students of `part` who have had the most checks there, in that
    /// order.
    std::vector<Standing> standings(const std::string& assignment, int most, RosterPart part = {});
    /// The best of each student who has joined, the fastest first. None that was flagged counts.
    std::vector<Speed> leaders(const Assignment& assignment);
    std::vector<Speed> rung_speeds(const Assignment& assignment);

private:
    std::vector<Entry> entries_where(const std::string& condition, const Values& values);
    std::vector<Speed> speeds(const std::string& sql, const Assignment& assignment);
    Number add(const Offer& offer, const Entry& entry, const std::string& key);
    bool is_answered(const std::string& key);
    void drop_older(const Entry& entry);

    Store& store_;
    Database& database_;
};

}  // namespace strand::server
