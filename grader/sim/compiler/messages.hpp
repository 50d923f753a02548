/// \file
/// g++'s output as a list of errors and warnings. It must be in the C locale, and have no columns.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace strand::sim {

/// What the paths of the simulator's own headers contain.
inline constexpr std::string_view own_headers = "/include/cuda_sim/";

struct Message {
    enum class Severity { none, warning, error };

    Severity severity = Severity::none;  ///< `none` for what follows the last error or warning.
    std::string place;                   ///< "FILE:LINE", or empty if it is about no file.
    std::string text;                    ///< What follows the severity on its line.
    std::string context;                 ///< The lines before: "In function", "required from".
    std::string lines;                   ///< Its own line, with the quotes and notes after it.

    [[nodiscard]] bool is_error() const { return severity == Severity::error; }
    [[nodiscard]] std::string whole() const { return context + lines; }
    /// `place`, or the line that requires its template or includes its header of the simulator's.
    [[nodiscard]] std::string outermost_place() const;
    /// The `number`th text in single quotes, without `struct` or the like.
    [[nodiscard]] std::string_view quoted(std::size_t number) const;
};

std::vector<Message> read_messages(std::string_view output);

}  // namespace strand::sim
