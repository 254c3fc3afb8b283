// Forks workers from a large process, once from a second thread, and reaps children until none is
// left. A profiler must sample each child separately, keep the parent's profile, and add no child
// of its own.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: parent_work first_child_work second_child_work
#include "burn.h"
#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>

HOT void parent_work(void) { BURN(0.09); }
HOT void first_child_work(void) { BURN(0.18); }
HOT void second_child_work(void) { BURN(0.18); }

static void run_in_child(void (*work)(void))
{
    int status;
    pid_t child = fork();

    CHECK(child >= 0, "fork failed: %m");
    if (child == 0) {
        work();
        exit(7);
    }
    pid_t reaped = wait(&status);
    CHECK(reaped == child, "wait returned %d, not %d", reaped, child);
    CHECK(WIFEXITED(status) && WEXITSTATUS(status) == 7, "the child ended with wait status %#x",
          status);
}

static void *fork_from_thread(void *arg)
{
    run_in_child(second_child_work);
    return arg;
}

int main(void)
{
    pthread_t thread;
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE;

    // Resident memory makes each fork slow.
    CHECK(mmap(NULL, 64 << 20, PROT_READ | PROT_WRITE, flags, -1, 0) != MAP_FAILED,
          "mmap failed: %m");
    parent_work();
    run_in_child(first_child_work);
    MUST(pthread_create(&thread, NULL, fork_from_thread, NULL));
    MUST(pthread_join(thread, NULL));
    parent_work();
    CHECK(waitpid(-1, NULL, WNOHANG) == -1 && errno == ECHILD, "there is an unknown child");
    return ok();
}
