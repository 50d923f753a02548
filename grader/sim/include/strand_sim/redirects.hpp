/// \file
/// These library functions act differently in device code, or touch memory that must be checked.
/// Renaming them in the assembler also catches the calls that g++ makes up itself.
#pragma once

#define STRAND_SIM_REDIRECT(symbol, stand_in) asm(".set " #symbol ", strand_sim_" #stand_in);
#ifndef STRAND_SIM_UNCHECKED
STRAND_SIM_REDIRECT(memcpy, memmove)
STRAND_SIM_REDIRECT(memmove, memmove)
STRAND_SIM_REDIRECT(memset, memset)
#endif
STRAND_SIM_REDIRECT(printf, printf)
STRAND_SIM_REDIRECT(clock, clock)
STRAND_SIM_REDIRECT(malloc, malloc)
STRAND_SIM_REDIRECT(free, free)
STRAND_SIM_REDIRECT(_Znwm, new)
STRAND_SIM_REDIRECT(_Znam, new)
STRAND_SIM_REDIRECT(_ZdlPv, delete)
STRAND_SIM_REDIRECT(_ZdlPvm, delete)  // The size that it passes as well is not needed.
STRAND_SIM_REDIRECT(_ZdaPv, delete)
STRAND_SIM_REDIRECT(_ZdaPvm, delete)
STRAND_SIM_REDIRECT(__assert_fail, assert_fail)
STRAND_SIM_REDIRECT(__stack_chk_fail, stack_chk_fail)
#undef STRAND_SIM_REDIRECT
