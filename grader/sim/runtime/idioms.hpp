/// \file
/// The ways in which programs mix atomics with plain accesses to one word.
///
/// - A *look* is a plain read that only decides whether to call an atomic, or gives it a first
///   guess. It may be out of date. That is harmless before an atomic that compares for itself, such
///   as a CAS or a maximum, and before an exchange in which all threads store the same value.
///   A read that is itself atomic races with nothing, but a store after it can lose an update too.
/// - A *ticket* is the result of an atomic that counts. All atomics on one word are in one order,
///   so whoever has drawn the last ticket has the word to itself.
#pragma once

#include <array>
#include <atomic>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "grader/sim/runtime/sites.hpp"

namespace strand::sim {

struct Thread;

/// An atomic that has been done.
struct Update {
    Address address = 0;
    unsigned bytes = 0;
    std::uint64_t before = 0;
    std::uint64_t after = 0;
    Record record{};  ///< Of its reading half.
};

/// A read by the host of a word that an unfinished kernel updates atomically.
struct HostLook {
    Address address = 0;  ///< The last one.
    std::optional<Report> race;
    bool precedes_atomic = false;
};

/// The last atomic that has only read.
struct AtomicLook {
    Address address = 0;
    AccessSite* site = nullptr;
    const Thread* thread = nullptr;
};

struct Idioms {
    std::vector<Record> looks;  ///< The reads that the running atomic has found among the records.
    /// By address, the last exchange that followed a look.
    std::unordered_map<Address, Update> exchanges;
    std::optional<Update> undone;  ///< One of those, while a thread is shown the value before it.
    AtomicLook atomic_look;
    Address last_exchanger = 0;        ///< The caller of the last atomic, if that was an exchange.
    Update last_count;                 ///< It becomes a ticket if its result is used.
    std::array<Update, 1024> tickets;  ///< The last of some words.
    std::map<Address, HostLook> host_looks;  ///< By caller.
    std::atomic<bool> has_host_looks = false;
};

/// The site at which the running thread has read this word, if it has read no other there since.
AccessSite* site_that_read(Address address);

/// Excuses the looks that led the running thread to an atomic which it could repeat to no effect.
void excuse_looks(const Update& update, bool is_exchange, Address caller);

/// Threads run one after the other here, so each would see all that the earlier ones have stored,
/// and none would lose an update. A look that leads to exchanges is therefore shown the value from
/// before the last one, as it may be on a GPU, until end_stale_look().
void begin_stale_look(AccessSite& site, Address address, bool is_volatile);
void end_stale_look();

/// The running thread has read `value` atomically. Returns that, or a stale one.
std::uint64_t look_atomically(Address address, unsigned bytes, std::uint64_t value, Address caller);

/// Checks an atomic store or exchange against such a look.
void check_after_atomic_look(const Update& update, Address caller);

/// The running thread uses the result of its last atomic. That is a ticket if the atomic counts.
/// If it is an exchange, the thread learns what it has overwritten, and may put that back.
void note_used_result();

/// Whether the running thread comes after the drawing of this word's last ticket.
bool follows_last_ticket(Address address, bool is_write);

/// The host has made a CAS at this address.
void excuse_host_looks(Address address);
void submit_host_looks();

}  // namespace strand::sim
