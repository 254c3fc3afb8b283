// Loads and unloads two plugins in turn, so that they take the same addresses; neither is left at
// exit. A profiler must let them unload, and credit each sample to the plugin that was mapped at
// the time.
// build: gcc -O2 -g -shared -fPIC -DPLUGIN=plugin_north $SRC -o $OUT.north.so && gcc -O2 -g -shared -fPIC -DPLUGIN=plugin_south $SRC -o $OUT.south.so && gcc -O2 -g $SRC -o $OUT -ldl
// exit: 0
// hot: plugin_north plugin_south
// not: static (it needs the dynamic loader)
#include "burn.h"

#ifdef PLUGIN

HOT void PLUGIN(double seconds) { BURN(seconds); }

#else

#include <dlfcn.h>

static void run_plugin(const char *suffix, const char *name, double seconds)
{
    char path[PATH_MAX];

    own_path(path, suffix);
    void *plugin = dlopen(path, RTLD_NOW);
    CHECK(plugin, "dlopen failed: %s", dlerror());
    void (*run)(double) = (void (*)(double))dlsym(plugin, name);
    CHECK(run, "dlsym failed: %s", dlerror());
    run(seconds);
    MUST(dlclose(plugin));
    CHECK(!dlopen(path, RTLD_NOW | RTLD_NOLOAD), "%s is still loaded after dlclose", name);
}

int main(void)
{
    // Rounds of one length could fall in step with the kernel's tick.
    for (int i = 0; i < 150; i++) {
        run_plugin(".north.so", "plugin_north", 0.003 * drand48());
        run_plugin(".south.so", "plugin_south", 0.003 * drand48());
    }
    return ok();
}

#endif
