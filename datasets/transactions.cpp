#include "datasets/transactions.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "datasets/basket_layout.hpp"
#include "datasets/cells.hpp"
#include "datasets/item_names.hpp"
#include "datasets/line_reader.hpp"
#include "grader/support/text.hpp"

namespace strand::datasets {
namespace {

/// Numbers the names as they appear, and in their final order at the end.
class Collector {
public:
    Collector(LineReader& lines, const TransactionOptions& options)
        : lines_(lines), options_(options) {}

    void add(const Row& row) {
        for (const std::string& name : row.cells) {
            const auto [entry, is_new] = numbers_.try_emplace(name, numbers_.size());
            if (is_new) {
                names_.push_back(name);
            }
            seen_.items.push_back(entry->second);
        }
        seen_.offsets.push_back(seen_.items.size());
        check_limit(row, seen_.size(), options_.max_transactions, "transaction");
        check_limit(row, seen_.items.size(), options_.max_occurrences, "item");
        check_limit(row, numbers_.size(), options_.max_distinct_items, "different item");
    }

    void finish(TransactionFile& file) {
        const std::vector<std::uint32_t> final_number = put_in_order(names_);
        file.names = std::move(names_);
        for (std::uint32_t& item : seen_.items) {
            item = final_number[item];
        }
        for (std::size_t index = 0; index < seen_.size(); ++index) {
            file.transactions.push_back(seen_[index]);
        }
    }

private:
    void check_limit(const Row& row, std::uint64_t count, std::uint64_t limit,
                     std::string_view noun) {
        if (count > limit) {
            lines_.fail_at(row.line, fmt::format("the file has more than the limit of {}; use a "
                                                 "part of it",
                                                 counted(limit, noun)));
        }
    }

    LineReader& lines_;
    const TransactionOptions& options_;
    std::unordered_map<std::string, std::uint32_t> numbers_;
    std::vector<std::string> names_;
    Transactions seen_;  // Still in the file's order, with repeats.
};

void read_fimi(const std::vector<NumberedLine>& sample, LineReader& lines, Collector& collector) {
    RowSplitter splitter(lines, ' ', max_name_bytes);
    const auto take = [&](std::uint64_t number, std::string_view line) {
        std::optional<Row> row = is_fimi_comment(line) ? std::nullopt : splitter.take(number, line);
        splitter.finish();
        if (!row) {
            return;
        }
        for (std::string& cell : row->cells) {
            if (!is_digits(cell)) {
                lines.fail_at(number,
                              fmt::format("{} is not an item number; FIMI text holds whole "
                                          "numbers from 0, with spaces between. Correct it, "
                                          "or pass --set skip_lines=N to skip N title lines",
                                          in_quotes(cell)));
            }
            cell.erase(0, cell.size() - without_leading_zeros(cell).size());
        }
        collector.add(*row);
    };
    for (const auto& [number, text] : sample) {
        take(number, text);
    }
    while (const auto line = lines.next_line()) {
        take(lines.line_number(), *line);
    }
}

/// Excel reads a first line such as `sep=;` as the file's separator, so some programs write one.
std::optional<char> take_separator_line(std::vector<NumberedLine>& sample) {
    constexpr std::string_view prefix = "sep=";
    if (sample.empty() || !sample.front().text.starts_with(prefix) ||
        sample.front().text.size() != prefix.size() + 1) {
        return std::nullopt;
    }
    const char separator = sample.front().text.back();
    sample.erase(sample.begin());
    return separator;
}

}  // namespace

void Transactions::push_back(std::span<const std::uint32_t> set) {
    const auto first = items.insert(items.end(), set.begin(), set.end());
    std::sort(first, items.end());
    items.erase(std::unique(first, items.end()), items.end());
    offsets.push_back(items.size());
}

TransactionFile read_transactions(const std::filesystem::path& path,
                                  const TransactionOptions& options) {
    LineReader lines(path);
    while (lines.line_number() < options.skip_lines.value_or(0) && lines.next_line()) {
    }
    std::vector<NumberedLine> sample = read_sample(lines);
    // A table that is pasted from a chat or a wiki stands between code fences.
    std::erase_if(sample, [](const NumberedLine& line) { return line.text.starts_with("```"); });
    const std::optional<char> declared = take_separator_line(sample);
    const std::optional<char> separator = options.separator ? options.separator : declared;

    TransactionFile file;
    Collector collector(lines, options);
    if (!separator && looks_like_fimi(sample)) {
        read_fimi(sample, lines, collector);
        collector.finish(file);
        return file;
    }

    // Exports often begin with remarks. Further down, a name may well start with '#'.
    sample.erase(sample.begin(), std::ranges::find_if_not(sample, [](const NumberedLine& line) {
                     return line.text.starts_with("# ");
                 }));
    RowSplitter splitter(lines, separator ? *separator : find_separator(sample, lines),
                         max_name_bytes);
    std::vector<Row> first_rows;
    for (const auto& [number, text] : sample) {
        if (std::optional<Row> row = splitter.take(number, text)) {
            first_rows.push_back(std::move(*row));
        }
    }
    if (!options.skip_lines) {
        remove_header(first_rows, lines, file.warnings);
    }
    for (const Row& row : first_rows) {
        collector.add(row);
    }
    while (const auto line = lines.next_line()) {
        if (const std::optional<Row> row = splitter.take(lines.line_number(), *line)) {
            collector.add(*row);
        }
    }
    splitter.finish();
    collector.finish(file);
    for (const std::string& doubt : doubts_about(file.names)) {
        file.warnings.push_back(path.string() + ": " + doubt);
    }
    return file;
}

}  // namespace strand::datasets
