#include "grader/apps/similarity/flow.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <span>

#include "grader/apps/similarity/cursor.hpp"

namespace strand::similarity {
namespace {

using Id = std::uint32_t;
using Ids = std::vector<Id>;
using Form = Syntax::Kind;

constexpr Hash variable_label = hash_of("variable");

constexpr std::string_view conversions =
    "static_cast reinterpret_cast const_cast move forward ref cref";
/// These come and go when a loop is written in another way.
constexpr std::string_view plain_operations = "if while function part size front back";
constexpr std::string_view diagnostics = "assert printf fprintf puts fputs fflush perror";

/// A value while the graph is being made.
struct Draft : Value {
    Ids needs = {};  ///< The conditions under which it is computed or assigned.
    std::optional<std::size_t> function = {};
    bool is_reference = false;
    bool is_pointer = false;
    bool has_own_type = false;  ///< Its members are then the solution's, whatever their names.

    [[nodiscard]] bool is_variable() const { return label == variable_label; }
};

/// All functions of one name, or an instance of them for one call.
struct Function {
    std::vector<const Syntax*> definitions = {};
    Ids parameters = {};
    Id result = 0;
    bool is_interface = false;
    bool is_reached = false;
    int size = 0;   ///< Of its definitions.
    int depth = 0;  ///< Through how many calls this instance is reached.
};

/// A number without its suffix and separators. All strings are one.
std::string plain_literal(std::string_view text) {
    if (!is_number(text)) {
        return text.starts_with('\'') ? std::string(text) : "string";
    }
    std::string digits(text.substr(0, text.find_last_not_of("uUlLzZ") + 1));
    std::erase(digits, '\'');
    return digits;
}

bool is_zero(const Syntax& syntax) {
    return (syntax.kind == Form::literal && plain_literal(syntax.text) == "0") ||
           (syntax.kind == Form::name && is_among(syntax.text, "false nullptr NULL")) ||
           (syntax.kind == Form::operation && syntax.text == "{" &&
            std::ranges::all_of(syntax.parts, is_zero));
}

/// Follows a program from the functions that the grader calls.
class Tracer {
public:
    Tracer(const Program& program, const Interface& interface, DeadCode dead_code)
        : program_(program), interface_(interface), dead_code_(dead_code) {
        guard_ = variable();
        declare(program.globals, globals_);
        declare(program.members, members_);
        for (const std::vector<Syntax>* group : {&program.globals, &program.members}) {
            for (const Syntax& global : *group) {
                start_from(global, (group == &program.globals ? globals_ : members_)[global.text]);
            }
        }
        for (; !waiting_.empty(); waiting_.pop_front()) {
            depth_ = functions_[waiting_.front()].depth;
            for (const Syntax* definition : functions_[waiting_.front()].definitions) {
                enter(*definition, waiting_.front());
            }
        }
    }

    /// The values that an effect depends on. A variable with one source is replaced by that.
    std::vector<Value> live_values() {
        std::vector<bool> is_live(drafts_.size(), dead_code_ == DeadCode::keep);
        for (Ids pending = effects_; !pending.empty();) {
            const Id id = pending.back();
            pending.pop_back();
            if (!is_live[id]) {
                is_live[id] = true;
                pending.insert(pending.end(), drafts_[id].inputs.begin(), drafts_[id].inputs.end());
                pending.insert(pending.end(), drafts_[id].needs.begin(), drafts_[id].needs.end());
            }
        }
        const Ids sources = find_sources();
        Ids numbers(drafts_.size());
        std::vector<Value> values;
        for (Id id = 0; id < drafts_.size(); ++id) {
            if (is_live[id] && sources[id] == id) {
                numbers[id] = values.size();
                values.push_back(std::move(static_cast<Value&>(drafts_[id])));
            }
        }
        for (Value& value : values) {
            for (Id& input : value.inputs) {
                input = numbers[sources[input]];
            }
        }
        return values;
    }

private:
    using Names = std::map<std::string_view, Id>;

