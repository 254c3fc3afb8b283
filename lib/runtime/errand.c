#include "runtime/errand.h"

#include "runtime/os.h"
#include "runtime/sys.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/stat.h>

enum { STACK_SIZE = 128 * 1024, UNSHARE_WHILE_CLOSING = 2, MOST_YIELDS = 1000 };

struct errand {
    long (*run)(void *);
    void *argument;
    long result;
};

static int run_as_thread(void *argument)
{
    struct errand *errand = argument;

    /* The first way copies three descriptors; closing copies of the others would flush them. */
    if (HL_SYS(close_range, 3, ~0U, UNSHARE_WHILE_CLOSING) != 0 &&
        HL_SYS(unshare, CLONE_FILES) == 0)
        for (int fd = 3; fd < 8; fd++)
            HL_SYS(close, fd);
    errand->result = errand->run(errand->argument);
    return 0;
}

/* Then nobody can see what we open, and a thread would only cost two trips through the scheduler.
 */
static bool is_alone_with_spare_descriptors(void)
{
    enum { LINKS_WITH_ONE_THREAD = 3 };
    struct stat threads = {0};
    long first = HL_SYS(openat, AT_FDCWD, "/proc/self/task", O_PATH | O_CLOEXEC);

    if (first < 0)
        return false;
    HL_SYS(fstat, first, &threads);
    long second = threads.st_nlink == LINKS_WITH_ONE_THREAD ? HL_SYS(dup, first) : -1;
    HL_SYS(close, first);
    return second >= 0 && HL_SYS(close, second) == 0;
}

/* Also where no thread can be had: at the process limit, or under an emulator. */
static void run_in_place(void *argument)
{
    struct errand *errand = argument;
    hl_signals pending_before = 0;

    HL_SYS(rt_sigpending, &pending_before, sizeof pending_before);
    errand->result = errand->run(errand->argument);
    hl_signals ours = (HL_SIGNAL(SIGPIPE) | HL_SIGNAL(SIGXFSZ)) & ~pending_before;
    while (HL_SYS(rt_sigtimedwait, &ours, NULL, &(struct timespec){0}, sizeof ours) > 0)
        continue;
}

/* The caller wakes just before the kernel forgets the thread; a lone program must be alone again.
 */
static void await_disappearance(long tid)
{
    long pid = HL_SYS(getpid, 0);

    for (int i = 0; i < MOST_YIELDS && HL_SYS(tgkill, pid, tid, 0) == 0; i++)
        HL_SYS(sched_yield, 0);
}

long hl_errand(long (*run)(void *), void *argument)
{
    struct errand errand = {run, argument, -ENOMEM};
    char *stack = hl_map_memory(STACK_SIZE);

    if (!stack)
        return errand.result;
    hl_signals mask = hl_mask_signals(SIG_SETMASK, HL_ALL_SIGNALS);
    long tid = is_alone_with_spare_descriptors()
                   ? 0
                   : hl_arch_clone(CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND |
                                       CLONE_THREAD | CLONE_SYSVSEM | CLONE_VFORK,
                                   run_as_thread, &errand, stack + STACK_SIZE);
    if (tid > 0)
        await_disappearance(tid);
    else
        hl_arch_call_on_stack(run_in_place, &errand, stack + STACK_SIZE);
    hl_unmap_memory(stack, STACK_SIZE);
    hl_mask_signals(SIG_SETMASK, mask);
    return errand.result;
}
