#include "grader/apps/classroom/receipts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/apps/server/store.hpp"

namespace strand::classroom {

Download read_submissions(const Assignment& assignment, const fs::path& path,
                          const fs::path& scratch, const std::string& form, const Roster* roster) {
    if (!server::Store::is_data_folder(path)) {
        return read_download(path, scratch, form, roster);
    }
    server::Store store(path);
    Download download = {Platform::server, {}, {}, Authors::students};
    for (const server::Version& version : store.latest_versions(assignment.name, true)) {
        const server::Person author = store.person(version.person).value_or(server::Person());
        const server::Upload upload = {assignment.name, version.main,
                                       store.files_of(version.number)};
        const fs::path folder = scratch / std::to_string(version.number);
        write_files(upload.files, folder);
        HandIn& hand_in = download.hand_ins.emplace_back(HandIn{author.id, author.name});
        hand_in.pieces.push_back({folder, ""});
        hand_in.submitted = server::moment_of(version.time);
        if (upload.sha256() != version.sha256) {
            hand_in.doubts.push_back(fmt::format(
                "The stored files are not those of receipt {}. Grade a backup of the data folder.",
                version.number));
        }
    }
    if (download.hand_ins.empty()) {
        throw InputError(fmt::format(
            "no student has handed in {} to the server whose data is in {}. A check is no hand-in.",
            assignment.name, path.string()));
    }
    std::ranges::sort(download.hand_ins, {}, &HandIn::id);
    return download;
}

}  // namespace strand::classroom
