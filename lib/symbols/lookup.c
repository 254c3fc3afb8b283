#include "symbols/lookup.h"

#include "symbols/cache.h"
#include "symbols/hot.h"
#include "symbols/line_table.h"
#include "symbols/lock.h"
#include "symbols/outline.h"
#include "symbols/workers.h"

#include <string.h>
#include <unistd.h>

/* The next run will sample other instructions of the same hot functions. While their units are
 * open, some are looked up whole, for the cache: the more, the more DWARF a second visit would
 * cost. */
enum { DWARF_PER_BYTE_AHEAD = 2048, LEAST_AHEAD = 2 << 10, MOST_AHEAD = 16 << 10 };

/* Each holds a descriptor. */
enum { MOST_TASKS_AT_ONCE = 64 };

typedef HL_VECTOR(struct hl_task) task_list;

static const struct hl_binary *open_binary(struct hl_symbols *symbols)
{
    if (!symbols->binary)
        symbols->binary = hl_binary_open(&symbols->identity, &symbols->resolver->options);
    symbols->state = HL_MAX(symbols->state, symbols->binary->state);
    return symbols->binary;
}

void hl_look_up_done(struct hl_symbols *symbols)
{
    if (symbols->binary && symbols->binary->dwarf)
        hl_dwarf_close(symbols->binary->dwarf);
    if (symbols->binary)
        hl_binary_close(symbols->binary);
    symbols->binary = nullptr;
}

/* Those of ENTRIES whose answer is worse than STATE, each once and by address. Takes the vector. */
static struct hl_entries below(struct hl_entries entries, enum hl_module_state state)
{
    size_t kept = 0;

    HL_EACH(entry, entries)
        if ((*entry)->state < state)
            entries.at[kept++] = *entry;
    entries.count = kept;
    hl_sort_entries(&entries);
    kept = 0;
    HL_EACH(entry, entries)
        if (!kept || *entry != entries.at[kept - 1])
            entries.at[kept++] = *entry;
    entries.count = kept;
    return entries;
}

static bool lacks(const struct hl_symbols *symbols, enum hl_module_state state)
{
    HL_EACH(entry, symbols->entries)
        if ((*entry)->wanted && (*entry)->state < state)
            return true;
    return false;
}

static void outline(struct hl_symbols *symbols, struct hl_entries entries)
{
    struct hl_entries missing = below(entries, HL_MIN(symbols->binary->state, HL_SYMBOLS_NAMES));

    hl_outline_entries(symbols, missing);
    free(missing.at);
}

static struct hl_entries copy_of(struct hl_entries entries)
{
    struct hl_entries copy = {};

    HL_EACH(entry, entries)
        HL_PUSH(copy, *entry);
    return copy;
}

/* Only a function with a new address brings others with it, so no unit is opened for them alone. */
static void look_ahead(struct hl_symbols *symbols, struct hl_entries hot,
                       struct hl_entries *entries)
{
    struct hl_map is_new = {};
    uint64_t budget = HL_MIN(
        LEAST_AHEAD + hl_binary_dwarf_size(symbols->binary) / DWARF_PER_BYTE_AHEAD, MOST_AHEAD);

    HL_EACH(entry, *entries)
        *hl_map_slot(&is_new, (*entry)->location.function_start, 0) = 0;
    HL_EACH(entry, hot) {
        const struct hl_body *body = hl_store_find_body(symbols, (*entry)->location.function_start);
        if (body && body->size <= budget && hl_map_get(&is_new, body->start, 0) != HL_NONE) {
            budget -= body->size;
            hl_add_possible_frames(symbols, body, entries);
        }
    }
    hl_map_free(&is_new);
}

static void plan(struct hl_task *task)
{
    struct hl_symbols *symbols = task->symbols;
    struct hl_entries wanted = hl_store_wanted(symbols);

    outline(symbols, copy_of(wanted));
    struct hl_entries hot = hl_hot_functions(symbols, wanted);
    struct hl_entries entries = below(wanted, HL_SYMBOLS_LINES);
    hl_outline_bodies(symbols, hot);
    if (task->cache >= 0)
        look_ahead(symbols, hot, &entries);
    outline(symbols, copy_of(entries));
    task->entries = below(entries, HL_SYMBOLS_LINES);
    free(hot.at);
}

