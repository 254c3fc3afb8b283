#include "runtime/arch/aarch64_registers.h"

#include "runtime/auxiliary.h"

#include <signal.h>
#include <stddef.h>
#include <string.h>
#include <sys/auxv.h>
#include <ucontext.h>

#define SAVED(field) offsetof(ucontext_t, uc_mcontext.field)
#define SAVED_FOUR(n) SAVED(regs[n]), SAVED(regs[n + 1]), SAVED(regs[n + 2]), SAVED(regs[n + 3])

enum { DWARF_SP = 31, DWARF_PC = 32, DWARF_VECTOR_GRANULES = 46 };

const unsigned hl_arch_register_count = REGISTER_COUNT;

/* x19 to x28 */
const hl_register_set hl_arch_preserved =
    1 << HL_SP | 1 << HL_FP | (hl_register_set)0x3ff << (X0 + 19);

const uint16_t hl_arch_context_offsets[REGISTER_COUNT] = {
    SAVED(sp),      SAVED(regs[29]), SAVED(pc),       SAVED(fault_address), SAVED(regs[30]),
    SAVED_FOUR(0),  SAVED_FOUR(4),   SAVED_FOUR(8),   SAVED_FOUR(12),       SAVED_FOUR(16),
    SAVED_FOUR(20), SAVED_FOUR(24),  SAVED(regs[28]),
};

const unsigned hl_arch_signal_context_offset = sizeof(siginfo_t);

unsigned hl_arch_register(uint64_t dwarf_number)
{
    if (dwarf_number <= DWARF_SP)
        return hl_aarch64_register(dwarf_number);
    return dwarf_number == DWARF_PC ? HL_PC : HL_NO_REGISTER;
}

/* Frames that hold SVE registers have sizes that depend on this. Only a table of code that has run
 * asks for it, and so the instruction exists; the test is against a table that lies. */
bool hl_arch_constant_register(uint64_t dwarf_number, int64_t *value)
{
    register int64_t granules __asm__("x0");

    if (dwarf_number != DWARF_VECTOR_GRANULES || !(hl_auxiliary.cpu_features & HWCAP_SVE))
        return false;
    __asm__ volatile(".inst 0x04e0e3e0" : "=r"(granules)); /* cntd x0 */
    *value = granules;
    return true;
}

uintptr_t hl_arch_address_mask(void)
{
    /* Bit 55 tells the kernel's half from ours, and fills the place of the code. */
    register uintptr_t mask __asm__("x30") = UINTPTR_MAX >> 9;

    __asm__("hint #7" : "+r"(mask)); /* xpaclri, which older CPUs skip */
    return mask;
}

uintptr_t hl_arch_coroutine_exit(void)
{
    uintptr_t stack[16];
    ucontext_t context = {.uc_stack = {.ss_sp = stack, .ss_size = sizeof stack}};

    makecontext(&context, NULL, 0);
    return context.uc_mcontext.regs[30];
}

bool hl_arch_is_sigreturn(const uint8_t *code)
{
    /* mov x8, #SYS_rt_sigreturn; svc #0 */
    static const uint32_t trampoline[] = {0xd2801168, 0xd4000001};

    return memcmp(code, trampoline, sizeof trampoline) == 0 ||
           memcmp(code - sizeof *trampoline, trampoline, sizeof trampoline) == 0;
}
