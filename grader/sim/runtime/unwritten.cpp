#include "grader/sim/runtime/unwritten.hpp"

#include <strand_sim/rewritten.hpp>

#include "grader/sim/runtime/access.hpp"
#include "grader/sim/runtime/trials.hpp"

namespace strand::sim {
namespace {

constexpr std::size_t most_spoilers = 16;

/// Many variables are unwritten on some path and never used there. Trials for each launch would
/// take long, and later ones still get a value that gives a wrong answer.
constexpr unsigned most_launches_tried_for_variable = 4;

constexpr const char* local_variable_cure =
    "A local variable or array starts with arbitrary values. Give it its first ones where it is "
    "declared, as in `int sum = 0;` or `int bins[4] = {};`.";

constexpr const char* harmless_cure =
    "Other values were tried in its place, and no result changed, so this is harmless on this "
    "input. compute-sanitizer's initcheck may object all the same.";

/// Whether this process is a trial. The first unwritten read of a launch starts them all, and
/// returns in each of them before it returns here.
bool becomes_trial(const AccessSite& site) {
    Unwritten& state = runtime.unwritten;
    if (!is_in_trial() && !state.verdict) {
        state.verdict = site.has_done_harm ? Verdict{Reach::result, {site.caller}} : hold_trials();
    }
    return is_in_trial();
}

bool is_first_in_launch(AccessSite& site) {
    return std::exchange(site.suspected_launch, runtime.launch.number) != runtime.launch.number;
}

bool has_spoiled(const Region& region, Address address, std::size_t bytes) {
    for (std::size_t i = 0; !region.spoilers.empty() && i < bytes; ++i) {
        if (region.is_spoiled(address + i)) {
            return true;
        }
    }
    return false;
}

void add_reports(std::vector<Report>& list, const std::vector<Report>& more) {
    for (const Report& report : more) {
        if (list.size() < most_spoilers &&
            std::ranges::find(list, report.where, &Report::where) == list.end()) {
            list.push_back(report);
        }
    }
}

Report describe_read(const Region& region, const Access& access, bool is_partly_written) {
    return {
        Kind::uninitialized,
        describe_running() + " reads " + region.describe_byte(access.address) +
            (is_partly_written ? ", a value only partly written" : ", which nothing has written"),
        region.space == Space::shared
            ? "Shared memory starts with arbitrary values in every block. Write each element "
              "that will be read, then call __syncthreads()."
            : "cudaMalloc() does not clear memory. Fill all of it first, with cudaMemset(), "
              "cudaMemcpy() or a kernel, and give sizes in bytes.",
        running_stack(), region.origin};
}

void spoil(const std::vector<Span>& spans, const std::vector<Report>& spoilers) {
    Region* region = nullptr;
    for (const Span& span : spans) {
        if (region == nullptr || !region->holds(span.begin, span.size)) {
            region = find_region(span.begin);
            add_reports(region->spoilers, spoilers);
        }
        for (std::size_t i = 0; i < span.size; ++i) {
            region->spoil(span.begin + i);
        }
    }
    add_reports(runtime.unwritten.unobserved, spoilers);
}

}  // namespace

void check_initialized(Region& region, AccessSite& site, const Access& access) {
    if (site.suspected_launch == runtime.launch.number && !is_in_trial()) {
        return;
    }
    const bool is_spoiled = has_spoiled(region, access.address, access.bytes);
    const std::size_t unwritten = region.unwritten(access.address, access.bytes);
    // A hole may be a struct's padding, unless it is where a copy or a memset fell short.
    const bool is_cut_short =
        !access.is_struct && region.transfer_end - access.address < access.bytes;
    if (!is_spoiled && unwritten < (is_cut_short ? 1 : access.bytes)) {
        return;
    }
    if (becomes_trial(site)) {
        make_up_bytes(&region, access.address, access.bytes, access.caller);
        region.mark_written(access.address, access.bytes);
    } else if (is_first_in_launch(site)) {
        runtime.deferred.reads.push_back(
            {&site, region.serial, region.space == Space::shared, !is_spoiled,
             is_spoiled ? region.spoilers
                        : std::vector{describe_read(region, access, unwritten < access.bytes)}});
    }
}

void check_local_access(const Access& access) {
    unsigned char* const marks = marks_of_local(access.address);
    if (!access.is_write) {
        const unsigned char* const data = bytes_at(access.address);
        for (std::size_t i = 0; i < access.bytes; ++i) {
            if (mode != Mode::kernel || data[i] != poison_byte || marks[i] == 0) {
                return;
            }
        }
        AccessSite& site = runtime.sites.at(access.caller);
        if (!becomes_trial(site)) {
            if (is_first_in_launch(site)) {
                runtime.deferred.reads.push_back(
                    {&site,
                     0,
                     false,
                     true,
                     {report_on_running(
                         Kind::uninitialized,
                         " reads a part of a local array or struct that nothing has written",
                         local_variable_cure)}});
            }
            return;
        }
        make_up_bytes(nullptr, access.address, access.bytes, access.caller);
    }
    std::memset(marks, 0, access.bytes);
}

void watch_local(const volatile void* variable, std::size_t bytes) noexcept {
    if (const Address address = address_of(variable); local_memory.holds(address)) {
        std::memset(bytes_at(address), poison_byte, bytes);
        std::memset(marks_of_local(address), 1, bytes);
    }
}

std::uint64_t unwritten_bits(std::uint64_t usual, unsigned bytes, int /*declaration*/) noexcept {
    if (mode != Mode::kernel) {
        return usual;
    }
    AccessSite& site = runtime.sites.at(STRAND_SIM_CALLER);
    if (site.harmless_launches >= most_launches_tried_for_variable) {
        return usual;
    }
    if (becomes_trial(site)) {
        return make_up_variable(bytes, site.caller);
    }
    if (is_first_in_launch(site)) {
        runtime.deferred.reads.push_back(
            {&site,
             0,
             false,
             false,
             {report_on_running(
                 Kind::uninitialized,
                 " uses a variable that is declared here, before anything is written to it",
                 local_variable_cure)}});
    }
    return usual;
}

void submit_unwritten_reads(const std::vector<UnwrittenRead>& reads,
                            const std::vector<Report>& early_returns, const Verdict& verdict) {
    const auto is_named = [&](const UnwrittenRead& read) {
        return std::ranges::count(verdict.culprits, read.site->caller) != 0;
    };
    // The values of a trial may have led it to reads that this run has not made.
    const bool names_any = std::ranges::any_of(reads, is_named);
    std::vector<Report> guilty;
    for (const UnwrittenRead& read : reads) {
        if (verdict.reach != Reach::nowhere && (!names_any || is_named(read))) {
            add_reports(guilty, read.is_shared ? early_returns : std::vector<Report>());
            add_reports(guilty, read.reports);
            read.site->has_done_harm = verdict.reach == Reach::result;
        } else {
            ++read.site->harmless_launches;
        }
        // The reader of the log drops a note whose line gets a finding after all.
        if (verdict.reach != Reach::result && read.deserves_note) {
            Report note = read.reports.front();
            note.cure = harmless_cure;
            submit_note(note);
        }
    }
    if (verdict.reach == Reach::result) {
        std::ranges::for_each(guilty, submit);
    } else if (!guilty.empty()) {
        spoil(verdict.spoiled, guilty);
    }
}

void copy_marks(Region& to, Address to_address, const Region& from, Address from_address,
                std::size_t bytes) {
    std::vector<std::size_t> spoiled;
    for (std::size_t i = 0; !from.spoilers.empty() && i < bytes; ++i) {
        if (from.is_spoiled(from_address + i)) {
            spoiled.push_back(i);
        }
    }
    copy_written(to, to_address, from, from_address, bytes);
    if (spoiled.empty()) {
        return;
    }
    if (!can_be_spoiled(to)) {
        std::ranges::for_each(from.spoilers, submit);
        return;
    }
    add_reports(to.spoilers, std::vector(from.spoilers));
    for (const std::size_t i : spoiled) {
        to.spoil(to_address + i);
    }
}

void check_copy_to_host(const Region& from, Address address, std::size_t bytes) {
    runtime.unwritten.unobserved.clear();
    if (has_spoiled(from, address, bytes)) {
        std::ranges::for_each(from.spoilers, submit);
    }
}

void note_result(const void* result, std::size_t bytes) {
    if (!runtime.checks || local_memory.holds(address_of(result))) {
        return;
    }
    runtime.unwritten.unobserved.clear();
    if (is_in_trial()) {
        note_trial_output({static_cast<const char*>(result), bytes});
    }
}

void submit_unobserved_spoilers() {
    std::ranges::for_each(std::exchange(runtime.unwritten.unobserved, {}), submit);
}

}  // namespace strand::sim
