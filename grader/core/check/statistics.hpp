/// \file
/// From two lists of noisy times to one ratio.
#pragma once

#include <span>
#include <vector>

namespace strand {

struct Ratio {
    double estimate = 0;
    double low = 0;  ///< The ends of a 95 % interval.
    double high = 0;
};

double median(std::vector<double> values);

/// The Hodges-Lehmann estimate: the median of all ratios of a time to a reference time, with the
/// Mann-Whitney interval. It assumes nothing of the noise, and a few wild times do not move it.
Ratio estimate_ratio(std::span<const double> times, std::span<const double> reference_times);

/// The driver's time if the grader's own clock bears it out, and otherwise the grader's.
double trusted_seconds(double driver_seconds, double grader_seconds);

/// Whether a short run should be repeated, so that hiccups are outvoted. Runs that disagree get
/// more repeats, and more of a shared device's time.
bool wants_another_run(const std::vector<double>& times, double seconds_spent);

}  // namespace strand
