#include "grader/apps/classroom/download.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "grader/apps/classroom/canvas.hpp"
#include "grader/apps/classroom/file_names.hpp"
#include "grader/apps/classroom/gradescope.hpp"
#include "grader/apps/classroom/labels.hpp"
#include "grader/apps/classroom/sheet.hpp"
#include "grader/support/encoding.hpp"
#include "grader/support/text.hpp"

namespace strand::classroom {
namespace {

const UnpackLimits download_limits = {.bytes = std::uintmax_t{64} << 30,
                                      .entries = 2'000'000,
                                      .bytes_each = std::uintmax_t{256} << 20,
                                      .seconds = 3600};

struct Form {
    Platform platform = Platform::folders;
    Authors authors = Authors::unsaid;
};

const std::map<std::string, Form> forms = {
    {"folders", {Platform::folders, Authors::students}},
    {"canvas", {Platform::canvas, Authors::students}},
    {"canvas-groups", {Platform::canvas, Authors::groups}},
    {"moodle", {Platform::moodle, Authors::students}},
    {"moodle-groups", {Platform::moodle, Authors::groups}},
    {"gradescope", {Platform::gradescope, Authors::students}},
    {"prairielearn", {Platform::prairielearn, Authors::students}},
    {"prairielearn-groups", {Platform::prairielearn, Authors::groups}},
    {"classroom", {Platform::classroom, Authors::students}}};

/// Something at the top of a download.
struct TopEntry {
    std::string name;
    bool is_file = false;
    fs::path source = {};
    std::optional<RefusedEntry> refusal = {};  ///< If it, or something in it, was not unpacked.
};

bool is_real_folder(const fs::path& path) {
    return fs::is_directory(fs::symlink_status(path));
}

/// The slashes in the name of a PrairieLearn question make folders. Returns the files below
/// `folder`, with those slashes in their names, if that is what it is.
std::vector<TopEntry> files_of_question(const fs::path& folder, bool of_groups) {
    std::vector<TopEntry> files;
    std::error_code unreadable;
    for (fs::recursive_directory_iterator next(folder, unreadable), end; next != end;
         next.increment(unreadable)) {
        if (!is_real_folder(*next) && !is_litter(*next)) {
            files.push_back({next->path().lexically_relative(folder.parent_path()), true, *next});
            if (!prairielearn_label(files.back().name, of_groups)) {
                return {};
            }
        }
    }
    return unreadable ? std::vector<TopEntry>() : files;
}

std::vector<TopEntry> entries_of(const fs::path& folder, const Form& form) {
    const bool may_be_question =
        form.authors == Authors::unsaid || form.platform == Platform::prairielearn;
    std::vector<TopEntry> entries;
    for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(folder), {})) {
        const std::string name = path.filename();
        const bool is_moodles = moodle_label(name).has_value();
        std::vector<TopEntry> files;
        if (may_be_question && !is_moodles && !is_litter(name) &&
            name.find('_') != std::string::npos && is_real_folder(path)) {
            files = files_of_question(path, form.authors == Authors::groups);
        }
        if (!files.empty()) {
            entries.insert(entries.end(), files.begin(), files.end());
        } else if (is_moodles || !is_litter(name)) {
            entries.push_back({name, fs::is_regular_file(fs::symlink_status(path)), path});
        }
    }
    return entries;
}

/// Whose naming an entry shows, if anyone's.
std::optional<Platform> naming_of(const TopEntry& entry) {
    if (moodle_label(entry.name)) {
        return Platform::moodle;
    }
    if (entry.is_file && entry.name == gradescope_metadata) {
        return Platform::gradescope;
    }
    if (entry.is_file && prairielearn_label(entry.name)) {
        return Platform::prairielearn;
    }
    if (entry.is_file && !canvas_labels(entry.name).empty()) {
        return Platform::canvas;
    }
    return folder_label(entry.name, entry.is_file) ? std::optional(Platform::folders)
                                                   : std::nullopt;
}

[[noreturn]] void ask_for_form(Platform one, Platform other, const std::string& evidence) {
    throw InputError(fmt::format(
        "the submissions may be {} or {}: {}. Say which, with --form {} or --form {}.",
        title_of(one), title_of(other), printable(evidence), form_of(one), form_of(other)));
}

