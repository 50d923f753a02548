// Adds one student's awards up, and holds them against the rubric and their bounds.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "grader/apps/classroom/points.hpp"
#include "grader/apps/classroom/sheet.hpp"

namespace strand::classroom {
namespace {

/// Sums of decimals are not exact.
constexpr double rounding_slack = 1e-6;
/// Where the course sets no bound, a row with this share of the maximum is worth a look.
constexpr double remarkable_share = 0.2;

/// As it is found from the grading folder.
std::string row_of(const Award& award) {
    return fmt::format("points/{}:{}", award.file.filename().string(), award.line);
}

class Weighing {
public:
    Weighing(const Terms& terms, std::optional<double> automatic, double automatic_maximum)
        : terms_(terms), automatic_maximum_(automatic_maximum), staff_{automatic} {}

    void add_item(const RubricItem& item, const std::vector<Award>& awards) {
        const Award* first = nullptr;
        for (const Award& award : awards) {
            const auto found = award.items.find(item.name);
            if (found == award.items.end()) {
                continue;
            }
            const double given = found->second;
            if (given < 0 || given > item.points) {
                doubt("{} gives {:g} for '{}', which has 0 to {:g}. Correct it.", row_of(award),
                      given, item.name, item.points);
            } else if (first == nullptr) {
                first = &award;
                staff_.points += given;
                staff_.notes.push_back(fmt::format("From the staff, {:g} of {:g} for {}.", given,
                                                   item.points, item.name));
            } else if (first->items.at(item.name) != given) {
                doubt("{} and {} give different points for '{}'. Keep one.", row_of(*first),
                      row_of(award), item.name);
            }
        }
    }

    void add_row(const Award& award) {
        if (award.mark) {
            set_mark(award, *award.mark);
        }
        if (award.points && (!award.mark || *award.points != 0)) {
            add_points(award, *award.points);
        } else if (!award.mark && !award.reason.empty()) {
            staff_.notes.push_back("From the staff: " + award.reason);
        }
    }

    StaffPoints conclude(const std::vector<Award>& awards, bool handed_in) {
        if (!staff_.is_open && !awards.empty()) {
            bound_sum();
        }
        if (staff_.is_open) {
            staff_.points = 0;
            staff_.notes = {"The staff's points are being checked, so there is no mark yet."};
        }
        // Points of any other kind are optional, so only a rubric can tell that some are to come.
        if (const std::vector<std::string> unmarked = unmarked_items(awards, terms_);
            handed_in && !terms_.rubric.empty() && !unmarked.empty()) {
            staff_.is_open = true;
            staff_.notes.push_back(
                fmt::format("The staff have yet to mark: {}.", fmt::join(unmarked, ", ")));
            staff_.flags.emplace_back("The mark is open until the whole rubric is filled in.",
                                      FlagKind::points);
        }
        return std::move(staff_);
    }

private:
    [[nodiscard]] double maximum() const { return automatic_maximum_ + terms_.writeup_points; }
    [[nodiscard]] double most_points() const { return terms_.writeup_points + terms_.bonus_points; }

    template <class... Arguments>
    void doubt(fmt::format_string<Arguments...> why, Arguments&&... arguments) {
        staff_.is_open = true;
        staff_.flags.emplace_back(
            "The mark is open: " + fmt::format(why, std::forward<Arguments>(arguments)...),
            FlagKind::open);
    }

    void set_mark(const Award& award, double mark) {
        if (mark < 0 || mark > automatic_maximum_ + rounding_slack) {
            doubt("{} sets the automatic mark to {:g}, which has 0 to {:g}. Correct it.",
                  row_of(award), mark, automatic_maximum_);
            return;
        }
        staff_.automatic = mark;
        staff_.notes.push_back(fmt::format("The staff set the automatic mark to {}: {}",
                                           format_marks(mark), award.reason));
    }

    void add_points(const Award& award, double points) {
        const double most = most_points() > 0 ? most_points() : maximum();
        if (points > most + rounding_slack || points < -maximum()) {
            doubt(
                "{} gives {:g} points, where {:g} to {:g} can be given. Correct it, or set the "
                "automatic mark in the column 'mark'.",
                row_of(award), points, -maximum(), most);
            return;
        }
        if ((points < 0 || most_points() == 0) && std::abs(points) > remarkable_share * maximum()) {
            staff_.flags.emplace_back(fmt::format("{} gives {:+g} points, of a maximum of {:g}.",
                                                  row_of(award), points, maximum()),
                                      FlagKind::points);
        }
        staff_.points += points;
        staff_.notes.push_back(fmt::format("From the staff, {:+g}: {}", points, award.reason));
    }

    void bound_sum() {
        const double total = staff_.automatic.value_or(0) + staff_.points;
        if (total > maximum() + terms_.bonus_points + rounding_slack) {
            doubt(
                "the staff's points would make it {} of {:g}. Correct them, or allow that with "
                "`bonus_points` in course.toml.",
                format_marks(total), maximum());
        } else if (most_points() > 0 && staff_.points > most_points() + rounding_slack) {
            // An appeal may rightly add to a write-up's points.
            staff_.flags.emplace_back(
                fmt::format("Several rows add up to {} points, and the write-up has {:g}.",
                            format_marks(staff_.points), terms_.writeup_points),
                FlagKind::points);
        }
    }

    const Terms& terms_;
    double automatic_maximum_;
    StaffPoints staff_;
};

}  // namespace

StaffPoints weigh_awards(const std::vector<Award>& awards, const Terms& terms,
                         std::optional<double> automatic, double automatic_maximum,
                         bool handed_in) {
    Weighing weighing(terms, automatic, automatic_maximum);
    for (const RubricItem& item : terms.rubric) {
        weighing.add_item(item, awards);
    }
    for (const Award& award : awards) {
        weighing.add_row(award);
    }
    return weighing.conclude(awards, handed_in);
}

std::vector<std::string> unmarked_items(const std::vector<Award>& awards, const Terms& terms) {
    std::vector<std::string> names;
    for (const RubricItem& item : terms.rubric) {
        if (std::ranges::none_of(awards,
                                 [&](const Award& one) { return one.items.contains(item.name); })) {
            names.push_back(item.name);
        }
    }
    if (terms.rubric.empty() && terms.writeup_points > 0 &&
        std::ranges::none_of(awards, [](const Award& one) { return one.points.has_value(); })) {
        names.emplace_back("write-up");
    }
    return names;
}

}  // namespace strand::classroom
