/// \file
/// Seeded CUDA for comparing the simulator with nvcc and a card. Nothing here depends on the
/// standard library's distributions or on the order in which arguments are evaluated, so a seed
/// gives the same text everywhere.
#pragma once

#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <string_view>
#include <vector>

// NOLINTBEGIN(bugprone-suspicious-missing-comma): a long alternative takes several lines
namespace strand::sim::testing {

/// Expands `@RULE@` by one of the rule's alternatives. `@=RULE@` keeps its choice for the rest of
/// the case, and `$` is the number of the case.
class Grammar {
public:
    using Rules = std::map<std::string, std::vector<std::string>, std::less<>>;

    Grammar(Rules rules, std::uint32_t seed) : rules_(std::move(rules)), random_(seed) {}

    std::string make(std::string_view pattern, int number) {
        kept_.clear();
        number_ = std::to_string(number);
        return expand(pattern);
    }

private:
    std::string expand(std::string_view pattern) {
        std::string text;
        for (std::size_t at = 0; at < pattern.size(); ++at) {
            if (pattern[at] == '@') {
                const std::size_t end = pattern.find('@', at + 1);
                text += choose(std::string(pattern.substr(at + 1, end - at - 1)));
                at = end;
            } else {
                text += pattern[at] == '$' ? number_ : std::string(1, pattern[at]);
            }
        }
        return text;
    }

    std::string choose(const std::string& rule) {
        if (!rule.starts_with('=')) {
            const std::vector<std::string>& alternatives = rules_.at(rule);
            return expand(alternatives[random_() % alternatives.size()]);
        }
        if (!kept_.contains(rule)) {
            std::string choice = choose(rule.substr(1));
            kept_[rule] = std::move(choice);
        }
        return kept_[rule];
    }

    Rules rules_;
    std::mt19937 random_;
    std::map<std::string, std::string> kept_;
    std::string number_;
};

inline constexpr std::string_view generated_prelude = R"(#include <cstdio>
#include <cstring>
template <class T> constexpr int width = 8 * sizeof(T);
template <int N> constexpr int number = N;
template <class T> struct Box { T value; };
template <class T> __host__ __device__ T same(T value) { return value; }
template <class T> using Reference = T&;
using IntReference = int&;
enum Small { three = 3 };
constexpr int N = 6, M = 7;
struct Fields { unsigned low : 5; int high : 20; };
struct Input {
    unsigned char uc; signed char sc; unsigned short us; short ss; int si; unsigned ui;
    long long sl; unsigned long long ul; Fields f; int one; int n[9];
};
)";

