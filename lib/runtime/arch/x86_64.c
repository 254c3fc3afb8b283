#include "runtime/arch/arch.h"
#include "runtime/arch/digest.h"

#include <cpuid.h>
#include <elf.h>
#include <errno.h>
#include <string.h>

const uint16_t hl_arch_machine = EM_X86_64;

long hl_arch_syscall(long number, long a, long b, long c, long d, long e, long f)
{
    register long r10 __asm__("r10") = d;
    register long r8 __asm__("r8") = e;
    register long r9 __asm__("r9") = f;
    long result;

    __asm__ volatile("syscall"
                     : "=a"(result)
                     : "a"(number), "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return result;
}

__asm__(".pushsection .text\n"
        ".globl hl_arch_call_on_stack\n"
        ".hidden hl_arch_call_on_stack\n"
        ".type hl_arch_call_on_stack, @function\n"
        "hl_arch_call_on_stack:\n"
        "    .cfi_startproc\n"
        "    push %rbp\n"
        "    .cfi_def_cfa_offset 16\n"
        "    .cfi_offset %rbp, -16\n"
        "    mov %rsp, %rbp\n"
        "    .cfi_def_cfa_register %rbp\n"
        "    and $-16, %rdx\n"
        "    mov %rdx, %rsp\n"
        "    mov %rdi, %rax\n"
        "    mov %rsi, %rdi\n"
        "    call *%rax\n"
        "    leave\n"
        "    .cfi_def_cfa %rsp, 8\n"
        "    .cfi_restore %rbp\n"
        "    ret\n"
        "    .cfi_endproc\n"
        ".size hl_arch_call_on_stack, . - hl_arch_call_on_stack\n"
        ".popsection");

/* RUN and ARGUMENT reach the child in r9 and r8, which the kernel copies. */
__asm__(".pushsection .text\n"
        ".globl hl_arch_clone\n"
        ".hidden hl_arch_clone\n"
        ".type hl_arch_clone, @function\n"
        "hl_arch_clone:\n"
        "    .cfi_startproc\n"
        "    mov %rsi, %r9\n"
        "    mov %rdx, %r8\n"
        "    mov %rcx, %rsi\n"
        "    and $-16, %rsi\n"
        "    xor %edx, %edx\n"
        "    xor %r10d, %r10d\n"
        "    mov $56, %eax\n" /* SYS_clone */
        "    syscall\n"
        "    test %rax, %rax\n"
        "    jz 1f\n"
        "    ret\n"
        "1:  .cfi_undefined %rip\n"
        "    xor %ebp, %ebp\n"
        "    mov %r8, %rdi\n"
        "    call *%r9\n"
        "    mov %eax, %edi\n"
        "    mov $60, %eax\n" /* SYS_exit */
        "    syscall\n"
        "    hlt\n"
        "    .cfi_endproc\n"
        ".size hl_arch_clone, . - hl_arch_clone\n"
        ".popsection");

uintptr_t hl_arch_context_pc(const ucontext_t *context)
{
    return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
}

uintptr_t hl_arch_context_sp(const ucontext_t *context)
{
    return (uintptr_t)context->uc_mcontext.gregs[REG_RSP];
}

/* The syscall instruction leaves its return address in rcx, so no code has to be read. */
static bool follows_syscall(const greg_t *registers)
{
    return registers[REG_RCX] == registers[REG_RIP];
}

static bool restarts_syscall(const greg_t *registers)
{
    return registers[REG_RCX] == registers[REG_RIP] + 2;
}

bool hl_arch_context_in_syscall(const ucontext_t *context)
{
    const greg_t *registers = context->uc_mcontext.gregs;
    return follows_syscall(registers) || restarts_syscall(registers);
}

bool hl_arch_context_syscall(const ucontext_t *context, long *number, uintptr_t arguments[4])
{
    const greg_t *registers = context->uc_mcontext.gregs;
    bool restarts = restarts_syscall(registers);

    if (!restarts && !(follows_syscall(registers) && registers[REG_RAX] == -EINTR))
        return false;
    *number = restarts ? registers[REG_RAX] : -1;
    arguments[0] = registers[REG_RDI];
    arguments[1] = registers[REG_RSI];
    arguments[2] = registers[REG_RDX];
    arguments[3] = registers[REG_R10];
    return true;
}

uint64_t hl_arch_context_digest(const ucontext_t *context)
{
    const mcontext_t *machine = &context->uc_mcontext;
    uint64_t digest = hl_digest(0, machine->gregs, REG_RIP * sizeof(greg_t));

    if (!machine->fpregs)
        return digest;
    digest = hl_digest(digest, machine->fpregs->_st, sizeof machine->fpregs->_st);
    return hl_digest(digest, machine->fpregs->_xmm, sizeof machine->fpregs->_xmm);
}

void hl_arch_cpu_model(char *name, size_t size)
{
    const unsigned first_brand_leaf = 0x80000002;
    unsigned words[3][4];

    memset(name, 0, size);
    if ((unsigned)__get_cpuid_max(0x80000000, NULL) < first_brand_leaf + 2)
        return;
    /* Not __get_cpuid, which asks for the limit each time: under a hypervisor each question traps.
     */
    for (unsigned i = 0; i < 3; i++)
        __cpuid(first_brand_leaf + i, words[i][0], words[i][1], words[i][2], words[i][3]);

    const char *start = (const char *)words;
    size_t length = strnlen(start, sizeof words);
    for (; length > 0 && *start == ' '; length--)
        start++;
    while (length > 0 && start[length - 1] == ' ')
        length--;
    memcpy(name, start, length);
}
