// The changes inside the bodies of device functions.

#include <fmt/format.h>

#include <set>

#include "grader/sim/compiler/refusal.hpp"
#include "grader/sim/compiler/rewriter.hpp"

namespace strand::sim {
namespace {

/// g++ wants these directly before their loop, which does the same without them.
constexpr std::string_view loop_pragmas =
    "*GCC?unroll* *GCC?ivdep* *omp*for* *omp*simd* *omp*parallel*";
/// nvcc's device compiler knows no OpenMP.
constexpr std::string_view ignored_pragmas = "*GCC?unroll* *GCC?ivdep* #pragma?omp*";

class StatementRewriter {
public:
    explicit StatementRewriter(Translation& unit) : unit_(unit), source_(unit.source) {}

    /// The tokens after `open` and before `close`.
    void rewrite_between(Position open, Position close) {
        // Two `>` in a row are a shift only where they cannot close two templates.
        int open_angles = 0;
        for (Position at = open + 1; at < close; ++at) {
            source_.erase_pragmas(
                at, unit_.sides[at] == Runs::on_device ? ignored_pragmas : loop_pragmas);
            if (source_.is(open, "{") && !class_bodies_.contains(open) &&
                source_.is_any(at - 1, {";", "{", "}"})) {
                rewrite_local(at);
            }
            if (source_.is(at, host_branch)) {
                at = source_.skip_brackets(at + 1);
            } else if (source_[at].partner > at) {
                rewrite_between(at, source_[at].partner);
                at = source_[at].partner;
            } else if (source_.is_word(at)) {
                rewrite_keyword(at);
            } else if (source_.is(at, "<<") && source_.is(at + 1, "<")) {
                throw Unsupported(source_.place(at),
                                  "dynamic parallelism (a launch from device code)",
                                  "a launch from the host, or a __device__ function with a loop");
            } else if (source_.is_any(at, {"<<", "<<=", ">>="})) {
                rewrite_shift(at, at);
            } else if (source_.is(at, ">") && source_.is(at + 1, ">") && source_.touches_next(at) &&
                       open_angles < 2) {
                rewrite_shift(at, at + 1);
                ++at;
            } else if (source_.is(at, "&")) {
                rewrite_address(at);
            } else {
                open_angles = angles_after(at, open_angles);
            }
        }
    }

private:
    [[nodiscard]] int angles_after(Position at, int open) const {
        if (source_.is(at, "<")) {
            const std::string_view word = source_[at - 1].text;
            const bool may_be_template =
                word.ends_with("_cast") || source_.is(at - 2, "template") ||
                source_.is(at - 2, "::") || unit_.outline.template_words.contains(word);
            return open + (may_be_template ? 1 : 0);
        }
        return source_.is(at, ";") ? 0 : open - (source_.is(at, ">") && open > 0 ? 1 : 0);
    }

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
            rewrite_counter(at + 2);
        } else if (source_.is_any(at, {"asm", "__asm__", "__asm"})) {
            rewrite_ptx(source_, at);
        } else if (source_.is_any(at, {"struct", "class", "union"})) {
            class_bodies_.insert(read_declaration(source_, at).class_body);
        } else if (source_.is(at, "long") && source_.is(at + 1, "double") &&
                   unit_.sides[at] == Runs::on_device) {
            throw Unsupported(source_.place(at), "long double in device code",
                              "double, which is what a GPU makes of it");
        }
    }

    /// The last token of an attribute that begins here, or else `at`.
    [[nodiscard]] Position skip_attribute(Position at) const {
        return source_.is_any(at, {"__attribute__", "alignas"}) ? source_.skip_brackets(at + 1)
                                                                : at;
    }

    /// `for (int i; ...)`, which begins here.
    void rewrite_counter(Position first) {
        Position name = first;
        while (source_.is_word(name + 1)) {
            ++name;
        }
        if (name > first && source_.is_word(first) && source_.is(name + 1, ";") &&
            unit_.guesses.make(source_, name)) {
            source_.insert_after(name, fmt::format(" = ::strand::sim::unwritten<decltype({})>()",
                                                   source_[name].text));
        }
    }

