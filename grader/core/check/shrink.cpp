#include "grader/core/check/shrink.hpp"

#include <fmt/format.h>

#include "grader/harness/wire.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/progress.hpp"
#include "grader/support/sha256.hpp"
#include "grader/support/shell_words.hpp"

namespace strand {
namespace {

struct SavedCase {
    std::string format;
    std::int32_t workers = 1;
    std::int32_t devices = 1;
    std::string input;

    static auto fields(auto& self) {
        return std::tie(self.format, self.workers, self.devices, self.input);
    }
};

std::string format_for(const Assignment& assignment, bool one_rank) {
    return "strand case, format 1, " + assignment.name + (one_rank ? ", one process" : "");
}

fs::path save(const Assignment& assignment, const Trial& trial, const fs::path& input) {
    const SavedCase saved = {format_for(assignment, trial.input.one_rank), trial.input.workers,
                             trial.devices, read_file(input, SIZE_MAX)};
    const fs::path folder = cache_directory() / "failures";
    fs::create_directories(folder);
    fs::path file = folder / (sha256(wire::to_bytes(saved)).substr(0, 8) + ".case");
    wire::send(open_file(file, O_WRONLY | O_CREAT).get(), saved);
    return file;
}

}  // namespace

std::string command_to_check(const Assignment& assignment, const Submission& submission) {
    std::string which = " --solution " + quoted_for_shell(submission.label);
    if (std::ranges::count(assignment.ladder, submission.label) > 0) {
        which = " --reference " + submission.label;
    } else if (fs::weakly_canonical(submission.label) == assignment.skeleton()) {
        which = "";
    }
    return fmt::format("{} check {}{}", strand_as_typed(), assignment.name, which);
}

Example find_example(Workshop& workshop, const Submission& submission, Session& session,
                     const Trial& trial, RunOrder order, const Diagnosis& failure, double seconds) {
    progress("looking for a smaller input that fails");
    const auto folder = workshop.workspace().private_folder();
    fs::path smallest = trial.input.file;
    std::string message = failure.message;
    order.wants_tally = false;

    // Each try of the other verdicts would take until a limit.
    bool shrank = failure.verdict == Verdict::wrong_answer || failure.verdict == Verdict::crash ||
                  failure.verdict == Verdict::memory_error || failure.verdict == Verdict::race;
    order.limits.seconds = 2 * seconds;
    const Stopwatch watch;
    for (int round = 0; std::exchange(shrank, false); ++round) {
        const std::string prefix = folder->path() / fmt::format("{}-", round);
        const std::uint64_t count = workshop.judge()
                                        .ask({.question = harness::Question::shrink,
                                              .input = smallest,
                                              .destination = prefix})
                                        .count;
        for (std::uint64_t i = 0; i < count && !shrank && watch.seconds() < seconds; ++i) {
            order.input = prefix + std::to_string(i);
            if (const Attempt attempt = workshop.attempt(session, order);
                attempt.verdict == failure.verdict) {
                smallest = order.input;
                message = attempt.message;
                shrank = true;
            }
        }
    }
    const std::string description =
        workshop.judge().ask({.question = harness::Question::describe, .input = smallest}).text;
    const fs::path file = save(workshop.assignment(), trial, smallest);
    return {excerpt(description), message,
            command_to_check(workshop.assignment(), submission) + " --replay " + as_argument(file),
            file};
}

Trial load_saved_trial(Workshop& workshop, const fs::path& file) {
    const Descriptor source(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
    SavedCase saved;
    try {
        if (source && fs::is_regular_file(file)) {
            wire::Decoder decoder(source.get(), fs::file_size(file));
            decoder.next<std::uint64_t>();
            decoder.decode(saved);
        }
    } catch (const wire::Malformed&) {
        saved = {};
    }
    const bool one_rank = saved.format == format_for(workshop.assignment(), true);
    if (saved.format != format_for(workshop.assignment(), one_rank) || saved.workers < 1) {
        throw InputError(
            fmt::format("{} is not a saved case of {}. Run the check again, and use the "
                        "command that it prints.",
                        file.string(), workshop.assignment().name));
    }
    const auto folder = workshop.workspace().private_folder();
    write_file(folder->path() / "input", saved.input);
    return {.blank = {.name = "replay", .stage = input_stage},
            .input = {folder, folder->path() / "input", saved.workers, {}, {}, one_rank},
            .devices = saved.devices};
}

}  // namespace strand
