// Gives threads stacks of its own, and takes each away as soon as the thread is joined.
// A profiler must keep no pointer into a thread's stack or thread-local storage.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: on_own_stack
#include "host.h"

enum { STACK_SIZE = 1 << 18 };

HOT void *on_own_stack(void *arg)
{
    BURN(0.006);
    pthread_exit(arg);
}

int main(void)
{
    for (int i = 0; i < 20; i++) {
        void *stack = map_pages(STACK_SIZE, PROT_READ | PROT_WRITE);
        pthread_attr_t attributes;
        pthread_t thread;

        MUST(pthread_attr_init(&attributes));
        MUST(pthread_attr_setstack(&attributes, stack, STACK_SIZE));
        MUST(pthread_create(&thread, &attributes, on_own_stack, stack));
        CHECK(join(thread) == stack, "the thread's result was lost");
        MUST(mprotect(stack, STACK_SIZE, PROT_NONE));
    }
    return ok();
}
