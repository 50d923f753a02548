// Inline PTX. An `asm` statement becomes the call of a lambda, with its operands as the arguments
// and a line of C++ for each instruction. `strand_sim/ptx.hpp` has the names that those use.

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "grader/sim/compiler/refusal.hpp"
#include "grader/sim/compiler/rewriter.hpp"

namespace strand::sim {
namespace {

using Pair = std::pair<std::string_view, std::string_view>;

/// By the pattern of an opcode, the value that its first operand gets. `{1}` is the second operand
/// as a `T`, the type that the opcode ends in.
constexpr Pair values[] = {{"mov.[usbf][136][624]", "{1}"},
                           {"add.[us][36][24]", "{1} + {2}"},
                           {"sub.[us][36][24]", "{1} - {2}"},
                           {"mul.lo.[us][36][24]", "{1} * {2}"},
                           {"mad.lo.[us][36][24]", "{1} * {2} + {3}"},
                           {"mul.hi.u32", "__umulhi({1}, {2})"},
                           {"mul.hi.s32", "__mulhi({1}, {2})"},
                           {"mul.hi.u64", "__umul64hi({1}, {2})"},
                           {"min.[us][36][24]", "::min({1}, {2})"},
                           {"max.[us][36][24]", "::max({1}, {2})"},
                           {"and.b[36][24]", "{1} & {2}"},
                           {"or.b[36][24]", "{1} | {2}"},
                           {"xor.b[36][24]", "{1} ^ {2}"},
                           {"not.b[36][24]", "~{1}"},
                           {"shl.b[36][24]", "{1} << ::strand::sim::Shift() << {2}"},
                           {"shr.[usb][36][24]", "{1} >> ::strand::sim::Shift() >> {2}"},
                           {"shf.l.wrap.b32", "__funnelshift_l({1}, {2}, {3})"},
                           {"shf.l.clamp.b32", "__funnelshift_lc({1}, {2}, {3})"},
                           {"shf.r.wrap.b32", "__funnelshift_r({1}, {2}, {3})"},
                           {"shf.r.clamp.b32", "__funnelshift_rc({1}, {2}, {3})"},
                           {"popc.b[36][24]", "__popcll({1})"},
                           {"clz.b32", "__clz({1})"},
                           {"clz.b64", "__clzll({1})"},
                           {"brev.b32", "__brev({1})"},
                           {"brev.b64", "__brevll({1})"},
                           {"bfind.u[36][24]", "63 - __clzll({1})"},
                           {"bfe.[us]32", "bfe({1}, {2}, {3})"},
                           {"bfi.b32", "bfi({1}, {2}, {3}, {4})"},
                           {"prmt.b32", "prmt({1}, {2}, {3})"},
                           {"lop3.b32", "lop3({1}, {2}, {3}, {4})"},
                           {"activemask.b32", "__activemask()"},
                           {"ld.volatile.global.[usbf]*", "*at<volatile T>({1})"},
                           {"ld.global.* ld.[usbf][136][624]", "*at<T>({1})"}};

/// The same for instructions that have no result.
constexpr Pair effects[] = {{"st.volatile.global.[usbf]*", "*at<volatile T>({0}) = {1}"},
                            {"st.global.* st.[usbf][136][624]", "*at<T>({0}) = {1}"},
                            {"prefetch*", ""},  // The simulator has no caches.
                            {"membar.cta", "__threadfence_block()"},
                            {"membar.gl membar.sys", "__threadfence()"}};

constexpr Pair registers[] = {{"laneid", "lane()"},
                              {"lanemask_eq", "(1U << lane())"},
                              {"lanemask_lt", "((1U << lane()) - 1)"},
                              {"lanemask_le", "((2U << lane()) - 1)"},
                              {"lanemask_gt", "(0 - (2U << lane()))"},
                              {"lanemask_ge", "(0 - (1U << lane()))"},
                              {"tid.[xyz]", "threadIdx"},
                              {"ntid.[xyz]", "blockDim"},
                              {"ctaid.[xyz]", "blockIdx"},
                              {"nctaid.[xyz]", "gridDim"}};

constexpr Pair types[] = {{"[ub]8", "unsigned char"},
                          {"s8", "signed char"},
                          {"[ub]16", "unsigned short"},
                          {"s16", "short"},
                          {"[ub]32", "unsigned"},
                          {"s32", "int"},
                          {"[ub]64", "unsigned long long"},
                          {"s64", "long long"},
                          {"f32", "float"},
                          {"f64", "double"}};

/// The C++ for what is refused.
constexpr Pair advice[] = {
    {"shfl*", "__shfl_sync() and its kin"},
    {"vote*", "__ballot_sync(), __any_sync() or __all_sync()"},
    {"match*", "__match_any_sync()"},
    {"redux*", "__reduce_add_sync() and its kin"},
    {"atom* red.*", "atomicAdd() and its kin"},
    {"ld* st*", "a plain access, __ldg(), or cuda::atomic_ref"},
    {"cp.async*", "__pipeline_memcpy_async() from <cuda_pipeline.h>"},
    {"bar* mbarrier*", "__syncthreads(), __syncwarp() or cuda::barrier"},
    {"fence*", "__threadfence()"},
    {"dp[24]a*", "__dp4a() or __dp2a_lo()"},
    {"v*", "__vadd4() and its kin"},
    {"nanosleep*", "__nanosleep()"},
    {"exit trap", "return, or __trap()"},
    {"*.cc* addc* subc* madc*", "unsigned __int128"},
    {"cvt*", "a cast, or __float2int_rn() and its kin"},
    {"*.f16* *.bf16*", "the functions of <cuda_fp16.h>"},
    {"*.f32 *.f64", "the operators, or fmaf(), __expf() and their kin"},
    {"%clock* %globaltimer*", "clock64()"},
    {"%warpid", "threadIdx.x / 32"},
    {"*", "C++'s operators and CUDA's intrinsics, which nvcc turns into the same instructions"}};

template <std::size_t Size>
const Pair* look_up(const Pair (&table)[Size], std::string_view name) {
    const Pair* const found =
        std::ranges::find_if(table, [&](const Pair& pair) { return matches(name, pair.first); });
    return found == std::end(table) ? nullptr : found;
}

class PtxTranslator {
public:
    explicit PtxTranslator(std::string place) : place_(std::move(place)) {}

