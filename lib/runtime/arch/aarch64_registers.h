/* The registers of aarch64 under the numbers of frames.h. */
#ifndef HL_RUNTIME_ARCH_AARCH64_REGISTERS_H
#define HL_RUNTIME_ARCH_AARCH64_REGISTERS_H

#include "runtime/arch/frames.h"

enum { LINK_REGISTER = HL_FAULT + 1, X0, REGISTER_COUNT = X0 + 29 };

/* NUMBER is as in instructions and in DWARF: x0 to x30, and 31 for the stack pointer. */
static inline unsigned hl_aarch64_register(unsigned number)
{
    return number == 31 ? HL_SP : number == 30 ? LINK_REGISTER : number == 29 ? HL_FP : X0 + number;
}

#endif
