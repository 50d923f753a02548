/// \file
/// A judge that needs only generate() and solve().
#pragma once

#include <fmt/ranges.h>

#include <array>

#include "grader/harness/tolerance.hpp"

namespace strand {
namespace harness {

template <class T>
concept NumberList =
    std::ranges::contiguous_range<T> && std::is_arithmetic_v<typename T::value_type>;

/// "rows: " if the struct lists its `field_names`, and otherwise "Member 1: ".
template <class T>
std::string label_of(std::size_t member) {
    if constexpr (requires { T::field_names; }) {
        return fmt::format("{}: ", T::field_names.at(member));
    }
    return fmt::format("Member {}: ", member + 1);
}

/// Calls `visit(name, numbers...)` for each member of `values` in turn, with a span for each value.
/// The name is empty unless there are several members.
template <class Visit, class T, class... Others>
void for_each_list(const Visit& visit, const std::string& name, const T& value,
                   const Others&... others) {
    if constexpr (std::is_enum_v<T>) {
        for_each_list(visit, name, static_cast<int>(value), static_cast<int>(others)...);
    } else if constexpr (std::is_arithmetic_v<T>) {
        visit(name, std::span(&value, 1), std::span(&others, 1)...);
    } else if constexpr (NumberList<T>) {
        using List = std::span<const typename T::value_type>;
        visit(name, List(value), List(others)...);
    } else if constexpr (wire::Record<T>) {
        constexpr std::size_t count = std::tuple_size_v<decltype(T::fields(value))>;
        const auto member = [&]<std::size_t i>(std::integral_constant<std::size_t, i>) {
            for_each_list(visit, count == 1 ? name : name + label_of<T>(i),
                          std::get<i>(T::fields(value)), std::get<i>(T::fields(others))...);
        };
        [&]<std::size_t... i>(std::index_sequence<i...>) {
            (member(std::integral_constant<std::size_t, i>()), ...);
        }(std::make_index_sequence<count>());
    } else {
        throw std::logic_error(
            "SimpleJudge's defaults know only numbers, strings, vectors of numbers, and structs of "
            "those with fields(). For other inputs override describe() and workload(), and for "
            "other outputs check_shape(), compare() and render()");
    }
}

}  // namespace harness

/// Has a default for all that can have one. Override what you want to word better.
template <class Input, class Output>
class SimpleJudge : public Judge<Input, Output> {
public:
    explicit SimpleJudge(Tolerance tolerance = {}) : tolerance_(tolerance) {}

    /// Where an index of the output lies, for the message of compare().
    virtual std::string place(const Input& /*input*/, std::size_t index) {
        return "index " + with_commas(index);
    }

    Input import(const CaseSpec& /*spec*/, std::vector<std::string>& /*warnings*/) override {
        throw InputError("this assignment reads no files. Check it without --input.");
    }

    /// Each list must be as long as the serial solution's.
    Complaint check_shape(const Input& input, const Output& output) override {
        return first_complaint(input, output, [&](auto expected, auto got) {
            return got.size() == expected.size() ? Complaint() : differ(input, expected, got);
        });
    }

    Complaint compare(const Input& input, const Output& output) override {
        return first_complaint(
            input, output, [&](auto expected, auto got) { return differ(input, expected, got); });
    }

    /// A line for each member, with its first few numbers.
    std::string describe(const Input& input) override {
        constexpr std::size_t most_shown = 16;
        std::string text;
        const auto add = [&](const std::string& name, auto list) {
            text += fmt::format(
                "{}{}{}\n", name, fmt::join(list.first(std::min(most_shown, list.size())), " "),
                list.size() > most_shown ? " ... (" + counted(list.size(), "value") + ")" : "");
        };
        harness::for_each_list(add, "", input);
        return std::string(trim(text));
    }

    /// A line for each member, with all its numbers.
    void render(const Input& /*input*/, const Output& output, const Settings& /*settings*/,
                std::ostream& out) override {
        harness::for_each_list([&](const std::string&,
                                   auto list) { out << fmt::format("{}\n", fmt::join(list, " ")); },
                               "", output);
    }

    Workload workload(const Input& input) override {
        Workload all = {0, "values"};
        harness::for_each_list([&](const std::string&, auto list) { all.amount += list.size(); },
                               "", input);
        return all;
    }

private:
    Complaint differ(const Input& input, auto expected, auto got) {
        return compare_numbers(expected, got, tolerance_,
                               [&](std::size_t index) { return place(input, index); });
    }

    Complaint first_complaint(const Input& input, const Output& output, const auto& complain) {
        // An answer is looked at twice, for its shape and for its values, but solved once.
        if (std::string bytes = wire::to_bytes(input); bytes != solved_input_) {
            solved_ = this->solve(input);
            solved_input_ = std::move(bytes);
        }
        Complaint first;
        const auto look = [&](const std::string& name, auto expected, auto got) {
            if (const Complaint complaint = first ? Complaint() : complain(expected, got)) {
                first = name + *complaint;
            }
        };
        harness::for_each_list(look, "", solved_, output);
        return first;
    }

    Tolerance tolerance_;
    std::optional<std::string> solved_input_;
    Output solved_ = {};
};

}  // namespace strand
