#include "minimizers/grading/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include "datasets/generators.hpp"
#include "datasets/sequence_reader.hpp"
#include "grader/harness/wire.hpp"
#include "grader/support/errors.hpp"
#include "grader/support/files.hpp"
#include "grader/support/text.hpp"

namespace strand::minimizers {
namespace {

using datasets::Lengths;
using datasets::Random;
using datasets::Sequences;

Parameters read_parameters(const Settings& settings, std::uint32_t default_k) {
    return {static_cast<std::uint32_t>(settings.integer("k", default_k, 1, datasets::max_k)),
            static_cast<std::uint32_t>(
                settings.integer("modulus", Parameters().modulus, 1, UINT32_MAX))};
}

void append(Reads& reads, const Sequences& more) {
    const offset_t start = reads.values.size();
    reads.values.resize(start + more.letters.size());
    std::ranges::copy(more.letters, reads.values.data() + start);
    for (std::size_t read = 0; read < more.size(); ++read) {
        reads.offsets.push_back(start + more.offsets[read + 1]);
    }
}

Lengths draw_lengths(const Settings& settings, Random& random) {
    const std::string shape = settings.choice("lengths", {"even", "skewed", "giant"});
    const std::int64_t count = settings.integer("reads", 0);
    const std::int64_t longest = settings.integer("longest", 150);
    if (shape == "skewed") {
        return datasets::skewed_lengths(random, settings.integer("bases", 0),
                                        settings.integer("median", 2700));
    }
    if (shape == "giant") {
        return datasets::giant_among_short(random, count, longest, settings.integer("bases", 0));
    }
    return datasets::uniform_lengths(random, count, settings.integer("shortest", longest), longest);
}

Sequences sample_reads(const CaseSpec& spec) {
    Sequences sample = datasets::read_sequences(spec.files.front()).sequences;
    const auto count = static_cast<std::int64_t>(sample.size());
    sample.offsets.resize(spec.settings.integer("reads", count, 0, count) + 1);
    sample.letters.resize(sample.offsets.back());
    return sample;
}

Sequences make_reads(const CaseSpec& spec, Random& shape, Random& content) {
    if (!spec.files.empty()) {
        Sequences sample = sample_reads(spec);
        if (spec.timed) {
            sample.letters = datasets::random_genome(content, sample.letters.size());
        }
        return sample;
    }
    const Lengths lengths = draw_lengths(spec.settings, shape);
    return spec.settings.choice("content", {"random", "repeats"}) == "repeats"
               ? datasets::repetitive_reads(content, lengths)
               : datasets::random_reads(content, lengths);
}

Sequences longest_first(const Sequences& reads) {
    std::vector<std::span<const base_t>> rows;
    rows.reserve(reads.size());
    for (std::size_t read = 0; read < reads.size(); ++read) {
        rows.push_back(reads[read]);
    }
    // Ties go by place, so that every standard library gives the same order.
    std::ranges::sort(rows, std::greater(),
                      [](auto row) { return std::pair(row.size(), row.data()); });
    Sequences sorted;
    for (const auto row : rows) {
        sorted.push_back(row);
    }
    return sorted;
}

/// Cuts `reads` into blocks, and repeats the lengths of each as often as it takes to reach `bases`.
Layout repeat_to(const Reads& reads, std::uint64_t bases) {
    constexpr std::uint32_t block_count = 8;
    const std::uint64_t copies = (bases + reads.values.size() - 1) / reads.values.size();
    Layout layout;
    for (std::uint32_t block = 0; block < block_count; ++block) {
        layout.blocks.push_back(
            {reads.size() * block / block_count, reads.size() * (block + 1) / block_count});
        layout.order.insert(layout.order.end(), copies, block);
    }
    return layout;
}

/// `input` with each read replaced by `cut(number, read)`, or dropped where that gives nothing.
template <class Cut>
Input with_reads(const Input& input, Cut cut) {
    Input smaller{input.task, input.parameters, input.workers, {}, {}};
    for (std::size_t read = 0; read < input.reads.size(); ++read) {
        if (const std::optional<std::span<const base_t>> kept = cut(read, input.reads[read])) {
            smaller.reads.push_back(*kept);
        }
    }
    return smaller;
}

/// Pieces that wait on the disk.
class Backlog {
public:
    void add(const Input& piece) { wire::send(file_.get(), piece); }

