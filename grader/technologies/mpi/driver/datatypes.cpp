#include "grader/technologies/mpi/driver/datatypes.hpp"

#include <algorithm>
#include <map>

#include "grader/technologies/mpi/driver/handles.hpp"

namespace strand::harness::mpi {
namespace {

constexpr std::size_t widest_listed_element = std::size_t{4} << 20;
constexpr std::size_t most_listed_blocks = std::size_t{1} << 16;

struct TypeRecord {
    enum class State { uncommitted, committed, freed };

    State state = State::committed;
    Origin origin = {};  ///< Of the call that put it in that state.
    std::shared_ptr<const Datatype> description = {};
};

std::map<MPI_Datatype, TypeRecord> type_records;

/// Lets MPI show the layout, by unpacking ones over zeros. That serves every constructor alike.
std::vector<Block> touched_blocks(MPI_Datatype type, Block span, int size) {
    const std::vector<char> ones(size, 1);
    std::vector<char> canvas(span.size());
    const Block element = {reinterpret_cast<std::intptr_t>(canvas.data()) - span.begin};
    int position = 0;
    check_mpi(PMPI_Unpack(ones.data(), size, &position, element.data(), 1, type, MPI_COMM_SELF));
    std::vector<Block> blocks;
    for (auto end = canvas.begin(); end != canvas.end();) {
        const auto begin = std::find(end, canvas.end(), 1);
        end = std::find(begin, canvas.end(), 0);
        blocks.push_back(
            {span.begin + (begin - canvas.begin()), span.begin + (end - canvas.begin())});
    }
    return blocks;
}

Datatype describe(MPI_Datatype type) {
    MPI_Count lower = 0;
    MPI_Count extent = 0;
    MPI_Count true_extent = 0;
    check_mpi(PMPI_Type_get_extent_x(type, &lower, &extent));
    check_mpi(PMPI_Type_get_true_extent_x(type, &lower, &true_extent));
    Datatype found = {Signature(type), extent};
    const auto size = static_cast<std::size_t>(found.signature.bytes());
    if (size == 0) {
        return found;
    }
    found.span = {lower, lower + true_extent};
    if (std::max(size, found.span.size()) <= widest_listed_element) {
        found.layout = Region(touched_blocks(type, found.span, static_cast<int>(size)));
        std::size_t touched = 0;
        for (const Block& block : found.layout.blocks()) {
            touched += block.size();
        }
        found.repeats_bytes = touched < size;
    }
    return found;
}

void record_state(const Origin& call, MPI_Datatype type, TypeRecord::State state) {
    type_records[type] = {state, call};
}

/// Passes on the status of a call that has made `type`.
int made_type(const Origin& call, int status, const MPI_Datatype* type) {
    if (status == MPI_SUCCESS) {
        record_state(call, *type, TypeRecord::State::uncommitted);
        opened(call, *type, "MPI_Type_free");
    }
    return status;
}

}  // namespace

bool Datatype::has_gaps() const {
    return layout.blocks().size() != 1 || static_cast<std::int64_t>(span.size()) != extent;
}

bool Datatype::can_list(int count) const {
    return !has_gaps() || (!layout.empty() && layout.blocks().size() * count <= most_listed_blocks);
}

std::vector<Block> Datatype::blocks(std::intptr_t address, int count) const {
    if (!has_gaps()) {
        return {{address + span.begin, address + span.begin + count * extent}};
    }
    std::vector<Block> all;
    for (int i = 0; i < count && can_list(count); ++i, address += extent) {
        for (const Block& block : layout.blocks()) {
            all.push_back({address + block.begin, address + block.end});
        }
    }
    return all;
}

std::shared_ptr<const Datatype> usable_datatype(const Origin& call, MPI_Datatype type) {
    if (type == MPI_DATATYPE_NULL || type == nullptr) {
        fail(Fault::crash, text(call,
                                " is given no datatype. MPI_Type_free sets a handle to "
                                "MPI_DATATYPE_NULL: free a type after its last use."));
    }
    const auto found = type_records.find(type);
    if (found == type_records.end()) {
        auto description = std::make_shared<const Datatype>(describe(type));
        // The driver's own derived types come and go unseen, so only a basic one is kept.
        if (const BasicType* basic = description->signature.only_type();
            basic != nullptr && basic->handle == type) {
            type_records[type].description = description;
        }
        return description;
    }
    TypeRecord& record = found->second;
    if (record.state == TypeRecord::State::uncommitted) {
        fail(Fault::crash,
             text(call, " uses a datatype that is not committed. Call MPI_Type_commit ",
                  "on it after ", record.origin, "."));
    }
    if (record.state == TypeRecord::State::freed) {
        fail(Fault::memory_error, text(call, " uses a datatype that was freed by ", record.origin,
                                       ". Free a type after its last use."));
    }
    if (!record.description) {
        record.description = std::make_shared<const Datatype>(describe(type));
    }
    return record.description;
}

}  // namespace strand::harness::mpi

