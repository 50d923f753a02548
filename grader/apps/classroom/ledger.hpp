/// \file
/// What a grading folder has returned: each student's mark, and all that it rests on.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/apps/classroom/conditions.hpp"
#include "grader/apps/classroom/grading_folder.hpp"
#include "grader/apps/classroom/student.hpp"

namespace strand::classroom {

/// One student's mark.
struct Entry {
    std::string id;
    std::string name = {};
    std::string group = {};
    std::vector<std::string> identities = {};  ///< As in Student.

    Status status = Status::missing;
    std::string problem = {};  ///< Why there is no result, or else why the mark is open.
    std::string label = {};
    std::string sha256 = {};
    std::vector<std::string> doubts = {};  ///< As in HandIn.
    bool is_replacement = false;
    std::optional<std::int64_t> submitted = {};  ///< In seconds since 1970.
    bool time_is_older = false;                  ///< As in Student.

    std::string result_key = {};
    std::string why_checked = {};  ///< As in Student. It is not stored.
    Lateness lateness = {};
    std::optional<double> automatic = {};
    double points = 0;
    std::optional<double> score = {};
    double maximum = 0;
};

/// `report` is the one that settle() has made the student's.
Entry entry_for(const Student& student, const Mark& mark, const Report& report);

/// A result with a closed mark. It holds for a solution until the instructor asks for another.
struct StandingResult {
    std::string sha256;
    std::string owner;  ///< Whose alone it is. Empty if equal solutions share it.
    std::string key;
    std::string conditions;  ///< Their hash; empty if they are not known.
};

class Ledger {
public:
    struct Contents {
        double automatic_maximum = 0;
        std::vector<Entry> entries;
        std::vector<StandingResult> results;
        std::map<std::string, Conditions> conditions;  ///< By their hash.
        std::string newest_changes;                    ///< The last rows of the log.
    };

    /// An empty one.
    Ledger() = default;
    /// For a folder that has no such record, it is worked out from what the folder returned. Throws
    /// InputError if the record is damaged or of a newer format.
    explicit Ledger(const GradingFolder& folder);

    [[nodiscard]] const std::vector<Entry>& entries() const { return contents_.entries; }
    /// Null if that student has no mark here.
    [[nodiscard]] const Entry* find(const std::string& id) const;
    /// What the results are out of, once a mark rests on one.
    [[nodiscard]] std::optional<double> automatic_maximum() const;

    /// Null if there is none.
    [[nodiscard]] const StandingResult* result(const std::string& sha256,
                                               const std::string& owner) const;
    /// Empty if they are not known.
    [[nodiscard]] Conditions conditions_of(const StandingResult& result) const;

    /// Lets it stand in the place of any other for the same solution and owner.
    void adopt(const StandingResult& result, const Conditions& conditions);
    /// Replaces the marks, saves, and adds `changes` to the log.
    void record(std::vector<Entry> entries, double automatic_maximum, const std::string& changes,
                const GradingFolder& folder);
    /// Also completes the log, if a run was killed before it had.
    void save(const GradingFolder& folder) const;

private:
    void index();

    Contents contents_;
    std::map<std::string, std::size_t> by_id_;
    std::map<std::pair<std::string, std::string>, std::size_t> by_solution_;
};

}  // namespace strand::classroom
