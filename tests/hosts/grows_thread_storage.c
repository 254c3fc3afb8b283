// Loads hundreds of plugins with thread-local data, and takes every free pthread key.
// A profiler must need no key, and no lazy thread-local storage, once the program runs.
// build: gcc -O2 -g -shared -fPIC -DLIBRARY $SRC -o $OUT.so && gcc -O2 -g -pthread $SRC -o $OUT -ldl
// exit: 0
// hot: in_last_plugin
// not: static (it needs the dynamic loader)
#include "host.h"

#ifdef LIBRARY
_Thread_local volatile char storage[4096];

void touch(void) { storage[0]++; }
HOT void in_last_plugin(void) { WORK(); }
#else
#include <sys/sendfile.h>

static void *load_copies(void *path)
{
    void *plugin = NULL;
    char name[32];

    for (int i = 0; i < 300; i++) {
        snprintf(name, sizeof name, "./%d.so", i);
        int in = open(path, O_RDONLY), out = open(name, O_WRONLY | O_CREAT, 0700);
        CHECK(sendfile(out, in, NULL, 1 << 20) > 0, "sendfile failed: %m");
        MUST(close(in));
        MUST(close(out));
        call_plugin(plugin = dlopen(name, RTLD_LAZY), "touch");
    }
    call_plugin(plugin, "in_last_plugin");
    return NULL;
}

int main(void)
{
    char path[PATH_MAX];
    pthread_key_t key;

    while (pthread_key_create(&key, NULL) == 0)
        continue;
    own_path(path, ".so");
    join(start_thread(load_copies, path));
    return ok();
}
#endif
