// The changes inside the bodies of device functions.

#include <fmt/format.h>

#include <set>

#include "grader/sim/compiler/refusal.hpp"
#include "grader/sim/compiler/rewriter.hpp"

namespace strand::sim {
namespace {

class StatementRewriter {
public:
    explicit StatementRewriter(Source& source) : source_(source) {}

    void rewrite_between(Position open) {
        // Two `>` in a row are a shift only where they cannot close two templates.
        int open_angles = 0;
        for (Position at = open + 1; at < source_[open].partner; ++at) {
            if (source_.is(at, host_branch)) {
                at = source_.skip_brackets(at + 1);
            } else if (source_[at].partner > at) {
                rewrite_between(at);
                at = source_[at].partner;
            } else if (source_.is_word(at)) {
                rewrite_keyword(at);
            } else if (source_.is(at, "<<") && source_.is(at + 1, "<")) {
                throw Unsupported(source_.place(at),
                                  "dynamic parallelism (a launch from device code)");
            } else if (source_.is(at, "<<")) {
                rewrite_shift(at, at);
            } else if (source_.is(at, ">") && source_.is(at + 1, ">") && open_angles < 2) {
                rewrite_shift(at, at + 1);
                ++at;
            } else if (source_.is(at, "&")) {
                rewrite_address(at);
            } else {
                open_angles += source_.is(at, "<") ? 1 : 0;
                open_angles -= source_.is(at, ">") && open_angles > 0 ? 1 : 0;
                open_angles = source_.is(at, ";") ? 0 : open_angles;
            }
        }
    }

private:
    void rewrite_keyword(Position at) {
        if (source_.is(at, "do")) {
            Position tail = at + 1;
            while (tail < source_.end() && !source_.is(tail, "while")) {
                tail = source_.skip_brackets(tail) + 1;
            }
            tails_.insert(tail);
            if (!source_.is_any(tail + 2, {"0", "false"}) || !source_.is(tail + 3, ")")) {
                rewrite_loop(at, at);
            }
        } else if (source_.is_any(at, {"for", "while"}) && source_.is(at + 1, "(") &&
                   !tails_.contains(at)) {
            rewrite_loop(at, source_.skip_brackets(at + 1));
        } else if (source_.is_any(at, {"asm", "__asm__", "__asm"})) {
            rewrite_assembly(at);
        }
    }

    /// The simulator has no caches, so a prefetch becomes the empty statement that g++ takes too.
    void rewrite_assembly(Position keyword) {
        const Position code = keyword + (source_.is(keyword + 1, "(") ? 2 : 3);
        const std::string_view text = source_[code].text;
        const bool is_prefetch = text.starts_with("\"prefetch") && text.ends_with("[%0];\"") &&
                                 std::ranges::count(text, ';') == 1;
        if (!(is_prefetch || text == "\"\"") || source_[code + 1].kind == TokenKind::literal) {
            throw Unsupported(source_.place(keyword), "inline PTX (asm)");
        }
        source_.replace(code, "\"\"");
        for (Position at = code; at < source_[code - 1].partner; ++at) {
            if (source_.is(at, "\"l\"")) {
                source_.replace(at, "\"r\"");
            }
        }
    }

    /// The `if`s give the loop an object and a first statement without having to find its end.
    void rewrite_loop(Position keyword, Position before_body) {
        if (source_[keyword].follows_loop_pragma) {
            return;
        }
        source_.insert_before(
            keyword,
            fmt::format("if (::strand::sim::Loop strand_loop_{}; false) {{}} else ", keyword));
        source_.insert_after(before_body,
                             fmt::format(" if (strand_loop_{}.next(); false) {{}} else ", keyword));
    }

    void rewrite_shift(Position first, Position last) {
        const bool has_literal_count = source_[last + 1].kind == TokenKind::literal &&
                                       !source_.is_any(last + 2, {"*", "+", "-"});
        if (!has_literal_count && !source_.is_any(first - 1, {"operator", "..."}) &&
            !source_.is(last + 1, "...")) {
            source_.insert_before(first,
                                  source_.spelling(first, last) + " ::strand::sim::Shift() ");
        }
    }

    void rewrite_address(Position at) {
        const bool is_unary =
            source_.is_any(at - 1, {"=", "return", "<", "<=", "!=", "==", "?", ":"});
        if (is_unary && source_.is_word(at + 1) && source_.is(at + 2, "[") &&
            !source_.is_any(source_.skip_brackets(at + 2) + 1, {".", "->"})) {
            source_.replace(at + 1,
                            fmt::format("::strand::sim::unbounded({})", source_[at + 1].text));
        }
    }

    Source& source_;
    std::set<Position> tails_;  ///< Each `while` that ends a `do`.
};

}  // namespace

void rewrite_statements(Source& source, Position body) {
    StatementRewriter(source).rewrite_between(body);
}

}  // namespace strand::sim