/// In ann_2027_2_a.cpp and bo_2027_2_b.cpp the numbers are not Canvas's.
void require_one_name_each(const std::vector<TopEntry>& entries) {
    std::map<std::string, std::pair<std::string, std::string>> firsts;
    for (const TopEntry& entry : entries) {
        if (const std::vector<Label> labels = canvas_labels(entry.name); labels.size() == 1) {
            const auto& [name, file] =
                firsts.try_emplace(labels[0].id, labels[0].name, entry.name).first->second;
            if (name != labels[0].name) {
                ask_for_form(
                    Platform::canvas, Platform::folders,
                    fmt::format("{} and {} have one number but two names", file, entry.name));
            }
        }
    }
}

/// The platform whose naming at least twice as many entries show as any other's.
Platform recognise(const std::vector<TopEntry>& entries) {
    struct Evidence {
        Platform platform = Platform::folders;
        std::size_t entries = 0;
        std::string example = {};
    };
    std::array<Evidence, static_cast<std::size_t>(Platform::classroom)> found;
    for (const TopEntry& entry : entries) {
        if (const std::optional<Platform> platform = naming_of(entry)) {
            if (platform == Platform::gradescope) {
                return *platform;
            }
            Evidence& evidence = found.at(static_cast<std::size_t>(*platform));
            evidence = {*platform, evidence.entries + 1, entry.name};
        }
    }
    std::ranges::sort(found, [](const Evidence& one, const Evidence& other) {
        return std::tie(other.entries, one.platform) < std::tie(one.entries, other.platform);
    });
    if (found[0].entries < 2 * found[1].entries) {
        ask_for_form(found[0].platform, found[1].platform,
                     fmt::format("there are both {} and {}", found[0].example, found[1].example));
    }
    if (found[0].platform == Platform::canvas) {
        require_one_name_each(entries);
    }
    return found[0].platform;
}

/// Steps into a folder that only wraps the class. On disk, it may as well be a class of one.
fs::path unwrapped(const fs::path& folder, bool was_packed, const Form& form) {
    const std::vector<TopEntry> entries = entries_of(folder, form);
    if (entries.size() != 1 || !is_real_folder(entries[0].source) ||
        naming_of(entries[0]) != Platform::folders) {
        return folder;
    }
    const fs::path inner = unwrapped(entries[0].source, was_packed, form);
    const std::vector<TopEntry> inside = entries_of(inner, form);
    const auto is_platforms = [&](const TopEntry& entry) {
        return form.platform == Platform::prairielearn ||
               naming_of(entry).value_or(Platform::folders) != Platform::folders;
    };
    const auto is_solution = [](const TopEntry& entry) {
        return is_source(entry.name) && first_stem(entry.name) == "solution";
    };
    const bool may_be_class = std::ranges::any_of(inside, is_platforms) ||
                              (inside.size() > 1 && was_packed) ||
                              (!inside.empty() && entries[0].name.ends_with("-submissions"));
    const bool is_class = 2 * std::ranges::count_if(inside, is_platforms) > std::ssize(inside) ||
                          (may_be_class && std::ranges::none_of(inside, is_solution));
    return is_class ? inner : folder;
}

/// Adds what was left out of an archive, in which the entries lie `depth` folders deep.
void add_refused(const std::vector<RefusedEntry>& refused, std::size_t depth,
                 std::vector<TopEntry>& entries) {
    for (const RefusedEntry& entry : refused) {
        std::vector<fs::path> parts;
        std::ranges::remove_copy(fs::path(entry.path), std::back_inserter(parts), fs::path("."));
        if (depth >= parts.size() || fs::path(entry.path).is_absolute()) {
            entries.push_back({"", true, "", entry});
            continue;
        }
        const std::string rest = entry.path.substr(entry.path.find(parts[depth].string()));
        const bool is_question = prairielearn_label(rest).has_value();
        // A Python environment holds links, which are of no concern.
        if (std::none_of(parts.begin() + depth + 1, parts.end(), [](const fs::path& part) {
                return (is_litter(part) && part != "..") || is_tool_folder(part);
            })) {
            entries.push_back({is_question ? rest : parts[depth].string(),
                               is_question || depth + 1 == parts.size(), "", entry});
        }
    }
}

