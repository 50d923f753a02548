/// \file
/// Makes the reads of a timed input from its originals. The driver makes them all, and the judge
/// those that it solves.
#pragma once

#include <cstddef>
#include <span>

#include "problem.hpp"

namespace strand::aligner {

/// Replaces the reads and hits by those of the layout's given `fragments`, and clears the layout.
///
/// Each is cut anew from the genome, near its original and with errors of its own, so no read comes
/// twice. Its seeds are looked for only where the original's hits lead: that finds nearly all that
/// the whole search would, in a tenth of the time.
void lay_out(Input& input, std::span<const std::size_t> fragments);

/// The same for all fragments, if there is a layout.
void lay_out(Input& input);

}  // namespace strand::aligner
