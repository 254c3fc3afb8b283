// Lowers its soft descriptor limit, fills the table, starts a thread, and exits with the table
// full. A profiler must use none of the allowance, and must still sample the thread and write its
// profile.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: full_table_main full_table_thread
// not: emulated (qemu refuses the clone that gives a second table of descriptors)
#include "burn.h"
#include <fcntl.h>
#include <pthread.h>
#include <sys/resource.h>

enum { LIMIT = 32 };

HOT void full_table_main(void) { BURN(0.2); }

HOT void *full_table_thread(void *arg)
{
    BURN(0.2);
    return arg;
}

int main(void)
{
    struct rlimit limit;
    pthread_t thread;
    int opened = 0;

    MUST(getrlimit(RLIMIT_NOFILE, &limit));
    limit.rlim_cur = LIMIT;
    MUST(setrlimit(RLIMIT_NOFILE, &limit));
    while (open("/dev/null", O_RDONLY) >= 0)
        opened++;
    CHECK(errno == EMFILE, "open failed: %m");
    CHECK(opened == LIMIT - 3, "opened %d files, not %d", opened, LIMIT - 3);

    MUST(pthread_create(&thread, NULL, full_table_thread, NULL));
    MUST(pthread_join(thread, NULL));
    full_table_main();
    CHECK(open("/dev/null", O_RDONLY) == -1, "a descriptor came free");
    return ok();
}