/// PrairieLearn may give every attempt at each question, and the last one counts.
void keep_last_attempts(HandIn& hand_in, const std::map<fs::path, std::string>& questions) {
    std::map<std::string, std::string> last;
    for (const Piece& piece : hand_in.pieces) {
        std::string& number = last[questions.at(piece.source)];
        number = std::max(number, piece.upload, is_lower);
    }
    std::set<std::string> earlier;
    std::erase_if(hand_in.pieces, [&](const Piece& piece) {
        const bool is_earlier = piece.upload != last.at(questions.at(piece.source));
        if (is_earlier) {
            earlier.insert(piece.upload);
        }
        return is_earlier;
    });
    if (!earlier.empty()) {
        hand_in.remarks.emplace_back(
            fmt::format("Not used: {}.", counted(earlier.size(), "earlier attempt")),
            FlagKind::unused);
    }
}

/// Gives each submitter a copy of the folder that the metadata names them for.
void hand_to_submitters(const fs::path& metadata, Download& download) {
    const auto submissions = read_gradescope_metadata(metadata);
    std::map<std::string, HandIn> folders;
    for (HandIn& folder : std::exchange(download.hand_ins, {})) {
        folders.emplace(folder.id, std::move(folder));
    }
    for (const auto& [name, submission] : submissions) {
        const auto folder = folders.find(name);
        for (const Submitter& submitter : submission.submitters) {
            HandIn& hand_in =
                download.hand_ins.emplace_back(folder != folders.end() ? folder->second : HandIn());
            hand_in.id = is_usable_id(submitter.id)        ? submitter.id
                         : is_usable_id(submitter.address) ? submitter.address
                                                           : as_id(name);
            hand_in.name = submitter.name;
            hand_in.address = submitter.address;
            hand_in.submitted = submission.created;
            hand_in.group = submission.submitters.size() > 1 ? one_line(name) : "";
            if (folder == folders.end()) {
                hand_in.doubts.push_back(
                    fmt::format("Gradescope lists {}, but the export lacks it. Export it again.",
                                one_line(name)));
            }
        }
    }
    for (auto& [name, folder] : folders) {
        if (!submissions.contains(name) || submissions.at(name).submitters.empty()) {
            folder.doubts.push_back(fmt::format("{} names nobody for this.", gradescope_metadata));
            download.hand_ins.push_back(std::move(folder));
        }
    }
}

/// Ids name folders, so two hand-ins must never share one.
void make_ids_differ(std::vector<HandIn>& hand_ins) {
    std::map<std::string, std::vector<HandIn*>> by_id;
    for (HandIn& hand_in : hand_ins) {
        by_id[hand_in.id].push_back(&hand_in);
    }
    for (const auto& [id, same] : by_id) {
        for (std::size_t index = 0; same.size() > 1 && index < same.size(); ++index) {
            same[index]->id = index == 0 ? id : fmt::format("{}-{}", id, index + 1);
            same[index]->doubts.push_back(
                fmt::format("{} hand-ins have the id {}.", same.size(), id));
        }
    }
    std::ranges::sort(hand_ins, {}, &HandIn::id);
}

class Sorter {
public:
    Sorter(std::vector<TopEntry> entries, const Form& form, const Roster* roster)
        : entries_(std::move(entries)), form_(form), canvas_(names(), form.authors, roster) {}

    Download sort_by_owner() {
        Download download = {form_.platform, {}, {}, form_.authors};
        std::vector<const TopEntry*> unlabelled;
        for (const TopEntry& entry : entries_) {
            const std::optional<Label> label = label_of(entry);
            if (label && !label->id.empty() && !label->id.starts_with('.')) {
                add(entry, *label);
            } else if (form_.platform != Platform::gradescope ||
                       entry.name != gradescope_metadata) {
                unlabelled.push_back(&entry);
            }
        }
        for (const TopEntry* entry : unlabelled) {
            // As ann.pdf does beside ann.cpp.
            const std::string stem = fs::path(entry->name).stem();
            if (form_.platform == Platform::folders && hand_ins_.contains(stem)) {
                add(*entry, {stem, stem, entry->name});
            } else {
                download.strays.push_back(
                    one_line(entry->refusal ? entry->refusal->said() : entry->name));
            }
        }
        for (auto& [id, hand_in] : hand_ins_) {
            if (form_.platform == Platform::canvas) {
                undo_canvas_renaming(hand_in);
            } else if (form_.platform == Platform::prairielearn) {
                keep_last_attempts(hand_in, questions_);
            }
            download.hand_ins.push_back(std::move(hand_in));
        }
        return download;
    }

private:
    [[nodiscard]] std::vector<std::string> names() const {
        std::vector<std::string> names;
        std::ranges::transform(entries_, std::back_inserter(names), &TopEntry::name);
        return names;
    }

