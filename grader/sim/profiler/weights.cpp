#include "grader/sim/profiler/weights.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

#include "grader/sim/profiler/gimple.hpp"
#include "grader/support/text.hpp"

namespace strand::sim {
namespace {

constexpr std::string_view profiler_call = "__sanitizer_cov_trace_pc";
/// nvcc unrolls a loop of a known length whole up to about here, and others about four times.
constexpr long longest_unrolled_loop = 64;
constexpr double share_left_by_unrolling = 0.25;

/// 0 if there is none.
long leading_number(const std::string& text) {
    return std::strtol(text.c_str(), nullptr, 10);
}

bool is_any(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

/// Those of `strand_sim/profiled.hpp`, and their like.
bool is_intrinsic(std::string_view function) {
    return function.starts_with("__") && !function.starts_with("__builtin") &&
           function.find_first_of(":<") == std::string_view::npos &&
           !function.starts_with("__ct") && !function.starts_with("__dt") &&
           !function.starts_with("__static");
}

/// By what their names contain. The first that fits counts, and any other call costs 2.
constexpr std::pair<std::string_view, double> prices_of_calls[] = {
    {"san_", 0},     {"sanitizer", 0},  {"sim::atomic_", 2}, {"barrier", 6},      {"warp", 1},
    {"converge", 1}, {"sim::fence", 8}, {"sim::", 0},        {"popcountl", 9},    {"popcount", 4},
    {"POPCOUNT", 4}, {"clz", 4},        {"ffs", 8},          {"FFS", 8},          {"ctz", 8},
    {"__brev", 4},   {"__fns", 30},     {"bswap", 1},        {"sqrt", 8},         {"SQRT", 8},
    {"pow", 40},     {"exp", 10},       {"log", 12},         {"sin", 16},         {"cos", 16},
    {"tan", 20},     {"__v", 1},        {"__byte_perm", 1},  {"__funnelshift", 1}};

/// What is known of a value when nvcc has done with it, from most to least.
enum class Knowledge { constant, counter, none };

class FunctionWeigher {
public:
    explicit FunctionWeigher(const Body& body) : statements_(body.statements) {
        for (const auto& [name, type] : body.types) {
            types_[name] = type;
        }
        for (const Statement& statement : statements_) {
            if (is_value(statement.target)) {
                values_[statement.target].definition = &statement;
            }
        }
        find_uses();
        find_counters();
        for (const Statement& statement : statements_) {
            if (statement.kind == Statement::Kind::branch && !is_simulators(statement)) {
                mark_deciding(statement);
            }
        }
    }

    std::vector<Weight> weigh() {
        std::vector<Weight> blocks;
        Weight before_first;
        for (const Statement& statement : statements_) {
            if (statement.operation.ends_with(profiler_call)) {
                blocks.push_back(std::exchange(before_first, {}));
            } else {
                add(statement, blocks.empty() ? before_first : blocks.back());
            }
        }
        return blocks;
    }

private:
    struct Value {
        const Statement* definition = nullptr;
        std::vector<const Statement*> users = {};
        Knowledge knowledge = Knowledge::none;
        bool is_local_address = false;
        bool decides = false;       ///< A branch waits for it.
        bool has_absorbed = false;  ///< Its instruction has no operand left for another.
    };

    static bool is_simulators(const Statement& statement) {
        return is_any(statement.file, {"atomics.hpp", "warp.hpp", "fiber.hpp"}) ||
               (statement.file == "rewritten.hpp" && !is_any(statement.operation, {"<<", ">>"}));
    }

    /// A conversion is free, so its users count as those of what it converts.
    std::string source_of(const std::string& name) {
        const Statement* made = is_value(name) ? values_[name].definition : nullptr;
        if (made != nullptr && made->kind == Statement::Kind::phi && made->operands.size() == 2) {
            // The simulator's shift gives 0 for a count beyond the width, as a GPU's does unasked.
            const std::string& shifted = made->operands[is_number(made->operands[0]) ? 1 : 0];
            const Statement* shift = is_value(shifted) ? values_[shifted].definition : nullptr;
            return shift != nullptr && shift->file == "rewritten.hpp" ? shifted : name;
        }
        const bool is_copy = made != nullptr && made->kind == Statement::Kind::assignment &&
                             made->operation.empty() && is_value(made->operands[0]);
        return is_copy ? source_of(made->operands[0]) : name;
    }

    void find_uses() {
        for (const Statement& statement : statements_) {
            const bool is_alias = source_of(statement.target) != statement.target;
            if (is_alias || mentions(statement.operation, "__tsan_") ||
                (is_simulators(statement) && statement.kind == Statement::Kind::branch)) {
                continue;
            }
            for (const std::string& operand : statement.operands) {
                for (const std::string& name : values_in(operand)) {
                    values_[source_of(name)].users.push_back(&statement);
                }
            }
        }
    }

    Knowledge knowledge_of(const std::string& operand) {
        if (is_value(operand)) {
            return values_[source_of(operand)].knowledge;
        }
        return is_number(operand) || operand.starts_with('&') ? index_knowledge(operand)
                                                              : Knowledge::none;
    }

    Knowledge index_knowledge(const std::string& place) {
        Knowledge least = Knowledge::constant;
        for (const std::string& name : values_in(place)) {
            least = std::max(least, knowledge_of(name));
        }
        return least;
    }

    /// Of a value that a loop changes by a fixed amount: whether the loop's length is known too.
    Knowledge knowledge_of_loop(const Statement& phi) {
        for (std::size_t side = 0; side < 2 && phi.operands.size() == 2; ++side) {
            const std::string next = source_of(phi.operands[side]);
            const Statement* step = is_value(next) ? values_[next].definition : nullptr;
            if (step == nullptr || step->operands.size() != 2 || !is_number(step->operands[1]) ||
                source_of(step->operands[0]) != phi.target ||
                step->kind != Statement::Kind::assignment) {
                continue;
            }
            const std::string& start = phi.operands[1 - side];
            const auto ends_soon = [&](const Statement* user) {
                if (user->kind != Statement::Kind::branch || user->operands.size() != 2) {
                    return false;
                }
                const std::string& end =
                    user->operands[source_of(user->operands[0]) == next ? 1 : 0];
                const long stride = std::max(std::labs(leading_number(step->operands[1])), 1L);
                return knowledge_of(end) == Knowledge::constant &&
                       (step->operation != "+" ||
                        std::labs(leading_number(end) - leading_number(start)) <=
                            longest_unrolled_loop * stride);
            };
            if (knowledge_of(start) == Knowledge::constant &&
                std::ranges::any_of(values_[next].users, ends_soon)) {
                return Knowledge::constant;
            }
            return step->operation == "+" ? Knowledge::counter : Knowledge::none;
        }
        return Knowledge::none;
    }

    /// The dump mostly has a definition before its uses. Twice is enough for the rest.
    void find_counters() {
        for (int pass = 0; pass < 2; ++pass) {
            for (const Statement& statement : statements_) {
                if (is_value(statement.target)) {
                    learn(statement, values_[statement.target]);
                }
            }
        }
    }

    void learn(const Statement& statement, Value& value) {
        value.is_local_address =
            std::ranges::any_of(statement.operands,
                                [&](const auto& operand) {
                                    return (operand.starts_with('&') || is_value(operand)) &&
                                           is_local(operand);
                                }) &&
            statement.kind != Statement::Kind::call;
        if (statement.kind == Statement::Kind::phi) {
            value.knowledge = knowledge_of_loop(statement);
        } else if (statement.kind == Statement::Kind::assignment) {
            value.knowledge = knowledge_of_operands(statement);
        }
    }

    Knowledge knowledge_of_operands(const Statement& statement) {
        Knowledge least = Knowledge::constant;
        for (const std::string& operand : statement.operands) {
            least = std::max(least, knowledge_of(operand));
        }
        return least;
    }

    /// Whether a place, or what a pointer points to, is one of the function's own variables.
    bool is_local(const std::string& operand) {
        if (is_value(operand)) {
            return values_[operand].is_local_address;
        }
        std::string_view base = operand;
        base.remove_prefix(base.starts_with('&') ? 1 : 0);
        if (base.starts_with("MEM")) {
            base = base.substr(0, base.find(']', base.rfind(')')));
            base.remove_prefix(base.rfind(')') + 1);
        }
        base.remove_prefix(std::min(base.find_first_not_of("&*("), base.size()));
        base = base.substr(0, base.find_first_of("[])- "));
        return is_value(base)
                   ? values_[std::string(base)].is_local_address
                   : base.starts_with("D.") || is_variable(base.substr(0, base.find('.')));
    }

    bool is_variable(std::string_view name) {
        const auto next = types_.lower_bound(name);
        return next != types_.end() && !next->second.starts_with("static ") &&
               next->first.substr(0, next->first.find('[')) == name;
    }

    void mark_deciding(const Statement& statement) {
        for (const std::string& operand : statement.operands) {
            if (!is_value(operand) || std::exchange(values_[operand].decides, true)) {
                continue;
            }
            if (const Statement* made = values_[operand].definition) {
                mark_deciding(*made);
            }
        }
    }

    std::string_view type_of(const std::string& name) {
        auto found = types_.find(name);
        found = found != types_.end() ? found : types_.find(name.substr(0, name.rfind('_')));
        return found != types_.end() ? std::string_view(found->second) : "";
    }

    /// Whether the one user of a value does this operation too, as LOP3, IADD3, IMAD and VIADDMNMX
    /// do.
    bool is_absorbed(const Statement& statement) {
        Value& value = values_[statement.target];
        if (value.users.size() != 1) {
            return false;
        }
        const Statement& user = *value.users[0];
        const std::string& first = statement.operation;
        const std::string& second = user.operation;
        const auto is_logic = [](std::string_view name) {
            return is_any(name, {"&", "|", "^", "~"});
        };
        const bool picks = is_any(second, {"MAX_EXPR", "MIN_EXPR"});
        if (first == "~" || (is_logic(first) && is_any(second, {"==", "!="}))) {
            return is_logic(second) || first != "~";
        }
        if (first == ">>" && knowledge_of(statement.operands[1]) == Knowledge::constant) {
            return second == "&" && user.operands[1] == "1";
        }
        const bool fits = (is_logic(first) && is_logic(second)) || (picks && first == second) ||
                          (is_any(first, {"+", "-"}) && picks) ||
                          (is_any(first, {"+", "-", "*", "<<"}) && is_any(second, {"+", "-"}));
        return fits && !value.has_absorbed && is_value(user.target) &&
               !std::exchange(values_[user.target].has_absorbed, true);
    }

    /// Sums and products can also go to the units for floats, and so count half.
    double price_of_operation(const Statement& statement) {
        const std::string& operation = statement.operation;
        const bool compares = is_any(operation, {"<", "<=", ">", ">=", "==", "!="});
        const std::string_view type = type_of(compares ? statement.operands[0] : statement.target);
        const bool is_wide = mentions(type, "long") || mentions(type, "64") ||
                             mentions(type, "size") || mentions(type, "*");
        if (mentions(type, "float") || mentions(type, "double")) {
            return (operation == "/" ? 12 : 0.5) * (mentions(type, "double") ? 2 : 1);
        }
        if (operation == "/" || operation == "%") {
            return (is_number(statement.operands[1]) ? 2 : 8) * (is_wide ? 2.5 : 1);
        }
        const double price = is_any(operation, {"+", "-", "*"}) ? 0.5 : 1;
        return price * (is_wide ? 2 : 1);
    }

    void add_operation(const Statement& statement, Weight& weight) {
        const Knowledge known = knowledge_of_operands(statement);
        const auto is_known = [&](Knowledge wanted) {
            return std::ranges::any_of(statement.operands, [&](const std::string& operand) {
                return is_value(operand) && knowledge_of(operand) == wanted;
            });
        };
        const bool adds = statement.operation == "+";
        if (known == Knowledge::constant || is_simulators(statement) ||
            (is_value(statement.target) && values_[statement.target].is_local_address) ||
            (adds && is_known(Knowledge::constant) && is_offset(statement))) {
            return;
        }
        const bool follows_counter =
            known == Knowledge::counter ||
            (is_known(Knowledge::counter) && (adds || statement.kind == Statement::Kind::branch));
        const bool is_branch = statement.kind == Statement::Kind::branch;
        const double share = follows_counter ? share_left_by_unrolling : 1;
        weight.branches += is_branch ? share : 0;
        if (is_branch || !is_absorbed(statement)) {
            weight.instructions += share * price_of_operation(statement);
        }
    }

    /// A known offset becomes a part of the load or store.
    bool is_offset(const Statement& statement) { return mentions(type_of(statement.target), "*"); }

    void add_access(const std::string& place, const std::string& loaded, Weight& weight) {
        if (place.empty() || is_value(place) || is_number(place) || place.starts_with('&') ||
            place.starts_with('{') || place.find_first_of("*[>") == std::string::npos) {
            return;
        }
        if (is_local(place)) {
            if (index_knowledge(place) == Knowledge::constant) {
                return;
            }
            ++weight.local_accesses;
        }
        weight.instructions += 0.5;
        if (!loaded.empty()) {
            // Loads that no branch needs can be under way together.
            const bool decides = is_value(loaded) && values_[loaded].decides;
            weight.waits = std::max(weight.waits, decides ? 1 : share_left_by_unrolling);
        }
    }

    void add(const Statement& statement, Weight& weight) {
        const std::string& operation = statement.operation;
        if (statement.kind == Statement::Kind::call) {
            const auto* price = std::ranges::find_if(
                prices_of_calls, [&](const auto& one) { return mentions(operation, one.first); });
            weight.instructions += price != std::end(prices_of_calls) ? price->second : 2;
            weight.marks_loop |= mentions(operation, "_loop") || mentions(operation, "_iteration");
            if (mentions(operation, "warp") || mentions(operation, "use_result")) {
                weight.waits += 0.5;
            }
        } else if (statement.kind == Statement::Kind::phi || statement.file == "primitives.hpp") {
            return;
        } else if (!operation.empty()) {
            add_operation(statement, weight);
        } else if (!is_simulators(statement)) {
            add_access(statement.target, "", weight);
            add_access(statement.operands[0], statement.target, weight);
        }
    }

    const std::vector<Statement>& statements_;
    std::map<std::string, std::string, std::less<>> types_;
    std::unordered_map<std::string, Value> values_;
};

/// The number that `-dp` has put in the comment on an instruction. They rise in the dump's order.
long number_of(std::string_view line) {
    line.remove_prefix(line.find(profiler_call) + profiler_call.size());
    return leading_number(
        std::string(line.substr(std::min(line.find_first_of("0123456789"), line.size()))));
}

/// `calls` are the lines of one function that call the profiler.
void annotate(std::vector<std::string*> calls, const std::vector<Weight>& weights, int& labels) {
    std::ranges::sort(calls, {}, [](const std::string* line) { return number_of(*line); });
    // If g++ has copied or dropped one since the dump, they keep the profiler's usual weight.
    for (std::size_t i = 0; i < calls.size() && (weights.empty() || weights.size() == calls.size());
         ++i) {
        const Weight weight = weights.empty() ? Weight() : weights[i];
        if (weight.instructions == 0 && !weight.marks_loop) {
            calls[i]->clear();
        } else {
            *calls[i] += fmt::format(
                "\n.Lweighed{0}:\n\t.pushsection strand_weights,\"a?\",%progbits\n\t.balign 8\n"
                "\t.quad .Lweighed{0}\n\t.float {1}, {2}, {3}, {4}\n\t.popsection",
                labels++, weight.instructions, weight.waits, weight.local_accesses,
                weight.branches);
        }
    }
}

}  // namespace

Weights weigh(std::string_view dump) {
    const std::vector<DumpedFunction> functions = functions_in(dump);
    Weights weights;
    std::set<std::string, std::less<>> called;
    for (std::size_t before = SIZE_MAX; std::exchange(before, weights.size()) != weights.size();) {
        for (const auto& [name, symbol, text] : functions) {
            const bool runs_on_device = mentions(name, "sim::run_thread<") ||
                                        mentions(name, "SortOrder::compare<") ||
                                        called.contains(name);
            if (is_intrinsic(name)) {
                weights[std::string(symbol)];
            } else if (runs_on_device && !weights.contains(symbol)) {
                const Body body = read_body(text);
                weights[std::string(symbol)] = FunctionWeigher(body).weigh();
                for (const Statement& statement : body.statements) {
                    called.insert(statement.operation);
                }
            }
        }
    }
    return weights;
}

std::string with_weights(std::string_view assembly, const Weights& weights) {
    const std::vector<std::string_view> original = split(assembly, '\n');
    std::vector<std::string> lines(original.begin(), original.end());
    std::map<const std::vector<Weight>*, std::vector<std::string*>> calls;
    const std::vector<Weight>* current = nullptr;
    for (std::string& line : lines) {
        // Labels within a function start with a dot, or in a switch of threads with a digit.
        if (line.ends_with(':') && line.find_first_of(".0123456789 \t") != 0) {
            const auto found = weights.find(std::string_view(line).substr(0, line.size() - 1));
            current = found != weights.end() ? &found->second : nullptr;
        } else if (current != nullptr && mentions(line, profiler_call)) {
            calls[current].push_back(&line);
        }
    }
    int labels = 0;
    for (const auto& [own, its_calls] : calls) {
        annotate(its_calls, *own, labels);
    }
    std::string text;
    for (const std::string& line : lines) {
        text.append(line).push_back('\n');
    }
    return text;
}

}  // namespace strand::sim
