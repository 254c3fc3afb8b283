// Loads plugins by a relative path that it leaves, from a file that it deletes, and from memory.
// A profiler must name the code of those that are still mapped at exit.
// build: for name in relative deleted in_memory; do gcc -O2 -g -shared -fPIC -DPLUGIN=${name}_plugin $SRC -o $name.so; done && gcc -O2 -g $SRC -o $OUT -ldl
// exit: 0
// hot: relative_plugin deleted_plugin in_memory_plugin
// not: static (it needs the dynamic loader)
// not: emulated (the command cannot be started while the plugins are still mapped)
#include "host.h"

#ifdef PLUGIN
HOT void PLUGIN(void) { WORK(); }
#else
#include <sys/sendfile.h>

static void *load_from_memory(const char *file)
{
    char path[32];
    int in = open(file, O_RDONLY), copy = memfd_create("plugin", 0);

    CHECK(sendfile(copy, in, NULL, 1 << 20) > 0, "sendfile failed: %m");
    MUST(unlink(file));
    snprintf(path, sizeof path, "/proc/self/fd/%d", copy);
    return dlopen(path, RTLD_NOW);
}

int main(void)
{
    void *relative = dlopen("./relative.so", RTLD_NOW), *deleted = dlopen("./deleted.so", RTLD_NOW);
    void *in_memory = load_from_memory("in_memory.so");

    MUST(unlink("deleted.so"));
    MUST(chdir("/"));
    call_plugin(relative, "relative_plugin");
    call_plugin(deleted, "deleted_plugin");
    call_plugin(in_memory, "in_memory_plugin");
    return ok();
}
#endif