    /// Tells the simulator of each variable that the statement here declares and leaves unwritten.
    void rewrite_local(Position first) {
        const bool is_other_statement = source_.is_any(
            first, {"return", "goto", "else", "do", "delete", "new", "throw", "sizeof", "using",
                    "namespace", "struct", "class", "union", "enum"});
        Position at = first;
        for (; source_.is_word(at) || source_.is_any(at, {"::", "*"}); ++at) {
            at = source_.is(at + 1, "<") ? source_.skip_angles(at + 1) : skip_attribute(at);
        }
        if (is_other_statement || at < first + 2 || !source_.is_any(at, {";", ",", "[", "="})) {
            return;
        }
        const Declaration local = read_declaration(source_, first);
        const auto has = [&](std::string_view word) { return local.has(source_, word); };
        if (local.kind != Declaration::Kind::variable || local.specifiers.empty() ||
            local.side(source_) != Side::host || has("static") || has("extern") || has("typedef")) {
            return;
        }
        for (const Declarator& declarator : local.declarators) {
            Position next = declarator.name + 1;
            while (source_.is(next, "[") || skip_attribute(next) > next) {
                next = source_.skip_brackets(skip_attribute(next)) + 1;
            }
            const bool has_type = declarator.name > first && !source_.is(declarator.name - 1, "::");
            if (has_type && !source_.is(first, "*") && source_.is_any(next, {";", ","}) &&
                unit_.guesses.make(source_, declarator.name)) {
                source_.insert_after(local.last, fmt::format(" ::strand::sim::leave_unwritten({});",
                                                             source_[declarator.name].text));
            }
        }
    }

    /// The `if`s give the loop an object and a first statement without having to find its end.
    void rewrite_loop(Position keyword, Position before_body) {
        const std::string object = fmt::format("strand_loop_{}", keyword);
        // No `goto` or `case` may jump past an object.
        if (!unit_.guesses.make(keyword, object + '\'')) {
            source_.insert_after(before_body,
                                 " if (::strand::sim::Loop::next_unmatched(); false) {} else ");
            return;
        }
        source_.insert_before(keyword,
                              fmt::format("if (::strand::sim::{} {}; false) {{}} else ",
                                          unit_.has_quick_loops ? "QuickLoop" : "Loop", object));
        source_.insert_after(before_body, fmt::format(" if ({}.next(); false) {{}} else ", object));
    }

    void rewrite_shift(Position first, Position last) {
        const bool assigns = source_[last].text.ends_with('=');
        // No type that is shifted has fewer than 32 bits.
        const bool has_small_count =
            parse_number<unsigned>(source_[last + 1].text).value_or(32) < 32 &&
            (assigns ? source_.is_any(last + 2, {";", ")", ","})
                     : !source_.is_any(last + 2, {"*", "+", "-", "/", "%", "["}));
        // A bit-field cannot be assigned through a reference.
        const auto sureness = assigns ? Guesses::Sureness::fair : Guesses::Sureness::high;
        if (has_small_count || source_.is_any(first - 1, {"operator", "..."}) ||
            source_.is(last + 1, "...") || !unit_.guesses.make(source_, first, sureness)) {
            return;
        }
        source_.insert_after(
            last, assigns ? " ::strand::sim::Shift() = "
                          : fmt::format(" ::strand::sim::Promote() {0} ::strand::sim::Shift() {0} ",
                                        source_.spelling(first, last)));
    }

    void rewrite_address(Position at) {
        const bool is_unary =
            source_.is_any(at - 1, {"=", "return", "<", "<=", "!=", "==", "?", ":"});
        if (is_unary && source_.is_word(at + 1) && source_.is(at + 2, "[") &&
            !source_.is_any(source_.skip_brackets(at + 2) + 1, {".", "->"}) &&
            unit_.guesses.make(source_, at)) {
            source_.replace(at + 1,
                            fmt::format("::strand::sim::unbounded({})", source_[at + 1].text));
        }
    }

    Translation& unit_;
    Source& source_;
    std::set<Position> class_bodies_;
    std::set<Position> tails_;  ///< Each `while` that ends a `do`.
};

}  // namespace

void rewrite_statements(Translation& unit, const Declaration& function) {
    StatementRewriter(unit).rewrite_between(function.code() - 1, function.last + 1);
}

}  // namespace strand::sim
