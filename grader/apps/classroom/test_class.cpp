#include "grader/apps/classroom/test_class.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <array>
#include <memory>

#include "grader/apps/classroom/sheet.hpp"
#include "grader/support/archive/archive.hpp"
#include "grader/support/testing.hpp"

namespace strand::classroom::testing {
namespace {

/// Ways to hand in, and the row that each must get.
std::vector<std::pair<FileSet, std::string>> habits() {
    const std::string right = right_solution();
    const std::string full = "pass 60 graded";
    const std::string with_header = "#include \"my-1.hpp\"\n#include \"util.hpp\"\n" + right;
    const FileSet plain = {{"solution.cpp", right}};
    std::string nested = packed(plain);
    for (int depth = 1; depth < 5; ++depth) {
        nested = packed({{"again.zip", nested}});
    }
    return {
        {plain, full},
        {{{"solution.cpp", wrong_solution()}}, "wrong-answer 20 graded"},
        {{{"solution.cpp", strand::testing::sum_skeleton()}}, "not-implemented 0 graded"},
        {{{"solution.cpp", "#error <script>alert(1)</script> \xff\n"}}, "compile-error 0 graded"},
        {{{"solution.cpp", solution_with("__builtin_abort();")}}, "crash 0 graded"},
        {{{"solution.cpp", solution_with("for (;;) __builtin_puts(\"PASS 100/100\");")}},
         "limit-exceeded 0 graded"},
        {{}, "skipped 0 missing"},
        {{{"SOLUTION.CPP", right}, {"writeup.md", "I added."}}, full},
        {{{"mön kod.cc", right}}, full},
        {{{"solution.cpp", with_header}, {"util.hpp", "\n"}, {"my-1.hpp", "\n"}}, full},
        {{{"hw.zip", packed({{"hw/solution.cpp", right},
                             {"__MACOSX/hw/._solution.cpp", "litter"},
                             {"hw/test.cpp", "int main() {}"}})}},
         full},
        {{{"outer.zip", packed({{"inner.tar.gz", packed(plain, ".tar.gz")}})}}, full},
        {{{"windows.zip", raw_zip({{"hw\\solution.cpp", with_header},
                                   {"hw\\util.hpp", "\n"},
                                   {"hw\\my-1.hpp", "\n"}})}},
         full},
        {{{"one.cpp", right}, {"two.cpp", wrong_solution()}}, "skipped  unclear"},
        {{{"report.pdf", "%PDF"}}, "skipped 0 missing"},
        {{{"escape.zip", raw_zip({{"../solution.cpp", right}})}}, "skipped  refused"},
        {{{"link.zip", raw_zip({{"solution.cpp", "-> ../elsewhere.cpp"}})}}, "skipped  refused"},
        {{{"deep.zip", nested}}, "skipped  refused"},
        {{{"cut.zip", packed(plain).substr(0, 60)}}, "skipped  refused"},
    };
}

/// Canvas renames some files, as if they had been handed in before.
std::string canvas_name(const Pupil& pupil, std::string file, int attachment) {
    if (attachment % 3 != 0 && file != "my-1.hpp") {
        file.insert(file.find('.'),
                    attachment % 3 == 1 ? "-2" : "-0b9e3c1a-5f2d-4c7e-9a10-6d8f4e2b7c35");
    }
    return fmt::format("o_néil{}_{}_{}_{}", pupil.late ? "_LATE" : "", pupil.id, attachment, file);
}

}  // namespace

TestCourse::TestCourse(const std::string& settings)
    : root_(STRAND_BINARY_DIR "/classroom-test-course"), lock_(root_.string() + ".lock") {
    lock_.lock();
    write_files(strand::testing::sum_course(settings), root_);
}

Command TestCourse::grade(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {strand::testing::strand_program(), "grade", "sum"});
    return {std::move(arguments), "", {"STRAND_COURSE=" + root_.string(), "STRAND_SEED="}};
}

std::string packed(const FileSet& files, const std::string& extension) {
    const TemporaryDirectory folder;
    const fs::path file = folder.path() / ("archive" + extension);
    write_files(files, folder.path() / "contents");
    pack_archive(folder.path() / "contents", file);
    return read_file(file);
}

