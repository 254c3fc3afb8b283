// Loads a plugin with RTLD_DEEPBIND, so that its calls go straight to libc; it starts a thread.
// A profiler must cope with a thread that it never saw start, even if that thread exits.
// build: gcc -O2 -g -pthread -shared -fPIC -DLIBRARY $SRC -o $OUT.so && gcc -O2 -g -pthread $SRC -o $OUT -ldl -rdynamic
// exit: 0
// hot: before_plugin
// not: static (it needs the dynamic loader)
#include "host.h"

#ifdef LIBRARY
static void *unseen_thread(void *callback)
{
    ((void (*)(void))callback)();
    exit(ok());
}

void in_plugin(void)
{
    join(start_thread(unseen_thread, dlsym(dlopen(NULL, RTLD_NOW), "called_back")));
}
#else
HOT void before_plugin(void) { WORK(); }

static int leave(void) { return 3; }

void called_back(void)
{
    mask_all(SIG_BLOCK);
    handle(SIGPROF, SIG_IGN, 0);
    usleep(1000);
    BURN(0.02);
    join(start_thread(nothing, NULL));
    expect_ending(start_child(leave), 3);
}

int main(void)
{
    char path[PATH_MAX];

    own_path(path, ".so");
    before_plugin();
    call_plugin(dlopen(path, RTLD_NOW | RTLD_DEEPBIND), "in_plugin");
    return 1;
}
#endif
