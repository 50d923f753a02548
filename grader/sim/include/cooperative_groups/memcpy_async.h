/// @file
/// A group's copy from global to shared memory. The members share the work and `wait` is their
/// barrier, so using the data without waiting is found as a race.
#pragma once

#include <cooperative_groups.h>

#include <strand_sim/group_copy.hpp>

namespace cooperative_groups {

template <class Group, class T>
STRAND_SIM_INLINE void memcpy_async(const Group& group, T* to, const T* from, size_t bytes) {
    strand::sim::copy_together(group.thread_rank(), group.size(), to, from, bytes);
}

template <class Group, class T>
STRAND_SIM_INLINE void memcpy_async(const Group& group, T* to, size_t room, const T* from,
                                    size_t count) {
    memcpy_async(group, to, from, min(room, count) * sizeof(T));
}

STRAND_SIM_INLINE void wait(const auto& group, detail::Site site = {}) {
    group.sync(site);
}

template <unsigned Pending, class Group>
STRAND_SIM_INLINE void wait_prior(const Group& group, detail::Site site = {}) {
    group.sync(site);
}

}  // namespace cooperative_groups
