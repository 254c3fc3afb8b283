#include "runtime/arch/x86_64_registers.h"

#include <stddef.h>
#include <string.h>
#include <ucontext.h>

#define SAVED(name) [name] = offsetof(ucontext_t, uc_mcontext.gregs[REG_##name])

const unsigned hl_arch_register_count = REGISTER_COUNT;

const hl_register_set hl_arch_preserved =
    1 << RSP | 1 << RBP | 1 << RBX | 1 << R12 | 1 << R13 | 1 << R14 | 1 << R15;

const uint16_t hl_arch_context_offsets[] = {
    SAVED(RSP), SAVED(RBP), SAVED(RIP), SAVED(CR2), SAVED(RBX), SAVED(R12),
    SAVED(R13), SAVED(R14), SAVED(R15), SAVED(RAX), SAVED(RCX), SAVED(RDX),
    SAVED(RSI), SAVED(RDI), SAVED(R8),  SAVED(R9),  SAVED(R10), SAVED(R11),
};

const unsigned hl_arch_signal_context_offset = 0;

unsigned hl_arch_register(uint64_t dwarf_number)
{
    static const uint8_t numbers[] = {RAX, RDX, RCX, RBX, RSI, RDI, RBP, RSP, R8,
                                      R9,  R10, R11, R12, R13, R14, R15, RIP};

    return dwarf_number < sizeof numbers ? numbers[dwarf_number] : HL_NO_REGISTER;
}

bool hl_arch_constant_register(uint64_t dwarf_number, int64_t *value)
{
    (void)dwarf_number;
    (void)value;
    return false;
}

uintptr_t hl_arch_address_mask(void)
{
    return UINTPTR_MAX;
}

uintptr_t hl_arch_coroutine_exit(void)
{
    uintptr_t stack[16];
    ucontext_t context = {.uc_stack = {.ss_sp = stack, .ss_size = sizeof stack}};

    makecontext(&context, NULL, 0);
    return *(const uintptr_t *)context.uc_mcontext.gregs[REG_RSP];
}

bool hl_arch_is_sigreturn(const uint8_t *code)
{
    /* mov $SYS_rt_sigreturn, %rax; syscall */
    static const uint8_t trampoline[] = {0x48, 0xc7, 0xc0, 15, 0, 0, 0, 0x0f, 0x05};
    const size_t first_size = 7;

    return memcmp(code, trampoline, sizeof trampoline) == 0 ||
           memcmp(code - first_size, trampoline, sizeof trampoline) == 0;
}