    /// Call it once.
    void take_all(const std::function<void(Input)>& take) {
        checked(::lseek(file_.get(), 0, SEEK_SET), "read the pieces again");
        while (std::optional<Input> piece = wire::try_receive<Input>(file_.get())) {
            take(std::move(*piece));
        }
    }

private:
    // The file loses its name at once, so nothing is left if the judge is killed.
    Descriptor file_ = open_file(TemporaryDirectory().path() / "pieces", O_RDWR | O_CREAT);
};

/// Reads a user's files into one input, or into pieces.
class Import {
public:
    Import(const CaseSpec& spec, Pieces<Input>* pieces) : spec_(spec), pieces_(pieces) {
        input_.parameters = read_parameters(spec.settings, Parameters().k);
        input_.workers = spec.workers;
        for (std::size_t file = 0; file < spec.files.size(); ++file) {
            std::error_code is_a_pipe;
            const std::uintmax_t size = std::filesystem::file_size(spec.files[file], is_a_pipe);
            stored_bytes_ += is_a_pipe ? 0 : size;
            last_pipe_ = is_a_pipe ? file : last_pipe_;
        }
    }

    Input read(std::vector<std::string>& warnings) && {
        std::optional<std::string> warning;
        std::uint64_t ambiguous = 0;
        for (; file_ < spec_.files.size(); ++file_) {
            const datasets::SequenceFile file = read_file(spec_.files[file_]);
            ambiguous += file.ambiguous_count;
            if (file.warning) {
                warning = !warning ? *file.warning
                                   : fmt::format(
                                         "{} letters of the input files are N or another "
                                         "ambiguity code, and were read as A.",
                                         with_commas(ambiguous));
            }
        }
        if (warning) {
            warnings.push_back(*warning);
        }
        return std::move(input_);
    }

private:
    [[nodiscard]] datasets::ReadOptions options() const {
        const bool ignore_k = spec_.settings.has("k");
        if (pieces_ == nullptr) {
            return {.ignore_k = ignore_k,
                    .max_letters = max_bases - input_.reads.values.size(),
                    .max_records = max_reads - input_.reads.size()};
        }
        return {.ignore_k = ignore_k,
                .max_letters = UINT64_MAX,
                .max_records = UINT64_MAX,
                .max_length = max_bases / 2,
                .max_file_bytes = UINT64_MAX};
    }

    datasets::SequenceFile read_file(const std::string& path) {
        datasets::SequenceReader reader(path, options());
        const std::optional<std::string> clash = adopt_k(reader.k(), path);
        if (backlog_ && !awaits_k()) {
            std::exchange(backlog_, nullptr)->take_all([this](Input piece) {
                send(std::move(piece), std::nullopt);
            });
        }
        const std::size_t full_bytes =
            pieces_ != nullptr ? std::min(pieces_->wanted_bytes(), max_bases / 2) : SIZE_MAX;
        const std::uint64_t before = stored_bytes_read_;
        datasets::SequenceFile file = reader.read([&](const datasets::Stretch& stretch) {
            stored_bytes_read_ = before + stretch.stored_bytes_read;
            if (!clash) {
                stretch.append_to(input_.reads.values, input_.reads.offsets, full_bytes,
                                  [this] { hand_over(); });
            }
        });
        if (clash) {
            throw InputError(*clash + " Choose one with --set k=NUMBER.");
        }
        return file;
    }

