/* A collector for Intel's ITT API, so that programs annotated for VTune work unchanged.
 *
 * Such a program holds a static stub, which loads the library that a variable names and has it fill
 * in the stub's function pointers. That may be a second, passive copy of the runtime, so everything
 * here goes through the public API. */
#include "hotline.h"
#include "wrap/wrap.h"

#include <pthread.h>
#include <string.h>

#ifdef HL_PRELOADED

enum { MOST_NAMES = 16384, NAME_ROOM = 1 << 20, HOST_SCOPE = 1 };

struct itt_function {
    const char *name;
    hl_any_function **pointer;
    hl_any_function *initialiser, *nothing;
    int group;
};

struct itt_stub {
    unsigned char magic[8];
    unsigned long version[3];
    long state[3];
    pthread_mutex_t mutex;
    void *library, *error_handler, *library_paths;
    struct itt_function *functions;
};

struct itt_string {
    const char *text;
    void *unused[4];
};

struct itt_domain {
    volatile int is_enabled;
    struct itt_string name;
};

struct itt_id {
    unsigned long long parts[3];
};

/* The same name gives the same object, for good. One object serves as a domain and as a string. */
static struct {
    pthread_mutex_t mutex;
    struct itt_domain *objects, overflow;
    char *names;
    size_t count, names_size;
} table = {PTHREAD_MUTEX_INITIALIZER, .overflow = {1, {.text = "(too many names)"}}};

static struct itt_domain *find_or_add(const char *name)
{
    size_t size = strlen(name) + 1, slot = hl_hash_id(HL_HASH_START, name, size) % MOST_NAMES;

    for (; table.objects[slot].name.text; slot = (slot + 1) % MOST_NAMES)
        if (!strcmp(table.objects[slot].name.text, name))
            return &table.objects[slot];
    if (table.count >= MOST_NAMES / 2 || size > NAME_ROOM - table.names_size)
        return &table.overflow;
    table.objects[slot] =
        (struct itt_domain){1, {.text = memcpy(table.names + table.names_size, name, size)}};
    table.names_size += size;
    table.count++;
    return &table.objects[slot];
}

static struct itt_domain *domain_create(const char *name)
{
    if (!name)
        return NULL;
    pthread_mutex_lock(&table.mutex);
    if (!table.objects)
        table.objects = hl_map_memory(MOST_NAMES * sizeof *table.objects + NAME_ROOM);
    table.names = table.objects ? (char *)&table.objects[MOST_NAMES] : NULL;
    struct itt_domain *object = table.objects ? find_or_add(name) : &table.overflow;
    pthread_mutex_unlock(&table.mutex);
    return object;
}

static struct itt_string *string_handle_create(const char *name)
{
    return name ? &domain_create(name)->name : NULL;
}

static void pause_scoped(int scope)
{
    if (scope & HOST_SCOPE)
        hotline_pause();
}

static void resume_scoped(int scope)
{
    if (scope & HOST_SCOPE)
        hotline_resume();
}

static void task_begin(const struct itt_domain *domain, struct itt_id id, struct itt_id parent,
                       const struct itt_string *name)
{
    (void)id, (void)parent;
    hotline_region_begin(name ? name->text : domain->name.text);
}

static void frame_begin(const struct itt_domain *domain)
{
    hotline_region_begin(domain->name.text);
}

static void thread_set_name(const char *name)
{
    HOTLINE_CALL_(name_thread(name));
}

#define BINDING(name, function) {"__itt_" name, (hl_any_function *)(function)}

static hl_any_function *function_for(const struct itt_function *wanted)
{
    static const struct {
        const char *name;
        hl_any_function *function;
    } bindings[] = {
        BINDING("pause", hotline_pause),
        BINDING("detach", hotline_pause),
        BINDING("resume", hotline_resume),
        BINDING("pause_scoped", pause_scoped),
        BINDING("resume_scoped", resume_scoped),
        BINDING("domain_create", domain_create),
        BINDING("string_handle_create", string_handle_create),
        BINDING("task_begin", task_begin),
        BINDING("task_begin_fn", frame_begin),
        BINDING("task_end", hotline_region_end),
        BINDING("frame_begin_v3", frame_begin),
        BINDING("frame_end_v3", hotline_region_end),
        BINDING("thread_set_name", thread_set_name),
    };

    for (size_t i = 0; i < sizeof bindings / sizeof *bindings; i++)
        if (!strcmp(bindings[i].name, wanted->name))
            return bindings[i].function;
    return wanted->nothing;
}

/* Called once by each module that holds a stub. */
HL_EXPORTED void __itt_api_init(struct itt_stub *stub, int groups);
void __itt_api_init(struct itt_stub *stub, int groups)
{
    (void)groups;
    for (const struct itt_function *function = stub->functions; function->name; function++)
        *function->pointer = function_for(function);
}

#endif
