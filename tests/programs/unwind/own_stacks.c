/* Scenarios in which a thread's stack is walked from its own signal handler. */
#include "scenario.h"

#include "runtime/arch/arch.h"

#include <alloca.h>
#include <setjmp.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <ucontext.h>

enum { STACK_SIZE = 1 << 20 };

static volatile int sink = 100;

static void *new_stack(void)
{
    void *memory =
        mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(memory != MAP_FAILED, "mmap failed: %m");
    return memory;
}

static KNOWN void realigns(int a, int b, int c, int d, int e, int f, int on_stack)
{
    ENTER();
    _Alignas(128) char aligned[128];

    touch(aligned);
    touch(alloca(a + b + c + d + e + f + on_stack));
    sample(HL_STACK_WHOLE);
}

static KNOWN void large_frame(void)
{
    ENTER();
    char buffer[300000];

    touch(buffer);
    realigns(sink, sink, sink, sink, sink, sink, sink);
}

#ifdef __ARM_FEATURE_SVE
#include <arm_sve.h>

/* The size of this frame depends on the CPU's vector length. */
static KNOWN void scalable_frame(void)
{
    ENTER();
    svfloat64_t vector;

    touch(&vector);
    large_frame();
}
#else
#define scalable_frame large_frame
#endif

static KNOWN int compare(const void *a, const void *b)
{
    ENTER();
    scalable_frame();
    return a < b;
}

static KNOWN void mixed_frames(void)
{
    ENTER();
    qsort(alloca(sink), 2, 1, compare);
}

static KNOWN void descend(int levels, enum hl_stack_end end)
{
    ENTER();
    if (levels > 0)
        descend(levels - 1, end);
    else
        sample(end);
}

static void deep(void)
{
    descend(HL_MAX_DEPTH - 20, HL_STACK_WHOLE);
    descend(HL_MAX_DEPTH, HL_STACK_TOO_DEEP);
    CHECK(stack.depth == HL_MAX_DEPTH, "%u frames were kept", stack.depth);
}

static KNOWN void *in_thread(void *stack_size)
{
    ENTER();
    hl_unwinder_adopt(&unwinder, (size_t)stack_size);
    CHECK(!stack_size || unwinder.stack_high, "the bounds are unknown");
    mixed_frames();
    return NULL;
}

static void threads(void)
{
    pthread_attr_t attributes;
    pthread_t thread;

    MUST(pthread_create(&thread, NULL, in_thread, NULL));
    MUST(pthread_join(thread, NULL));
    MUST(pthread_attr_init(&attributes));
    MUST(pthread_attr_setstack(&attributes, new_stack(), STACK_SIZE));
    MUST(pthread_create(&thread, &attributes, in_thread, (void *)STACK_SIZE));
    MUST(pthread_join(thread, NULL));
}

static KNOWN void inner_handler(int signal_number)
{
    ENTER();
    (void)signal_number;
    mixed_frames();
}

/* Where a signal arrives is no call, and so it is kept out of the known section. */
static void outer_handler(int signal_number)
{
    (void)signal_number;
    raise(SIGUSR2);
}

static void handlers(void)
{
    stack_t alternate = {.ss_sp = new_stack(), .ss_size = STACK_SIZE};

    MUST(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = outer_handler}, NULL));
    MUST(sigaction(SIGUSR2,
                   &(struct sigaction){.sa_handler = inner_handler, .sa_flags = SA_ONSTACK}, NULL));
    raise(SIGUSR1);
    MUST(sigaltstack(&alternate, NULL));
    raise(SIGUSR1);
}

static void coroutine(void)
{
    ucontext_t caller, callee;

    MUST(getcontext(&callee));
    callee.uc_stack = (stack_t){.ss_sp = new_stack(), .ss_size = STACK_SIZE};
    callee.uc_link = &caller;
    makecontext(&callee, mixed_frames, 0);
    MUST(swapcontext(&caller, &callee));
}

static void on_other_stack(void *unused)
{
    (void)unused;
    mixed_frames();
}

static KNOWN void switched_stack(void)
{
    ENTER();
    hl_arch_call_on_stack(on_other_stack, NULL, (char *)new_stack() + STACK_SIZE);
}

static void forked(void)
{
    int status;

    mixed_frames();
    pid_t child = fork();
    if (child == 0) {
        coroutine();
        _exit(0);
    }
    CHECK(waitpid(child, &status, 0) == child && status == 0, "the child failed");
}

static void *outlive(void *main_thread)
{
    MUST(pthread_join(*(pthread_t *)main_thread, NULL));
    mixed_frames();
    exit(ok());
}

static void main_ended(void)
{
    static pthread_t main_thread, other;

    main_thread = pthread_self();
    MUST(pthread_create(&other, NULL, outlive, &main_thread));
    pthread_exit(NULL);
}

static void exit_handler(void)
{
    MUST(atexit(mixed_frames));
}

static sigjmp_buf after_fault;

static void on_fault(int signal_number, siginfo_t *info, void *context)
{
    on_sample(signal_number, info, context);
    siglongjmp(after_fault, 1);
}

static KNOWN void call_wildly(void *target)
{
    ENTER();
    if (!sigsetjmp(after_fault, 1))
        ((void (*)(void))target)();
    expect_end(HL_STACK_WHOLE);
    expect_true_calls(&calls);
}

static void wild_calls(void)
{
    MUST(sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO},
                   NULL));
    call_wildly(NULL);
    call_wildly((void *)0x12340);
    call_wildly(new_stack());
}

static HOT __attribute__((section("hotline_wrappers"))) void wrapper(void)
{
    raise(SIGPROF);
    sink++;
}

static void wrappers(void)
{
    raise(SIGPROF);
    unsigned depth = stack.depth;
    wrapper();
    expect_end(HL_STACK_WHOLE);
    CHECK(stack.depth == depth, "%u frames through a wrapper, %u without", stack.depth, depth);
}

static void walk_context(void *context)
{
    hl_unwind(&unwinder, context, &stack);
}

/* The first walk is the deepest: it has to identify the modules. */
static void stack_use(void)
{
    enum { PAINT = 0x5a };
    char *memory = memset(new_stack(), PAINT, STACK_SIZE);
    ucontext_t context;
    size_t unused = 0;

    MUST(getcontext(&context));
    hl_arch_call_on_stack(walk_context, &context, memory + STACK_SIZE);
    expect_end(HL_STACK_WHOLE);
    while (memory[unused] == PAINT)
        unused++;
    CHECK(STACK_SIZE - unused <= HL_UNWIND_STACK_SIZE, "a walk took %zu bytes",
          STACK_SIZE - unused);
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        SCENARIO(mixed_frames), SCENARIO(deep),       SCENARIO(threads),
        SCENARIO(handlers),     SCENARIO(coroutine),  SCENARIO(switched_stack),
        SCENARIO(forked),       SCENARIO(main_ended), SCENARIO(exit_handler),
        SCENARIO(wrappers),     SCENARIO(wild_calls), SCENARIO(stack_use)};

    return run_scenario(argv[argc > 0], scenarios, sizeof scenarios / sizeof *scenarios);
}
