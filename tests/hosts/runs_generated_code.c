// Spends time in, and calls back from, execute-only code that it generated (x86-64 only).
// A profiler must survive addresses with no file, symbol, unwind table or readable instructions.
// build: gcc -O2 -g $SRC -o $OUT
// exit: 0
// hot: called_from_generated_code
// not: emulated (its machine code is for x86-64)
#include "burn.h"
#include <sys/mman.h>

#ifndef __x86_64__
#error "the generated code is for x86-64"
#endif

typedef int generated_fn(long count, int (*callback)(void));

static const unsigned char machine_code[] = {
    0x55,             // push %rbp
    0x48, 0x89, 0xfd, // mov  %rdi, %rbp
    0x48, 0xff, 0xcd, // 1: dec %rbp
    0x75, 0xfb,       // jnz  1b
    0xff, 0xd6,       // call *%rsi
    0x5d,             // pop  %rbp
    0xc3,             // ret
};

HOT int called_from_generated_code(void)
{
    BURN(0.0073);
    return 42;
}

int main(void)
{
    for (int i = 0; i < 40; i++) {
        void *code = mmap(NULL, sizeof machine_code, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        CHECK(code != MAP_FAILED, "mmap failed: %m");
        memcpy(code, machine_code, sizeof machine_code);
        MUST(mprotect(code, sizeof machine_code, PROT_EXEC));
        int result = ((generated_fn *)code)(10000000, called_from_generated_code);
        CHECK(result == 42, "the generated code returned %d", result);
        MUST(munmap(code, sizeof machine_code));
    }
    return ok();
}
