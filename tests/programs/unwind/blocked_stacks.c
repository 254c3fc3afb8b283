/* Scenarios in which a thread blocks, and another walks its stack by what /proc tells. */
#include "scenario.h"

#include "runtime/arch/arch.h"

#include <alloca.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <sys/wait.h>

static volatile int size = 20000;
static int never_written[2];
static pid_t blocker;
static const struct calls *_Atomic blocker_calls;
static uintptr_t blocked_pc, blocked_sp;
static bool from_helper, may_be_cut;

/* The file ends in the stack pointer and the PC. */
static bool read_position(void)
{
    char path[64], line[256] = "";

    snprintf(path, sizeof path, "/proc/self/task/%d/syscall", blocker);
    int file = open(path, O_RDONLY);
    CHECK(read(file, line, sizeof line - 1) > 0, "cannot read %s: %m", path);
    close(file);
    char *pc = strrchr(line, ' ');
    if (!pc || line[0] == '-')
        return false;
    *pc = '\0';
    blocked_pc = strtoul(pc + 1, NULL, 16);
    blocked_sp = strtoul(strrchr(line, ' '), NULL, 16);
    return true;
}

static int walk(void *result)
{
    hl_unwind_blocked(blocked_pc, blocked_sp, result);
    return 0;
}

static void *watch(void *unused)
{
    static _Alignas(16) char helper_stack[HL_UNWIND_STACK_SIZE];

    (void)unused;
    while (!blocker_calls || !read_position())
        usleep(1000);
    if (from_helper) {
        long helper = hl_arch_clone(CLONE_VM, walk, &stack, helper_stack + sizeof helper_stack);
        CHECK(waitpid(helper, NULL, __WALL) == helper, "the helper failed");
    } else {
        walk(&stack);
    }
    if (!may_be_cut)
        expect_end(HL_STACK_WHOLE);
    expect_true_calls(blocker_calls);
    exit(ok());
}

static void start_watching(void)
{
    pthread_t watcher;

    MUST(pipe(never_written));
    blocker = syscall(SYS_gettid);
    MUST(pthread_create(&watcher, NULL, watch, NULL));
}

#define BLOCK(buffer) (blocker_calls = &calls, size = read(never_written[0], buffer, 1))

/* Leaves frames in the memory that the next call's buffer takes. */
static KNOWN void leave_dead_frames(int levels, void (*innermost)(bool))
{
    ENTER();
    char spacing[200];

    touch(spacing);
    if (levels > 0)
        leave_dead_frames(levels - 1, innermost);
    else
        innermost(false);
}

static KNOWN void with_fixed_frame(bool blocks)
{
    ENTER();
    char buffer[8000];

    if (blocks)
        BLOCK(buffer);
}

static KNOWN void with_allocation(bool blocks)
{
    ENTER();
    char *buffer = alloca(size);

    if (blocks)
        BLOCK(buffer);
    touch(buffer);
}

static KNOWN void fixed_frame(void)
{
    ENTER();
    void (*volatile function)(bool) = with_fixed_frame;

    start_watching();
    leave_dead_frames(5, function);
    function(true);
}

static KNOWN void calls_directly(bool blocks)
{
    ENTER();
    char spacing[500];

    touch(spacing);
    with_allocation(blocks);
}

static KNOWN void allocation(void)
{
    ENTER();
    start_watching();
    leave_dead_frames(5, calls_directly);
    with_allocation(true);
}

/* Nothing tells the true call from the dead ones. */
static KNOWN void allocation_by_pointer(void)
{
    ENTER();
    void (*volatile function)(bool) = with_allocation;

    may_be_cut = true;
    start_watching();
    leave_dead_frames(5, function);
    function(true);
}

static KNOWN void *thread_with_allocation(void *unused)
{
    ENTER();
    char *buffer = alloca(size);

    blocker = syscall(SYS_gettid);
    BLOCK(buffer);
    return unused;
}

static void allocation_in_thread(void)
{
    pthread_t thread;

    MUST(pipe(never_written));
    MUST(pthread_create(&thread, NULL, thread_with_allocation, NULL));
    watch(NULL);
}

static KNOWN void in_poll(void)
{
    ENTER();
    start_watching();
    blocker_calls = &calls;
    poll(NULL, 0, -1);
}

static KNOWN void in_futex(void)
{
    ENTER();
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

    start_watching();
    pthread_mutex_lock(&mutex);
    blocker_calls = &calls;
    pthread_mutex_lock(&mutex);
}

static void seen_by_helper(void)
{
    from_helper = true;
    allocation();
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        SCENARIO(fixed_frame),          SCENARIO(allocation), SCENARIO(allocation_by_pointer),
        SCENARIO(allocation_in_thread), SCENARIO(in_poll),    SCENARIO(in_futex),
        SCENARIO(seen_by_helper)};

    return run_scenario(argv[argc > 0], scenarios, sizeof scenarios / sizeof *scenarios);
}