    [[nodiscard]] std::string instruction(std::string_view text) const {
        const std::string_view opcode = text.substr(0, text.find(' '));
        const Pair* const value = look_up(values, opcode);
        const Pair* const form = value != nullptr ? value : look_up(effects, opcode);
        const Pair* const type = look_up(types, opcode.substr(opcode.rfind('.') + 1));
        const auto pieces = split(text.substr(opcode.size()), ',');
        std::array<std::string, 5> operands;
        if (form == nullptr || pieces.size() > operands.size() || mentions(text, "{") ||
            (type == nullptr && mentions(form->second, "T>")) ||
            (value != nullptr && (type == nullptr || pieces.empty()))) {
            refuse(opcode);
        }
        for (std::size_t i = 0; i < pieces.size(); ++i) {
            const std::string_view piece = trim(pieces[i]);
            operands[i] = piece.starts_with('[')       ? address(piece)
                          : i == 0 && value != nullptr ? operand(piece)
                                                       : fmt::format("as<T>({})", operand(piece));
        }
        const std::string code = fmt::format(fmt::runtime(form->second), operands[0], operands[1],
                                             operands[2], operands[3], operands[4]);
        return fmt::format(
            "{{ using T [[maybe_unused]] = {}; {}; }} ", type != nullptr ? type->second : "int",
            value != nullptr ? fmt::format("put({}, static_cast<T>({}))", operands[0], code)
                             : code);
    }

private:
    [[noreturn]] void refuse(std::string_view what) const {
        throw Unsupported(place_, fmt::format("inline PTX with `{}`", what),
                          std::string(look_up(advice, what)->second));
    }

    [[nodiscard]] std::string operand(std::string_view text) const {
        const std::string_view name =
            text.substr(std::min(text.find_first_not_of('%'), text.size()));
        if (text.starts_with('%') && parse_number<unsigned>(name)) {
            return fmt::format("strand_{}", name);
        }
        if (!text.starts_with('%') && matches(text, "[0-9]* -[0-9]*") &&
            !matches(text, "0[fFdD]*")) {
            return std::string(text);
        }
        const Pair* const special = look_up(registers, name);
        if (special == nullptr || !text.starts_with('%')) {
            refuse(text.substr(text.starts_with("%%") ? 1 : 0));
        }
        return std::string(special->second)
            .append(name.substr(std::min(name.find('.'), name.size())));
    }

    /// `[%1]` or `[%1+4]`.
    [[nodiscard]] std::string address(std::string_view text) const {
        std::string sum = "0";
        for (const std::string_view term : split(text.substr(1, text.find(']') - 1), '+')) {
            sum += fmt::format(" + as<unsigned long long>({})", operand(trim(term)));
        }
        return sum;
    }

    std::string place_;
};

/// The instructions in the string literals that begin at `at`, which is moved past them.
std::string read_instructions(const Source& source, Position& at) {
    std::string text;
    for (; source[at].text.starts_with('"'); ++at) {
        const std::string_view literal = source[at].text;
        for (std::size_t i = 1; i + 1 < literal.size(); ++i) {
            const bool is_escape = literal[i] == '\\';
            text += is_escape || literal[i] == '\t' ? ' ' : literal[i];
            i += is_escape ? 1 : 0;
        }
    }
    return text;
}

}  // namespace

void rewrite_ptx(Source& source, Position keyword) {
    const Position open = keyword + (source.is(keyword + 1, "(") ? 1 : 2);
    const Position close = source[open].partner;
    Position at = open + 1;
    const std::string text = read_instructions(source, at);
    if (!source.is(open, "(") || close == nowhere || at == open + 1) {
        throw Unsupported(source.place(keyword), "this form of inline PTX", "C++");
    }
    std::string body;
    for (const std::string_view instruction : split(text, ';')) {
        if (!trim(instruction).empty()) {
            body += PtxTranslator(source.place(keyword)).instruction(trim(instruction));
        }
    }
    // All goes but the operands' expressions, which keep their lines and are rewritten as usual.
    source.erase(keyword, at - 1);
    std::string parameters;
    for (int count = 0; at < close; at = source.skip_brackets(at) + 1) {
        if (source.is(at + 1, "(") && source[at].kind == TokenKind::literal) {
            const char* const comma = count == 0 ? "" : ", ";
            const bool is_output = matches(source[at].text, "\"[=+]*");
            parameters += fmt::format("{}[[maybe_unused]] auto{} strand_{}", comma,
                                      is_output ? "&" : "", count++);
            source.replace(at, comma);
        } else if (!source.is(at, "(")) {
            source.erase(at, at);
        }
    }
    source.replace(open,
                   fmt::format("[]({}) __attribute__((always_inline)) {{ using namespace "
                               "::strand::sim::ptx; {}__asm__ volatile(\"\" ::: \"memory\"); }}(",
                               parameters, body));
}

}  // namespace strand::sim
