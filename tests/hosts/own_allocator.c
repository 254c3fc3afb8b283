// Replaces malloc with an allocator that is not re-entrant, and that masks signals while it works.
// A profiler must never enter it twice, nor need it to take a sample or to change a mask.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: malloc outside_allocator
#include "host.h"
#include <stdatomic.h>

enum { HEADER = 64 };

static _Alignas(HEADER) char heap[64 << 20];
static _Atomic size_t used, calls;
static _Thread_local volatile int inside;
static volatile long rounds;

HOT void *malloc(size_t size)
{
    sigset_t alarm_only, previous;

    if (inside++)
        _exit(2);
    sigemptyset(&alarm_only);
    sigaddset(&alarm_only, SIGALRM);
    pthread_sigmask(SIG_BLOCK, &alarm_only, &previous);
    SPIN(rounds);
    size_t taken = (size / HEADER + 2) * HEADER;
    char *block = heap + atomic_fetch_add(&used, taken);
    *(size_t *)block = size;
    calls++;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    inside--;
    return block + HEADER;
}

// Memory is never reused, so it is still zero.
HOT void *calloc(size_t count, size_t size) { return malloc(count * size + 1); }

void free(void *block) { (void)block; }

void *realloc(void *old, size_t size)
{
    size_t old_size = old ? *(size_t *)((char *)old - HEADER) : 0;
    void *block = malloc(size);
    return old ? memcpy(block, old, old_size < size ? old_size : size) : block;
}

HOT void outside_allocator(void) { WORK(); }

static void *allocate(void *arg)
{
    for (long long end = thread_cpu_ns() + 50000000; thread_cpu_ns() < end;)
        arg = malloc(8);
    return arg;
}

int main(void)
{
    size_t before = calls;
    outside_allocator();
    CHECK(calls == before, "something allocated behind the program's back");

    rounds = 100000;
    pthread_t thread = start_thread(allocate, NULL);
    allocate(NULL);
    join(thread);
    return ok();
}