    [[nodiscard]] Ids find_sources() const {
        constexpr Id unknown = ~Id{0};
        Ids sources(drafts_.size(), unknown);
        for (Id start = 0; start < drafts_.size(); ++start) {
            Ids chain;
            Id id = start;
            while (sources[id] == unknown) {
                sources[id] = id;  // A cycle of copies ends here.
                chain.push_back(id);
                const Ids& inputs = drafts_[id].inputs;
                if (drafts_[id].is_variable() && !inputs.empty() &&
                    std::ranges::count(inputs, inputs[0]) == std::ssize(inputs)) {
                    id = inputs[0];
                }
            }
            for (const Id link : chain) {
                sources[link] = sources[id];
            }
        }
        return sources;
    }

    // Making values.

    Id variable() {
        drafts_.push_back({{variable_label, {}, false, place_}});
        return drafts_.size() - 1;
    }

    Id operation(std::string_view label, Ids inputs = {}, bool is_ordered = true) {
        const bool has_own_type = !inputs.empty() && drafts_[inputs[0]].has_own_type;
        drafts_.push_back({{mix(1, hash_of(label)), std::move(inputs), is_ordered, place_}});
        drafts_.back().is_term =
            (is_word(label) || is_number(label)) && !is_among(label, plain_operations);
        drafts_.back().has_own_type = has_own_type;
        return drafts_.size() - 1;
    }

    Id effect(Id id) {
        effects_.insert(effects_.end(), {id, guard_});
        return id;
    }

    void flow(Id from, Id into) {
        if (from != into) {
            drafts_[into].inputs.push_back(from);
        }
        drafts_[into].needs.push_back(guard_);
    }

    [[nodiscard]] bool names_own_type(const Syntax& syntax) const {
        return std::ranges::any_of(
            syntax.type, [&](std::string_view word) { return program_.types.contains(word); });
    }

    void give_type(Id id, const Syntax& declaration) {
        const std::string_view last = declaration.type.empty() ? "" : declaration.type.back();
        drafts_[id].is_reference = is_among(last, "& &&");
        drafts_[id].is_pointer = last == "*";
        drafts_[id].has_own_type = drafts_[id].has_own_type || names_own_type(declaration);
    }

    // Names and functions.

    void declare(const std::vector<Syntax>& group, Names& names) {
        for (const Syntax& global : group) {
            // A member may be declared in its class and defined outside.
            const auto other = globals_.find(global.text);
            if (other != globals_.end() && drafts_[other->second].function &&
                global.kind == Form::function && global.parts.size() == 1) {
                names.insert(*other);
            }
            if (!names.contains(global.text)) {
                names[global.text] = global.kind == Form::function ? function_value() : variable();
            }
            const Id id = names[global.text];
            give_type(id, global);
            if (const auto index = drafts_[id].function; index && global.parts.size() == 2) {
                functions_[*index].definitions.push_back(&global);
                functions_[*index].size += global.size;
                functions_[*index].is_interface =
                    &names == &globals_ && interface_.functions.contains(global.text);
            }
        }
    }

    void start_from(const Syntax& global, Id id) {
        const std::optional<std::size_t> index = drafts_[id].function;
        if (global.kind == Form::variable && !index) {
            as_statement([&] { initialise(id, global); });
        } else if (index &&
                   (interface_.called.contains(global.text) || global.text == "operator" ||
                    program_.types.contains(global.text) || dead_code_ == DeadCode::keep)) {
            // Operators and constructors are called without being named.
            reach(id);
            effect(functions_[*index].result);
        }
    }

    Id function_value() {
        functions_.push_back({.result = variable()});
        const Id id = operation("function", {functions_.back().result});
        drafts_[id].function = functions_.size() - 1;
        return id;
    }

    Id reach(Id id) {
        const std::optional<std::size_t> index = drafts_[id].function;
        if (index && !std::exchange(functions_[*index].is_reached, true)) {
            waiting_.push_back(*index);
        }
        return id;
    }

