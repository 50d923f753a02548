/// \file
/// A data folder for tests, with reports that no compiler was needed for.
#pragma once

#include <gmock/gmock.h>

#include "grader/apps/server/queue.hpp"
#include "grader/core/check/programs/sum_course.hpp"
#include "grader/core/report/json.hpp"

namespace strand::server {

class DataFixture : public ::testing::Test {
protected:
    DataFixture() {
        write_files(testing::sum_course("seed = 'a secret'\n"), course);
        offer = {load_assignment(course, "sum", {}), "conditions", "cpu"};
    }

    static Store founded(const fs::path& folder) {
        Store::found(folder);
        return Store(folder);
    }

    static Upload upload_of(const std::string& text) {
        return {"sum", "solution.cpp", {{"solution.cpp", text}}, now()};
    }

    /// Timed if there is a ratio, and otherwise wrong in the second stage.
    static Outcome outcome_with(std::optional<double> ratio, const std::string& text = "") {
        Report report;
        report.assignment = "sum";
        report.max_score = 100;
        report.score = ratio ? 90 : 20;
        report.verdict = ratio ? Verdict::pass : Verdict::wrong_answer;
        report.cases = {{ratio ? "timed/long" : "hundred", "many", report.verdict, text}};
        if (ratio) {
            Timing& timing = report.timings.emplace_back();
            timing.name = "long";
            timing.reference_seconds = timing.amount = 1;
            timing.seconds = timing.ratio = timing.ratio_low = timing.ratio_high = *ratio;
        }
        return {to_json_text(report)};
    }

    Entry ask(Number person, const std::string& text, int daily_checks = 100) {
        return queue.ask(person, offer, upload_of(text), {}, daily_checks);
    }

    /// One with the number 0 if there is none.
    Entry take() { return queue.take("here", true).value_or(Entry()); }

    /// Asks for a job, and lets it end. No other may be waiting.
    Entry answer(Number person, const std::string& text, const Outcome& outcome) {
        Entry entry = ask(person, text);
        queue.finish(take(), outcome);
        return entry;
    }

    TemporaryDirectory work;
    const fs::path course = work.path() / "course";
    const fs::path data = work.path() / "data";
    Offer offer;
    Store store = founded(data);
    Queue queue{store};
    const Number ann = store.enrol("ann", "Ann <b>O'Neil</b>", false);
    const Number bo = store.enrol("bo", "Bo", false);
    const Number cy = store.enrol("cy", "Cy", true);
};

}  // namespace strand::server
