// Switches rapidly between coroutines whose stacks are small mappings between guard pages.
// A profiler must cope with a stack pointer outside the thread's stack, and with half-done
// switches.
// build: gcc -O2 -g $SRC -o $OUT
// exit: 0
// hot: producer_step consumer_step
#include "burn.h"
#include <sys/mman.h>
#include <ucontext.h>

enum { STACK_SIZE = 16384 };

static ucontext_t main_context, producer_context, consumer_context;
static long produced, consumed;

HOT void producer_step(void) { SPIN(2000); }
HOT void consumer_step(void) { SPIN(2000); }

static void producer(void)
{
    long long end = thread_cpu_ns() + 600000000;

    while (produced % 256 != 0 || thread_cpu_ns() < end) {
        producer_step();
        produced++;
        MUST(swapcontext(&producer_context, &consumer_context));
    }
}

static void consumer(void)
{
    for (;;) {
        consumer_step();
        consumed++;
        MUST(swapcontext(&consumer_context, &producer_context));
    }
}

static void create(ucontext_t *context, void (*body)(void))
{
    MUST(getcontext(context));
    size_t guard = sysconf(_SC_PAGESIZE);
    char *area = mmap(NULL, STACK_SIZE + 2 * guard, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(area != MAP_FAILED, "mmap failed: %m");
    MUST(mprotect(area + guard, STACK_SIZE, PROT_READ | PROT_WRITE));
    context->uc_stack = (stack_t){.ss_sp = area + guard, .ss_size = STACK_SIZE};
    context->uc_link = &main_context;
    makecontext(context, body, 0);
}

int main(void)
{
    create(&producer_context, producer);
    create(&consumer_context, consumer);
    MUST(swapcontext(&main_context, &producer_context));
    CHECK(produced > 0 && produced == consumed, "produced %ld and consumed %ld", produced,
          consumed);
    return ok();
}
