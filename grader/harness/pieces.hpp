/// \file
/// How a judge hands `strand run` its input in pieces. See Judge::import_in_pieces().
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "grader/harness/judge_protocol.hpp"

namespace strand {

/// Takes the pieces of an input, in order.
template <class Input>
class Pieces {
public:
    virtual ~Pieces() = default;

    /// About how much memory a piece should take.
    [[nodiscard]] virtual std::size_t wanted_bytes() const = 0;

    /// Waits while too many are under way. `share_read`, from 0 to 1, is for the progress line.
    virtual void add(Input piece, std::optional<double> share_read = std::nullopt) = 0;
};

namespace harness {

/// An input with its types hidden, and later its answer too.
class Piece {
public:
    virtual ~Piece() = default;

    virtual void send_input(int descriptor) const = 0;
    /// Says what is wrong with its shape, if anything is.
    virtual std::optional<std::string> receive_answer(int descriptor) = 0;
    virtual void render(const Settings& settings, std::ostream& out) = 0;

    std::uint64_t bytes = 0;  ///< Of the input, as it is sent.
    Workload workload;
};

using AnyPieces = Pieces<std::unique_ptr<Piece>>;

/// Judge::import_in_pieces(), with the types hidden.
using Importer =
    std::function<std::unique_ptr<Piece>(const CaseSpec&, std::vector<std::string>&, AnyPieces&)>;

}  // namespace harness
}  // namespace strand
