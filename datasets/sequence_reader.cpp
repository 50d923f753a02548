#include "datasets/sequence_reader.hpp"

#include <algorithm>
#include <charconv>
#include <memory>
#include <new>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "datasets/alphabet.hpp"
#include "datasets/clean_records.hpp"
#include "datasets/input_stream.hpp"
#include "datasets/line_reader.hpp"
#include "grader/support/errors.hpp"
#include "grader/support/text.hpp"

namespace strand::datasets {
namespace {

/// The limit on a header. Sequence and quality lines have none: they are read in such pieces.
constexpr std::size_t max_header_bytes = 1 << 20;
/// What the parser itself has read is handed over once it has this many letters and records.
constexpr std::size_t stretch_size = 128 << 10;

std::string_view trim_front(std::string_view text) {
    return {std::ranges::find_if_not(text, is_blank), text.end()};
}

std::string_view trim_back(std::string_view text) {
    return {text.begin(), std::find_if_not(text.rbegin(), text.rend(), is_blank).base()};
}

std::string quoted_name(std::string_view name) {
    constexpr std::size_t longest_shown = 80;
    return fmt::format("'{}'", printable(name.substr(0, longest_shown)));
}

}  // namespace

/// Parses with one line of look-ahead: `text_` is the start of the first line not yet consumed.
/// Blank lines, and blanks at either end of a line, mean nothing in any of the formats.
///
/// This defines the formats, and finds every fault. Of a usual file it reads only the records that
/// lie across two blocks, since other threads have found the rest as CleanRecords.
class SequenceReader::Parser {
public:
    Parser(const std::filesystem::path& path, const ReadOptions& options)
        : lines_(path, max_header_bytes, options.max_file_bytes,
                 std::min(options.block_bytes, max_header_bytes)),
          options_(options) {
        advance();
        file_.format = text_.starts_with('>')   ? Format::fasta
                       : text_.starts_with('@') ? Format::fastq
                                                : Format::plain;
        lines_.stream().survey_with(
            [format = file_.format, options](std::string_view block, std::any& notes) {
                auto* const earlier = std::any_cast<CleanRecords>(&notes);
                find_clean_records(block, format, options,
                                   earlier != nullptr ? *earlier : notes.emplace<CleanRecords>());
            });
        if (text_.starts_with("@HD\tVN:") || text_.starts_with("@SQ\tSN:")) {
            lines_.fail("the file is SAM; convert it with `samtools fastq`");
        }
        if (file_.format == Format::plain) {
            consume_k();
        }
    }

    std::optional<int> k() const { return file_.k; }
    const std::filesystem::path& path() const { return lines_.path(); }

    SequenceFile parse(const std::function<void(const Stretch&)>& take) {
        take_ = &take;
        while (!at_end()) {
            if (!take_clean_records()) {
                parse_record();
            }
        }
        hand_over();
        if (options_.alphabet == Alphabet::dna && file_.ambiguous_count > 0) {
            file_.warning = fmt::format("{}: {} ambiguous {} (N or another IUPAC code) read as A",
                                        lines_.path().string(), file_.ambiguous_count,
                                        file_.ambiguous_count == 1 ? "base" : "bases");
        }
        if (record_count_ == 0) {
            file_.warning = lines_.path().string() + ": the file holds no sequences";
        }
        return std::move(file_);
    }

private:
    /// Moves past the block's clean records, if they start at this line and within the limits.
    bool take_clean_records() {
        InputStream& stream = lines_.stream();
        auto* const records = std::any_cast<CleanRecords>(&stream.notes());
        if (records == nullptr || stream.block_start() + records->begin != lines_.line_start() ||
            records->ends.empty() || records->longest > options_.max_length ||
            letter_count_ + records->ends.back() > options_.max_letters ||
            record_count_ + records->ends.size() > options_.max_records) {
            return false;
        }
        while (options_.keep_names && records->names.size() < records->ends.size()) {
            records->names.push_back(std::to_string(record_count_ + records->names.size() + 1));
        }
        hand_over();
        (*take_)({std::span(records->letters).first(records->ends.back()), records->ends,
                  records->names, stream.stored_bytes_read()});
        record_start_ = letter_count_ += records->ends.back();
        record_count_ += records->ends.size();
        file_.ambiguous_count += records->ambiguous_count;
        lines_.skip_lines(records->line_count, stream.block_start() + records->end);
        record_line_ = lines_.line_number() - 3;  // It matters only in FASTQ, of four lines each.
        advance();
        return true;
    }

