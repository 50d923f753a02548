#include "grader/sim/runtime/access.hpp"

#include "grader/sim/runtime/trials.hpp"

namespace strand::sim {
namespace {

bool may_be_unwritten(const Region& region, const Access& access) {
    bool found = false;
    if (region.written != nullptr) {
        for_each_word(access.address - region.begin, access.bytes,
                      [&](std::size_t word, unsigned mask) {
                          found |= (region.written[word] & mask * 0x11) != mask;
                      });
    }
    return found;
}

void check_read(Region& region, AccessSite& site, const Access& access) {
    const bool is_shared = region.space == Space::shared;
    runtime.counters.kernel_bytes_read += is_shared ? 0 : access.bytes;
    if (may_be_unwritten(region, access)) [[unlikely]] {
        if (is_shared && !std::exchange(region.has_read_hole, true)) {
            runtime.sites.forget_regions();
        }
        check_initialized(region, site, access);
    }
}

void note_write(const Region& region, const Access& access) {
    now.writes += access.strength >= Strength::block_atomic ? 0 : 1;
    if (region.space == Space::shared) {
        return;
    }
    runtime.counters.kernel_bytes_written += access.bytes;
    if (is_in_trial()) {
        note_trial_store(region, access.address, access.bytes);
    }
}

/// Marks written bytes, and looks for races, in each word of an access.
void update_shadow(Region& region, AccessSite& site, const Access& access) {
    Record record{runtime.timeline.time,
                  now.reader.rank,
                  site.number,
                  0,
                  access.is_write,
                  access.strength,
                  0};
    for_each_word(access.address - region.begin, access.bytes,
                  [&](std::size_t word, unsigned mask) {
                      if (access.is_write && region.written != nullptr) {
                          mark_stored(region.written[word], mask);
                      }
                      if (now.tracks_races) {
                          record.bytes = mask;
                          track(region, word, record);
                      }
                  });
    if (!access.is_write && access.strength < Strength::block_atomic) {
        site.last_read = access.address;
        site.last_reader = now.reader;
        if (site.precedes_exchange && now.tracks_races) {
            begin_stale_look(site, access.address, access.strength == Strength::is_volatile);
        }
    }
}

}  // namespace

void check_kernel_access(const Access& access) {
    end_stale_look();
    AccessSite& site = runtime.sites.at(access.caller);
    Region* region = site.region;
    if (region == nullptr || !region->holds(access.address, access.bytes)) [[unlikely]] {
        region = resolve(site, access);
        if (region == nullptr) {
            return;
        }
    }
    if (!access.is_struct && (access.address & (std::min<std::size_t>(access.bytes, 8) - 1)) != 0) {
        report_misaligned(*region, access);
    }
    note_work(access.address);
    if (region->records == nullptr) {
        if (access.is_write) {
            report_read_only(*region);
        }
        return;
    }

    const bool is_shared = region->space == Space::shared;
    const bool is_atomic = access.strength >= Strength::block_atomic;
    if (access.is_write) {
        settle_writes();
    }
    if (!access.is_write || access.also_reads) {
        check_read(*region, site, access);
    }
    if (access.is_write) {
        note_write(*region, access);
    }
    update_shadow(*region, site, access);
    if (access.is_write && access.strength != Strength::plain) {
        release(is_shared);
    }
    if (access.is_struct) {
        count_struct(site, *region, access);
    } else if (!is_atomic) {
        count_access(site, access.address, access.bytes, is_shared, access.is_write);
    }
}

void check_access(const Access& access) {
    if (access.bytes == 0 || !runtime.checks) {
        return;
    }
    if (mode == Mode::host) {
        if (needs_closer_look(access.address, access.is_write)) {
            check_host_access_closely(access);
        }
    } else if (local_memory.holds(access.address)) {
        check_local_access(access);
    } else if (mode == Mode::kernel) {
        check_kernel_access(access);
    }
}

}  // namespace strand::sim
