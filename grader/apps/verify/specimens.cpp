// An assignment's specimens: right and wrong solutions, as edits to its baseline.
#include <algorithm>

#include "grader/apps/verify/verify.hpp"
#include "grader/core/course/toml_table.hpp"
#include "grader/support/files.hpp"

namespace strand {

constexpr int newest_specimen_format = 1;

std::vector<fs::path> specimen_files(const Assignment& assignment) {
    std::vector<fs::path> files;
    // The last is where the first release kept both kinds.
    for (const char* folder : {"specimens/wrong", "specimens/right", "wrong"}) {
        std::error_code no_folder;
        for (const auto& entry : fs::directory_iterator(assignment.folder() / folder, no_folder)) {
            if (entry.path().extension() == ".toml") {
                files.push_back(entry.path());
            }
        }
    }
    std::ranges::sort(files, {}, specimen_name);
    return files;
}

std::string specimen_name(const fs::path& path) {
    return path.parent_path().filename() / path.stem();
}

Specimen load_specimen(const Assignment& assignment, const fs::path& path) {
    const TomlTable file(path);
    // Without the key, the format is 1.
    if (file.has("format")) {
        file.require_format(newest_specimen_format);
    }
    file.allow_only(
        {"format", "about", "verdict", "case", "phrase", "note", "flag", "source", "edit"});
    const std::optional<Verdict> verdict = verdict_named(file.text("verdict"));
    if (!verdict) {
        file.refuse("verdict", "must be a verdict, such as \"wrong-answer\"");
    }
    const fs::path source =
        file.has("source") ? path.parent_path() / file.text("source") : assignment.rung("baseline");
    std::string text = read_file(source);
    for (const TomlTable& edit : file.tables("edit")) {
        edit.allow_only({"find", "replace"});
        const std::string old_text = edit.text("find");
        const std::size_t position = text.find(old_text);
        if (position == std::string::npos || position != text.rfind(old_text)) {
            edit.refuse("find", "must occur exactly once in " + source.filename().string() +
                                    ". Fit it to that file, or delete this one");
        }
        text.replace(position, old_text.size(), edit.text("replace"));
    }
    const std::string name = specimen_name(path);
    Specimen specimen = {name, make_submission(assignment, name, text), *verdict,
                         file.text("phrase", "")};
    specimen.flag = file.text("flag", "");
    specimen.note = file.text("note", "");
    if (file.has("case")) {
        const std::string wanted = file.text("case");
        if (std::ranges::count(assignment.cases, wanted, &Case::name) == 0 &&
            std::ranges::count(assignment.timed, wanted, &Recipe::name) == 0) {
            file.refuse("case", "must be the name of a [[case]] or a [[timed]] in assignment.toml");
        }
        specimen.cases = {wanted};
    }
    return specimen;
}

}  // namespace strand
