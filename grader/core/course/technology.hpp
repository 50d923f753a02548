/// \file
/// A way of programming in parallel that an assignment can name in `uses`. The core knows none by
/// name: each is a folder of `grader/technologies`, and a line of the catalogue there.
#pragma once

#include <string>
#include <vector>

namespace strand {

struct Demands;
struct Plan;

class Technology {
public:
    virtual ~Technology() = default;

    /// What `uses` may call it. The first also names its folder, and its table in `course.toml`.
    [[nodiscard]] virtual std::vector<std::string> names() const = 0;

    /// Of a solution's file, if it is not plain C++.
    [[nodiscard]] virtual std::string extension() const { return ""; }

    /// Whether its workers are processes that send each other messages.
    [[nodiscard]] virtual bool sends_messages() const { return false; }

    /// Adds all that it takes to build, start and watch a solution on this machine. Throws
    /// MachineError if the demands cannot be met here.
    virtual void shape(Plan& plan, const Demands& demands) const = 0;
};

/// In the order in which they shape a plan.
using Catalogue = std::vector<const Technology*>;

}  // namespace strand
