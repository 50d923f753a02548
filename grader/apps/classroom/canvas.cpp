#include "grader/apps/classroom/canvas.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>

#include "grader/apps/classroom/file_names.hpp"
#include "grader/apps/classroom/roster.hpp"
#include "grader/support/text.hpp"

namespace strand::classroom {

CanvasReader::CanvasReader(const std::vector<std::string>& entries, Authors authors,
                           const Roster* roster)
    : authors_(authors) {
    for (const std::string& entry : entries) {
        if (const std::vector<Label> labels = canvas_labels(entry); labels.size() == 1) {
            users_.insert(labels[0].id);
            upload_digits_.insert(labels[0].upload.size());
        }
    }
    if (roster != nullptr) {
        for (const Enrolment& student : roster->students()) {
            users_.insert(student.id);
        }
    }
}

std::optional<Label> CanvasReader::label(const std::string& entry) const {
    const std::vector<Label> labels = canvas_labels(entry);
    if (labels.size() < 2) {
        return labels.empty() ? std::nullopt : std::optional(labels[0]);
    }
    const std::array<std::function<bool(const Label&)>, 2> tests = {
        [&](const Label& label) { return users_.contains(label.id); },
        // Attachments are numbered in turn, so those of one assignment have like numbers.
        [&](const Label& label) { return upload_digits_.contains(label.upload.size()); }};
    for (const auto& fits : tests) {
        if (fits(labels[0]) != fits(labels[1])) {
            return labels[fits(labels[0]) ? 0 : 1];
        }
    }
    if (authors_ != Authors::unsaid) {
        return labels[authors_ == Authors::groups ? 1 : 0];
    }
    if (sounds_like_group(labels[0].name)) {
        return labels[1];
    }
    throw InputError(fmt::format(
        "{} can be read in two ways. If it is the file {} of user {}, give --form canvas. If it "
        "is the file {} of the group {} and its member {}, give --form canvas-groups.",
        printable(entry), printable(labels[0].file), labels[0].id, printable(labels[1].file),
        printable(labels[1].name), labels[1].id));
}

void undo_canvas_renaming(HandIn& hand_in) {
    std::ranges::sort(hand_in.pieces, [](const Piece& one, const Piece& other) {
        return one.upload == other.upload ? one.source < other.source
                                          : is_lower(other.upload, one.upload);
    });
    std::vector<Piece> kept;
    std::map<std::string, fs::path> latest;
    for (Piece piece : hand_in.pieces) {
        const std::string original = without_copy_suffix(piece.name);
        const auto [entry, is_latest] = latest.emplace(original, piece.name);
        const bool is_archive = has_archive_name(piece.name);
        // my-1.hpp and my-2.hpp may well be two headers, and both stay under those names.
        if (!is_latest && !is_document(piece.name) &&
            (is_archive || is_source(piece.name) || piece.name == original)) {
            hand_in.remarks.emplace_back(fmt::format("{} was set aside for the later upload {}.",
                                                     piece.name.string(), entry->second.string()),
                                         FlagKind::hand_in);
            piece.is_spare = true;
        }
        if (!(is_archive && piece.is_spare)) {
            kept.push_back(piece);
        }
        if (!is_archive && !is_document(piece.name)) {
            for (const std::string& former : former_names(piece.name)) {
                kept.push_back({piece.source, former, piece.upload, piece.owner, true});
            }
        }
    }
    hand_in.pieces = std::move(kept);
}

bool sounds_like_group(const std::string& name) {
    return name.find("team") != std::string::npos || name.find("group") != std::string::npos;
}

}  // namespace strand::classroom
