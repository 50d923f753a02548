#include "datasets/line_reader.hpp"

#include <sys/stat.h>

#include <fstream>
#include <string>
#include <thread>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "datasets/test_files.hpp"

namespace strand::datasets {
namespace {

using namespace std::string_literals;
using ::testing::ElementsAre;
using testing::gzip;
using ::testing::HasSubstr;
using testing::InputFile;
using ::testing::IsEmpty;
using testing::refusal;
using ::testing::StartsWith;
using Lines = std::vector<std::string>;

Lines read_lines(const fs::path& path) {
    LineReader reader(path);
    Lines lines;
    while (const auto line = reader.next_line()) {
        lines.emplace_back(*line);
        EXPECT_EQ(reader.line_number(), lines.size());
    }
    return lines;
}

Lines lines_of(std::string_view contents) {
    return read_lines(InputFile(contents).path());
}

std::string lines_refusal(std::string_view contents) {
    return refusal(InputFile(contents).path(), read_lines);
}

TEST(LineReader, TakesEveryLineEnding) {
    EXPECT_THAT(lines_of("a\nb\r\nc\rd"), ElementsAre("a", "b", "c", "d"));
    EXPECT_THAT(lines_of("\n\r\n a \r\r\n"), ElementsAre("", "", " a ", ""));
    EXPECT_THAT(lines_of(""), IsEmpty());
    EXPECT_THAT(lines_of(gzip("")), IsEmpty());
}

TEST(LineReader, DropsByteOrderMarksAlsoOfJoinedFiles) {
    EXPECT_THAT(lines_of("\uFEFFa\n\uFEFFb\n"), ElementsAre("a", "b"));
}

TEST(LineReader, TakesCrlfThatStraddlesARefill) {
    for (const std::size_t shift : {0, 1}) {  // One of the two puts a CR last in each refill.
        std::string text(shift, 'x');
        for (int line = 0; line < 150'000; ++line) {
            text += "\r\n";
        }
        EXPECT_EQ(lines_of(text).size(), 150'000);
    }
}

TEST(LineReader, ReadsAPipe) {
    const TemporaryDirectory folder;
    const fs::path pipe = folder.path() / "pipe";
    ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
    const std::jthread writer([&] { std::ofstream(pipe) << gzip("a\nb") << gzip("c\n"); });
    EXPECT_THAT(read_lines(pipe), ElementsAre("a", "bc"));
}

TEST(LineReader, AllowsZerosAfterGzipButNothingElse) {
    EXPECT_THAT(lines_of(gzip("a\n") + std::string(512, '\0')), ElementsAre("a"));
    EXPECT_THAT(lines_refusal(gzip("a\n") + "b\nc\n"),
                StartsWith("input:2: the gzip data is corrupt"));
}

TEST(LineReader, RefusesGzipCutAnywhereInsideAMember) {
    const std::string first = gzip("one\ntwo\n");
    const std::string both = first + gzip("three\n");
    for (std::size_t size = 2; size < both.size(); ++size) {
        if (size != first.size()) {
            EXPECT_THAT(lines_refusal(both.substr(0, size)), HasSubstr("truncated")) << size;
        }
    }
    const std::string stored = gzip("one\ntwo\nthree\n", 0);
    EXPECT_THAT(lines_refusal(stored.substr(0, stored.find("ree"))), StartsWith("input:3: "));
}

TEST(LineReader, NamesGzipDamageBehindAParsersComplaint) {
    std::string damaged = gzip("one\ntwo\n", 0);
    damaged[damaged.find("one")] = '?';
    EXPECT_THAT(lines_refusal(damaged), HasSubstr("corrupt"));
    const auto complain = [](const fs::path& path) {
        LineReader reader(path);
        reader.next_line();
        reader.fail("bad word");
    };
    EXPECT_THAT(refusal(InputFile(damaged).path(), complain),
                StartsWith("input:1: bad word. Also, the gzip data is corrupt"));
    EXPECT_EQ(refusal(InputFile(gzip("?ne\n")).path(), complain), "input:1: bad word");
}

TEST(LineReader, NamesTheLineAtWhichGzipTurnsCorrupt) {
    // A stored block of three lines, and then a block of a type that does not exist.
    const std::string damaged = gzip("").substr(0, 10) + "\0\6\0\xf9\xff"s + "a\nb\nc\n\7 ...";
    EXPECT_THAT(lines_refusal(gzip(std::string(3 << 20, '\n')) + damaged),
                StartsWith("input:3145732: the gzip data is corrupt (invalid block type)"));
}

TEST(LineReader, TakesGzipHeadersWithEveryField) {
    std::string header = "\x1f\x8b\x08\x1e\0\0\0\0\0\3\2\0xyname\0comment\0"s;
    const uLong sum = crc32(0, reinterpret_cast<const Bytef*>(header.data()), header.size());
    header += {static_cast<char>(sum), static_cast<char>(sum >> 8)};
    const std::string member = header + gzip("a\n").substr(10);
    // A pipe has only the quick inflater.
    const TemporaryDirectory folder;
    const fs::path pipe = folder.path() / "pipe";
    ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
    const std::jthread writer([&] { std::ofstream(pipe) << member << member; });
    EXPECT_THAT(read_lines(pipe), ElementsAre("a", "a"));
}

TEST(LineReader, DoesNotWaitForASilentPipeOnceItIsDestroyed) {
    const TemporaryDirectory folder;
    const fs::path pipe = folder.path() / "pipe";
    ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
    std::fstream never_closed(pipe);
    never_closed << std::string(2500, '\n') << std::flush;
    LineReader reader(pipe, 10, LineReader::max_file_bytes, 1000);
    while (reader.line_number() < 2000) {
        ASSERT_EQ(reader.next_line(), "");
    }
}

TEST(LineReader, NamesWhatAFileIsWhenItIsNotText) {
    const std::vector<std::pair<std::string, std::string>> files{
        {"\xff\xfe>\0a\0"s, "UTF-16"},
        {"\xfe\xff\0>\0a"s, "UTF-16"},
        {">\0a\0"s, "UTF-16"},
        {"\0>\0a"s, "UTF-16"},
        {"BZh91AY&SY", "bzip2"},
        {"\xfd\x37zXZ\0"s, "xz"},
        {"\x28\xb5\x2f\xfd", "zstd"},
        {"PK\x03\x04", "zip archive"},
        {gzip("BAM\x01"), "BAM"},
        {gzip(gzip("a")), "gzip twice"},
        {gzip("a.fa" + std::string(253, '\0') + "ustar  \0"s), "tar archive"},
        {std::string(100, '\0'), "binary"},
    };
    for (const auto& [contents, kind] : files) {
        EXPECT_THAT(lines_refusal(contents), AllOf(StartsWith("input:1: "), HasSubstr(kind)));
    }
    EXPECT_THAT(lines_of("CRAM\nBAM\nPK\n"), ElementsAre("CRAM", "BAM", "PK"));
}

TEST(LineReader, RefusesFoldersMissingFilesAndHugeFiles) {
    const InputFile file("a\n");
    EXPECT_THAT(refusal(file.path().parent_path(), read_lines), HasSubstr("is a folder"));
    EXPECT_THAT(refusal(file.path().replace_filename("lost"), read_lines),
                StartsWith("lost: cannot open the file (No such file"));
    fs::resize_file(file.path(), LineReader::max_file_bytes + 1);  // Sparse, so it takes no room.
    EXPECT_THAT(refusal(file.path(), read_lines), HasSubstr("limit of 32 GB"));
}

TEST(LineReader, RefusesAWholeLinePastTheLimit) {
    const auto read_short_lines = [](const fs::path& path) {
        LineReader reader(path, 4);
        while (reader.next_line()) {
        }
    };
    EXPECT_EQ(refusal(InputFile("1234\r\n12345\n").path(), read_short_lines),
              "input:2: the line is longer than the limit of 4 bytes");
}

RC_GTEST_PROP(LineReader, PiecesJoinToTheLinesWritten, (bool compress, bool crlf)) {
    const auto lines = *rc::gen::container<Lines>(
        rc::gen::container<std::string>(rc::gen::inRange<char>(' ', '~')));
    std::string text;
    for (const std::string& line : lines) {
        text += line + (crlf ? "\r\n" : "\n");
    }
    const auto cut = *rc::gen::inRange<std::size_t>(0, text.size() + 1);
    const InputFile file(compress ? gzip(text.substr(0, cut)) + gzip(text.substr(cut)) : text);

    LineReader reader(file.path(), *rc::gen::inRange<std::size_t>(1, 20));
    Lines joined;
    std::string line;
    while (const auto piece = reader.next_piece()) {
        RC_ASSERT(reader.line_number() == joined.size() + 1);
        line += piece->text;
        if (piece->ends_line) {
            joined.push_back(std::exchange(line, {}));
        }
    }
    RC_ASSERT(joined == lines);
}

}  // namespace
}  // namespace strand::datasets
