// Installs an alternate signal stack just big enough for its own handler, and later frees it.
// A profiler must not overflow that stack, take it away, or use it after it is gone.
// build: gcc -O2 -g -Wl,-z,now $SRC -o $OUT
// exit: 0
// hot: altstack_installed altstack_removed
#include "burn.h"
#include <signal.h>
#include <sys/mman.h>

static stack_t own;
static volatile sig_atomic_t ran_on_own_stack;

HOT void altstack_installed(void) { BURN(0.2); }
HOT void altstack_removed(void) { BURN(0.2); }

HOT void on_signal(int sig)
{
    char *here = __builtin_frame_address(0), *lowest = own.ss_sp;

    (void)sig;
    ran_on_own_stack = here >= lowest && here < lowest + own.ss_size;
    BURN(0.05);
}

int main(void)
{
    size_t guard = sysconf(_SC_PAGESIZE), size = sysconf(_SC_MINSIGSTKSZ) + 4096;
    char *area = mmap(NULL, guard + size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    stack_t now;

    CHECK(area != MAP_FAILED, "mmap failed: %m");
    MUST(mprotect(area + guard, size, PROT_READ | PROT_WRITE));
    own = (stack_t){.ss_sp = area + guard, .ss_size = size};
    MUST(sigaltstack(&own, NULL));
    MUST(sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_ONSTACK},
                   NULL));

    altstack_installed();
    MUST(raise(SIGALRM));
    CHECK(ran_on_own_stack, "the handler did not run on the stack it was given");

    MUST(sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, &now));
    CHECK(now.ss_sp == own.ss_sp && now.ss_size == own.ss_size, "the alternate stack was replaced");
    MUST(munmap(area, guard + size));
    altstack_removed();
    return ok();
}