/* Another process may be at the same modules. After waiting for it, their caches hold more. */
static void read_dwarf(task_list tasks)
{
    HL_VECTOR(uint64_t) keys = {};
    size_t kept = 0;

    HL_EACH(task, tasks)
        HL_PUSH(keys, hl_hash_bytes(task->symbols->key, strlen(task->symbols->key)));
    int lock = hl_lock(keys.at, keys.count);
    HL_EACH(task, tasks) {
        hl_cache_read(task->cache, task->symbols->resolver);
        if (lacks(task->symbols, HL_SYMBOLS_LINES)) {
            plan(task);
            tasks.at[kept++] = *task;
        } else {
            close(task->cache);
        }
    }
    tasks.count = kept;
    hl_run_tasks(tasks.at, tasks.count);
    HL_EACH(task, tasks) {
        close(task->cache);
        free(task->entries.at);
    }
    if (lock >= 0)
        close(lock);
    if (tasks.count)
        hl_cache_trim();
    free(keys.at);
}

void hl_resolver_run(struct hl_resolver *resolver)
{
    task_list tasks = {};

    /* By index, as a damaged cache could name a new module. */
    for (size_t i = 0; i < resolver->modules.count; i++) {
        struct hl_symbols *symbols = resolver->modules.at[i];
        if (!lacks(symbols, HL_SYMBOLS_LINES))
            continue;
        if (open_binary(symbols)->state == HL_SYMBOLS_LINES) {
            struct hl_task task = {.symbols = symbols, .cache = hl_cache_open(symbols)};
            hl_cache_read(task.cache, resolver);
            if (lacks(symbols, HL_SYMBOLS_LINES))
                HL_PUSH(tasks, task);
            else
                close(task.cache);
        } else if (symbols->binary->state >= HL_SYMBOLS_STRIPPED) {
            outline(symbols, hl_store_wanted(symbols));
        }
        if (tasks.count == MOST_TASKS_AT_ONCE) {
            read_dwarf(tasks);
            tasks.count = 0;
        }
    }
    if (tasks.count)
        read_dwarf(tasks);
    free(tasks.at);
}

static void add_rows(struct hl_symbols *symbols, struct hl_entries entries)
{
    struct hl_dwarf *dwarf = hl_dwarf_of(symbols);
    struct hl_units units = dwarf ? hl_dwarf_units(dwarf, entries) : (struct hl_units){};

    hl_add_rows(dwarf, units, nullptr);
    hl_units_free(units);
}

void hl_look_up_bodies(struct hl_symbols *symbols, struct hl_entries entries)
{
    struct hl_entries missing = {}, without_rows = {};

    HL_EACH(entry, entries)
        if (!hl_store_find_body(symbols, (*entry)->location.function_start))
            HL_PUSH(missing, *entry);
    if (missing.count) {
        open_binary(symbols);
        hl_outline_bodies(symbols, missing);
    }
    HL_EACH(entry, entries) {
        const struct hl_body *body = hl_store_find_body(symbols, (*entry)->location.function_start);
        if (body && !body->row_count && (*entry)->location.frames[0].line)
            HL_PUSH(without_rows, *entry);
    }
    hl_sort_entries(&without_rows);
    if (without_rows.count && open_binary(symbols)->state == HL_SYMBOLS_LINES)
        add_rows(symbols, without_rows);
    free(missing.at);
    free(without_rows.at);
}

void hl_look_up_body(struct hl_symbols *symbols, struct hl_entry *entry)
{
    uint64_t start = entry->location.function_start;

    if (entry->location.function_size && !hl_store_find_body(symbols, start) &&
        open_binary(symbols)->code.elf) {
        struct hl_entries wanted = hl_store_wanted(symbols);
        hl_outline_bodies(symbols, wanted);
        free(wanted.at);
    }
    hl_look_up_bodies(symbols, (struct hl_entries){&entry, 1, 1});
}