/// Values are only combined by operators that cannot overflow, and a count that reaches a type's
/// width is never known while compiling, so that nvcc has no undefined behaviour to fold.
inline const Grammar::Rules expression_rules = {
    {"type",
     {"unsigned char", "signed char", "unsigned short", "short", "int", "unsigned", "long long",
      "unsigned long long"}},
    {"index", {"0", "1", "2", "3", "4", "5", "6", "7", "8"}},
    {"count",
     {"in.n[@index@]", "in.n[@index@]", "3", "31", "three", "number<5>", "width<char>",
      "32 / in.one", "64 / in.one", "33 % in.n[8]", "2 * in.n[@index@]", "1 + in.n[@index@]",
      "in.n[@index@] + in.one", "70 - in.n[4]", "4[in.n]", "same<long>(in.n[@index@])", "in.f.low",
      "Box<Box<int>>{{in.n[@index@]}}.value.value", "(in.si < 0 ? in.n[@index@] : 1)"}},
    {"leaf",
     {"in.uc", "in.sc", "in.us", "in.ss", "in.si", "in.ui", "in.sl", "in.ul", "in.f.low",
      "in.f.high", "1", "1U", "1ULL", "-64", "~0U", "three", "width<@type@>", "number<(8 >> 1)>"}},
    {"operand",
     {"@leaf@", "@leaf@", "@leaf@", "~@leaf@", "(@shift@)", "static_cast<@type@>(@shift@)",
      "same<Box<@type@>>({1}).value"}},
    {"arrows", {"<<", ">>"}},
    {"shift",
     {"@operand@ @arrows@ @count@", "@leaf@ @arrows@@count@",
      "@leaf@ @arrows@ @count@ @arrows@ @count@"}},
    {"comparison",
     {"width<@type@> > in.n[@index@]", "number<N> > in.one", "in.ui < @shift@", "@shift@ > in.us",
      "in.sc < in.ss && in.uc < @leaf@ >> @count@", "in.uc < in.us < @leaf@ >> @count@"}},
    {"bitwise", {"&", "|", "^"}},
    {"value",
     {"@shift@", "@shift@ @bitwise@ @shift@", "@comparison@", "@comparison@ ? @shift@ : @operand@",
      "(@comparison@) @bitwise@ @shift@"}},
    {"body",
     {"return @value@;", "return @value@;", "return [=] { return @value@; }();",
      "@type@ v = @leaf@;\nv @arrows@= @count@;\nreturn v;",
      "volatile @type@ v = @leaf@;\nv @arrows@= in.one ? @count@ : 0;\nreturn v;",
      "@type@ v[2] = {100, 101};\nint i = 0;\nv[i++] @arrows@= @count@;\nreturn v[0] ^ i;",
      "unsigned v = @leaf@, w = 2;\nv @arrows@= w <<= in.n[2];\nreturn v ^ w;",
      "Fields f = in.f;\nf.high @arrows@= in.n[1];\nreturn f.high ^ (@shift@);",
      "struct Local { long long v;\n__device__ Local(const Input& in) : v(@value@) {} };\n"
      "return Local(in).v;",
      "int i = 0, sum = 1;\nif (@comparison@) goto inside;\n"
      "@loop@ { sum += 10; inside: sum *= 3; } @tail@\nreturn sum;",
      "int i = 0, sum = 1;\nswitch (in.n[@index@] % 2) { case 0:\n"
      "do { sum += 10; case 1: sum *= 3; } while (++i < 3); }\nreturn sum;"}},
    {"loop", {"for (; i < 3; ++i)", "while (++i < 3)"}},
    {"tail", {"", "for (int j = 0; j < 2; ++j) ++sum;"}},

    // Each of these defines `k$`, and `run$`, which launches it.
    {"declaration",
     {"@space@ @=type@ v$@initializer@;\n"
      "__global__ void k$(long long* out) { decltype(v$) copy = v$; ++copy; *out = v$ * sizeof v$; "
      "}"
      "@plain launch@",
      "@linkage@__device__ @=type@ u$ = 1, v$@initializer@, w$[2] = {3, 4};\n"
      "__global__ void k$(long long* out) { v$ += u$ + w$[1]; *out = v$; }@plain launch@",
      "template <class T> __device__ T v$ = T(N);\n"
      "__global__ void k$(long long* out) { ++v$<@=type@>; *out = v$<@=type@> + v$<float>; }"
      "@plain launch@",
      "__global__ void k$(long long* out) {\n@linkage@__shared__ @=type@ a, b[3];\n"
      "a = 1; b[1] = 2;\n@use of shared@\n*out = 100 * a + 10 * b[1] + sizeof b; }@plain launch@",
      "__shared__ Box<Box<@=type@>> s$;\n"
      "__global__ void k$(long long* out) { s$.value.value = 5; decltype(::s$) copy = s$;\n"
      "++copy.value.value; *out = s$.value.value; }@plain launch@",
      "__global__ void k$(long long* out, @reference@ v, Box<int>) { v += 5; *out = v; }\n"
      "void run$(long long* out, int* p) { k$<<<1, 1>>>(out, *p, {}); }",
      "template <class T> __global__ void k$(long long* out, T v) { v += 2; *out = v; }\n"
      "void run$(long long* out, int* p) { k$<int&><<<1, 1>>>(out, *p); }",
      "template <class... T> __global__ void k$(long long* out, T&... v) { *out = (++v + ...); }\n"
      "void run$(long long* out, int* p) { k$<<<1, 1>>>(out, p[0], p[1]); }",
      "__global__ void k$(long long out[], int (&v)[2], int (*)(int), const @=type@ by = 3) {\n"
      "decltype(by) more = by; v[0] += v[1] + more; *out = sizeof v; }\n"
      "void run$(long long* out, int* p) { k$<<<1, 1>>>(out, *(int(*)[2])p, nullptr); }"}},
    {"plain launch", {"\nvoid run$(long long* out, int*) { k$<<<1, 1>>>(out); }"}},
    {"space", {"__device__", "__constant__", "static __device__", "__device__ __constant__"}},
    {"linkage", {"", "static "}},
    {"initializer",
     {"(N)", "(N * M)", "(5)", "{N}", " = N", "(sizeof(int))", "(number<4>)", "(+N)"}},
    {"use of shared",
     {"decltype(a) copy = a; ++copy;", "auto copy = a; ++copy;",
      "decltype((a)) alias = a; ++alias;", "decltype(b) copy; copy[1] = 7; a += copy[1];",
      "[=] { ++a; ++b[1]; }();", "{ @=type@& a = b[1]; decltype(a) alias = a; ++alias; }"}},
    {"reference",
     {"int&", "IntReference", "Reference<int>", "volatile int&", "auto&", "decltype(*(int*)0)"}}};

