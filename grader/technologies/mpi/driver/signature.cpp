#include "grader/technologies/mpi/driver/signature.hpp"

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace strand::harness::mpi {
namespace {

std::span<const BasicType> basic_types() {
#define STRAND_BASIC(handle, type)          \
    BasicType {                             \
        handle, #handle, element_of<type>() \
    }
    static const std::array types = {
        BasicType{MPI_BYTE, "MPI_BYTE", {Element::Kind::bytes, 1}},
        STRAND_BASIC(MPI_CHAR, signed char),
        STRAND_BASIC(MPI_SIGNED_CHAR, signed char),
        STRAND_BASIC(MPI_UNSIGNED_CHAR, unsigned char),
        STRAND_BASIC(MPI_SHORT, short),
        STRAND_BASIC(MPI_UNSIGNED_SHORT, unsigned short),
        STRAND_BASIC(MPI_INT, int),
        STRAND_BASIC(MPI_UNSIGNED, unsigned),
        STRAND_BASIC(MPI_LONG, long),
        STRAND_BASIC(MPI_UNSIGNED_LONG, unsigned long),
        STRAND_BASIC(MPI_LONG_LONG, long long),
        STRAND_BASIC(MPI_UNSIGNED_LONG_LONG, unsigned long long),
        STRAND_BASIC(MPI_INT8_T, std::int8_t),
        STRAND_BASIC(MPI_UINT8_T, std::uint8_t),
        STRAND_BASIC(MPI_INT16_T, std::int16_t),
        STRAND_BASIC(MPI_UINT16_T, std::uint16_t),
        STRAND_BASIC(MPI_INT32_T, std::int32_t),
        STRAND_BASIC(MPI_UINT32_T, std::uint32_t),
        STRAND_BASIC(MPI_INT64_T, std::int64_t),
        STRAND_BASIC(MPI_UINT64_T, std::uint64_t),
        STRAND_BASIC(MPI_AINT, MPI_Aint),
        STRAND_BASIC(MPI_OFFSET, MPI_Offset),
        STRAND_BASIC(MPI_COUNT, MPI_Count),
        STRAND_BASIC(MPI_C_BOOL, bool),
        STRAND_BASIC(MPI_CXX_BOOL, bool),
        STRAND_BASIC(MPI_FLOAT, float),
        STRAND_BASIC(MPI_DOUBLE, double),
        STRAND_BASIC(MPI_LONG_DOUBLE, long double),
    };
#undef STRAND_BASIC
    return types;
}

/// What a datatype was made from. A predefined one has no parts.
class Construction {
public:
    explicit Construction(MPI_Datatype type) {
        const Envelope envelope = envelope_of(type);
        is_struct = envelope.combiner == MPI_COMBINER_STRUCT;
        if (envelope.combiner != MPI_COMBINER_NAMED) {
            integers.resize(envelope.integers);
            parts.resize(envelope.types);
            std::vector<MPI_Aint> addresses(envelope.addresses);
            check_mpi(PMPI_Type_get_contents(type, envelope.integers, envelope.addresses,
                                             envelope.types, integers.data(), addresses.data(),
                                             parts.data()));
        }
    }
    Construction(const Construction&) = delete;
    Construction& operator=(const Construction&) = delete;
    ~Construction() {
        for (MPI_Datatype& part : parts) {
            if (envelope_of(part).combiner != MPI_COMBINER_NAMED) {
                check_mpi(PMPI_Type_free(&part));
            }
        }
    }

    bool is_struct = false;
    std::vector<int> integers;  ///< Of a struct: the number of parts, then each one's count.
    std::vector<MPI_Datatype> parts;

private:
    struct Envelope {
        int integers, addresses, types, combiner;
    };

    static Envelope envelope_of(MPI_Datatype type) {
        Envelope found = {};
        check_mpi(PMPI_Type_get_envelope(type, &found.integers, &found.addresses, &found.types,
                                         &found.combiner));
        return found;
    }
};

Signature::Fit fit_of(const BasicType& one, const BasicType& other) {
    const auto is = [](const BasicType& type, Element::Kind kind) {
        return type.element.kind == kind;
    };
    if (&one == &other) {
        return Signature::Fit::same;
    }
    const bool is_raw = is(one, Element::Kind::bytes) || is(other, Element::Kind::bytes);
    const bool is_alike = one.element.size == other.element.size &&
                          is(one, Element::Kind::floating) == is(other, Element::Kind::floating);
    return is_raw || is_alike ? Signature::Fit::harmless : Signature::Fit::other_types;
}

}  // namespace

Signature::Signature(MPI_Datatype type) {
    MPI_Count size = 0;
    check_mpi(PMPI_Type_size_x(type, &size));
    element_bytes_ = size;
    if (size == 0 || !decode(type)) {
        run_count_ = 0;
    }
}

bool Signature::decode(MPI_Datatype type) {
    const std::span types = basic_types();
    if (const auto basic = std::ranges::find(types, type, &BasicType::handle);
        basic != types.end()) {
        return append(Run{1, static_cast<int>(basic - types.begin())});
    }
    if (type == MPI_2INT) {
        return append(Signature(MPI_INT).times(2));
    }
    const Construction made(type);
    for (std::size_t i = 0; i < made.parts.size(); ++i) {
        // Every constructor but the struct's only repeats one type, and the sizes say how often.
        const Signature part(made.parts[i]);
        if (part.bytes() > 0 &&
            !append(part.times(made.is_struct ? made.integers[i + 1]
                                              : element_bytes_ / part.bytes()))) {
            return false;
        }
    }
    return true;
}

bool Signature::append(Run run) {
    if (run_count_ > 0 && runs_[run_count_ - 1].type == run.type) {
        runs_[run_count_ - 1].count += run.count;
    } else if (run_count_ < std::ssize(runs_)) {
        runs_[run_count_++] = run;
    } else {
        return false;
    }
    return true;
}

bool Signature::append(const Signature& part) {
    if (part.repeats_ == 0) {
        return true;
    }
    if (part.run_count_ == 1) {
        return append(Run{part.runs_[0].count * part.repeats_, part.runs_[0].type});
    }
    for (std::int64_t i = 0; i < part.repeats_ * part.run_count_; ++i) {
        if (!append(part.runs_[i % part.run_count_])) {
            return false;
        }
    }
    return part.run_count_ > 0;
}

Signature Signature::times(std::int64_t count) const {
    Signature repeated = *this;
    repeated.repeats_ *= count;
    return repeated;
}

const BasicType* Signature::only_type() const {
    return run_count_ == 1 ? &basic_types()[runs_[0].type] : nullptr;
}

Signature::Fit Signature::fit(const Signature& other) const {
    if (run_count_ == 0 || other.run_count_ == 0) {
        return Fit::same;
    }
    /// Walks along a signature, byte by byte but a run at a time.
    struct Cursor {
        const Signature& signature;
        int run = 0;
        std::int64_t used = 0;

        [[nodiscard]] const BasicType& type() const {
            return basic_types()[signature.runs_[run].type];
        }
        [[nodiscard]] std::int64_t left() const {
            const std::int64_t count = signature.runs_[run].count;
            return signature.run_count_ == 1 ? signature.bytes() - used
                                             : count * type().element.size - used;
        }
        void advance(std::int64_t bytes) {
            used += bytes;
            if (left() == 0) {
                used = 0;
                run = (run + 1) % signature.run_count_;
            }
        }
    };
    // Both repeat, so what the first few thousand runs do not show is not there.
    constexpr int most_runs = 4096;
    Fit worst = Fit::same;
    Cursor own = {*this};
    Cursor theirs = {other};
    std::int64_t left = std::min(bytes(), other.bytes());
    for (int i = 0; i < most_runs && left > 0; ++i) {
        worst = std::max(worst, fit_of(own.type(), theirs.type()));
        const std::int64_t step = std::min(own.left(), theirs.left());
        own.advance(step);
        theirs.advance(step);
        left -= step;
    }
    return worst;
}

std::ostream& operator<<(std::ostream& stream, const Signature& signature) {
    if (signature.bytes() == 0) {
        return stream << "nothing";
    }
    if (signature.run_count_ == 0) {
        return stream << signature.bytes() << " bytes";
    }
    if (const BasicType* const type = signature.only_type()) {
        return stream << signature.bytes() / type->element.size << ' ' << type->name;
    }
    stream << signature.repeats_ << " of {";
    for (int i = 0; i < signature.run_count_; ++i) {
        const auto [count, type] = signature.runs_[i];
        stream << (i > 0 ? ", " : "") << count << ' ' << basic_types()[type].name;
    }
    return stream << '}';
}

void note_harmless_fit(const Origin& send, const Signature& sent, const Origin& receive,
                       const Signature& received) {
    const auto name = [](const Signature& signature) {
        return signature.only_type() != nullptr ? signature.only_type()->name : "a struct";
    };
    remark(Remark::Kind::note,
           text(send, " sends ", name(sent), ", but ", receive, " receives ", name(received),
                ". A difference in signedness or in name alone changes no bit and costs no marks, "
                "but MPI asks for the same datatype on both sides."));
}

}  // namespace strand::harness::mpi
