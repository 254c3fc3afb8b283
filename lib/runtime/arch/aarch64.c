#include "runtime/arch/arch.h"

#include "runtime/arch/digest.h"
#include "runtime/auxiliary.h"
#include "runtime/unwind/unwind.h"

#include <elf.h>
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/auxv.h>

enum { INSTRUCTION_SIZE = 4, SVC_0 = (int)0xd4000001 };

const uint16_t hl_arch_machine = EM_AARCH64;

long hl_arch_syscall(long number, long a, long b, long c, long d, long e, long f)
{
    register long x0 __asm__("x0") = a;
    register long x1 __asm__("x1") = b;
    register long x2 __asm__("x2") = c;
    register long x3 __asm__("x3") = d;
    register long x4 __asm__("x4") = e;
    register long x5 __asm__("x5") = f;
    register long x8 __asm__("x8") = number;

    __asm__ volatile("svc #0"
                     : "+r"(x0)
                     : "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5), "r"(x8)
                     : "memory");
    return x0;
}

/* `hint #34` is a landing pad for branch target identification, under a name that old assemblers
 * know. */
__asm__(".pushsection .text\n"
        ".globl hl_arch_call_on_stack\n"
        ".hidden hl_arch_call_on_stack\n"
        ".type hl_arch_call_on_stack, %function\n"
        ".balign 4\n"
        "hl_arch_call_on_stack:\n"
        "    .cfi_startproc\n"
        "    hint #34\n"
        "    stp x29, x30, [sp, #-16]!\n"
        "    .cfi_def_cfa_offset 16\n"
        "    .cfi_offset x29, -16\n"
        "    .cfi_offset x30, -8\n"
        "    mov x29, sp\n"
        "    .cfi_def_cfa_register x29\n"
        "    and sp, x2, #-16\n"
        "    mov x2, x0\n"
        "    mov x0, x1\n"
        "    blr x2\n"
        "    mov sp, x29\n"
        "    ldp x29, x30, [sp], #16\n"
        "    .cfi_def_cfa sp, 0\n"
        "    .cfi_restore x29\n"
        "    .cfi_restore x30\n"
        "    ret\n"
        "    .cfi_endproc\n"
        ".size hl_arch_call_on_stack, . - hl_arch_call_on_stack\n"
        ".popsection");

/* RUN and ARGUMENT reach the child in x9 and x10, which the kernel copies. */
__asm__(".pushsection .text\n"
        ".globl hl_arch_clone\n"
        ".hidden hl_arch_clone\n"
        ".type hl_arch_clone, %function\n"
        ".balign 4\n"
        "hl_arch_clone:\n"
        "    .cfi_startproc\n"
        "    hint #34\n"
        "    mov x9, x1\n"
        "    mov x10, x2\n"
        "    and x1, x3, #-16\n"
        "    mov x2, #0\n"
        "    mov x3, #0\n"
        "    mov x4, #0\n"
        "    mov x8, #220\n" /* SYS_clone */
        "    svc #0\n"
        "    cbz x0, 1f\n"
        "    ret\n"
        "1:  .cfi_undefined x30\n"
        "    mov x29, #0\n"
        "    mov x0, x10\n"
        "    blr x9\n"
        "    mov x8, #93\n" /* SYS_exit */
        "    svc #0\n"
        "    brk #0\n"
        "    .cfi_endproc\n"
        ".size hl_arch_clone, . - hl_arch_clone\n"
        ".popsection");

uintptr_t hl_arch_context_pc(const ucontext_t *context)
{
    return context->uc_mcontext.pc;
}

uintptr_t hl_arch_context_sp(const ucontext_t *context)
{
    return context->uc_mcontext.sp;
}

/* A system call leaves no mark in the registers. The read is checked, as code may be execute-only.
 */
static bool is_syscall(uintptr_t address)
{
    int32_t instruction;
    return hl_read_checked(&instruction, address, sizeof instruction) && instruction == SVC_0;
}

bool hl_arch_context_in_syscall(const ucontext_t *context)
{
    uintptr_t pc = context->uc_mcontext.pc;
    return is_syscall(pc - INSTRUCTION_SIZE) || is_syscall(pc);
}

bool hl_arch_context_syscall(const ucontext_t *context, long *number, uintptr_t arguments[4])
{
    const mcontext_t *machine = &context->uc_mcontext;
    bool restarts = is_syscall(machine->pc);

    if (!restarts &&
        !((long)machine->regs[0] == -EINTR && is_syscall(machine->pc - INSTRUCTION_SIZE)))
        return false;
    *number = restarts ? (long)machine->regs[8] : -1;
    for (int i = 0; i < 4; i++)
        arguments[i] = machine->regs[i];
    return true;
}

uint64_t hl_arch_context_digest(const ucontext_t *context)
{
    const mcontext_t *machine = &context->uc_mcontext;
    /* The kernel always writes this record first. It has the low 128 bits of SVE's registers too.
     */
    const struct fpsimd_context *vectors = (const void *)machine->__reserved;
    uint64_t digest = hl_digest(machine->sp, machine->regs, sizeof machine->regs);

    return hl_digest(digest, vectors->vregs, sizeof vectors->vregs);
}

void hl_arch_cpu_model(char *name, size_t size)
{
    static const struct {
        uint8_t implementer;
        uint16_t part;
        char name[24];
    } models[] = {
        {0x41, 0xd08, "Arm Cortex-A72"},  {0x41, 0xd0c, "Arm Neoverse N1"},
        {0x41, 0xd40, "Arm Neoverse V1"}, {0x41, 0xd49, "Arm Neoverse N2"},
        {0x41, 0xd4f, "Arm Neoverse V2"}, {0x43, 0x0af, "Marvell ThunderX2"},
        {0x46, 0x001, "Fujitsu A64FX"},   {0x48, 0xd01, "HiSilicon Kunpeng 920"},
    };
    uint64_t id;

    memset(name, 0, size);
    if (!(hl_auxiliary.cpu_features & HWCAP_CPUID))
        return;
    __asm__ volatile("mrs %0, midr_el1" : "=r"(id)); /* the kernel answers for it */
    for (size_t i = 0; i < sizeof models / sizeof *models; i++)
        if (models[i].implementer == (id >> 24 & 0xff) && models[i].part == (id >> 4 & 0xfff))
            memcpy(name, models[i].name, sizeof models[i].name);
}
