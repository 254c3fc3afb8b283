// Its children overflow their stack, jump to nowhere, and abort inside free with the heap locked.
// A profiler must leave each one's text, and let it die of its own signal.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: before_overflow before_wild_jump before_double_free
// says: SIGSEGV
#include "host.h"

static volatile int forever = 1;

HOT int descend(void)
{
    volatile char frame[256] = {0};
    return forever ? descend() + frame[0] : 0;
}

HOT int before_overflow(void)
{
    WORK();
    set_limit(RLIMIT_STACK, 1 << 20);
    return descend();
}

HOT int before_wild_jump(void)
{
    int (*volatile nowhere)(void) = NULL;
    WORK();
    return nowhere() + 1;
}

HOT int before_double_free(void)
{
    join(start_thread(nothing, NULL)); // from now on, malloc takes its lock
    void *volatile block = malloc(5000), *volatile neighbour = malloc(5000);
    WORK();
    free(block);
    free(block);
    return !neighbour;
}

int main(void)
{
    set_limit(RLIMIT_CORE, 0);
    expect_ending(start_child(before_overflow), -SIGSEGV);
    expect_ending(start_child(before_wild_jump), -SIGSEGV);
    expect_ending(start_child(before_double_free), -SIGABRT);
    return ok();
}
