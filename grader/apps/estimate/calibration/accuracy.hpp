/// \file
/// How near the model comes to a card's timings, and the factors that bring it nearest.
#pragma once

#include <span>

#include "grader/apps/estimate/calibration/corpus.hpp"
#include "grader/apps/estimate/model.hpp"

namespace strand::estimate {

/// A solution and its target on one input.
struct Observation {
    Entry entry;
    const Work* own;
    const Work* target;
    double seconds;
    double ratio;

    [[nodiscard]] double estimated_ratio(const Model& model) const {
        return model.seconds_for(*own) / model.seconds_for(*target);
    }
};

/// One for each timing of which both works are known. It leaves out the targets themselves.
std::vector<Observation> observations_of(const Course& course, const Timings& timings,
                                         const std::map<Entry, Work>& works);

struct Accuracy {
    /// By assignment: Spearman's, among the solutions on each input, and then the mean of those.
    std::map<std::string, double> rank_correlations;
    double share_near = 0;  ///< Within 1.5 times.
    double worst = 1;       ///< As a factor.
    double share_in_range = 0;
};

Accuracy accuracy_of(const Model& model, std::span<const Observation> observations);

/// It uses none that is held out.
Fit fit_to(const Card& card, std::vector<Observation> observations);

}  // namespace strand::estimate