/// A program that prints one line for each expression and each declaration.
inline std::string generate_program(std::uint32_t seed, int expressions, int declarations) {
    Grammar grammar(expression_rules, seed);
    std::string text(generated_prelude);
    std::string calls;
    std::string launches;
    for (int i = 0; i < expressions; ++i) {
        text +=
            grammar.make("__device__ __noinline__ long long e$(const Input& in) {\n@body@\n}\n", i);
        calls += grammar.make("out[$] = e$(*in);\n", i);
    }
    for (int i = expressions; i < expressions + declarations; ++i) {
        text += grammar.make("@declaration@\n", i);
        launches += grammar.make("run$(out + $, p); show($, out, p);\n", i);
    }
    return text + "constexpr int expressions = " + std::to_string(expressions) + R"(;
__global__ void evaluate(const Input* in, long long* out) {
)" + calls +
           R"(}
void show(int i, const long long* out, const int* p) {
    long long value = 0;
    int first = 0;
    cudaMemcpy(&value, out + i, sizeof value, cudaMemcpyDeviceToHost);
    cudaMemcpy(&first, p, sizeof first, cudaMemcpyDeviceToHost);
    std::printf("%d: %llx %d\n", i, value, first);
}
int main() {
    const Input input = {201, -77, 54321, -12345, -123456789, 0xdeadbeef, -0x123456789abcdef,
                         0xfedcba9876543211, {19, -99999}, 1, {0, 1, 4, 31, 32, 33, 63, 64, 70}};
    Input* in; long long* out; int* p;
    cudaMalloc(&in, sizeof input); cudaMalloc(&out, 1 << 16); cudaMalloc(&p, 2 * sizeof(int));
    cudaMemcpy(in, &input, sizeof input, cudaMemcpyHostToDevice);
    cudaMemcpy(p, input.n + 1, 2 * sizeof(int), cudaMemcpyHostToDevice);
    evaluate<<<1, 1>>>(in, out);
    for (int i = 0; i < expressions; ++i) show(i, out, p);
)" + launches +
           "cudaFree(in); cudaFree(out); cudaFree(p);\nreturn cudaGetLastError();\n}\n";
}

/// Each thing declares `x$`, and is followed by a statement that uses it.
inline const std::vector<std::pair<std::string, std::string>> things_and_uses = {
    {"@side@ int x$(int n) { return n; }", "*p = x$(*p);"},
    {"template <class T> @side@ T x$(T n) { return n; }", "*p = x$(*p);"},
    {"@side@ constexpr int x$(int n) { return n; }", "*p = x$(*p);"},
    {"@side@ int x$(int n) { return n; }", "*p = sizeof(x$(1));"},
    {"int x$(float) { return 1; }\n__device__ int x$(int) { return 2; }", "*p = x$(@argument@);"},
    {"struct x$ { @side@ int get$() const { return 1; } };", "*p = x$().get$();"},
    {"struct x$ { @side@ int operator()() const { return 1; } };", "x$ f; *p = f();"},
    {"struct x$ { int n; @side@ x$(int m) : n(m) {} };", "x$ made(*p); *p = made.n;"},
    {"struct x$ { @=side@ int get$(); };\n@=side@ int x$::get$() { return 1; }",
     "*p = x$().get$();"},
    {"@variable@ int x$ = 1;", "*p = x$;"},
    {"@variable@ int x$[2] = {1, 2};", "*p = x$[*p];"},
    {"@side@ void x$() {}", "x$<<<1, 1>>>();"},
    {"__global__ void x$() {}", "x$();"},
    {"", "@scalar@ x$[@length@]; x$[0] = 1; *p = x$[*p];"},
    {"", "@device's call@"},
    {"", "@host's call@"},
    {"struct x$ { virtual @side@ int f$() { return 1; } };", "*p = !dynamic_cast<void*>((x$*)p);"},
    {"", "@local@ int x$; x$ = *p; *p = x$;"}};

