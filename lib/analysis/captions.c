#include "analysis/captions.h"

#include "analysis/findings/finders.h"
#include "analysis/roles.h"

#include <libiberty/libiberty.h>
#include <string.h>

enum { NAMED_PROGRAMS = 2, LEAST_HITS_FOR_A_VERDICT = 20 };

/* A program with less of the CPU time is somebody's helper. */
static constexpr double least_program_share = 0.05;

/* With this share of the time, an activity decides the verdict. */
static constexpr double deciding_share = 0.25;

struct program {
    const char *name;
    const struct hl_process *first;
    uint64_t cpu_ns;
};

/* Work is even if the busiest rank has no more than this multiple of the mean. */
static constexpr double most_even_excess = 1.15;

static const char *note_of(const struct hl_process *process, enum hl_note_key key)
{
    return process->notes[key].at ? process->notes[key].at : "";
}

/* As the user called it: `python3`, and not the file that this leads to. */
static const char *name_of(const struct hl_process *process)
{
    const char *called = lbasename(note_of(process, HL_NOTE_COMMAND));

    return *called ? called : lbasename(note_of(process, HL_NOTE_EXECUTABLE));
}

static int busiest_first(const void *a, const void *b)
{
    const struct program *first = a, *second = b;

    return first->cpu_ns != second->cpu_ns ? HL_COMPARE(second->cpu_ns, first->cpu_ns)
                                           : strcmp(first->name, second->name);
}

/* Names the programs, and returns the first process of the busiest. */
static const struct hl_process *name_programs(const struct hl_model *model,
                                              struct hl_summary *summary)
{
    HL_VECTOR(struct program) programs = {};
    struct hl_strings names = {};
    size_t count = 1;

    HL_EACH(process, model->processes) {
        hl_id id = hl_intern_id(&names, name_of(process), strlen(name_of(process)));
        if (id == programs.count)
            HL_PUSH(programs, (struct program){name_of(process), process, 0});
        programs.at[id].cpu_ns += process->cpu_ns;
    }
    HL_SORT(programs, busiest_first);
    while (count < programs.count &&
           (double)programs.at[count].cpu_ns >= least_program_share * (double)summary->cpu_ns)
        count++;
    summary->program = programs.at[0].name;
    for (size_t i = 1; i < count && i < NAMED_PROGRAMS; i++)
        summary->program =
            hl_intern_format(&summary->strings, "%s + %s", summary->program, programs.at[i].name);
    if (count > NAMED_PROGRAMS)
        summary->program = hl_intern_format(&summary->strings, "%s + %zu more", summary->program,
                                            programs.count - NAMED_PROGRAMS);
    const struct hl_process *busiest = programs.at[0].first;
    hl_strings_free(&names);
    free(programs.at);
    return busiest;
}

static void put_shell_word(const char *word, FILE *line)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./@%";

    if (*word && !word[strspn(word, plain)]) {
        fputs(word, line);
        return;
    }
    fputc('\'', line);
    for (; *word; word++) {
        if (*word == '\'')
            fputs("'\\'", line);
        fputc(*word, line);
    }
    fputc('\'', line);
}

/* Joins the words in SIZE bytes, each followed by a NUL. */
static const char *command_line(const char *words, size_t size, struct hl_strings *strings)
{
    char *text = nullptr;
    size_t length = 0;
    FILE *line = open_memstream(&text, &length);

    for (size_t at = 0; at < size; at += strlen(words + at) + 1) {
        if (at)
            fputc(' ', line);
        put_shell_word(words + at, line);
    }
    fclose(line);

    return hl_intern_and_free(strings, text);
}

static const char *shell_word(const char *word, struct hl_strings *strings)
{
    return command_line(word, strlen(word) + 1, strings);
}

static const struct hl_hotspot *hottest_work(const struct hl_summary *summary)
{
    HL_EACH(spot, summary->hotspots)
        if (spot->activity == HL_ACTIVITY_WORK)
            return spot;
    return nullptr;
}

static bool has_finding(const struct hl_summary *summary, enum hl_finding_kind kind)
{
    HL_EACH(finding, summary->findings.list)
        if (finding->kind == kind)
            return true;
    return false;
}

