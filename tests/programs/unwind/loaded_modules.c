/* Scenarios with stacks through builds of plugin.c, which lie in the current folder. */
#include "scenario.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/sendfile.h>

static char folder[PATH_MAX];

static void *load(const char *path)
{
    void *plugin = dlopen(path, RTLD_NOW);
    CHECK(plugin, "dlopen failed: %s", dlerror());
    return plugin;
}

static void unload(void *plugin)
{
    hl_unwind_unloading();
    MUST(dlclose(plugin));
    hl_unwind_unloaded();
}

static KNOWN void callback(void)
{
    ENTER();
    sample(HL_STACK_WHOLE);
}

static void expect_path(const struct hl_module_record *module, const char *name)
{
    size_t size = strlen(folder);
    CHECK(strncmp(module->path, folder, size) == 0 &&
              strcmp(strrchr(module->path, '/') + 1, name) == 0,
          "%s is given as %s", name, module->path);
}

/* Returns the module that the plugin's frame was found in. */
static KNOWN const struct hl_module_record *sample_through(void *plugin, const char *name)
{
    ENTER();
    void (*call_back)(void (*)(void)) = (void (*)(void (*)(void)))dlsym(plugin, "call_back");
    struct link_map *map;
    unsigned frame = 0;

    call_back(callback);
    while (!in_program(stack.places[frame]))
        frame++;
    hl_place place = stack.places[frame + 2];
    MUST(dlinfo(plugin, RTLD_DI_LINKMAP, &map));
    CHECK(hl_unwind_function_start(map->l_addr + hl_place_address(place)) == (uintptr_t)call_back,
          "%#lx is not in the plugin's function", place);
    expect_path(hl_module_record(hl_place_module(place)), name);
    return hl_module_record(hl_place_module(place));
}

static void take_turns(const char *first, const char *second)
{
    unsigned numbers[4];

    for (int i = 0; i < 4; i++) {
        const char *path = i % 2 ? second : first;
        void *plugin = load(path);
        numbers[i] = sample_through(plugin, path + 2)->number;
        unload(plugin);
    }
    CHECK(numbers[0] != numbers[1], "two files share a number");
    CHECK(numbers[0] == numbers[2] && numbers[1] == numbers[3], "a file changed its number");
}

static void one_address(void)
{
    take_turns("./small.so", "./large.so");
    take_turns("./small_no_id.so", "./large_no_id.so");
}

static void identity(void)
{
    const struct hl_module_record *module = sample_through(load("./small.so"), "small.so");
    CHECK(module->build_id_size == 4 && memcmp(module->build_id, "\x0a\x0b\x0c\x0d", 4) == 0,
          "wrong build id");

    module = sample_through(load("./small_no_id.so"), "small_no_id.so");
    CHECK(module->build_id_size == 0, "a build id was invented");
    CHECK(module->file_size == (uint64_t)lseek(open(module->path, O_RDONLY), 0, SEEK_END),
          "wrong size");
}

static void changed_folder(void)
{
    void *plugin = load("./small.so");

    MUST(chdir("/"));
    sample_through(plugin, "small.so");
}

static void layouts(void)
{
    sample_through(load("./prelinked.so"), "prelinked.so");
    sample_through(load("./wide.so"), "wide.so");
    sample_through(load("./headless.so"), "headless.so");
}

static void new_namespace(void)
{
    void *plugin = dlmopen(LM_ID_NEWLM, "./small.so", RTLD_NOW);

    CHECK(plugin, "dlmopen failed: %s", dlerror());
    sample_through(plugin, "small.so");
}

/* More than the unwinder keeps mappings for. */
static void thousands(void)
{
    enum { COUNT = 2200, STRIDE = 100 };
    static void *plugins[COUNT];
    char path[32];

    for (int i = 0; i < COUNT; i++) {
        snprintf(path, sizeof path, "./copy%d.so", i);
        int original = open("small.so", O_RDONLY), copy = creat(path, 0700);
        CHECK(sendfile(copy, original, NULL, 1 << 20) > 0, "sendfile failed: %m");
        MUST(close(original) || close(copy));
        plugins[i] = load(path);
    }
    for (int i = 0; i < COUNT; i += STRIDE) {
        snprintf(path, sizeof path, "copy%d.so", i);
        sample_through(plugins[i], path);
    }
}

static _Atomic uintptr_t vanishing_code;
static atomic_bool is_over;

static void *walk_vanishing_code(void *unused)
{
    uintptr_t zeros[1024] = {0};

    while (!is_over) {
        hl_unwind_blocked(vanishing_code, (uintptr_t)zeros, &stack);
        CHECK(stack.depth == 1 && stack.end != HL_STACK_WHOLE, "frames were invented");
    }
    return unused;
}

static void racing_unload(void)
{
    pthread_t walker;

    MUST(pthread_create(&walker, NULL, walk_vanishing_code, NULL));
    for (int i = 0; i < 600; i++) {
        const char *path = i % 2 ? "./large.so" : "./small.so";
        void *plugin = load(path);
        vanishing_code = (uintptr_t)dlsym(plugin, "call_back") + i % 16;
        sample_through(plugin, path + 2);
        unload(plugin);
    }
    is_over = true;
    MUST(pthread_join(walker, NULL));
}

static void execute_only(void)
{
    void *plugin = load("./small.so");
    uintptr_t page_size = sysconf(_SC_PAGESIZE), code = (uintptr_t)dlsym(plugin, "call_back");

    MUST(mprotect((void *)(code & -page_size), page_size, PROT_EXEC));
    sample_through(plugin, "small.so");
}

static void program_path(void)
{
    unsigned frame = 0;

    MUST(chdir("/"));
    sample(HL_STACK_WHOLE);
    while (!in_program(stack.places[frame]))
        frame++;
    expect_path(hl_module_record(hl_place_module(stack.places[frame])), "loaded_modules");
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        SCENARIO(one_address),   SCENARIO(identity),      SCENARIO(changed_folder),
        SCENARIO(layouts),       SCENARIO(new_namespace), SCENARIO(thousands),
        SCENARIO(racing_unload), SCENARIO(execute_only),  SCENARIO(program_path)};

    CHECK(getcwd(folder, sizeof folder), "getcwd failed: %m");
    return run_scenario(argv[argc > 0], scenarios, sizeof scenarios / sizeof *scenarios);
}