    /// A file's k holds for all reads, also for those of earlier files. Says why it cannot.
    std::optional<std::string> adopt_k(std::optional<int> k, const std::string& path) {
        if (k && !source_of_k_.empty() && std::cmp_not_equal(*k, input_.parameters.k)) {
            return fmt::format("{} asks for k = {}, but {} for k = {}.", path, *k, source_of_k_,
                               input_.parameters.k);
        }
        if (k) {
            input_.parameters.k = *k;
            source_of_k_ = path;
        }
        return std::nullopt;
    }

    /// A pipe cannot be looked into ahead of its turn: its writer may first fill those before it.
    [[nodiscard]] bool awaits_k() const {
        return source_of_k_.empty() && !spec_.settings.has("k") && last_pipe_ > file_;
    }

    /// Before the first piece goes.
    void look_ahead_for_k() {
        for (const std::string& path : std::span(spec_.files).subspan(file_ + 1)) {
            try {
                if (std::error_code absent;
                    source_of_k_.empty() && std::filesystem::is_regular_file(path, absent)) {
                    adopt_k(datasets::SequenceReader(path, options()).k(), path);
                }
            } catch (const InputError&) {
                break;  // It is refused in its turn.
            }
        }
    }

    void hand_over() {
        if (!std::exchange(has_handed_over_, true)) {
            look_ahead_for_k();
        }
        const Reads& reads = input_.reads;
        Input next = {input_.task, input_.parameters, input_.workers, {}, {}};
        next.reads.values.reserve(pieces_->wanted_bytes() / 8 * 9);
        next.reads.offsets.reserve(reads.size() / 8 * 9);
        std::optional<double> share;
        if (!last_pipe_ && stored_bytes_ > 0) {
            share = static_cast<double>(stored_bytes_read_) / static_cast<double>(stored_bytes_);
        }
        Input piece = std::exchange(input_, std::move(next));
        if (awaits_k()) {
            if (!backlog_) {
                backlog_ = std::make_unique<Backlog>();
            }
            backlog_->add(piece);
        } else {
            send(std::move(piece), share);
        }
    }

    void send(Input piece, std::optional<double> share) {
        source_of_k_ = source_of_k_.empty() ? "earlier reads are already solved" : source_of_k_;
        piece.parameters = input_.parameters;
        pieces_->add(std::move(piece), share);
    }