/* To have no finding is not enough: a short or broken run may be too unsure for one. */
static bool is_even(const struct hl_spread *work)
{
    return (double)work->max <= most_even_excess * work->mean;
}

static const char *bound_by(const struct hl_model *model, const struct hl_summary *summary)
{
    const uint64_t *time = summary->by_activity;
    uint64_t openmp = time[HL_ACTIVITY_OPENMP_WAIT] + time[HL_ACTIVITY_OPENMP_OVERHEAD];
    uint64_t most = HL_MAX(openmp, HL_MAX(time[HL_ACTIVITY_MPI], time[HL_ACTIVITY_LOCK]));

    if (summary->off_cpu_ns > summary->cpu_ns && !model->narrowed) {
        if (has_finding(summary, HL_FINDING_SHARED_CORES))
            return "Short of cores";
        return model->blocked_hits ? "Mostly off the CPU" : "Mostly off the CPU (see --wall)";
    }
    if ((double)most < deciding_share * (double)model->weight)
        return summary->system_ns > summary->cpu_ns / 2 ? "Mostly in the kernel" : "Compute-bound";
    if (most == time[HL_ACTIVITY_MPI])
        return "Much time in MPI";
    return most == openmp ? "Much time in the OpenMP runtime" : "Much time in locks";
}

static const char *verdict_of(const struct hl_model *model, struct hl_summary *summary)
{
    const struct hl_hotspot *start = hottest_work(summary);
    const char *balance = "", *advice = "";

    if (model->hits < LEAST_HITS_FOR_A_VERDICT && model->blocked_weight > model->weight)
        return "Mostly off the CPU.";
    if (model->hits < LEAST_HITS_FOR_A_VERDICT)
        return model->hits ? "Too few samples to judge by." : "No samples were taken.";
    if (start)
        advice = hl_intern_format(&summary->strings, "Start with %s.",
                                  hl_function_title(&summary->strings, model, start->function));
    if (model->event)
        return advice;
    if (has_finding(summary, HL_FINDING_RANK_IMBALANCE) ||
        has_finding(summary, HL_FINDING_THREAD_IMBALANCE))
        balance = ", with uneven work";
    else if (model->ranks.count > 1 && is_even(&summary->activity_spread[HL_ACTIVITY_WORK]))
        balance = ", with even work";
    return hl_intern_format(&summary->strings, "%s%s.%s%s", bound_by(model, summary), balance,
                            start ? " " : "", advice);
}

/* Of code without a name, and of the system's below the user's own, what matters is who calls it.
 */
static bool is_beyond_reach(const struct hl_model *model, hl_id function)
{
    if (!model->functions.at[function].named)
        return true;
    if (!hl_is_system_module(model, model->functions.at[function].module))
        return false;
    HL_EACH(module, model->modules)
        if (module->flags & HL_MODULE_EXECUTABLE &&
            hl_symbols_state(module->symbols) == HL_SYMBOLS_LINES)
            return true;
    return false;
}

static const char *next_command(const struct hl_model *model, struct hl_summary *summary)
{
    struct hl_strings *strings = &summary->strings;
    const struct hl_hotspot *start = hottest_work(summary);
    const char *path = model->path ? shell_word(model->path, strings) : "";

    if (model->blocked_weight > model->weight && !model->event)
        return hl_intern_format(strings, "hotline report --by wait %s", path);
    if (!start)
        return hl_intern_format(strings, "hotline tree %s", path);
    const char *view = is_beyond_reach(model, start->function) ? "callers" : "annotate";
    return hl_intern_format(strings, "hotline %s %s %s", view,
                            shell_word(hl_function_title(strings, model, start->function), strings),
                            path);
}

void hl_write_captions(const struct hl_model *model, struct hl_summary *summary)
{
    const struct hl_process *process = name_programs(model, summary);

    summary->command = command_line(note_of(process, HL_NOTE_COMMAND),
                                    process->notes[HL_NOTE_COMMAND].size, &summary->strings);
    summary->host = note_of(process, HL_NOTE_HOST);
    summary->cpu_model = note_of(process, HL_NOTE_CPU_MODEL);
    summary->kernel = note_of(process, HL_NOTE_KERNEL);
    summary->verdict = verdict_of(model, summary);
    summary->next_command = next_command(model, summary);
}
