#include "analysis/load/problems.h"

#include "base/text.h"
#include "settings/ancestry.h"
#include "settings/signal_names.h"

#include <libiberty/libiberty.h>
#include <stdarg.h>
#include <string.h>
#include <sys/utsname.h>

enum { RANGES_SHOWN = 12 };

void hl_add_problem(struct hl_model *model, enum hl_problem_kind kind, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    struct hl_problem problem = {kind, hl_intern(&model->strings, text)};
    if (!model->problems.count ||
        model->problems.at[model->problems.count - 1].text != problem.text)
        HL_PUSH(model->problems, problem);
    free(text);
}

const char *hl_show_ranks(struct hl_model *model, const hl_numbers *ranks)
{
    return hl_intern_and_free(&model->strings, hl_noun_with_numbers("rank", ranks, RANGES_SHOWN));
}

static bool is_on_host(const struct hl_process *process, const char *host)
{
    return !process->notes[HL_NOTE_HOST].at || strcmp(process->notes[HL_NOTE_HOST].at, host) == 0;
}

static bool is_alive(const struct hl_process_record *record)
{
    struct hl_process_status status;

    /* A process whose main thread has ended before the others looks like a zombie too. */
    return hl_read_process_status((int)record->pid, &status) &&
           status.start_ticks == record->start_ticks &&
           (status.state != 'Z' || status.thread_count > 1);
}

/* What befell PROCESS, as it follows "rank 3"; in the model's strings. */
static const char *describe_fate(struct hl_model *model, const struct hl_process *process,
                                 const char *host)
{
    const struct hl_process_record *record = &process->record;
    const char *signal = hl_signal_name((int)record->status);

    if (process->running)
        return hl_intern(&model->strings, "still running; this is the profile so far");
    if (record->ending == HL_ENDING_SIGNAL && signal)
        return hl_intern_format(&model->strings, "cut short by SIG%s", signal);
    if (record->ending == HL_ENDING_SIGNAL)
        return hl_intern_format(&model->strings, "cut short by signal %u", record->status);
    return hl_intern_format(&model->strings, "cut short (SIGKILL, or out of memory?)%s; %s",
                            is_on_host(process, host) ? "" : " or still running on another host",
                            record->flags & HL_PROCESS_PERIODIC
                                ? "samples since the last save are not here"
                                : "the samples up to then are here");
}

/* Processes that ended alike. */
struct fate {
    const char *text;
    bool running, primary;
    hl_numbers ranks;
};

static void mention_fate(struct hl_model *model, const struct fate *fate)
{
    const char *who = model->rank_count > 1 ? hl_show_ranks(model, &fate->ranks) : "the run";
    bool several = fate->primary && hl_starts_with(who, "ranks");
    const char *verb = fate->running ? (several ? "are" : "is") : (several ? "were" : "was");

    hl_add_problem(model, fate->running ? HL_PROBLEM_RUNNING : HL_PROBLEM_CUT_SHORT, "%s%s %s %s",
                   fate->primary ? "" : "a process of ", who, verb, fate->text);
}

void hl_judge_endings(struct hl_model *model)
{
    HL_VECTOR(struct fate) fates = {};
    struct hl_map fate_ids = {};
    struct utsname system = {};

    uname(&system);
    HL_EACH(process, model->processes) {
        const struct hl_process_record *record = &process->record;
        if (record->ending != HL_ENDING_NONE && record->ending != HL_ENDING_SIGNAL)
            continue;
        process->running = record->ending == HL_ENDING_NONE &&
                           is_on_host(process, system.nodename) && is_alive(record);
        process->cut_short = !process->running;

        bool primary =
            model->ranks.at[process->rank].processes.first == process - model->processes.at;
        const char *text = describe_fate(model, process, system.nodename);
        hl_id *id = hl_map_slot(&fate_ids, (uintptr_t)text, primary);
        if (*id == HL_NONE) {
            *id = fates.count;
            HL_PUSH(fates, (struct fate){text, process->running, primary, {}});
        }
        HL_PUSH(fates.at[*id].ranks, record->rank);
    }
    HL_EACH(fate, fates) {
        mention_fate(model, fate);
        free(fate->ranks.at);
    }
    free(fates.at);
    hl_map_free(&fate_ids);
}

void hl_mention_lost_modules(struct hl_model *model)
{
    HL_EACH(module, model->modules) {
        if (hl_symbols_identity(module->symbols)->kind != HL_MODULE_IS_FILE ||
            hl_symbols_state(module->symbols) > HL_SYMBOLS_MISMATCHED)
            continue;
        const char *advice = hl_symbols_advice(module->symbols);
        if (advice)
            hl_add_problem(model, HL_PROBLEM_NO_NAMES, "%s", advice);
    }
}
