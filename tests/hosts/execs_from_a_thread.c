// Replaces itself from a second thread, twice, through execvp and fexecve, while main is at work.
// A profiler must keep all three images' profiles, although they share one pid.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: first_image second_image third_image
// not: emulated (exec leaves the emulator)
#include "host.h"

static char self[PATH_MAX];

HOT void first_image(void) { WORK(); }
HOT void second_image(void) { WORK(); }
HOT void third_image(void) { WORK(); }

static void *replace(void *by_descriptor)
{
    if (by_descriptor)
        fexecve(open(self, O_RDONLY), (char *[]){self, "2", "3", NULL}, environ);
    else
        execvp(self, (char *[]){self, "2", NULL});
    CHECK(0, "exec failed: %m");
}

int main(int argc, char **argv)
{
    void (*const work[])(void) = {first_image, second_image, third_image};

    own_path(self, "");
    work[argc - 1]();
    if (argc == 3)
        return ok();
    start_thread(replace, argv[1]);
    for (;;) {
        SPIN(100000);
        usleep(1000);
    }
}
