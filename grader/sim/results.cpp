#include "grader/sim/results.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <span>
#include <tuple>

#include "grader/sim/log_format.hpp"
#include "grader/support/files.hpp"
#include "grader/support/text.hpp"

namespace strand::sim {
namespace {

// A program shares its process with the writer of the log, so the log may hold anything.
constexpr std::size_t most_findings = 400;
constexpr std::size_t most_kernels = 400;
constexpr std::size_t most_addresses = 20'000;
constexpr std::size_t longest_text = 1200;
constexpr std::size_t most_log_bytes = std::size_t{16} << 20;

using Fields = std::vector<std::string_view>;
using Frames = std::vector<std::uint64_t>;

struct RawFinding {
    Finding finding;
    std::array<Frames, 3> stacks;  ///< Where, origin, other.
};

struct RawTraffic {
    std::string kernel;
    std::uint64_t address;
    Traffic Costs::* channel;
    Traffic traffic;
};

std::string clean(std::string_view text) {
    return printable(text.substr(0, longest_text));
}

std::uint64_t number(std::string_view field) {
    return parse_number<std::uint64_t>(field).value_or(0);
}

/// The innermost frame of the highest of these is the one that a finding names.
enum class Ownership { library, program, submission };

Ownership ownership(const SourceLine& frame) {
    const auto is_in = [&](std::string_view folder) { return mentions(frame.file, folder); };
    // The course's headers are included by a path that leads out of this folder.
    if (is_in("/strand-submission/") && !is_in("/strand-submission/../")) {
        return Ownership::submission;
    }
    constexpr std::array library_folders = {
        "/runtime/include/", "/usr/include/",  "/include/c++/",  "/lib/gcc/",
        "/include/thrust/",  "/include/cccl/", "/include/cuda/", "/sysdeps/"};
    return frame.line == 0 || std::ranges::any_of(library_folders, is_in) ? Ownership::library
                                                                          : Ownership::program;
}

/// Finds the first frame in the user's own files, for many stacks with one call of the symbolizer.
class Locator {
public:
    void want(std::uint64_t address) {
        if (address != 0 && lines_.size() < most_addresses) {
            lines_[address];
        }
    }

    void look_up(const Symbolizer& symbolizer) {
        std::vector<std::uint64_t> calls;
        calls.reserve(lines_.size());
        for (const auto& [address, line] : lines_) {
            calls.push_back(address - 1);
        }
        const auto chains = symbolizer.locate(calls);
        for (std::size_t i = 0; i < calls.size(); ++i) {
            for (const SourceLine& frame : chains[i]) {
                if (ownership(frame) != Ownership::library) {
                    lines_[calls[i] + 1].push_back({"", clean(frame.file), frame.line});
                }
            }
        }
    }

    /// The line that the user can mend, if the stack has one.
    [[nodiscard]] SourceLine locate(const Frames& frames) const {
        SourceLine best;
        for (const std::uint64_t address : frames) {
            for (const SourceLine& line : lines_at(address)) {
                best = ownership(line) > ownership(best) ? line : best;
            }
        }
        return best;
    }

    /// Those that are no library's, the innermost first.
    [[nodiscard]] std::span<const SourceLine> lines_at(std::uint64_t address) const {
        const auto found = lines_.find(address);
        return found == lines_.end() ? std::span<const SourceLine>() : found->second;
    }

private:
    std::map<std::uint64_t, std::vector<SourceLine>> lines_;
};

class LogReader {
public:
    void read(const Fields& fields) {
        const std::string_view type = fields.empty() ? "" : fields[0];
        if ((type == "fault" || type == "note") && fields.size() >= 5) {
            read_finding(fields);
        } else if (type == "kernel" && fields.size() == 3) {
            if (KernelCosts* kernel = find_kernel(clean(fields[1]))) {
                kernel->launches += number(fields[2]);
            }
        } else if (type == "traffic" && fields.size() == 7 && number(fields[3]) < channel_count) {
            const RawTraffic raw{clean(fields[1]),
                                 number(fields[2]),
                                 kinds_of_traffic[number(fields[3])].second,
                                 {number(fields[4]), number(fields[5]), number(fields[6])}};
            if (KernelCosts* kernel = find_kernel(raw.kernel)) {
                kernel->costs.*raw.channel += raw.traffic;
                traffic_.push_back(raw);
            }
        } else if (type == "trials" && fields.size() == 2) {
            trials_ = read_stack(fields[1]);
        } else if (type == "failure" && fields.size() == 2) {
            results_.machine_failure = clean(fields[1]);
        } else if (type == "copied" && fields.size() == 3) {
            results_.bytes_to_device += number(fields[1]);
            results_.bytes_to_host += number(fields[2]);
        }
    }

    Results finish(const Symbolizer& symbolizer, LineDetail detail) && {
        if (detail == LineDetail::skip) {
            traffic_.clear();
        }
        for (const RawTraffic& raw : traffic_) {
            locator_.want(raw.address);
        }
        locator_.look_up(symbolizer);
        place_findings();
        place_traffic();
        if (trials_) {
            results_.cause_of_trials = locator_.locate(*trials_);
        }
        return std::move(results_);
    }

private:
    Frames read_stack(std::string_view field) {
        Frames frames;
        for (const std::string_view frame : split(field, ' ')) {
            if (frames.size() < most_frames) {
                locator_.want(frames.emplace_back(number(frame)));
            }
        }
        return frames;
    }

