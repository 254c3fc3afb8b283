// Computes a little, and then crashes in the way that its argument names, while a second thread
// sleeps. The comments in capitals mark lines that tests expect to be named.
#include "burn.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>

static int *volatile bad_pointer = (int *)0x28;
static volatile int zero, one = 1;
static sigjmp_buf recovery;

static HOT void *stand_by(void *barrier)
{
    pthread_barrier_wait(barrier);
    while (one)
        pause(); // STANDS_BY
    return NULL;
}

static HOT void segv(void)
{
    *bad_pointer = 1; // SEGV
}

static HOT void bus(void)
{
    volatile char *page = mmap(NULL, 4096, PROT_READ, MAP_SHARED, memfd_create("empty", 0), 0);

    zero = (unsigned char)*page; // BUS
}

static HOT void fpe(void)
{
    zero = 1000 / zero; // FPE
}

static HOT void ill(void)
{
    __builtin_trap(); // ILL
}

static HOT void abrt(void)
{
    abort(); // ABRT
}

static HOT void wild_call(void)
{
    ((void (*)(void))bad_pointer)(); // WILD_CALL
    zero = 0;
}

static HOT int recurse(int depth)
{
    volatile char padding[200];

    padding[0] = (char)depth;
    return one ? recurse(depth + 1) + padding[0] : 0; // RECURSES
}

static void overflow(void)
{
    zero = recurse(0);
}

static void *overflow_and_return(void *unused)
{
    overflow();
    return unused;
}

static void overflow_in_thread(void)
{
    pthread_t thread;

    MUST(pthread_create(&thread, NULL, overflow_and_return, NULL));
    pthread_join(thread, NULL);
}

// glibc notices while it holds the heap's lock.
static HOT void corrupt_heap(void)
{
    static char *volatile block;

    block = malloc(5000);
    for (volatile char *byte = block; byte < block + 5100; byte++)
        *byte = 0x55;
    block = malloc(50000); // CORRUPT_HEAP
    free(block);
}

static void jump_back(int signal)
{
    siglongjmp(recovery, signal);
}

static void recover(void)
{
    signal(SIGSEGV, jump_back);
    if (!sigsetjmp(recovery, 1))
        segv();
}

static void say_and_raise(int number)
{
    static const char words[] = "own handler\n";

    if (write(STDOUT_FILENO, words, sizeof words - 1) > 0)
        signal(number, SIG_DFL);
    raise(number);
}

static void own_handler(void)
{
    signal(SIGSEGV, say_and_raise);
    segv();
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*crash)(void);
    } ways[] = {
        {"segv", segv},
        {"bus", bus},
        {"fpe", fpe},
        {"ill", ill},
        {"abrt", abrt},
        {"wild_call", wild_call},
        {"overflow", overflow},
        {"overflow_in_thread", overflow_in_thread},
        {"corrupt_heap", corrupt_heap},
        {"recover", recover},
        {"own_handler", own_handler},
    };
    pthread_barrier_t started;
    pthread_t bystander;

    pthread_barrier_init(&started, NULL, 2);
    MUST(pthread_create(&bystander, NULL, stand_by, &started));
    pthread_barrier_wait(&started);
    BURN(0.05);
    for (size_t i = 0; argc == 2 && i < sizeof ways / sizeof *ways; i++)
        if (strcmp(argv[1], ways[i].name) == 0) {
            ways[i].crash(); // CALLS
            return ok();
        }
    return 2;
}
