#include "grader/apps/similarity/fingerprints.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <utility>

#include "grader/support/files.hpp"
#include "grader/support/markdown/markdown.hpp"

namespace strand::similarity {
namespace {

/// How many steps back from a value its piece reaches.
constexpr int piece_depth = 2;
/// Some six times that of the longest rung. This bounds the memory for a class.
constexpr std::size_t longest_profile = 8000;

template <class Item>
void sort_and_keep_distinct(std::vector<Item>& items) {
    std::ranges::sort(items);
    items.erase(std::unique(items.begin(), items.end()), items.end());
}

/// The hash of each value's piece.
std::vector<Hash> pieces_of(const std::vector<Value>& values) {
    std::vector<Hash> pieces(values.size());
    std::ranges::transform(values, pieces.begin(), &Value::label);
    for (int depth = 0; depth < piece_depth; ++depth) {
        const std::vector<Hash> smaller = pieces;
        std::ranges::transform(values, pieces.begin(), [&](const Value& value) {
            std::vector<Hash> inputs(value.inputs.size());
            std::ranges::transform(value.inputs, inputs.begin(),
                                   [&](std::uint32_t input) { return smaller[input]; });
            if (!value.is_ordered) {
                sort_and_keep_distinct(inputs);
            }
            return std::accumulate(inputs.begin(), inputs.end(), value.label, mix);
        });
    }
    return pieces;
}

std::set<Hash> terms_of(const std::vector<Value>& values) {
    std::set<Hash> terms;
    for (const Value& value : values) {
        if (value.is_term) {
            terms.insert(value.label);
        }
    }
    return terms;
}

std::vector<std::uint32_t> calls_of(const std::vector<Value>& values) {
    std::vector<std::uint32_t> calls;
    for (const Value& value : values) {
        if (value.is_term && !value.inputs.empty()) {
            calls.push_back(value.label);
        }
    }
    std::ranges::sort(calls);
    return calls;
}

}  // namespace

Fingerprinter::Fingerprinter(const Assignment& assignment) {
    const Submission headers = {.label = {}, .main = {}, .files = public_headers(assignment)};
    const std::vector<Token> tokens = tokenize(headers);
    for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
        interface_.words.emplace(tokens[at].text);
        if (tokens[at + 1].text == "(") {
            interface_.called.emplace(tokens[at].text);
        }
    }
    const Program program = parse(tokens);
    for (const Syntax& global : program.globals) {
        interface_.functions.emplace(global.text);
    }
    add_given(headers, false);
    add_given(load_submission(assignment, assignment.skeleton()), true);
    const Markdown handout(fs::exists(assignment.handout()) ? read_file(assignment.handout()) : "");
    for (cmark_node* block : handout.all(CMARK_NODE_CODE_BLOCK)) {
        // It may hold whole functions, or statements.
        const std::string text = cmark_node_get_literal(block);
        add_given(make_submission(assignment, "", text), true);
        add_given(make_submission(assignment, "", "void example() {\n" + text + "}"), true);
    }
}

void Fingerprinter::add_given(const Submission& code, bool is_to_be_copied) {
    const std::vector<Value> values = trace(parse(tokenize(code)), interface_, DeadCode::keep);
    const std::vector<Hash> pieces = pieces_of(values);
    given_pieces_.insert(pieces.begin(), pieces.end());
    given_terms_.merge(terms_of(values));
    const std::vector<std::uint32_t> former = std::exchange(given_calls_, {});
    std::ranges::set_union(former, calls_of(values), std::back_inserter(given_calls_));
    if (is_to_be_copied) {
        // In a solution such a statement has other inputs, and so other pieces.
        for (const Value& value : values) {
            given_statements_.insert(value.statement);
        }
        given_statements_.erase(0);
    }
}

Reading Fingerprinter::operator()(const Submission& solution) const {
    const std::vector<Value> values = trace(parse(tokenize(solution)), interface_, DeadCode::drop);
    const std::vector<Hash> pieces = pieces_of(values);
    Reading reading;
    Profile& profile = reading.profile;
    for (std::size_t index = 0; index < values.size(); ++index) {
        const Value& value = values[index];
        if (!value.inputs.empty() && !given_statements_.contains(value.statement) &&
            !given_pieces_.contains(pieces[index])) {
            profile.pieces.push_back(pieces[index]);
            reading.fingerprints.push_back({profile.pieces.back(), value.place});
        }
    }
    sort_and_keep_distinct(reading.fingerprints);
    sort_and_keep_distinct(profile.pieces);
    std::ranges::set_difference(calls_of(values), given_calls_, std::back_inserter(profile.calls));
    for (const Hash term : terms_of(values)) {
        profile.vocabulary += given_terms_.contains(term) ? 0 : term;
    }
    if (profile.pieces.size() + profile.calls.size() > longest_profile) {
        throw Incomparable("is too long");
    }
    profile.pieces.shrink_to_fit();
    profile.calls.shrink_to_fit();
    return reading;
}

}  // namespace strand::similarity