    [[nodiscard]] std::optional<Label> label_of(const TopEntry& entry) const {
        switch (form_.platform) {
            case Platform::canvas:
                return canvas_.label(entry.name);
            case Platform::moodle:
                return moodle_label(entry.name);
            case Platform::prairielearn:
                return prairielearn_label(entry.name, form_.authors == Authors::groups);
            case Platform::gradescope:
                return entry.name == gradescope_metadata
                           ? std::nullopt
                           : std::optional(Label{entry.name, "", entry.is_file ? entry.name : ""});
            default:
                return folder_label(entry.name, entry.is_file);
        }
    }

    void add(const TopEntry& entry, const Label& label) {
        HandIn& hand_in = hand_ins_[label.id];
        hand_in.id = as_id(label.id);
        hand_in.name = one_line(label.name);
        hand_in.late |= label.late;
        if (entry.refusal) {
            hand_in.refusals.push_back(*entry.refusal);
        } else {
            hand_in.pieces.push_back(
                {entry.source, fs::path(label.question) / label.file, label.upload, hand_in.id});
            if (!label.question.empty()) {
                questions_[entry.source] = label.question;
            }
        }
    }

    std::vector<TopEntry> entries_;
    Form form_;
    CanvasReader canvas_;
    std::map<std::string, HandIn> hand_ins_;  ///< By the id as it is written.
    std::map<fs::path, std::string> questions_;
};

}  // namespace

Download read_download(const fs::path& path, const fs::path& scratch, const std::string& form_name,
                       const Roster* roster) {
    if (::access(path.c_str(), R_OK) != 0) {
        throw InputError(fmt::format("{}: {}. Check the path.", path.string(), error_text()));
    }
    if (!form_name.empty() && !forms.contains(form_name)) {
        throw InputError(fmt::format("there is no form '{}'. `strand grade --help` lists them.",
                                     printable(form_name)));
    }
    const bool is_packed = !fs::is_directory(path);
    const Unpacked unpacked =
        is_packed ? unpack_archive(path, scratch, download_limits) : Unpacked();
    if (unpacked.outcome != Unpacked::Outcome::done) {
        throw InputError(fmt::format(
            "{} {}. Give the platform's download as it came, or a folder with one folder a "
            "student.",
            path.string(),
            unpacked.failure.empty() ? "is neither a folder nor an archive" : unpacked.failure));
    }
    Form form = form_name.empty() ? Form() : forms.at(form_name);
    const fs::path root = fs::canonical(is_packed ? scratch : path);
    const fs::path top = unwrapped(root, is_packed, form);
    std::vector<TopEntry> entries = entries_of(top, form);
    if (form_name.empty()) {
        form.platform = recognise(entries);
    }
    add_refused(unpacked.refused, std::ranges::distance(top) - std::ranges::distance(root),
                entries);
    Download download = Sorter(std::move(entries), form, roster).sort_by_owner();
    if (form.platform == Platform::gradescope) {
        hand_to_submitters(top / gradescope_metadata, download);
    }
    make_ids_differ(download.hand_ins);
    if (download.hand_ins.empty()) {
        throw InputError(fmt::format(
            "{} holds no submissions{}. Give a platform's download, or a folder with one folder a "
            "student.",
            path.string(), form_name.empty() ? "" : " of the form " + form_name));
    }
    return download;
}

std::vector<std::string> form_names() {
    std::vector<std::string> names;
    std::ranges::transform(forms, std::back_inserter(names),
                           [](const auto& form) { return form.first; });
    return names;
}

std::string form_of(Platform platform) {
    platform = platform == Platform::server ? Platform::folders : platform;
    return std::ranges::find(forms, platform, [](const auto& form) { return form.second.platform; })
        ->first;
}

std::string title_of(Platform platform) {
    return std::array{"folders or files named after their authors",
                      "a Canvas download",
                      "a Moodle download",
                      "a Gradescope export",
                      "a PrairieLearn download",
                      "GitHub Classroom repositories",
                      "the hand-ins to the course's server"}
        .at(static_cast<std::size_t>(platform));
}

}  // namespace strand::classroom
