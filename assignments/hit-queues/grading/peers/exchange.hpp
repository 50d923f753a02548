/// \file
/// The scoring of hits, as files for other aligners. Few of those keep to a band, so they get each
/// hit as a string and the window of the genome that its band touches.
#pragma once

#include "../problem.hpp"
#include "grader/harness/judge.hpp"

namespace strand::aligner {

/// Writes the first hits as two FASTA files, strings and windows, with one record a hit.
Export export_hits(const Input& input, const fs::path& folder);

/// `answer` has a line for each exported hit: its best score, in the band or in the whole window.
Complaint compare_peers_scores(const Input& input, const std::string& answer);

}  // namespace strand::aligner
