#include "datasets/clean_records.hpp"

#include <algorithm>
#include <optional>

#include "datasets/alphabet.hpp"
#include "datasets/lanes.hpp"

namespace strand::datasets {
namespace {

class RecordFinder {
public:
    RecordFinder(std::string_view block, const ReadOptions& options, CleanRecords& records)
        : block_(block), options_(options), records_(records) {}

    void find(Format format) {
        next_line();  // It may have begun in the block before.
        while (place_ < block_.size() && !starts_record(format)) {
            next_line();
        }
        records_.begin = records_.end = place_;
        line_count_ = 0;
        while (format == Format::fastq   ? take_fastq()
               : format == Format::fasta ? take_fasta()
                                         : take_plain()) {
        }
    }

private:
    /// Without its LF or CRLF. Nothing if the block ends first.
    std::optional<std::string_view> next_line() {
        const std::size_t end = block_.find('\n', place_);
        if (end == std::string_view::npos) {
            place_ = block_.size();
            return std::nullopt;
        }
        std::string_view line(&block_[place_], end - place_);
        line.remove_suffix(line.ends_with('\r') ? 1 : 0);
        place_ = end + 1;
        ++line_count_;
        return line;
    }

    bool next_is(char character) const {
        return place_ < block_.size() && block_[place_] == character;
    }

    bool starts_record(Format format) const {
        if (format != Format::fastq) {
            return format == Format::fasta ? next_is('>') : !next_is('\n') && !next_is('\r');
        }
        // Two lines below qualities that start with '@' there are bases.
        RecordFinder ahead = *this;
        return next_is('@') && ahead.next_line() && ahead.next_line() && ahead.next_is('+');
    }

    /// A CR inside a line would end it.
    std::optional<std::string_view> next_header(char mark) {
        const std::optional<std::string_view> line = next_is(mark) ? next_line() : std::nullopt;
        return line && (line->size() == 1 || line->find('\r') == std::string_view::npos)
                   ? line
                   : std::nullopt;
    }

    bool store(std::optional<std::string_view> line) {
        if (!line) {
            return false;
        }
        const Encoded encoded =
            encode(options_.alphabet, *line, {records_.letters.data() + stored_, line->size()});
        stored_ += line->size();
        ambiguous_count_ += encoded.ambiguous_count;
        return !encoded.foreign;
    }

    std::size_t length() const {
        return stored_ - (records_.ends.empty() ? 0 : records_.ends.back());
    }

    bool take_fastq() {
        const std::optional<std::string_view> header = next_header('@');
        if (!header || !store(next_line())) {
            return false;
        }
        const std::optional<std::string_view> plus = next_header('+');
        if (!plus || (plus->size() > 1 && name_in(*plus) != name_in(*header))) {
            return false;
        }
        const std::optional<std::string_view> qualities = next_line();
        return qualities && qualities->size() == length() && all_quality(*qualities) &&
               accept(*header);
    }

    bool take_fasta() {
        const std::optional<std::string_view> header = next_header('>');
        while (header && !next_is('>')) {
            if (!store(next_line())) {
                return false;
            }
        }
        return header && accept(*header);
    }

    bool take_plain() { return store(next_line()) && (length() == 0 || accept("")); }

    bool accept(std::string_view header) {
        records_.end = place_;
        records_.line_count = line_count_;
        records_.ambiguous_count = ambiguous_count_;
        records_.longest = std::max<std::uint64_t>(records_.longest, length());
        records_.ends.push_back(stored_);
        if (options_.keep_names && !header.empty()) {
            records_.names.emplace_back(name_in(header));
        }
        return true;
    }

    std::string_view block_;
    const ReadOptions& options_;
    CleanRecords& records_;
    std::size_t place_ = 0;
    // These include the record in hand, which may yet be left to the parser.
    std::uint64_t line_count_ = 0;
    std::size_t stored_ = 0;
    std::uint64_t ambiguous_count_ = 0;
};

}  // namespace

void find_clean_records(std::string_view block, Format format, const ReadOptions& options,
                        CleanRecords& records) {
    records.letters.resize(std::max(records.letters.size(), block.size()));
    records.ends.clear();
    records.names.clear();
    records.longest = 0;
    RecordFinder(block, options, records).find(format);
}

bool all_quality(std::string_view text) {
    const auto are_qualities = [](Lanes lanes, std::size_t /*place*/) {
        return (lanes >= '!') & (lanes <= '~');
    };
    return holds_in_all_lanes(text, are_qualities) || std::ranges::all_of(text, is_quality);
}

std::string_view name_in(std::string_view header) {
    constexpr std::string_view no_break_space = "\xc2\xa0";  // Pasted from web pages.
    std::string_view title(std::ranges::find_if_not(header.substr(1), is_blank), header.end());
    title = title.substr(0, title.find(no_break_space));
    return {title.begin(), std::ranges::find_if(title, is_blank)};
}

}  // namespace strand::datasets
