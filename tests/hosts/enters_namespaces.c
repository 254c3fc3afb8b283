// Its children lock all their memory, change their root folder, or become pid 1 of a new namespace.
// A profiler must not need /proc, its folder or its pid to stay what they were.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: outside
// says: hotline
// not: emulated (qemu has threads of its own)
#include "host.h"
#include <sched.h>
#include <sys/stat.h>

HOT void outside(void) { WORK(); }

static int work_briefly(void)
{
    BURN(0.03);
    join(start_thread(nothing, NULL));
    return 4;
}

static int with_locked_memory(void)
{
    struct rusage usage;

    mlockall(MCL_CURRENT | MCL_FUTURE);
    work_briefly();
    MUST(getrusage(RUSAGE_SELF, &usage));
    CHECK(usage.ru_maxrss < 100000, "%ld KiB are locked", usage.ru_maxrss);
    return 4;
}

static int in_empty_root(void)
{
    MUST(mkdir("empty", 0700));
    if (unshare(CLONE_NEWUSER) == 0)
        MUST(chroot("empty"));
    return work_briefly();
}

static int as_first_process(void)
{
    if (unshare(CLONE_NEWUSER | CLONE_NEWPID) == 0)
        expect_ending(start_child(work_briefly), 4);
    return 4;
}

int main(void)
{
    outside();
    expect_ending(start_child(with_locked_memory), 4);
    expect_ending(start_child(in_empty_root), 4);
    expect_ending(start_child(as_first_process), 4);
    return ok();
}
