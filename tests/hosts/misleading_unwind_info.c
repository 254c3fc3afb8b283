// Runs assembly loops that keep data in %rbp, one with no unwind table and one with a wrong one
// (x86-64 only). A profiler must check every address that it follows, and keep the sample when
// unwinding fails.
// build: gcc -O2 -g $SRC -o $OUT
// exit: 0
// hot: loop_without_cfi loop_with_wrong_cfi
// not: emulated (its assembly is for x86-64)
#include "burn.h"
#include <sys/mman.h>

#ifndef __x86_64__
#error "the assembly is for x86-64"
#endif

// Both count down while value sits in %rbp, and return value.
typedef void *loop_fn(long count, void *value);
loop_fn loop_without_cfi, loop_with_wrong_cfi;

#define DEFINE_LOOP(name, cfi_start, cfi_end)                                                      \
    __asm__(".pushsection .text\n"                                                                 \
            ".globl " #name "\n"                                                                   \
            ".type " #name ", @function\n" #name ":\n" cfi_start "\n"                              \
            "    push %rbp\n"                                                                      \
            "    mov %rsi, %rbp\n"                                                                 \
            "1:  dec %rdi\n"                                                                       \
            "    jnz 1b\n"                                                                         \
            "    mov %rbp, %rax\n"                                                                 \
            "    pop %rbp\n"                                                                       \
            "    ret\n" cfi_end "\n"                                                               \
            ".size " #name ", . - " #name "\n"                                                     \
            ".popsection")

DEFINE_LOOP(loop_without_cfi, "", "");
DEFINE_LOOP(loop_with_wrong_cfi, ".cfi_startproc; .cfi_def_cfa %rbp, 16; .cfi_offset %rbp, -16",
            ".cfi_endproc");

static void run(loop_fn *loop, void *value)
{
    for (long long end = thread_cpu_ns() + 55000000; thread_cpu_ns() < end;)
        CHECK(loop(1000000, value) == value, "a register changed");
}

int main(void)
{
    void *unreadable = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    void *cycle[2] = {cycle,
                      (char *)loop_with_wrong_cfi + 5}; // looks like a frame that is its own caller
    void *values[] = {(void *)8, (void *)0x5555aaaa5555aaa8, unreadable, cycle};

    CHECK(unreadable != MAP_FAILED, "mmap failed: %m");
    for (int i = 0; i < 4; i++) {
        run(loop_without_cfi, values[i]);
        run(loop_with_wrong_cfi, values[i]);
    }
    return ok();
}
