/* Steps through awkward code with x86-64's trap flag, and walks the stack at every instruction. The
 * truth is a record of the calls, kept by watching the stack pointer. Prints the tally. */
#include "runtime/unwind/unwind.h"

#include <alloca.h>
#include <dlfcn.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#define APART __attribute__((noinline))

enum { LONGEST_INSTRUCTION = 15, MAX_CALLS = 256 };

static struct hl_unwinder unwinder;
static struct hl_stack stack;
static struct {
    uintptr_t slot, return_address;
} calls[MAX_CALLS];
static unsigned call_count, outer_frames;
static uintptr_t last_pc, last_sp;
static long steps, cut, wrong;
static volatile int sink = 40;

static void follow_calls(uintptr_t pc, uintptr_t sp)
{
    uintptr_t top = *(const uintptr_t *)sp;

    /* Not before the return itself: a function may move its stack pointer anywhere. */
    if (call_count > 0 && pc == calls[call_count - 1].return_address &&
        sp == calls[call_count - 1].slot + 8)
        call_count--;
    else if (sp == last_sp - 8 && top - last_pc - 1 < LONGEST_INSTRUCTION && top != pc) {
        calls[call_count].slot = sp;
        calls[call_count++].return_address = top;
    }
    last_pc = pc;
    last_sp = sp;
}

static bool is_true_stack(void)
{
    for (unsigned i = 1; i < stack.depth && i <= call_count; i++)
        if ((hl_place_address(stack.places[i]) + 1 - calls[call_count - i].return_address) % 4096)
            return false;
    return stack.end != HL_STACK_WHOLE || stack.depth == outer_frames + call_count;
}

static void on_step(int signal_number, siginfo_t *info, void *context)
{
    const greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;

    (void)signal_number;
    (void)info;
    follow_calls(registers[REG_RIP], registers[REG_RSP]);
    hl_unwind(&unwinder, context, &stack);
    if (steps++ == 0)
        outer_frames = stack.depth;
    cut += stack.end != HL_STACK_WHOLE;
    wrong += !is_true_stack();
    if (stack.end != HL_STACK_WHOLE || !is_true_stack())
        fprintf(stderr, "at %#lx: end %d, %u frames for %u\n", stack.places[0], stack.end,
                stack.depth, outer_frames + call_count);
}

/* The flag takes effect after the instruction that follows. */
void run_stepping(void (*piece)(void));
__asm__(".pushsection .text\n"
        "run_stepping: .cfi_startproc\n"
        "    pushfq; .cfi_adjust_cfa_offset 8\n"
        "    pushfq; .cfi_adjust_cfa_offset 8\n"
        "    orq $0x100, (%rsp)\n"
        "    popfq; .cfi_adjust_cfa_offset -8\n"
        "    nop\n"
        "    call *%rdi\n"
        "    popfq; .cfi_adjust_cfa_offset -8\n"
        "    ret\n"
        "    .cfi_endproc\n"
        ".popsection");

APART void touch(void *memory)
{
    __asm__ volatile("" : : "r"(memory) : "memory");
}

static APART void realigns_and_allocates(int a, int b, int c, int d, int e, int f, int on_stack)
{
    _Alignas(64) char aligned[64];

    touch(aligned);
    touch(alloca(a + b + c + d + e + f + on_stack));
}

static APART void realigned_frames(void)
{
    touch(alloca(sink));
    realigns_and_allocates(sink, sink, sink, sink, sink, sink, sink);
    sink = 40;
}

static int ascending(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static void library_calls(void)
{
    int numbers[] = {3, 1, 2, 9, 4};
    struct timespec now;
    char text[64];

    qsort(numbers, 5, sizeof *numbers, ascending);
    snprintf(text, sizeof text, "%g %s", cos(sink), "text");
    clock_gettime(CLOCK_MONOTONIC, &now);
    touch(text);
}

/* As OpenBLAS's kernels are: the old stack pointer is kept in rbx, rbp holds data, and the space
 * that it takes is full of dead frames. */
#define KERNEL(name, open, close)                                                                  \
    void name(long rounds);                                                                        \
    __asm__(".pushsection .text\n" #name ": " open "\n"                                            \
            "    sub $24, %rsp; mov %rbx, (%rsp); mov %rbp, 8(%rsp)\n"                             \
            "    mov %rsp, %rbx; sub $1024, %rsp; and $-256, %rsp\n"                               \
            "    mov %rdi, %rbp\n"                                                                 \
            "1:  movaps %xmm4, 16(%rsp); addpd %xmm3, %xmm4; dec %rbp; jg 1b\n"                    \
            "    mov %rbx, %rsp; mov (%rsp), %rbx; mov 8(%rsp), %rbp; add $24, %rsp\n"             \
            "    ret\n" close "\n.popsection")

KERNEL(kernel_without_table, "", "");
KERNEL(kernel_with_blank_table, ".cfi_startproc", ".cfi_endproc");
KERNEL(kernel_with_wrong_table, ".cfi_startproc; .cfi_def_cfa_offset 4000000", ".cfi_endproc");

static APART void assembly_kernels(void)
{
    touch(alloca(sink));
    kernel_without_table(3);
    kernel_with_blank_table(3);
    kernel_with_wrong_table(3);
    sink = 40;
}

static void (*generated)(void (*callback)(void *));

static void generated_code(void)
{
    generated(touch);
    sink = 40;
}

static void generate(void)
{
    /* push %rbp; mov %rdi, %rbp; call *%rbp; pop %rbp; ret */
    static const unsigned char code[] = {0x55, 0x48, 0x89, 0xfd, 0xff, 0xd5, 0x5d, 0xc3};
    void *page = mmap(NULL, sizeof code, PROT_READ | PROT_WRITE | PROT_EXEC,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    generated = (void (*)(void (*)(void *)))memcpy(page, code, sizeof code);
}

/* The loader, and the start-up code that it runs: _init, _fini and the compiler's own. */
static void plugin_loading(void)
{
    void *plugin = dlopen("./empty.so", RTLD_NOW);

    hl_unwind_unloading();
    dlclose(plugin);
    hl_unwind_unloaded();
}

static void all_pieces(void)
{
    realigned_frames();
    library_calls();
    assembly_kernels();
    generated_code();
    plugin_loading();
}

int main(void)
{
    hl_unwind_start();
    generate();
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_step, .sa_flags = SA_SIGINFO}, NULL);
    run_stepping(all_pieces);
    printf("steps %ld cut %ld wrong %ld\n", steps, cut, wrong);
    return 0;
}
