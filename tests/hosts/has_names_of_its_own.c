// Uses pause, select, daemon, sleep and write for things of its own, as ISO C allows.
// A profiler must link beside those names, and must never call them.
// build: gcc -std=c11 -O2 -g $SRC -o $OUT
// exit: 0
// hot: own_work
// not: static (libc itself defines some of them twice)
#include <stdio.h>
#include <time.h>

int pause = 1, daemon = 2;
static volatile int calls;

#define OWN(name)                                                                                  \
    int name(void) { return ++calls; }

OWN(select)
OWN(sleep)
OWN(write)
OWN(open)
OWN(mmap)
OWN(getpid)
OWN(sysconf)

__attribute__((noinline)) void own_work(void)
{
    while (clock() < CLOCKS_PER_SEC / 10)
        for (volatile int i = 0; i < 100000; i++)
            continue;
}

int main(void)
{
    own_work();
    puts(calls == 0 && select() + sleep() == pause + daemon ? "ok" : "its functions were called");
    return 0;
}