    Id parameter(std::size_t function, std::size_t position) {
        while (functions_[function].parameters.size() <= position) {
            functions_[function].parameters.push_back(variable());
        }
        return functions_[function].parameters[position];
    }

    void enter(const Syntax& definition, std::size_t function) {
        const Id outer_result = std::exchange(result_, functions_[function].result);
        scopes_.emplace_back();
        std::size_t position = 0;
        for (const Syntax& declared : definition.parts[0].parts) {
            place_ = declared.place;
            const Id id = parameter(function, position++);
            if (functions_[function].is_interface) {
                flow(operation(std::string(definition.text) + std::to_string(position)), id);
            }
            give_type(id, declared);
            scopes_.back()[declared.text] = id;
        }
        if (definition.parts.size() == 2) {
            run(definition.parts[1]);
        }
        scopes_.pop_back();
        result_ = outer_result;
    }

    std::optional<Id> look_up(const Syntax& name) {
        if (name.parts.empty()) {
            for (std::size_t depth = scopes_.size(); depth-- > 0;) {
                if (const auto found = scopes_[depth].find(name.text);
                    found != scopes_[depth].end()) {
                    return found->second;
                }
            }
        } else if (!program_.types.contains(name.parts[0].text) &&
                   !program_.namespaces.contains(name.parts[0].text)) {
            return std::nullopt;
        }
        for (const Names* names : {&globals_, &members_}) {
            if (const auto found = names->find(name.text); found != names->end()) {
                return found->second;
            }
        }
        return program_.types.contains(name.text) ? std::optional(variable()) : std::nullopt;
    }

    /// One variable stands for a member in all objects.
    std::optional<Id> own_member(std::string_view name, Id object) {
        const auto found = members_.find(name);
        if (found == members_.end() ||
            (interface_.words.contains(name) && !drafts_[object].has_own_type)) {
            return std::nullopt;
        }
        drafts_[found->second].needs.push_back(object);
        return found->second;
    }

    // Statements.

    /// Calls `make`, and notes in the values that it made which statement they belong to.
    template <class Make>
    void as_statement(const Make& make) {
        const std::size_t first = drafts_.size();
        make();
        const std::span made = std::span(drafts_).subspan(first);
        Hash statement = 1;
        for (const Draft& draft : made) {
            statement = draft.statement == 0 ? mix(statement, draft.label) : statement;
        }
        for (Draft& draft : made) {
            draft.statement = draft.statement == 0 ? statement : draft.statement;
        }
    }

    void run(const Syntax& statement) {
        if (statement.kind == Form::block || statement.kind == Form::sequence) {
            const std::size_t depth = scopes_.size();
            scopes_.resize(depth + (statement.kind == Form::block ? 1 : 0));
            for (const Syntax& part : statement.parts) {
                run(part);
            }
            scopes_.resize(depth);
        } else if (statement.kind == Form::loop || statement.kind == Form::branch) {
            run_guarded(statement);
        } else {
            as_statement([&] { run_simple(statement); });
        }
    }

    void run_guarded(const Syntax& statement) {
        const Syntax& condition = statement.parts[0];
        const Id outer = guard_;
        const bool is_never = is_zero(condition);
        if (!is_never) {
            as_statement([&] {
                guard_ =
                    operation(statement.kind == Form::loop ? "while" : "if", {value(condition)});
                drafts_[guard_].needs.push_back(outer);
            });
        }
        for (const Syntax& part : std::span(statement.parts).subspan(is_never ? 2 : 1)) {
            run(part);
        }
        guard_ = outer;
    }

    void run_simple(const Syntax& statement) {
        place_ = statement.place;
        if (statement.kind == Form::variable) {
            const Id id = variable();
            give_type(id, statement);
            initialise(id, statement);
            scopes_.back()[statement.text] = id;
        } else if (statement.kind == Form::jump) {
            effect(guard_);
            initialise(result_, statement);
        } else {
            value(statement);
        }
    }

