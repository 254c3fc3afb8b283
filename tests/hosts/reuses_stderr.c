// Its children close stderr, open a data file that takes its number, and then crash or exit.
// A profiler must write nothing into that file.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: before_crash before_exit
// not: emulated (qemu reports the crash on descriptor 2)
#include "host.h"
#include <sys/stat.h>

static void open_data_as_stderr(void)
{
    MUST(close(STDERR_FILENO));
    CHECK(open("data", O_WRONLY | O_CREAT | O_APPEND, 0600) == STDERR_FILENO, "open failed: %m");
}

HOT int before_crash(void)
{
    open_data_as_stderr();
    WORK();
    abort();
}

HOT int before_exit(void)
{
    open_data_as_stderr();
    WORK();
    return 0;
}

// Not being able to save is worth a message.
static int without_room(void)
{
    open_data_as_stderr();
    set_limit(RLIMIT_FSIZE, 300);
    BURN(0.02);
    return 0;
}

int main(void)
{
    struct stat data;

    set_limit(RLIMIT_CORE, 0);
    expect_ending(start_child(before_crash), -SIGABRT);
    expect_ending(start_child(before_exit), 0);
    expect_ending(start_child(without_room), 0);
    MUST(stat("data", &data));
    CHECK(data.st_size == 0, "%ld bytes were written to the data file", (long)data.st_size);
    return ok();
}
