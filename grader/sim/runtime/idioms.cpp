#include "grader/sim/runtime/idioms.hpp"

#include "grader/sim/runtime/ordering.hpp"

namespace strand::sim {
namespace {

constexpr std::size_t most_exchanges_remembered = 1 << 16;

bool is_of_running_block(Time time) {
    return time >= now.block->began &&
           (time >= now.block->resumed || block_at(time) == now.block->number);
}

bool has_just_read(const AccessSite& site, Address address) {
    return site.last_read / 4 == address / 4 && is_of_running_block(site.last_reader.epoch);
}

Update& ticket_for(Address address) {
    auto& tickets = runtime.idioms.tickets;
    return tickets[address / 4 % tickets.size()];
}

bool is_latest(const Update& update) {
    return load_bits(update.address, update.bytes) == update.after;
}

void report_lost_update(const Update& update, const Update& lost, const AccessSite& look,
                        Address caller) {
    const Region& region = *find_region(update.address);
    runtime.deferred.races.push_back(
        {{Kind::race,
          describe_running() + " overwrites " + region.describe_byte(update.address) +
              " because of what it read there at {other}, but " +
              describe_thread(lost.record.thread, block_at(lost.record.time)) +
              " can store another value between the two",
          "An atomic exchange does not cover the comparison before it. Use atomicMax(), "
          "atomicMin() or atomicCAS(), which compare and store in one step.",
          kernel_stack(caller), region.origin, kernel_stack(look.caller)},
         region.serial,
         &runtime.sites.at(caller).has_used_result});
}

void check_exchange(const Update& update, AccessSite& look, bool is_look_atomic, Address caller) {
    auto& exchanges = runtime.idioms.exchanges;
    look.precedes_exchange = true;
    look.last_read = 0;  // The exchange that releases a lock does not follow from the look.
    const bool was_stale = std::exchange(now.thread->stale_look, 0) == update.address;
    if (update.after == update.before) {
        return;
    }
    // Threads that fence or read atomically may be taking turns, by this very word. Then only one
    // that has acted on a stale value shows a fault.
    const auto is_concurrent = [&](Record earlier) {
        return was_stale || !(is_look_atomic || is_ordered(earlier) || either_has_fenced(earlier));
    };
    if (const auto lost = exchanges.find(update.address);
        lost != exchanges.end() && lost->second.after == update.before &&
        is_concurrent(lost->second.record) && is_new_in_launch(Topic::lost_update, caller)) {
        report_lost_update(update, lost->second, look, caller);
    }
    if (exchanges.size() == most_exchanges_remembered) {
        exchanges.clear();
    }
    exchanges[update.address] = update;
}

}  // namespace

AccessSite* site_that_read(Address address) {
    for (AccessSite* site : runtime.sites.in_launch()) {
        if (has_just_read(*site, address) && site->last_reader.rank == now.reader.rank) {
            return site;
        }
    }
    return nullptr;
}

void excuse_looks(const Update& update, bool is_exchange, Address caller) {
    AccessSite* look = nullptr;
    for (const Record record : runtime.idioms.looks) {
        if (record.thread == now.reader.rank && is_of_running_block(record.time)) {
            look = &runtime.sites.numbered(record.site);
            look->precedes_atomic = true;
        }
    }
    // A word does not remember every reader, and a block may let one thread act for all.
    for (AccessSite* site : runtime.sites.in_launch()) {
        if (has_just_read(*site, update.address) && (site->last_reader.rank == now.reader.rank ||
                                                     site->last_reader.epoch < now.reader.epoch)) {
            look = site->last_reader.rank == now.reader.rank ? site : look;
            site->precedes_atomic = true;
        }
    }
    if (is_exchange && look != nullptr) {
        check_exchange(update, *look, false, caller);
    }
}

void begin_stale_look(AccessSite& site, Address address, bool is_volatile) {
    Thread& thread = *now.thread;
    const auto found = runtime.idioms.exchanges.find(address);
    // A volatile read never goes back to an older value, so only a thread's first is stale.
    const bool may_be_stale = thread.stale_look != address && (!is_volatile || thread.polls <= 1);
    thread.stale_look = 0;
    // The first such look is true. That shows an exchange which follows from any value, such as of
    // the old one plus 1.
    if (may_be_stale && found != runtime.idioms.exchanges.end() && is_latest(found->second) &&
        !is_ordered(found->second.record) && runtime.timeline.unsettled.empty() &&
        std::exchange(site.has_seen_exchange, true)) {
        runtime.idioms.undone = found->second;
        store_bits(address, found->second.bytes, found->second.before);
        thread.stale_look = address;
        now.has_marked_threads = now.has_unsettled_writes = true;
    }
}

void end_stale_look() {
    if (auto& undone = runtime.idioms.undone) {
        store_bits(undone->address, undone->bytes, undone->after);
        undone.reset();
    }
}

std::uint64_t look_atomically(Address address, unsigned bytes, std::uint64_t value,
                              Address caller) {
    AccessSite& site = runtime.sites.at(caller);
    runtime.idioms.atomic_look = {address, &site, now.thread};
    if (!site.precedes_exchange || !now.tracks_races) {
        return value;
    }
    begin_stale_look(site, address, true);
    return now.thread->stale_look == address ? load_bits(address, bytes) : value;
}

void check_after_atomic_look(const Update& update, Address caller) {
    const AtomicLook look = std::exchange(runtime.idioms.atomic_look, {});
    if (look.address == update.address && look.thread == now.thread && now.tracks_races) {
        check_exchange(update, *look.site, true, caller);
    }
}

void note_used_result() {
    if (const Address caller = runtime.idioms.last_exchanger; caller != 0) {
        runtime.sites.at(caller).has_used_result = true;
    }
    if (const Update& count = runtime.idioms.last_count; count.address != 0) {
        ticket_for(count.address) = count;
    }
}

bool follows_last_ticket(Address address, bool is_write) {
    const Address word = address / 4 * 4;
    const Update& ticket = ticket_for(ticket_for(word).address == word ? word : word / 8 * 8);
    // To take a place in a list is to draw a ticket too, and a thread that then reads the list's
    // length is last only by luck. One that knows it is last has others' results to fence.
    return (is_write || runtime.timeline.has_fences) && address - ticket.address < ticket.bytes &&
           is_of_running_block(ticket.record.time) && is_ordered(ticket.record) &&
           is_latest(ticket);
}

void excuse_host_looks(Address address) {
    const RuntimeLock lock;
    bool any_remain = false;
    for (auto& [caller, look] : runtime.idioms.host_looks) {
        if (look.address == address) {
            look.race.reset();
            look.precedes_atomic = true;
        }
        any_remain |= look.race.has_value();
    }
    runtime.idioms.has_host_looks = any_remain;
}

void submit_host_looks() {
    for (auto& [caller, look] : runtime.idioms.host_looks) {
        if (look.race) {
            submit(*look.race);
            look.race.reset();
        }
    }
    runtime.idioms.has_host_looks = false;
}

}  // namespace strand::sim
