// Uses hotline's API, rightly and wrongly. The argument picks the case.
#include "burn.h"
#include <hotline.h>
#include <pthread.h>

HOT void in_setup(void)
{
    BURN(0.1);
}
HOT void in_step(void)
{
    BURN(0.02);
}
HOT void in_worker(void)
{
    BURN(0.1);
}
HOT void while_paused(void)
{
    BURN(0.1);
}
HOT void while_resumed(void)
{
    BURN(0.1);
}

static void *worker(void *unused)
{
    hotline_region_begin("left open");
    in_worker();
    return unused;
}

static void nest(void)
{
    char name[] = "setup";
    pthread_t thread;

    hotline_region_begin(name);
    in_setup();
    hotline_region_end();
    strcpy(name, "solve");
    hotline_region_begin(name);
    for (int i = 0; i < 10; i++) {
        hotline_region_begin("step");
        in_step();
        hotline_region_end();
    }
    MUST(pthread_create(&thread, NULL, worker, NULL));
    MUST(pthread_join(thread, NULL));
    hotline_region_end();
    hotline_region_begin("nap");
    usleep(100000);
    hotline_region_end();
}

static void misuse(void)
{
    static char name[100000];

    hotline_region_end();
    hotline_resume();
    memset(name, 'x', sizeof name - 1);
    hotline_region_begin(name);
    hotline_region_begin(NULL);
    for (int i = 0; i < 100000; i++)
        hotline_region_begin("deep");
    for (int i = 0; i < 200000; i++)
        hotline_region_end();
    for (int i = 0; i < 1000000; i++) {
        hotline_region_begin("brief");
        hotline_region_end();
    }
    hotline_region_begin("setup");
    in_setup();
}

int main(int argc, char **argv)
{
    const char *which = argc > 1 ? argv[1] : "";

    errno = EDOM;
    if (!strcmp(which, "nest")) {
        nest();
    } else if (!strcmp(which, "misuse")) {
        misuse();
    } else if (!strcmp(which, "dump")) {
        in_setup();
        hotline_dump(); // DUMP
        CHECK(access("pc_hits_0.txt", R_OK) == 0, "the dump left no text");
    } else {
        if (!strcmp(which, "pause"))
            hotline_pause();
        while_paused();
        hotline_resume();
        while_resumed();
    }
    CHECK(errno == EDOM, "errno became %d", errno);
    return ok();
}
