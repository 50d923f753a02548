// One version of somebody's work, and how it differs from the one before.
#include <fmt/format.h>

#include "grader/apps/server/log.hpp"
#include "grader/apps/server/pages/pages.hpp"
#include "grader/apps/server/pages/parts.hpp"
#include "grader/core/report/json.hpp"

namespace strand::server {
namespace {

/// Of the differences, and again of the files.
constexpr std::size_t most_bytes_shown = std::size_t{400} << 10;

bool is_shown(const std::string& contents) {
    return contents.size() <= most_bytes_shown && contents.find('\0') == std::string::npos;
}

/// The solution goes under one name, whatever the student called it this time.
void lay_out_text(const Version& version, const FileSet& files, const fs::path& folder) {
    FileSet text;
    for (const auto& [path, contents] : files) {
        if (is_shown(contents)) {
            text[path == version.main ? "solution" : "with" / path] = contents;
        }
    }
    fs::create_directory(folder);
    write_files(text, folder);
}

Markup differences(const Call& call, const Version& before, const Version& after,
                   const FileSet& files) {
    constexpr int trouble = 2;
    const TemporaryDirectory folder;
    lay_out_text(before, call.store.files_of(before.number), folder.path() / "before");
    lay_out_text(after, files, folder.path() / "after");
    const Completed result = run(
        {{"diff", "-ruN", "--strip-trailing-cr", "before", "after"}, folder.path(), {"LC_ALL=C"}},
        {.seconds = 2});
    if (result.status >= trouble) {
        return html_notes({"The two could not be compared."}, "open");
    }
    const std::string text = as_utf8(result.output.substr(0, most_bytes_shown));
    std::string html;
    int header_lines = 0;
    for (std::string_view line : split(text, '\n')) {
        // A file's part begins with the command, then its old name, then its new name and date.
        header_lines = line.starts_with("diff ") ? 3 : std::max(0, header_lines - 1);
        if (header_lines == 1) {
            line = line.substr(0, line.find('\t'));
            const std::size_t name = line.find("after/with/");
            html += "<span><b>" +
                    Markup(name == std::string_view::npos
                               ? after.main
                               : line.substr(name + std::string_view("after/with/").size()))
                        .source() +
                    "</b></span>";
        } else if (header_lines == 0) {
            const char* const tone = line.starts_with('+')   ? "good"
                                     : line.starts_with('-') ? "bad"
                                     : line.starts_with('@') ? "aside"
                                                             : "";
            html += fmt::format("<span class=\"{}\">{}</span>", tone, Markup(line).source());
        }
    }
    if (html.empty()) {
        return html_notes({"No text has changed."});
    }
    return Markup::trusted("<pre class=\"unwrapped diff\">" + html + "</pre>\n") +
           (result.output.size() > most_bytes_shown ? html_notes({"The rest is left out."})
                                                    : Markup());
}

Markup listing_of(const FileSet& files, bool is_first_version) {
    std::vector<Fields> listed;
    std::size_t room = most_bytes_shown;
    for (const auto& [path, contents] : files) {
        const bool fits = is_shown(contents) && contents.size() <= room;
        room -= fits ? contents.size() : 0;
        std::string text = fits ? as_utf8(contents) : "This file is not text, or too long to show.";
        std::erase(text, '\r');
        listed.push_back({{"name", path.string()},
                          {"size", counted(contents.size(), "byte")},
                          {"text", std::move(text)}});
    }
    return render(
        "<h2>Files</h2>{{#files}}<details{{#is_open}} open{{/is_open}}><summary>{{name}} "
        "<span class=\"aside\">{{size}}</span></summary><pre class=\"unwrapped\">{{text}}</pre>"
        "</details>\n{{/files}}",
        {{"files", listed}, {"is_open", is_first_version}});
}

}  // namespace

Response show_version(const Call& call) {
    const std::optional<Version> found = call.store.version(call.subject);
    call.require_sight_of(found ? found->person : -1);
    const Version version = found.value_or(Version());
    const Person author = call.store.person(version.person).value_or(Person());
    const FileSet files = call.store.files_of(version.number);

    Markup body = render(
        "<p>Sent by {{{author.html}}} at {{time}}, with the SHA-256 "
        "<code class=\"hash\">{{sha256}}</code>.</p>\n",
        {{"author", call.person.is_staff ? link_to("/staff/people/", author.number, author.id)
                                         : Markup(author.id)},
         {"time", in_utc(version.time)},
         {"sha256", version.sha256}});
    const std::optional<Version> before = call.store.version_before(version);
    if (before) {
        body += render("<h2>Changes since {{{before.html}}}, {{gap}} earlier</h2>\n",
                       {{"before", link_to("/versions/", before->number,
                                           fmt::format("version {}", before->number))},
                        {"gap", roughly(version.time - before->time)}}) +
                differences(call, *before, version, files);
    }
    return page_of(call,
                   fmt::format("{} {}", version.is_hand_in ? "Hand-in" : "Version", version.number),
                   version.assignment, body + listing_of(files, !before));
}

}  // namespace strand::server
