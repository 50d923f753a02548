#include "grader/apps/classroom/download.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "grader/apps/classroom/file_names.hpp"
#include "grader/apps/classroom/sheet.hpp"
#include "grader/core/report/json.hpp"
#include "grader/support/archive/archive.hpp"
#include "grader/support/text.hpp"

namespace strand::classroom {
namespace {

constexpr UnpackLimits download_limits = {.bytes = std::uintmax_t{64} << 30,
                                          .entries = 2'000'000,
                                          .bytes_each = std::uintmax_t{256} << 20,
                                          .seconds = 3600};

/// What the name of an entry at the top of a download says.
struct Label {
    std::string id;
    std::string name = {};
    std::string file = {};
    std::string attachment = {};
    bool late = false;
};

/// NAME[_LATE]_USER_ATTACHMENT_FILE, [LATE_]anon_ID_ATTACHMENT_FILE, or NAME_USER_text.html.
std::optional<Label> canvas_label(const std::string& entry) {
    const std::vector<std::string_view> words = split(entry, '_');
    const auto start_of = [&](std::size_t word) { return words[word].data() - entry.data(); };
    for (std::size_t user = 1; user + 1 < words.size(); ++user) {
        const bool is_anonymous = words[user - 1] == "anon" && user <= 2;
        const bool is_typed = words[user + 1] == "text.html" || words[user + 1] == "link.html";
        const bool is_file = is_digits(words[user + 1]) && user + 2 < words.size();
        if (!(is_anonymous || is_digits(words[user])) || !(is_typed || is_file) ||
            heading_key(words[user]).size() != words[user].size() || words[user].empty()) {
            continue;
        }
        const bool late =
            is_anonymous ? words[0] == "LATE" : user > 1 && lower_case(words[user - 1]) == "late";
        return Label{std::string(words[user]),
                     is_anonymous ? "" : entry.substr(0, start_of(late ? user - 1 : user) - 1),
                     entry.substr(start_of(user + (is_file ? 2 : 1))),
                     std::string(is_file ? words[user + 1] : ""), late};
    }
    return std::nullopt;
}

/// NAME_PARTICIPANT_assignsubmission_KIND[_[FILE]].
std::optional<Label> moodle_label(const std::string& entry) {
    constexpr std::string_view marker = "_assignsubmission_";
    const std::size_t middle = entry.find(marker);
    const std::string front = entry.substr(0, middle);
    const std::size_t last = front.rfind('_');
    if (middle == std::string::npos || last == std::string::npos ||
        !is_digits(front.substr(last + 1))) {
        return std::nullopt;
    }
    const std::size_t file = entry.find('_', middle + marker.size());
    return Label{front.substr(last + 1), front.substr(0, last),
                 file == std::string::npos ? "" : entry.substr(file + 1)};
}

/// A folder, a source file or an archive that is named after the student.
std::optional<Label> folder_label(const std::string& entry, bool is_file) {
    if (!is_file) {
        return Label{entry, entry};
    }
    fs::path id = fs::path(entry).stem();
    if (id.extension() == ".tar" || is_source(id)) {
        id = id.stem();
    }
    return is_source(entry) || has_archive_name(entry) ? std::optional(Label{id, id, entry})
                                                       : std::nullopt;
}

std::set<fs::path> entries_of(const fs::path& folder) {
    std::set<fs::path> entries(fs::directory_iterator(folder), {});
    std::erase_if(entries, [](const fs::path& entry) {
        return is_litter(entry) && !moodle_label(entry.filename());
    });
    return entries;
}

bool is_plain_file(const fs::path& path) {
    return fs::is_regular_file(fs::symlink_status(path));
}

Platform platform_of(const std::set<fs::path>& entries) {
    std::size_t canvas = 0;
    std::size_t others = 0;
    for (const fs::path& entry : entries) {
        if (moodle_label(entry.filename())) {
            return Platform::moodle;
        }
        if (is_plain_file(entry) && canvas_label(entry.filename())) {
            ++canvas;
        } else if (folder_label(entry.filename(), is_plain_file(entry))) {
            ++others;
        }
    }
    return canvas > 0 && canvas >= others ? Platform::canvas : Platform::folders;
}

/// Steps into a folder that only wraps the class. On disk, it may as well be a class of one.
fs::path unwrapped(const fs::path& folder, bool was_packed) {
    const std::set<fs::path> entries = entries_of(folder);
    if (entries.size() != 1 || !fs::is_directory(fs::symlink_status(*entries.begin())) ||
        platform_of(entries) != Platform::folders) {
        return folder;
    }
    const fs::path inner = unwrapped(*entries.begin(), was_packed);
    const std::set<fs::path> inside = entries_of(inner);
    const bool is_class =
        platform_of(inside) != Platform::folders ||
        (was_packed && inside.size() > 1 && std::ranges::none_of(inside, [](const fs::path& entry) {
             return is_source(entry) && first_stem(entry.filename()) == "solution";
         }));
    return is_class ? inner : folder;
}

/// Canvas renames a file that it has seen before, whoever includes it. Where that leaves two of
/// one name, the later upload has the higher number.
void undo_canvas_renaming(HandIn& hand_in) {
    std::ranges::sort(hand_in.pieces, std::greater(), [](const Piece& piece) {
        return std::pair(piece.attachment.size(), piece.attachment);
    });
    std::vector<Piece> kept;
    std::map<std::string, fs::path> latest;
    for (const Piece& piece : hand_in.pieces) {
        const std::string original = without_copy_suffix(piece.name);
        const auto [entry, is_latest] = latest.emplace(original, piece.name);
        const bool stands_alone = is_source(piece.name) || has_archive_name(piece.name);
        if (stands_alone && !is_latest) {
            hand_in.remarks.push_back(fmt::format("{} was set aside for the later upload {}.",
                                                  piece.name.string(), entry->second.string()));
            continue;
        }
        kept.push_back(piece);
        if (is_latest && !stands_alone && !is_document(piece.name) && original != piece.name) {
            kept.push_back({piece.source, original, piece.attachment});
        }
    }
    hand_in.pieces = std::move(kept);
}

std::optional<Label> label_of(Platform platform, const std::string& entry, bool is_file) {
    const std::optional<Label> label = platform == Platform::canvas ? canvas_label(entry)
                                       : platform == Platform::moodle
                                           ? moodle_label(entry)
                                           : folder_label(entry, is_file);
    return label && !label->id.starts_with('.') ? label : std::nullopt;
}

/// `top` lies `depth` folders deep in the archive that `refused` was left out of.
Download sort_by_student(const fs::path& top, std::size_t depth,
                         const std::vector<RefusedEntry>& refused) {
    const std::set<fs::path> entries = entries_of(top);
    const Platform platform = platform_of(entries);
    Download download = {platform, {}, {}};
    std::map<std::string, HandIn> hand_ins;
    const auto hand_in_for = [&](const Label& label) -> HandIn& {
        const std::string id = as_utf8(label.id);
        HandIn& hand_in = hand_ins.try_emplace(id, HandIn{id, as_utf8(label.name)}).first->second;
        hand_in.late |= label.late;
        return hand_in;
    };
    for (const fs::path& entry : entries) {
        if (const auto label = label_of(platform, entry.filename(), is_plain_file(entry))) {
            hand_in_for(*label).pieces.push_back({entry, label->file, label->attachment});
        } else {
            download.strays.push_back(as_utf8(entry.filename()));
        }
    }
    for (const RefusedEntry& entry : refused) {
        std::vector<fs::path> parts;
        std::ranges::remove_copy(fs::path(entry.path), std::back_inserter(parts), fs::path("."));
        const bool has_owner = depth < parts.size() && !fs::path(entry.path).is_absolute();
        const auto label =
            has_owner ? label_of(platform, parts[depth], depth + 1 == parts.size()) : std::nullopt;
        (label ? hand_in_for(*label).refusals : download.strays)
            .push_back(as_utf8(entry.path + " " + entry.reason));
    }
    for (auto& [id, hand_in] : hand_ins) {
        if (platform == Platform::canvas) {
            undo_canvas_renaming(hand_in);
        }
        download.hand_ins.push_back(std::move(hand_in));
    }
    return download;
}

}  // namespace

std::vector<std::string> form_names() {
    return {"folders", "canvas", "moodle"};
}

Download read_download(const fs::path& path, const fs::path& scratch, const std::string& /*form*/,
                       const Roster* /*roster*/) {
    if (::access(path.c_str(), R_OK) != 0) {
        throw InputError(fmt::format("{}: {}. Check the path.", path.string(), error_text()));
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
    const fs::path root = fs::canonical(is_packed ? scratch : path);
    const fs::path top = unwrapped(root, is_packed);
    Download download = sort_by_student(
        top, std::ranges::distance(top) - std::ranges::distance(root), unpacked.refused);
    if (download.hand_ins.empty()) {
        throw InputError(
            fmt::format("{} holds no submissions. Give the download of Canvas or Moodle, or a "
                        "folder with one folder a student.",
                        path.string()));
    }
    return download;
}

}  // namespace strand::classroom
