#include "symbols/cpu.h"

#include <elf.h>

const struct hl_cpu *hl_cpu_of(unsigned machine)
{
    return machine == EM_X86_64 ? &hl_x86_64 : machine == EM_AARCH64 ? &hl_aarch64 : nullptr;
}
