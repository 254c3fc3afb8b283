// A plugin's constructor starts a thread and waits for it, while dlopen holds the loader's lock.
// A profiler deadlocks here if starting or ending a thread needs that lock.
// build: gcc -O2 -g -pthread -shared -fPIC -DLIBRARY $SRC -o $OUT.so && gcc -O2 -g -pthread $SRC -o $OUT -ldl
// exit: 0
// hot: plugin_thread
// not: static (it needs the dynamic loader)
#include "host.h"

#ifdef LIBRARY
HOT void *plugin_thread(void *arg)
{
    mask_all(SIG_BLOCK);
    handle(SIGPIPE, SIG_IGN, 0);
    usleep(1000);
    WORK();
    return arg;
}

__attribute__((constructor)) static void start(void) { join(start_thread(plugin_thread, NULL)); }
#else
int main(void)
{
    char path[PATH_MAX];

    own_path(path, ".so");
    CHECK(dlopen(path, RTLD_NOW), "dlopen failed: %s", dlerror());
    return ok();
}
#endif
