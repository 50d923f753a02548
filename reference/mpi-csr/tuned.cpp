// A pipeline of packed tiles, scanned with vector instructions.
//
// Once the scan is that fast, all time goes into the bytes that pass through the root. So the root
// does nothing else: it packs tiles to two bits a base, deals them out in turn, and receives each
// tile's values straight into their final place while later tiles are being packed and scanned. No
// message is larger than a tile, so no count comes near the limit of an int.
#include <mpi.h>

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "../common/minimizer_mpi.hpp"
#include "../common/minimizer_tiles.hpp"

namespace strand {
namespace {

/// Messages between two ranks keep their order, so one tag serves all.
constexpr int tag = 0;

/// A worker has its next tile at hand when it finishes one.
constexpr std::size_t tiles_in_flight_each = 2;

/// A tile on its way to a worker and back. Its buffers must stay put until all is complete.
struct Shipment {
    Tile tile;
    Array<std::uint32_t> words;
    offset_t start = 0;  ///< Where its values go.
    std::array<MPI_Request, 5> messages{};
};

void ship(const Reads& reads, Shipment& shipment, int worker, MPI_Comm comm) {
    auto& [tile, words, start, messages] = shipment;
    pack_tile(reads, tile, words);
    MPI_Isend(&tile, sizeof tile, MPI_BYTE, worker, tag, comm, &messages[0]);
    MPI_Isend(words.data(), to_count(words.size()), MPI_UINT32_T, worker, tag, comm, &messages[1]);
    MPI_Isend(ends_of(reads, tile).data(), to_count(tile.offset_count), MPI_UINT64_T, worker, tag,
              comm, &messages[2]);
}

/// Starts to receive a tile's part of `lists`, and returns the number of its values.
std::size_t start_collecting(Shipment& shipment, MinimizerLists& lists, int worker, MPI_Comm comm) {
    auto& [tile, words, start, messages] = shipment;
    MPI_Status status;
    int count = 0;
    MPI_Probe(worker, tag, comm, &status);
    MPI_Get_count(&status, MPI_UINT32_T, &count);
    MPI_Irecv(lists.values.data() + start, count, MPI_UINT32_T, worker, tag, comm, &messages[3]);
    MPI_Irecv(lists.offsets.data() + tile.first_offset, to_count(tile.offset_count), MPI_UINT64_T,
              worker, tag, comm, &messages[4]);
    return count;
}

void finish_collecting(Shipment& shipment, MinimizerLists& lists) {
    auto& [tile, words, start, messages] = shipment;
    MPI_Waitall(messages.size(), messages.data(), MPI_STATUSES_IGNORE);
    for (offset_t& end : std::span(lists.offsets).subspan(tile.first_offset, tile.offset_count)) {
        end += start;
    }
}

MinimizerLists deal_tiles(const Reads& reads, const Tiling& tiles, MPI_Comm comm) {
    const std::size_t workers = size_of(comm) - 1;
    const auto worker_of = [&](std::size_t index) { return static_cast<int>(1 + index % workers); };
    MinimizerLists lists = room_for_lists(reads);
    const std::size_t lead = tiles_in_flight_each * workers;
    std::vector<Shipment> ring(lead + 1);
    const auto ship_tile = [&](std::size_t index) {
        if (index < tiles.size()) {
            ring[index % ring.size()].tile = tiles[index];
            ship(reads, ring[index % ring.size()], worker_of(index), comm);
        }
    };
    for (std::size_t index = 0; index < lead; ++index) {
        ship_tile(index);
    }
    offset_t total = 0;
    for (std::size_t index = 0; index < tiles.size(); ++index) {
        Shipment& shipment = ring[index % ring.size()];
        shipment.start = total;
        total += start_collecting(shipment, lists, worker_of(index), comm);
        ship_tile(index + lead);  // Meanwhile the worker gets its answer under way.
        finish_collecting(shipment, lists);
    }
    lists.values.resize(total);
    return lists;
}

void serve_tiles(std::size_t tile_count, Parameters parameters, MPI_Comm comm) {
    const std::size_t workers = size_of(comm) - 1;
    TileScanner scanner(parameters);
    Array<std::uint32_t> words;
    Array<offset_t> ends;
    for (std::size_t index = rank_in(comm) - 1; index < tile_count; index += workers) {
        Tile tile;
        MPI_Recv(&tile, sizeof tile, MPI_BYTE, root, tag, comm, MPI_STATUS_IGNORE);
        words.resize(tile.word_count());
        ends.resize(tile.offset_count);
        MPI_Recv(words.data(), to_count(words.size()), MPI_UINT32_T, root, tag, comm,
                 MPI_STATUS_IGNORE);
        MPI_Recv(ends.data(), to_count(ends.size()), MPI_UINT64_T, root, tag, comm,
                 MPI_STATUS_IGNORE);

        const std::span<const kmer_t> values = scanner.scan(tile, words, ends);
        for (offset_t& end : ends) {
            end = scanner.count_before(end - tile.begin);
        }
        MPI_Send(values.data(), to_count(values.size()), MPI_UINT32_T, root, tag, comm);
        MPI_Send(ends.data(), to_count(ends.size()), MPI_UINT64_T, root, tag, comm);
    }
}

}  // namespace

MinimizerLists find_minimizers(const Reads& reads, Parameters parameters, MPI_Comm comm) {
    const Tiling tiles(reads, size_of(comm));
    if (size_of(comm) == 1) {
        return scan_tiles(reads, tiles, parameters);
    }
    parameters = broadcast_parameters(parameters, comm);
    std::uint64_t tile_count = tiles.size();
    MPI_Bcast(&tile_count, 1, MPI_UINT64_T, root, comm);
    if (rank_in(comm) == root) {
        return deal_tiles(reads, tiles, comm);
    }
    serve_tiles(tile_count, parameters, comm);
    return {};
}

}  // namespace strand
