#include "grader/apps/classroom/retiming.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/core/check/marks.hpp"

namespace strand::classroom {

double marks_in_doubt(const Report& report) {
    const SpeedMarks band = {0, "", report.speed_band.full_at, report.speed_band.zero_at};
    double marks = 0;
    for (const Timing& timing : report.timings) {
        if (timing.noisy && band.zero_at > 0 && is_correct(report)) {
            marks += timing.max_score *
                     (band.share_for(timing.ratio_low) - band.share_for(timing.ratio_high));
        }
    }
    return marks;
}

void sum_up_noise(Report& report) {
    constexpr double least_that_shows = 0.05;
    const auto flags =
        std::erase_if(report.flags, [](const Flag& flag) { return flag.kind == FlagKind::noisy; });
    if (flags > 0 && report.speed_band.zero_at == 0) {
        // The oldest reports do not have their band.
        report.flags.emplace_back("The timing was noisy.", FlagKind::noisy);
    } else if (const double marks = marks_in_doubt(report); marks >= least_that_shows) {
        report.flags.emplace_back(
            fmt::format("The timing was noisy: {:.1f} marks are in doubt.", marks),
            FlagKind::noisy);
    }
}

bool is_narrower(const Timing& earlier, const Timing& later) {
    return earlier.ratio_high / earlier.ratio_low <= later.ratio_high / later.ratio_low;
}

bool overlaps(const Timing& earlier, const Timing& later) {
    return earlier.ratio_low <= later.ratio_high && later.ratio_low <= earlier.ratio_high;
}

void keep_timings(const Assignment& assignment, const Report& earlier, const Preference& keeps,
                  Report& report) {
    if (report.timings.empty() || !is_correct(report)) {
        return;
    }
    std::erase_if(report.timings, [&](const Timing& timing) {
        return std::ranges::count(assignment.scalings, timing.name, &Scaling::name) > 0;
    });
    for (Timing& timing : report.timings) {
        const auto found = std::ranges::find(earlier.timings, timing.name, &Timing::name);
        // A run that earned nothing may have been cut short, and is then no measurement.
        if (found != earlier.timings.end() && found->score > 0 && keeps(*found, timing)) {
            const double points = timing.max_score;
            timing = *found;
            timing.max_score = points;
            timing.score = points * assignment.speed.share_for(timing.ratio);
        }
    }
    for (const Scaling& scaling : assignment.scalings) {
        add_scaling(assignment, scaling, report);
    }
    award_marks(assignment, true, report);
}

}  // namespace strand::classroom
