/// \file
/// A course for tests. Its one assignment, `sum`, builds in a moment, and has 20 + 40 marks for
/// correctness and 40 for speed.
#pragma once

#include <string>

#include "grader/core/course/sources.hpp"

namespace strand::testing {

inline constexpr const char* sum_manifest = R"(format = 1
title = "Adding up"
summary = "Add numbers."
order = 1
uses = []
ladder = ["baseline"]
build = { driver = ["driver.cpp"], judge = ["judge.cpp"] }
)";

/// The rest of the manifest. The band is so wide that a right solution always earns all marks.
inline constexpr const char* sum_marking = R"(
speed = { points = 40, target = "baseline", full_at = 500.0, zero_at = 1000.0 }
stage = [{ name = "few", title = "Few", points = 20 }, { name = "many", title = "Many", points = 40 }]
case = [{ name = "three", stage = "few", set = { count = 3 } },
        { name = "hundred", stage = "many", set = { count = 100 }, hidden = 1 }]
timed = [{ name = "long", set = { count = 200000 } }]
)";

inline constexpr const char* sum_api = R"(#include "grader/harness/todo.hpp"
long sum(const int* numbers, int count);
)";

inline constexpr const char* sum_driver = R"(#include "grader/harness/driver.hpp"
#include "api.hpp"
long run_case(std::vector<int>& input, strand::Context& context) {
    long output = 0;
    context.measure([&] { output = sum(input.data(), input.size()); });
    return output;
}
int main() { return strand::serve(run_case); }
)";

/// An input is `count` equal numbers: a million times `share`, or else one from the seed.
inline constexpr const char* sum_judge = R"(#include "grader/harness/judge.hpp"
using namespace strand;
using Input = std::vector<int>;
struct SumJudge : Judge<Input, long> {
    Input generate(const CaseSpec& spec) override {
        const auto& set = spec.settings.values;
        return Input(std::stoi(set.at("count")), set.contains("share")
                                                     ? int(std::stod(set.at("share")) * 1000000)
                                                     : int(1 + spec.seed % 1000000));
    }
    Input import(const CaseSpec&, std::vector<std::string>&) override { return {}; }
    long solve(const Input& input) override { return long(input.size()) * input[0]; }
    Complaint check_shape(const Input&, const long&) override { return {}; }
    Complaint compare(const Input& input, const long& output) override {
        return output == solve(input) ? Complaint() : "expected " + std::to_string(solve(input));
    }
    std::vector<Input> shrink(const Input& input) override {
        if (input.size() < 4) return {};
        return {Input(input.size() / 2, input[0]), Input(input.size() - 1, input[0])};
    }
    std::string describe(const Input& input) override { return std::to_string(input.size()) + " numbers"; }
    void render(const Input&, const long&, const Settings&, std::ostream&) override {}
    Workload workload(const Input& input) override { return {double(input.size()), "numbers"}; }
};
int main() { return SumJudge().serve(); }
)";

/// A solution with this body for its one function, `sum(numbers, count)`.
inline std::string solution_with(const std::string& body) {
    return "#include \"api.hpp\"\nlong sum(const int* numbers, int count) {\n" + body + "\n}\n";
}

/// It does `first`, on line 3, and then adds up.
inline std::string right_solution(const std::string& first = "") {
    return solution_with(first +
                         "long total = 0; while (count--) total += numbers[count]; return total;");
}

/// Passes the first stage only.
inline std::string wrong_solution() {
    return solution_with(R"(__builtin_printf("saw %d\n", *numbers); return 3L * *numbers;)");
}

/// Gives right answers, but reads past the end of the input.
inline std::string overrunning_solution() {
    return right_solution("volatile int beyond = numbers[count]; (void)beyond; ");
}

inline std::string sum_skeleton() {
    return solution_with("STRAND_TODO(1);");
}

/// `settings` are those of course.toml.
inline FileSet sum_course(const std::string& settings = "",
                          const std::string& marking = sum_marking) {
    return {{"assignments/sum/assignment.toml", sum_manifest + marking},
            {"assignments/sum/api.hpp", sum_api},
            {"assignments/sum/driver.cpp", sum_driver},
            {"assignments/sum/judge.cpp", sum_judge},
            {"reference/sum/baseline.cpp", right_solution()},
            {"skeletons/sum/solution.cpp", sum_skeleton()},
            {"course.toml", "format = 1\n" + settings}};
}

}  // namespace strand::testing