    void hand_over() {
        if (stored_ > 0 || !ends_.empty()) {
            (*take_)(
                {{letters_.get(), stored_}, ends_, names_, lines_.stream().stored_bytes_read()});
        }
        stored_ = 0;
        ends_.clear();
        names_.clear();
    }

    void parse_record() {
        if (file_.format == Format::fasta) {
            parse_fasta();
        } else if (file_.format == Format::fastq) {
            parse_fastq();
        } else {
            begin_record(options_.keep_names ? std::to_string(record_count_ + 1) : "");
            consume_sequence_line();
        }
        end_record();
    }

    void parse_fasta() {
        begin_record(name_in_header());
        advance();
        while (!at_end() && !text_.starts_with('>')) {
            consume_sequence_line();
        }
    }

    void parse_fastq() {
        if (!text_.starts_with('@')) {
            lines_.fail(fmt::format(
                "expected '@' to start a FASTQ record, but found {}; check the record that "
                "starts on line {} for extra lines",
                describe_character(text_.front()), record_line_));
        }
        begin_record(name_in_header());
        advance();
        while (!at_end() && !text_.starts_with('+') && !text_.starts_with('@')) {
            consume_sequence_line();
        }
        consume_plus_line();
        consume_qualities();
    }

    /// Takes the first line as k if it is a whole number.
    void consume_k() {
        const std::string_view number = trim_back(text_);
        const char* const number_end = std::to_address(number.end());
        int k = 0;  // Stays 0, and so out of range, if the number does not fit.
        if (at_end() || !ends_line_ ||
            std::from_chars(std::to_address(number.begin()), number_end, k).ptr != number_end) {
            return;
        }
        if (!options_.ignore_k) {
            if (k < 1 || k > options_.largest_k) {
                lines_.fail(fmt::format("k is {:.20}, but it must be from 1 to {}", number,
                                        options_.largest_k));
            }
            file_.k = k;
        }
        advance();
    }

    void consume_plus_line() {
        if (at_end()) {
            lines_.fail(
                fmt::format("the file ends before the '+' line of record {}; it may be truncated",
                            quoted_name(name_)));
        }
        if (!text_.starts_with('+')) {
            lines_.fail(fmt::format(
                "expected the '+' line of record {}, but found a header; lines are missing",
                quoted_name(name_)));
        }
        // Only the names are compared: trimming tools rewrite the rest of the header alone.
        if (const std::string_view name = name_in_header(); !name.empty() && name != name_) {
            lines_.fail(fmt::format(
                "the '+' line names {} in record {}; it must repeat the name or be bare",
                quoted_name(name), quoted_name(name_)));
        }
    }

    /// '@' and '+' are quality values too, so only their count tells where the qualities end.
    void consume_qualities() {
        const std::uint64_t wanted = record_length();
        std::uint64_t count = 0;
        std::uint64_t last_line = lines_.line_number();
        advance();
        while (count < wanted && !at_end()) {
            // Past the first line, what starts with '@' and does not fit is the next header.
            const bool must_be_qualities = count == 0 && lines_.line_number() == last_line + 1;
            const std::string_view text = trim_back(text_);
            if (!must_be_qualities && text.starts_with('@') &&
                (text.size() > wanted - count || !all_quality(text))) {
                break;
            }
            last_line = lines_.line_number();
            consume_line([&](std::string_view piece, std::uint64_t column) {
                check_qualities(piece, column);
                count += piece.size();
            });
        }
        if (count != wanted) {
            lines_.fail_at(last_line,
                           fmt::format("record {} has {} bases but {} quality values; {}",
                                       quoted_name(name_), wanted, count,
                                       at_end() && count < wanted ? "the file may be truncated"
                                                                  : "the lengths must be equal"));
        }
    }

    void check_qualities(std::string_view piece, std::uint64_t column) {
        if (!all_quality(piece)) {
            const std::size_t index = std::ranges::find_if_not(piece, is_quality) - piece.begin();
            lines_.fail(fmt::format("{} at column {} is not a quality value; those are '!' to '~'",
                                    describe_character(piece[index]), column + index));
        }
    }

    void consume_sequence_line() {
        consume_line([this](std::string_view piece, std::uint64_t column) {
            check_limits(piece.size());
            store(piece, column);
        });
    }

    void check_limits(std::size_t more_letters) {
        if (letter_count_ + more_letters > options_.max_letters) {
            lines_.fail(fmt::format("the file holds more than the limit of {} bases; split it",
                                    with_commas(options_.max_letters)));
        }
        if (record_length() + more_letters > options_.max_length) {
            lines_.fail(fmt::format(
                "record {} is longer than the limit of {} bases; trim it or leave it out",
                record_count_ + 1, with_commas(options_.max_length)));
        }
    }

