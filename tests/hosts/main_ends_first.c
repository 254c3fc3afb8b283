// The main thread leaves through pthread_exit; another loads a plugin, works and ends the process.
// A profiler must not rely on /proc/self or on the first thread.
// build: gcc -O2 -g -pthread -shared -fPIC -DLIBRARY $SRC -o $OUT.so && gcc -O2 -g -pthread $SRC -o $OUT -ldl
// exit: 0
// hot: before_leaving left_behind in_late_plugin
// not: static (it needs the dynamic loader)
#include "host.h"

#ifdef LIBRARY
HOT void in_late_plugin(void) { WORK(); }
#else
static pthread_t main_thread;

HOT void before_leaving(void) { WORK(); }

HOT void *left_behind(void *plugin_path)
{
    join(main_thread);
    WORK();
    call_plugin(dlopen(plugin_path, RTLD_NOW), "in_late_plugin");
    ok();
    return NULL;
}

int main(void)
{
    static char path[PATH_MAX];

    own_path(path, ".so");
    before_leaving();
    main_thread = pthread_self();
    start_thread(left_behind, path);
    pthread_exit(NULL);
}
#endif