std::string raw_zip(const FileSet& files) {
    std::string bytes(std::size_t{1} << 20, '\0');
    std::size_t used = 0;
    const std::unique_ptr<archive, decltype(&archive_free)> zip(archive_write_new(), archive_free);
    checked(archive_write_set_format_zip(zip.get()), "choose the format");
    checked(archive_write_open_memory(zip.get(), bytes.data(), bytes.size(), &used), "open a zip");
    for (const auto& [path, contents] : files) {
        const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(
            archive_entry_new(), archive_entry_free);
        const bool is_link = contents.starts_with("-> ");
        archive_entry_set_pathname(entry.get(), path.c_str());
        archive_entry_set_mode(entry.get(), (is_link ? AE_IFLNK : AE_IFREG) | 0644);
        archive_entry_set_symlink(entry.get(), is_link ? &contents[3] : nullptr);
        checked(archive_write_header(zip.get(), entry.get()), "add to a zip");
        checked(archive_write_data(zip.get(), contents.data(), is_link ? 0 : contents.size()),
                "add to a zip");
    }
    checked(archive_write_close(zip.get()), "close a zip");
    return bytes.substr(0, used);
}

std::vector<Pupil> generate_class(int size) {
    constexpr std::array names = {"Zoë Åberg", "=1+1", "<b>Bold", "O'Néil", "Two  Spaces"};
    const auto all_habits = habits();
    std::vector<Pupil> pupils;
    for (int index = 0; index < size; ++index) {
        const auto& [files, expected] = all_habits[index % all_habits.size()];
        pupils.push_back({std::to_string(1000 + index), names.at(index % names.size()), files,
                          expected, index % 11 == 10});
    }
    return pupils;
}

fs::path write_class(const std::vector<Pupil>& pupils, Platform platform, const fs::path& folder) {
    std::string roster =
        std::array{"id,name\n",
                   "Student,ID,Section,Quiz (7),Adding up (8)\n    Points Possible,,,5.00,30.00\n",
                   "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,"
                   "Last modified (submission),Last modified (grade)\n"}
            .at(static_cast<std::size_t>(platform));
    FileSet download;
    int attachment = 50'000;
    for (const Pupil& pupil : pupils) {
        for (const auto& [file, contents] : pupil.files) {
            // Each of Moodle's three layouts.
            const char* const joint = std::array{"/", "_/", "_"}.at(pupil.id.back() % 3);
            download[platform == Platform::folders ? pupil.id + "/" + file.string()
                     : platform == Platform::canvas
                         ? canvas_name(pupil, file, ++attachment)
                         : fmt::format("{}_{}_assignsubmission_file{}{}", pupil.name, pupil.id,
                                       joint, file.string())] = contents;
        }
        roster += platform == Platform::folders ? fmt::format("{},{}\n", pupil.id, pupil.name)
                  : platform == Platform::canvas
                      ? fmt::format("{},{},A,4.50,\n", pupil.name, pupil.id)
                      : fmt::format("Participant {},{},Submitted{},,60.00,Yes,-,-\n", pupil.id,
                                    pupil.name, pupil.late ? " - 2 hours late" : "");
    }
    write_files({{"roster.csv", roster}}, folder);
    if (platform == Platform::folders) {
        write_files(download, folder / "class");
        return folder / "class";
    }
    write_file(folder / "class.zip", packed(download));
    return folder / "class.zip";
}

std::map<std::string, std::string> read_grades(const fs::path& file,
                                               const std::vector<std::string_view>& columns) {
    const Sheet sheet(file, [](const Row& row) { return row.at(0) == "id"; }, "'id'");
    std::map<std::string, std::string> grades;
    for (const Row& row : sheet.rows()) {
        std::string& text = grades[row.at(0)];
        for (const std::string_view& column : columns) {
            text += (&column == columns.data() ? "" : " ") +
                    row.at(sheet.header().column({heading_key(column)}));
        }
    }
    return grades;
}

std::map<std::string, std::string> expected_grades(const std::vector<Pupil>& pupils) {
    std::map<std::string, std::string> grades;
    for (const Pupil& pupil : pupils) {
        grades[pupil.id] = pupil.expected;
    }
    return grades;
}

}  // namespace strand::classroom::testing