    void initialise(Id id, const Syntax& holder) {
        // Starting at zero, being set to it later and being filled in by a call all look the same.
        if (!holder.parts.empty() && !is_zero(holder.parts[0])) {
            const Id first = value(holder.parts[0]);
            flow(first, id);
            if (holder.kind == Form::variable && std::ranges::count(holder.type, "auto") > 0) {
                drafts_[id].has_own_type = drafts_[first].has_own_type;
                drafts_[id].function = drafts_[first].function;
            }
        }
    }

    // Expressions.

    Id value(const Syntax& expression) {
        const Id id = untyped_value(expression);
        drafts_[id].has_own_type = drafts_[id].has_own_type || names_own_type(expression);
        return id;
    }

    Ids values(std::span<const Syntax> expressions) {
        Ids ids;
        for (const Syntax& expression : expressions) {
            ids.push_back(value(expression));
        }
        return ids;
    }

    Id untyped_value(const Syntax& expression) {
        place_ = expression.place;
        if (is_zero(expression)) {
            return variable();
        }
        switch (expression.kind) {
            case Form::name:
                return named(expression);
            case Form::literal:
                return operation(plain_literal(expression.text));
            case Form::member:
                return member(expression.text, value(expression.parts[0]));
            case Form::call:
                return call(expression);
            case Form::function: {
                const Id id = function_value();
                functions_.back().is_reached = true;
                enter(expression, functions_.size() - 1);
                return id;
            }
            case Form::operation:
                return compute(expression);
            default:
                return variable();
        }
    }

    Id named(const Syntax& name) {
        if (const std::optional<Id> id = look_up(name)) {
            return reach(*id);
        }
        const Id id = operation(name.text == "true" ? "1" : name.text);
        drafts_[id].has_own_type = name.text == "this";
        drafts_[id].statement = drafts_[id].label;  // An example leaves its variables undeclared.
        return id;
    }

    Id member(std::string_view name, Id object) {
        const std::optional<Id> own = own_member(name, object);
        return own ? reach(*own) : operation(name, {object});
    }

    Id call(const Syntax& expression) {
        const Syntax* callee = expression.parts.data();
        if (callee->kind == Form::operation && callee->text == "<<<") {
            effect(operation("launch", values(std::span(callee->parts).subspan(1))));
            callee = callee->parts.data();
        }
        Ids arguments = values(std::span(expression.parts).subspan(1));
        const std::string_view name = callee->text;
        place_ = callee->place;
        std::optional<Id> own;
        if (callee->kind == Form::member) {
            const Id object = value(callee->parts[0]);
            own = own_member(name, object);
            if (!own) {
                return call_method(name, object, std::move(arguments));
            }
        } else if (callee->kind != Form::name) {
            own = value(*callee);
        } else {
            const bool is_own_type = program_.types.contains(name);
            const bool is_type =
                is_own_type || expression.text == "{" || is_built_in(name) || name.ends_with("_t");
            own = is_type ? std::nullopt : look_up(*callee);
            if (is_type || (!own && is_among(name, conversions))) {
                const Id id = list(std::move(arguments));
                drafts_[id].has_own_type |= is_own_type || names_own_type(*callee);
                return id;
            }
        }
        if (own) {
            return call_own(name, *own, std::move(arguments));
        }
        return is_among(name, diagnostics)
                   ? variable()
                   : effect(operation(name, std::move(arguments), !is_among(name, "min max")));
    }

    Id call_method(std::string_view name, Id object, Ids arguments) {
        if (arguments.empty() && is_among(name, "data begin cbegin get span")) {
            return object;
        }
        if (name == "empty") {
            return operation("==", {operation("size", {object}), variable()}, false);
        }
        const bool is_pure = is_among(name, "at size front back end capacity");
        arguments.insert(arguments.begin(), object);
        const Id id = operation(name == "at"             ? "["
                                : name == "emplace_back" ? "push_back"
                                                         : name,
                                std::move(arguments));
        return is_pure ? id : effect(id);
    }