using namespace strand::harness::mpi;

int MPI_Type_contiguous(int count, MPI_Datatype old, MPI_Datatype* type) {
    return made_type(Look(), PMPI_Type_contiguous(count, old, type), type);
}

int MPI_Type_vector(int count, int length, int stride, MPI_Datatype old, MPI_Datatype* type) {
    return made_type(Look(), PMPI_Type_vector(count, length, stride, old, type), type);
}

int MPI_Type_create_hvector(int count, int length, MPI_Aint stride, MPI_Datatype old,
                            MPI_Datatype* type) {
    return made_type(Look(), PMPI_Type_create_hvector(count, length, stride, old, type), type);
}

int MPI_Type_indexed(int count, const int* lengths, const int* starts, MPI_Datatype old,
                     MPI_Datatype* type) {
    return made_type(Look(), PMPI_Type_indexed(count, lengths, starts, old, type), type);
}

int MPI_Type_create_hindexed(int count, const int* lengths, const MPI_Aint* starts,
                             MPI_Datatype old, MPI_Datatype* type) {
    return made_type(Look(), PMPI_Type_create_hindexed(count, lengths, starts, old, type), type);
}

int MPI_Type_create_indexed_block(int count, int length, const int* starts, MPI_Datatype old,
                                  MPI_Datatype* type) {
    return made_type(Look(), PMPI_Type_create_indexed_block(count, length, starts, old, type),
                     type);
}

int MPI_Type_create_hindexed_block(int count, int length, const MPI_Aint* starts, MPI_Datatype old,
                                   MPI_Datatype* type) {
    return made_type(Look(), PMPI_Type_create_hindexed_block(count, length, starts, old, type),
                     type);
}

int MPI_Type_create_struct(int count, const int* lengths, const MPI_Aint* starts,
                           const MPI_Datatype* olds, MPI_Datatype* type) {
    return made_type(Look(), PMPI_Type_create_struct(count, lengths, starts, olds, type), type);
}

int MPI_Type_create_subarray(int dimensions, const int* sizes, const int* part_sizes,
                             const int* starts, int order, MPI_Datatype old, MPI_Datatype* type) {
    return made_type(
        Look(), PMPI_Type_create_subarray(dimensions, sizes, part_sizes, starts, order, old, type),
        type);
}

int MPI_Type_create_resized(MPI_Datatype old, MPI_Aint lower, MPI_Aint extent, MPI_Datatype* type) {
    return made_type(Look(), PMPI_Type_create_resized(old, lower, extent, type), type);
}

int MPI_Type_dup(MPI_Datatype old, MPI_Datatype* type) {
    const auto found = type_records.find(old);
    const auto state = found == type_records.end() ? TypeRecord().state : found->second.state;
    const int status = made_type(Look(), PMPI_Type_dup(old, type), type);
    type_records[*type].state = state;
    return status;
}

int MPI_Type_commit(MPI_Datatype* type) {
    const Look call;
    const int status = PMPI_Type_commit(type);
    record_state(call, *type, TypeRecord::State::committed);
    return status;
}

int MPI_Type_free(MPI_Datatype* type) {
    const Look call;
    MPI_Datatype handle = *type;
    const int status = PMPI_Type_free(type);
    if (status == MPI_SUCCESS) {
        record_state(call, handle, TypeRecord::State::freed);
        closed(handle);
    }
    return status;
}
