/// \file
/// The parts of a driver that depend on what an assignment uses. Each registers itself when it is
/// linked in.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "grader/harness/counters.hpp"
#include "grader/harness/driver_protocol.hpp"

namespace strand::harness {

/// Watches one kind of behaviour: threads, messages or the device.
class Probe {
public:
    virtual ~Probe() = default;

    /// Start-up that must stay out of every measurement.
    virtual void start() {}
    virtual void begin_case(const CaseHeader& /*header*/) {}
    /// Waits for work that runs in the background.
    virtual void synchronize() {}
    virtual void begin_interval() {}
    virtual void end_interval(Counters& /*counters*/) {}
    /// Around all that is timed: the marked interval, and each part apart from it.
    virtual void start_clock() {}
    virtual void stop_clock(Counters& /*counters*/) {}
    virtual void end_case() {}
};

/// The processes that run a case together. This one is a team of one.
class Team {
public:
    virtual ~Team() = default;

    [[nodiscard]] virtual int rank() const { return 0; }
    [[nodiscard]] virtual int size() const { return 1; }
    /// Gives every rank rank 0's header. The ranks that wait for it use next to no CPU.
    virtual void share(std::optional<CaseHeader>& /*header*/) {}
    virtual void meet() {}
    /// The meeting at the end of the marked interval, which a faulty solution may never reach.
    virtual void meet_after_solution() {}
    /// Appends the other ranks' counters to rank 0's.
    virtual void gather(Counters& /*counters*/) {}
};

struct Registry {
    std::vector<Probe*> probes;
    std::unique_ptr<Team> (*make_team)() = [] { return std::make_unique<Team>(); };
};

Registry& registry();

/// A static object of this type registers a probe.
template <class Kind>
struct Registered : Kind {
    Registered() { registry().probes.push_back(this); }
};

/// Reports fatal signals as faults, unless a sanitizer already does.
void report_crashes();

/// A return address as a place in a fault's message.
std::string place(std::uint64_t return_address);

}  // namespace strand::harness
