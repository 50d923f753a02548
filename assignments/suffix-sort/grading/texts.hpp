/// \file
/// The texts of the cases, and those in users' files.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "datasets/sequences.hpp"
#include "grader/harness/judge_protocol.hpp"

namespace strand::suffix_sort {

/// The records of all the files, in upper case, joined with nothing between.
/// \throws InputError if a file is bad, or there are more than `max_letters` in all.
datasets::Letters read_text(const std::vector<std::string>& files, std::uint64_t max_letters);

/// Makes the text that a case's settings describe:
///
/// | `text`      | Letters                                                                      |
/// |-------------|------------------------------------------------------------------------------|
/// | `genome`    | the case's files, or their first `length` letters                            |
/// | `strains`   | `copies` of the start of that, with a share of `substitutions`               |
/// | `random`    | drawn evenly from `alphabet`                                                 |
/// | `periodic`  | `unit` over and over; without one, `period` random letters                   |
/// | `gapped`    | random, around a run of `gap` N                                              |
/// | `fibonacci` | ACAACACAAC...                                                                |
///
/// With `longest_repeat`, a text ends in so many of its first letters. That gives a short start of
/// a genome the rounds of doubling that the whole one needs. With `family`, strains start afresh
/// after so many letters, from the next part of the genome and with substitutions at the same
/// places. The rounds then do not vary by chance from one length to the next.
///
/// With `scramble = "yes"`, each repeat of a timed case gets other letters with the same repeats.
class TextMaker {
public:
    datasets::Letters make(const CaseSpec& spec);

private:
    datasets::Letters original(const CaseSpec& spec);
    datasets::Letters genome_prefix(const std::vector<std::string>& files, std::uint64_t length);

    std::map<std::vector<std::string>, datasets::Letters> genomes_;
};

}  // namespace strand::suffix_sort
