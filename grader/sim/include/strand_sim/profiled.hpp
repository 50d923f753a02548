/// \file
/// For a profiled program. What is one instruction on a GPU and many here stays a call, which the
/// profiler's compiler can count as one.
#pragma once

#define STRAND_SIM_WHOLE(name) [[gnu::noinline]] decltype(name) name;
#define STRAND_SIM_WIDTHS(name) STRAND_SIM_WHOLE(__v##name##2) STRAND_SIM_WHOLE(__v##name##4)
#define STRAND_SIM_SIGNS(name) STRAND_SIM_WIDTHS(name##s) STRAND_SIM_WIDTHS(name##u)
#define STRAND_SIM_TESTS(kind)  \
    STRAND_SIM_WIDTHS(kind##eq) \
    STRAND_SIM_WIDTHS(kind##ne) \
    STRAND_SIM_SIGNS(kind##ge)  \
    STRAND_SIM_SIGNS(kind##gt) STRAND_SIM_SIGNS(kind##le) STRAND_SIM_SIGNS(kind##lt)
#define STRAND_SIM_PICKS(type)        \
    STRAND_SIM_WHOLE(__vimax3_##type) \
    STRAND_SIM_WHOLE(__vimin3_##type) \
    STRAND_SIM_WHOLE(__viaddmax_##type) STRAND_SIM_WHOLE(__viaddmin_##type)

STRAND_SIM_WIDTHS(add)
STRAND_SIM_WIDTHS(sub)
STRAND_SIM_WIDTHS(addss)
STRAND_SIM_WIDTHS(subss)
STRAND_SIM_WIDTHS(addus)
STRAND_SIM_WIDTHS(subus)
STRAND_SIM_SIGNS(avg)
STRAND_SIM_SIGNS(absdiff)
STRAND_SIM_SIGNS(sad)
STRAND_SIM_SIGNS(max)
STRAND_SIM_SIGNS(min)
STRAND_SIM_TESTS(cmp)
STRAND_SIM_TESTS(set)
STRAND_SIM_PICKS(s16x2)
STRAND_SIM_PICKS(u16x2)
STRAND_SIM_PICKS(s16x2_relu)
STRAND_SIM_PICKS(s32_relu)
STRAND_SIM_WHOLE(__brev)
STRAND_SIM_WHOLE(__brevll)
STRAND_SIM_WHOLE(__byte_perm)
STRAND_SIM_WHOLE(__fns)
STRAND_SIM_WHOLE(__funnelshift_l)
STRAND_SIM_WHOLE(__funnelshift_lc)
STRAND_SIM_WHOLE(__funnelshift_r)
STRAND_SIM_WHOLE(__funnelshift_rc)
STRAND_SIM_WHOLE(__mul24)
STRAND_SIM_WHOLE(__mulhi)
STRAND_SIM_WHOLE(__umulhi)

#undef STRAND_SIM_PICKS
#undef STRAND_SIM_TESTS
#undef STRAND_SIM_SIGNS
#undef STRAND_SIM_WIDTHS
#undef STRAND_SIM_WHOLE
