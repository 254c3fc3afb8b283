/* The registers of x86-64 under the numbers of frames.h. */
#ifndef HL_RUNTIME_ARCH_X86_64_REGISTERS_H
#define HL_RUNTIME_ARCH_X86_64_REGISTERS_H

#include "runtime/arch/frames.h"

enum { RSP = HL_SP, RBP = HL_FP, RIP = HL_PC, CR2 = HL_FAULT, RBX, R12, R13, R14, R15 };
enum { RAX = R15 + 1, RCX, RDX, RSI, RDI, R8, R9, R10, R11, REGISTER_COUNT };

#endif
