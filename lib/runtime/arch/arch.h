/* What differs between CPUs. The Makefile picks the source files whose names start with the CPU's.
 * frames.h has the part that only the unwinder needs.
 * Everything here is signal-safe and leaves errno alone. */
#ifndef HL_RUNTIME_ARCH_H
#define HL_RUNTIME_ARCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <ucontext.h>

/* ELF's EM_* for this CPU. */
extern const uint16_t hl_arch_machine;

/* A raw system call. Returns -errno on failure. */
long hl_arch_syscall(long number, long a, long b, long c, long d, long e, long f);

/* Runs RUN(ARGUMENT) on the stack that ends at STACK_TOP, and comes back. Its unwind table leads
 * back to the caller's stack. */
void hl_arch_call_on_stack(void (*run)(void *), void *argument, void *stack_top);

/* A raw clone whose child runs RUN(ARGUMENT) on the stack that ends at STACK_TOP, and then ends
 * with its result through SYS_exit. The child shares the caller's thread pointer. Returns its id or
 * -errno. */
long hl_arch_clone(unsigned long flags, int (*run)(void *), void *argument, void *stack_top);

uintptr_t hl_arch_context_pc(const ucontext_t *context);
uintptr_t hl_arch_context_sp(const ucontext_t *context);

/* Whether the signal arrived at the return from a system call, or at its restart. */
bool hl_arch_context_in_syscall(const ucontext_t *context);

/* Whether the signal cut a system call short. If so, stores its NUMBER and first ARGUMENTS. Of a
 * call that failed with EINTR the number is lost, and given as -1; on aarch64 so is the first
 * argument. */
bool hl_arch_context_syscall(const ucontext_t *context, long *number, uintptr_t arguments[4]);

/* A hash of the general, floating-point and vector registers, without the PC and the flags. */
uint64_t hl_arch_context_digest(const ucontext_t *context);

/* Stores the CPU's model name, which may be empty, with a NUL. SIZE is at least 64. */
void hl_arch_cpu_model(char *name, size_t size);

#endif
