// Tracks writes to a page by protecting it and catching SIGSEGV, as garbage collectors do.
// A profiler must pass on every fault, cause none, and not mistake one for the end of the process.
// build: gcc -O2 -g $SRC -o $OUT
// exit: 0
// hot: between_faults inside_fault_handler
#include "burn.h"
#include <signal.h>
#include <sys/mman.h>

enum { ROUNDS = 100 };

static char *page;
static volatile sig_atomic_t faults;

HOT void between_faults(void) { BURN(0.0037); }
HOT void inside_fault_handler(void) { BURN(0.0019); }

static void on_fault(int sig, siginfo_t *info, void *context)
{
    (void)sig, (void)context;
    CHECK(info->si_addr == page, "a fault at %p was not this program's", info->si_addr);
    faults++;
    inside_fault_handler();
    MUST(mprotect(page, 1, PROT_READ | PROT_WRITE));
}

int main(void)
{
    page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(page != MAP_FAILED, "mmap failed: %m");
    MUST(sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO},
                   NULL));
    for (int i = 0; i < ROUNDS; i++) {
        MUST(mprotect(page, 1, PROT_NONE));
        between_faults();
        *(volatile char *)page = 1;
    }
    CHECK(faults == ROUNDS, "handled %d of %d faults", faults, ROUNDS);
    return ok();
}