    const CaseSpec& spec_;
    Pieces<Input>* pieces_;
    Input input_;
    std::size_t file_ = 0;
    std::string source_of_k_;
    bool has_handed_over_ = false;
    std::optional<std::size_t> last_pipe_;  ///< Its place among the files.
    std::unique_ptr<Backlog> backlog_;
    std::uint64_t stored_bytes_ = 0;  ///< Of all files.
    std::uint64_t stored_bytes_read_ = 0;
};

}  // namespace

Input generate_input(const CaseSpec& spec) {
    const Settings& settings = spec.settings;
    settings.allow_only({"task", "k", "modulus", "lengths", "reads", "shortest", "longest", "bases",
                         "median", "content", "order", "stubs", "repeat_to", "parts"});
    Input input;
    input.task = settings.text("task", input.task);
    input.parameters = read_parameters(settings, Parameters().k);
    input.workers = static_cast<int>(settings.integer("parts", spec.workers, 1, 1024));

    Random shape(spec.seed, "shape");
    Random content(spec.seed ^ spec.salt, fmt::format("content {}", spec.repeat));
    const Lengths stubs =
        datasets::uniform_lengths(shape, settings.integer("stubs", 0), 0, input.parameters.k - 1);
    append(input.reads, datasets::random_reads(content, stubs));
    const bool sorted = settings.choice("order", {"any", "longest-first"}) == "longest-first";
    const Sequences reads = make_reads(spec, shape, content);
    append(input.reads, sorted ? longest_first(reads) : reads);

    if (settings.has("repeat_to") && !input.reads.values.empty()) {
        input.layout = repeat_to(input.reads, settings.integer("repeat_to", 0, 1, max_bases));
        input.layout.seed = content.next();
        if (!sorted) {
            content.shuffle(input.layout.order);
        }
    }
    return input;
}

Input import_input(const CaseSpec& spec, std::vector<std::string>& warnings,
                   Pieces<Input>* pieces) {
    spec.settings.allow_only({"k", "modulus"});
    return Import(spec, pieces).read(warnings);
}

std::vector<Input> smaller_inputs(const Input& input) {
    using Read = std::span<const base_t>;
    const std::size_t count = input.reads.size();
    std::vector<Input> candidates;
    const auto offer = [&](Input smaller) {
        if (!input.layout.empty() || smaller.reads != input.reads) {
            candidates.push_back(std::move(smaller));
        }
    };
    const auto keep_if = [&](auto wanted) {
        offer(with_reads(input, [&](std::size_t number, Read read) {
            return wanted(number) ? std::optional(read) : std::nullopt;
        }));
    };
    const auto trim = [&](auto part) {
        offer(with_reads(input, [&](std::size_t /*number*/, Read read) { return part(read); }));
    };
    // Half of what lies beyond the first k-mer: a read shorter than k would show nothing.
    const auto half = [&](Read read) {
        return std::min(read.size(), (read.size() + input.parameters.k) / 2);
    };

    if (count > 16) {
        keep_if([](std::size_t number) { return number < 8; });
    }
    if (count > 1) {
        keep_if([&](std::size_t number) { return number < count / 2; });
        keep_if([&](std::size_t number) { return number >= count / 2; });
    }
    trim([&](Read read) { return read.first(half(read)); });
    trim([&](Read read) { return read.last(half(read)); });
    for (std::size_t dropped = 0; count > 2 && count <= 8 && dropped < count; ++dropped) {
        keep_if([&](std::size_t number) { return number != dropped; });
    }
    return candidates;
}

std::string describe_input(const Input& input) {
    constexpr std::size_t reads_shown = 10;
    constexpr std::size_t bases_shown = 60;
    const Reads& reads = input.reads;
    std::string text =
        fmt::format("k = {}, modulus = {}, ", input.parameters.k, input.parameters.modulus);
    if (input.workers > 1) {
        text += fmt::format("{} workers, ", input.workers);
    }
    if (!input.layout.empty()) {
        return text + fmt::format("{} in {}", counted(total_bases(input), "random base"),
                                  counted(total_reads(input), "read"));
    }
    text +=
        fmt::format("{}, {}", counted(reads.size(), "read"), counted(total_bases(input), "base"));
    for (std::size_t read = 0; read < reads.size() && reads.size() <= reads_shown; ++read) {
        const std::span<const base_t> bases = reads[read];
        text += fmt::format(
            "\nread {}: {}", read,
            bases.empty() ? "(empty)" : spell(bases.first(std::min(bases.size(), bases_shown))));
        if (bases.size() > bases_shown) {
            text += fmt::format("... ({})", counted(bases.size(), "base"));
        }
    }
    return text;
}

std::uint64_t total_bases(const Input& input) {
    std::uint64_t total = input.layout.empty() ? input.reads.values.size() : 0;
    for (const std::uint32_t block : input.layout.order) {
        const auto [begin, end] = input.layout.blocks[block];
        total += input.reads.offsets[end] - input.reads.offsets[begin];
    }
    return total;
}

std::uint64_t total_reads(const Input& input) {
    const Layout& layout = input.layout;
    return input.reads.size() * (layout.empty() ? 1 : layout.order.size() / layout.blocks.size());
}

std::string spell(std::span<const base_t> bases) {
    const datasets::Letters letters = datasets::codes_to_characters({bases.begin(), bases.end()});
    return {letters.begin(), letters.end()};
}

}  // namespace strand::minimizers