    /// A helper is read anew for each call, as if it stood there. Once that has taken too much, as
    /// with recursion it would, the other calls share one instance.
    std::size_t instance_of(Id callee) {
        constexpr int deepest_call = 6;
        constexpr int most_read_anew = 50'000;
        const Function& helper = functions_[drafts_[callee].function.value_or(0)];
        if (helper.definitions.empty() || depth_ == deepest_call ||
            read_anew_ + helper.size > most_read_anew) {
            return drafts_[reach(callee)].function.value_or(0);
        }
        read_anew_ += helper.size;
        functions_.push_back(
            {.definitions = helper.definitions, .result = variable(), .depth = depth_ + 1});
        waiting_.push_back(functions_.size() - 1);
        return waiting_.back();
    }

    Id call_own(std::string_view name, Id callee, Ids arguments) {
        const std::optional<std::size_t> index = drafts_[callee].function;
        if (index && functions_[*index].is_interface) {
            return effect(operation(name, std::move(arguments)));
        }
        if (!index) {
            arguments.insert(arguments.begin(), callee);
            return effect(operation("call", std::move(arguments)));
        }
        const std::size_t instance = instance_of(callee);
        for (std::size_t position = 0; position < arguments.size(); ++position) {
            flow(arguments[position], parameter(instance, position));
        }
        effect(guard_);
        const Id result = functions_[instance].result;
        drafts_[result].has_own_type = drafts_[callee].has_own_type;
        return result;
    }

    Id list(Ids items) {
        return items.empty()       ? variable()
               : items.size() == 1 ? items[0]
                                   : operation("{", std::move(items));
    }

    Id compute(const Syntax& expression) {
        std::string_view sign = expression.text;
        if (sign == "=" && is_zero(expression.parts[1])) {
            const Id target = value(expression.parts[0]);
            return drafts_[target].is_variable() ? target : assign(target, variable());
        }
        Ids operands = values(expression.parts);
        place_ = expression.place;
        if (sign == "=") {
            return assign(operands[0], operands[1]);
        }
        if (is_among(sign, "++ --")) {
            operands.push_back(operation("1"));
        } else if (!sign.ends_with('=') || is_among(sign, "== != <= >=")) {
            return combine(sign, std::move(operands));
        }
        sign.remove_suffix(1);
        return assign(operands[0], combine(sign, operands));
    }

    /// A test and its opposite are the same, so that swapping two branches hides nothing.
    Id combine(std::string_view sign, Ids operands) {
        if (sign == "{" || sign == "!") {
            return list(std::move(operands));
        }
        const std::string_view label = is_among(sign, "<= > >=") ? "<"
                                       : sign == "!="            ? "=="
                                       : sign == "||"            ? "&&"
                                                                 : sign;
        const Id id =
            operation(label, std::move(operands), !is_among(label, "+ * & | ^ && == < ?"));
        return is_among(sign, "throw delete") ? effect(id) : id;
    }

    Id assign(Id target, Id source) {
        constexpr int longest_chain = 8;
        for (int step = 0; step < longest_chain && drafts_[target].is_variable() &&
                           drafts_[target].is_reference && drafts_[target].inputs.size() == 1;
             ++step) {
            target = drafts_[target].inputs[0];
        }
        if (!drafts_[target].is_variable()) {
            effect(operation("=", {target, source}));
            return target;
        }
        flow(source, target);
        return drafts_[target].is_reference || drafts_[target].is_pointer ? effect(target) : target;
    }

    const Program& program_;
    const Interface& interface_;
    DeadCode dead_code_;
    std::vector<Draft> drafts_;
    std::deque<Function> functions_;
    std::deque<std::size_t> waiting_;  ///< Functions that are reached and not yet read.
    Ids effects_;
    Names globals_;
    Names members_;
    std::vector<Names> scopes_;
    Id guard_ = 0;  ///< The innermost condition.
    Id result_ = 0;
    int depth_ = 0;
    int read_anew_ = 0;
    Place place_;
};

}  // namespace

std::vector<Value> trace(const Program& program, const Interface& interface, DeadCode dead_code) {
    return Tracer(program, interface, dead_code).live_values();
}

}  // namespace strand::similarity