    void read_finding(const Fields& fields) {
        const bool is_note = fields[0] == "note";
        // Notes must not crowd out a fault.
        if (findings_.size() >= (is_note ? most_findings / 2 : most_findings) ||
            std::ranges::find(kind_names, fields[1]) == kind_names.end()) {
            return;
        }
        const std::string cure = fields[3].empty() ? "" : '\n' + clean(fields[3]);
        RawFinding raw{{std::string(fields[1]), "", 0, clean(fields[2]) + cure, is_note}, {}};
        for (std::size_t i = 0; i < raw.stacks.size() && 4 + i < fields.size(); ++i) {
            raw.stacks[i] = read_stack(fields[4 + i]);
        }
        findings_.push_back(std::move(raw));
    }

    KernelCosts* find_kernel(const std::string& name) {
        auto& kernels = results_.kernels;
        const auto found = std::ranges::find(kernels, name, &KernelCosts::name);
        if (found != kernels.end()) {
            return &*found;
        }
        return kernels.size() < most_kernels ? &kernels.emplace_back(KernelCosts{name, 0, {}})
                                             : nullptr;
    }

    static void fill_in(Finding& finding, std::string_view placeholder, const SourceLine& place) {
        const std::size_t at = finding.message.find(placeholder);
        if (at == std::string::npos) {
            return;
        }
        const std::string line = std::to_string(place.line);
        finding.message.replace(at, placeholder.size(),
                                place.line == 0 ? "an unknown line"
                                : place.file == finding.file
                                    ? "line " + line
                                    : fs::path(place.file).filename().string() + ':' + line);
    }

    /// Findings of one kind between the same lines are folded into the first.
    void place_findings() {
        using Place = std::pair<std::string, int>;
        std::set<std::tuple<std::string, bool, Place, Place>> seen;
        for (auto& [finding, stacks] : findings_) {
            const SourceLine where = locator_.locate(stacks[0]);
            const SourceLine other = locator_.locate(stacks[2]);
            finding.file = where.file;
            finding.line = where.line;
            fill_in(finding, "{origin}", locator_.locate(stacks[1]));
            fill_in(finding, "{other}", other);
            const auto [first, second] =
                std::minmax({Place(where.file, where.line), Place(other.file, other.line)});
            if (seen.emplace(finding.kind, finding.is_note, first, second).second) {
                results_.findings.push_back(std::move(finding));
            }
        }
        // What seemed harmless at first may have done harm later.
        std::set<std::pair<std::string, Place>> faults;
        for (const Finding& finding : results_.findings) {
            if (!finding.is_note) {
                faults.emplace(finding.kind, Place(finding.file, finding.line));
            }
        }
        std::erase_if(results_.findings, [&](const Finding& finding) {
            return finding.is_note && faults.contains({finding.kind, {finding.file, finding.line}});
        });
    }

    void place_traffic() {
        std::map<std::tuple<std::string, std::string, int>, Costs> by_line;
        for (const RawTraffic& raw : traffic_) {
            if (const auto lines = locator_.lines_at(raw.address); !lines.empty()) {
                by_line[{raw.kernel, lines[0].file, lines[0].line}].*raw.channel += raw.traffic;
            }
        }
        for (const auto& [key, costs] : by_line) {
            const auto& [kernel, file, line] = key;
            results_.lines.push_back({kernel, file, line, costs});
        }
        std::ranges::sort(results_.lines, std::greater(), [](const LineCosts& line) {
            return std::pair(line.costs.waste(), -line.line);
        });
    }

    Results results_;
    std::vector<RawFinding> findings_;
    std::vector<RawTraffic> traffic_;
    std::optional<Frames> trials_;
    Locator locator_;
};

}  // namespace

const Finding* Results::first_fault() const {
    const auto found = std::ranges::find(findings, false, &Finding::is_note);
    return found == findings.end() ? nullptr : &*found;
}

std::string collect_logs(const fs::path& directory) {
    std::set<fs::path> files;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(directory, ignored)) {
        if (entry.path().filename().string().starts_with("sim-") &&
            fs::is_regular_file(entry.symlink_status())) {
            files.insert(entry.path());
        }
    }
    std::string logs;
    for (const fs::path& file : files) {
        const Descriptor log(::open(file.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
        if (log && logs.size() < most_log_bytes) {
            std::string bytes(std::min(fs::file_size(file, ignored), most_log_bytes), '\0');
            bytes.resize(read_up_to(log.get(), bytes.data(), bytes.size()));
            logs += bytes + '\n';
        }
    }
    return logs;
}

std::string describe_progress(const fs::path& file) {
    Whereabouts position{};
    const Descriptor source(::open(file.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    if (!source || ::pread(source.get(), &position, sizeof position, 0) != sizeof position ||
        position.launch == 0) {
        return "";
    }
    const std::string_view name(position.kernel.begin(), std::ranges::find(position.kernel, '\0'));
    const std::string launch =
        "launch " + with_commas(position.launch) + ", `" + short_name(printable(name)) + '`';
    if (position.blocks <= 1) {
        return position.blocks == 0 ? "on the host, after " + launch : launch;
    }
    return launch + ", block " + with_commas(position.block + 1) + " of " +
           with_commas(position.blocks);
}

std::vector<SourceLine> own_lines(const std::vector<Frames>& stacks, const Symbolizer& symbolizer) {
    Locator locator;
    for (const Frames& frames : stacks) {
        for (const std::uint64_t address : frames) {
            locator.want(address);
        }
    }
    locator.look_up(symbolizer);
    std::vector<SourceLine> lines(stacks.size());
    std::ranges::transform(stacks, lines.begin(),
                           [&](const Frames& frames) { return locator.locate(frames); });
    return lines;
}

Results read_log(std::string_view log, const Symbolizer& symbolizer, LineDetail detail) {
    LogReader reader;
    for (const std::string_view line : split(log, '\n')) {
        reader.read(split(line, '\t'));
    }
    return std::move(reader).finish(symbolizer, detail);
}

}  // namespace strand::sim
