#include "grader/technologies/mpi/driver/buffer.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "grader/technologies/mpi/driver/shadow.hpp"

namespace strand::harness::mpi {
namespace {

struct DeclaredBuffers {
    struct Entry {
        const void* address;
        Element element;
    };

    std::array<Entry, 3> entries;  ///< No call has more buffers.
    std::size_t count;
};

thread_local DeclaredBuffers declared;

/// Unknown also where the call names the address twice, with two types.
Element element_at(const void* address) {
    std::optional<Element> found;
    for (const auto& [declared_at, element] : std::span(declared.entries).first(declared.count)) {
        if (declared_at == address) {
            found = found.value_or(element) == element ? element : Element();
        }
    }
    return found.value_or(Element());
}

std::string in_words(Element element) {
    return text(8 * element.size, "-bit ",
                element.kind == Element::Kind::floating         ? "floating-point numbers"
                : element.kind == Element::Kind::signed_integer ? "signed integers"
                                                                : "unsigned integers");
}

std::string fitting_type(Element element) {
    if (element.kind == Element::Kind::floating) {
        return element.size == sizeof(float)    ? "MPI_FLOAT"
               : element.size == sizeof(double) ? "MPI_DOUBLE"
                                                : "MPI_LONG_DOUBLE";
    }
    const bool is_signed = element.kind == Element::Kind::signed_integer;
    return is_signed && element.size == sizeof(int)
               ? "MPI_INT"
               : text(is_signed ? "MPI_INT" : "MPI_UINT", 8 * element.size, "_T");
}

std::string elements_of(const Share& share) {
    return text("elements ", share.start, " to ", share.start + share.count - 1, " for rank ",
                share.peer);
}

}  // namespace

void declare_buffer(const void* address, Element element) {
    if (declared.count < declared.entries.size()) {
        declared.entries[declared.count++] = {address, element};
    }
}

void forget_buffers() {
    declared.count = 0;
}

Buffer::Buffer(const Origin& call, BufferArgument argument, Use use)
    : call_(call), argument_(std::move(argument)), use_(use) {
    for (const Share& share : shares()) {
        if (share.count < 0) {
            fail(Fault::crash, text(call, " is given the negative count ", share.count, " for its ",
                                    role(), ". Has a size overflowed, or was it never set?"));
        }
    }
    if (std::ranges::all_of(shares(), [](const Share& share) { return share.count == 0; })) {
        return;
    }
    type_ = usable_datatype(call, argument_.type);
    if (argument_.address == MPI_IN_PLACE) {
        return;
    }
    check_element_type();
    std::vector<Block> blocks;
    for (const Share& share : shares()) {
        std::ranges::copy(blocks_of(share), std::back_inserter(blocks));
        if (!argument_.is_sliced) {
            break;
        }
    }
    // A part of the bytes would not do: what MPI writes to a loan's copy must all be copied back.
    const bool is_whole = std::ranges::all_of(shares(), [&](const Share& share) {
        return share.count == 0 || type_->can_list(share.count);
    });
    region_ = is_whole ? Region(std::move(blocks)) : Region();
}

const char* Buffer::role() const {
    return use_ == Use::reads ? "send buffer" : "receive buffer";
}

std::vector<Block> Buffer::blocks_of(const Share& share) const {
    return type_->blocks(
        reinterpret_cast<std::intptr_t>(argument_.address) + share.start * type_->extent,
        share.count);
}

Signature Buffer::signature(const Share& share) const {
    return type_ ? type_->signature.times(share.count) : Signature();
}

std::unique_ptr<Loan> Buffer::loan() const {
    return std::make_unique<Loan>(call_, region_, use_);
}

void Buffer::check_element_type() const {
    using Kind = Element::Kind;
    const Element held = element_at(argument_.address);
    if (held.kind == Kind::container) {
        fail(Fault::memory_error,
             text(call_, " is given the address of a vector or string itself as its ", role(),
                  ". The elements lie elsewhere: pass its data()."));
    }
    const BasicType* const named = type_->signature.only_type();
    if (held.kind == Kind::unknown || held.kind == Kind::bytes || named == nullptr ||
        named->element.kind == Kind::bytes || type_->span.begin != 0) {
        return;
    }
    const Element said = named->element;
    // An array of bytes may be room for anything.
    if (held == said || (held.size == 1 && said.size > 1)) {
        return;
    }
    const std::string finding =
        text(call_, " uses ", named->name, ", which is for ", in_words(said),
             ", but its buffer holds ", in_words(held), ". Use ", fitting_type(held));
    if (held.size == said.size && held.kind != Kind::floating && said.kind != Kind::floating) {
        remark(Remark::Kind::note, finding + ". A difference in signedness costs no marks.");
    } else if (said.size == 1) {
        remark(Remark::Kind::note, finding + ", or MPI_BYTE if the count is in bytes.");
    } else {
        fail(Fault::memory_error, finding + ".");
    }
}

void Buffer::check_memory() const {
    if (!region_.empty()) {
        check_overlap();
        require_unlent(call_, region_, use_);
        check_room();
    }
}

void Buffer::check_overlap() const {
    const bool is_written = use_ == Use::writes;
    if (!is_written && argument_.may_read_twice) {
        return;
    }
    for (auto one = shares().begin(); region_.had_overlap() && one != shares().end(); ++one) {
        const Region region(blocks_of(*one));
        for (auto other = one + 1; argument_.is_sliced && other != shares().end(); ++other) {
            if (region.overlaps(Region(blocks_of(*other)))) {
                fail(is_written ? Fault::memory_error : Fault::rule_broken,
                     text(call_, is_written ? " writes " : " reads ", elements_of(*one), ", and ",
                          elements_of(*other), ". These overlap, and MPI lets this call ",
                          is_written ? "write" : "read",
                          " no element twice. Check the counts and displacements."));
            }
        }
    }
    if (is_written && (region_.had_overlap() || type_->repeats_bytes)) {
        fail(Fault::memory_error,
             text(call_,
                  " receives with a datatype whose parts overlap, so it writes some bytes "
                  "twice. Check the type's displacements, stride and extent."));
    }
}

void Buffer::check_room() const {
    constexpr std::intptr_t first_usable_address = 4096;
    const Block span = region_.span();
    if (argument_.address == nullptr && span.begin < first_usable_address) {
        fail(Fault::memory_error,
             text(call_, " is given a null pointer as its ", role(),
                  ", as by an empty vector. No call makes room: resize the array first."));
    }
    for (const Block& block : region_.blocks()) {
        const std::optional<std::intptr_t> foreign = first_foreign_byte(block);
        if (foreign && *foreign == span.begin && is_gone(span.begin)) {
            fail(Fault::memory_error,
                 text("The ", role(), " of ", call_, " has been freed, or has gone out of scope. ",
                      "Take a vector's data() after its last resize."));
        }
        if (foreign) {
            const auto address = reinterpret_cast<std::intptr_t>(argument_.address);
            fail(Fault::memory_error,
                 text("The count of ", call_, " is larger than its ", role(), ": the call reaches ",
                      span.end - address, " bytes from the pointer, but leaves the buffer after ",
                      *foreign - address, ". Counts and displacements are in elements, not bytes, ",
                      "and no call makes room: resize the array first."));
        }
    }
}

void Buffer::require_apart_from(const Buffer& written) const {
    if (region_.overlaps(written.region_)) {
        fail(Fault::memory_error,
             text("The send buffer and the receive buffer of ", call_,
                  " overlap, and MPI forbids such aliasing. Use two buffers, or else MPI_IN_PLACE "
                  "in a collective, or MPI_Sendrecv_replace."));
    }
}

}  // namespace strand::harness::mpi