    void store(std::string_view piece, std::uint64_t column) {
        if (stored_ >= stretch_size) {
            hand_over();
        }
        const Encoded encoded =
            encode(options_.alphabet, piece, {&letters_[stored_], piece.size()});
        if (const std::optional<std::size_t> index = encoded.foreign) {
            refuse(explain_foreign(options_.alphabet, piece, *index, column + *index));
        }
        file_.ambiguous_count += encoded.ambiguous_count;
        stored_ += piece.size();
        letter_count_ += piece.size();
    }

    [[noreturn]] void refuse(const std::string& cause) {
        if (file_.format == Format::plain && record_count_ == 0) {
            lines_.fail(cause +
                        " (the file starts with neither '>' nor '@', so it is taken to hold one "
                        "sequence a line)");
        }
        lines_.fail(cause);
    }

    void begin_record(std::string_view name) {
        if (record_count_ == options_.max_records) {
            lines_.fail(fmt::format("the file holds more than the limit of {} records; split it",
                                    with_commas(options_.max_records)));
        }
        name_ = name;
        record_line_ = lines_.line_number();
    }

    void end_record() {
        record_start_ = letter_count_;
        ++record_count_;
        ends_.push_back(stored_);
        if (options_.keep_names) {
            names_.push_back(name_);
        }
        if (ends_.size() >= stretch_size) {
            hand_over();
        }
    }

    std::uint64_t record_length() const { return letter_count_ - record_start_; }

    std::string_view name_in_header() {
        if (!ends_line_) {
            lines_.fail(fmt::format(
                "the header is longer than the limit of {} bytes; are line breaks missing?",
                with_commas(max_header_bytes)));
        }
        return name_in(text_);
    }

    /// Calls `visit(piece, column)` for each piece of the line, and moves on to the next line.
    template <typename Visitor>
    void consume_line(Visitor visit) {
        bool blank_withheld = false;
        while (true) {
            const std::string_view piece = trim_back(text_);
            if (blank_withheld && !piece.empty()) {
                visit(" ", column_ - 1);  // What ended the last piece was inside the line.
            }
            visit(piece, column_);
            if (ends_line_) {
                break;
            }
            blank_withheld = piece.size() < text_.size();
            next_piece();
        }
        advance();
    }

    /// Moves to the next character that is not blank. The current line must have ended.
    void advance() {
        while (next_piece()) {
            const std::string_view rest = trim_front(text_);
            column_ += text_.size() - rest.size();
            text_ = rest;
            if (!text_.empty()) {
                return;
            }
        }
    }

    bool next_piece() {
        column_ = ends_line_ ? 1 : column_ + text_.size();
        const std::optional<LineReader::Piece> piece = lines_.next_piece();
        text_ = piece ? piece->text : std::string_view();
        ends_line_ = !piece || piece->ends_line;
        return piece.has_value();
    }

    bool at_end() const { return text_.empty(); }

    LineReader lines_;
    std::string_view text_;
    std::uint64_t column_ = 1;  // Of text_'s first character, from 1.
    bool ends_line_ = true;

    std::string name_;
    std::uint64_t record_line_ = 0;
    std::uint64_t record_start_ = 0;
    std::uint64_t letter_count_ = 0;
    std::uint64_t record_count_ = 0;

    // The stretch in the making.
    std::unique_ptr<std::uint8_t[]> letters_ =
        std::make_unique_for_overwrite<std::uint8_t[]>(stretch_size + max_header_bytes);
    std::size_t stored_ = 0;
    std::vector<std::uint32_t> ends_;
    std::vector<std::string> names_;

    ReadOptions options_;
    const std::function<void(const Stretch&)>* take_ = nullptr;
    SequenceFile file_;
};

SequenceReader::SequenceReader(const std::filesystem::path& path, const ReadOptions& options)
    : parser_(std::make_unique<Parser>(path, options)) {}

SequenceReader::~SequenceReader() = default;

std::optional<int> SequenceReader::k() const {
    return parser_->k();
}

SequenceFile SequenceReader::read(const std::function<void(const Stretch&)>& take) {
    try {
        return parser_->parse(take);
    } catch (const std::bad_alloc&) {
        refuse_for_lack_of_memory(parser_->path());
    }
}

void refuse_for_lack_of_memory(const std::filesystem::path& path) {
    throw MachineError(fmt::format(
        "{}: this machine has too little memory to hold the sequences; use a part of the file",
        path.string()));
}

}  // namespace strand::datasets