inline const Grammar::Rules verdict_rules = {
    {"side", {"", "__host__", "__device__", "__device__", "__host__ __device__"}},
    {"argument", {"1", "1.0F"}},
    {"variable", {"", "const", "constexpr", "static", "__device__", "__constant__"}},
    {"scalar", {"int", "float", "unsigned char"}},
    {"length", {"*p", "N", "warpSize", "p[1] + N", "width<int>"}},
    {"device's call",
     {"__syncthreads();", "atomicAdd(p, 1);", "*p = __popc(*p);", "*p = min(*p, 1);",
      "*p = __shfl_sync(1, *p, 0);", "__threadfence();", "*p = rsqrtf(*p);", "*p = __expf(*p);"}},
    {"host's call",
     {"*p = rand();", "*p = strlen((char*)p);", "memset(p, 0, 4);", "printf(\"%d\", *p);",
      "if (*p) throw 1;", "*p = abs(*p);"}},
    {"local", {"static", "__shared__", "__device__", "__constant__", "thread_local", "volatile"}},
    // A statement goes between the two halves.
    {"place",
     {"void f$(int* p) {\n|\n}", "__global__ void f$(int* p) {\n|\n}",
      "__device__ void f$(int* p) {\n|\n}\n__global__ void k$(int* p) { f$(p); }",
      "template <class F> __global__ void k$(F f) { f(); }\n"
      "void f$(int* p) { k$<<<1, 1>>>([=] __device__ {\n|\n}); }"}}};

/// Declarations that stand alone.
inline const std::vector<std::string> lone_declarations = {
    "__global__ @scalar@ k$() { return 0; }",
    "__global__ void* k$() {}",
    "__global__ auto k$() -> void {}",
    "__host__ __global__ void k$() {}",
    "__device__ __global__ void k$() {}",
    "__global__ constexpr void k$() {}",
    "__global__ void k$(int n, ...) {}",
    "__global__ void k$(@scalar@&& n) { n = 1; }",
    "struct s$ { __global__ void k() {} };",
    "struct s$ { static __global__ void k() {} };",
    "struct s$ { friend __global__ void k$(s$); };",
    "struct s$ { __device__ @scalar@ member; };",
    "struct s$ { __shared__ @scalar@ member; };",
    "struct s$ { char c[32760]; };\n__global__ void k$(s$ s) { printf(\"%d\", s.c[1]); }",
    "struct s$ { char c[32768]; };\n__global__ void k$(s$ s) { printf(\"%d\", s.c[1]); }",
    "int f$() { return 1; }\n__device__ @scalar@ v$ = f$();",
    "int n$ = 1;\n__constant__ @scalar@ v$ = n$;",
    "struct s$ { int n; __device__ s$() {} };\n__device__ s$ v$;",
    "__shared__ @scalar@ v$ = 1;",
    "__shared__ __constant__ @scalar@ v$;",
    "__managed__ const int v$ = 1;",
    "__device__ thread_local int v$;",
    "__global__ void k$(int* p) { __shared__ int a[*p]; *p = a[0]; }",
    "__global__ void k$(int* p) { __shared__ int a[warpSize]; *p = a[0]; }",
    "__global__ void k$(int* p) { __shared__ int a[blockDim.x]; *p = a[0]; }",
    "__global__ void k$(int* p) { extern __shared__ int a$; *p = a$; }",
    "__global__ void k$(int* p) { __shared__ int a[12288]; a[*p] = 1; *p = a[1]; }",
    "extern __shared__ int a$[];\nextern __shared__ int a$[];",
    "__global__ void k$(int* p) { threadIdx.x = *p; }",
    "__global__ void k$(long* p) { atomicAdd(p, 1L); }",
    "__global__ void k$(int* p) { const char c[] = {1, 200}; *p = c[*p]; }",
    "__global__ void k$(int* p) { try { *p = 1; } catch (...) {} }",
    "__device__ int f$(Box<int>), g$(Small);\n__device__ int f$(Small);"};

inline constexpr int lines_per_case = 10;

/// Code that nvcc may or may not accept. Case i starts at line `lines_per_case * (i + 1)`.
inline std::vector<std::string> generate_doubtful_cases(std::uint32_t seed, int rounds) {
    Grammar grammar(verdict_rules, seed);
    std::vector<std::string> cases;
    const auto add = [&](const std::string& pattern) {
        const int number = static_cast<int>(cases.size());
        cases.push_back("#line " + std::to_string(lines_per_case * (number + 1)) + '\n' +
                        grammar.make(pattern, number) + '\n');
    };
    for (const std::string& declaration : lone_declarations) {
        add(declaration);
    }
    for (int round = 0; round < rounds; ++round) {
        for (const auto& [thing, use] : things_and_uses) {
            const auto& places = verdict_rules.at("place");
            std::string place = places[round % places.size()];
            add(thing + '\n' + place.replace(place.find('|'), 1, use));
        }
    }
    return cases;
}

}  // namespace strand::sim::testing
// NOLINTEND(bugprone-suspicious-missing-comma)
