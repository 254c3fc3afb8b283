#include "analysis/load.h"
#include "cli/options.h"
#include "format/reader.h"
#include "live/dump_view.h"
#include "live/processes.h"
#include "settings/signal_names.h"

#include <signal.h>

/* The process is still alive, and so reaches its executable even if that was replaced. */
static int pid_in(const char *path)
{
    struct hl_reader reader = {};
    int pid = 0;

    if (hl_reader_open(&reader, path) && hl_reader_next(&reader) && hl_part_process(&reader.part))
        pid = (int)hl_part_process(&reader.part)->pid;
    hl_reader_free(&reader);
    return pid;
}

static int print_snapshot(char *path)
{
    struct hl_error error;
    struct hl_symbol_options symbols = {.pid = pid_in(path)};
    struct hl_model *model = hl_model_load(
        &path, 1, &(struct hl_load_options){.parts = HL_LOAD_NAMES, .symbols = &symbols}, &error);
    if (!model) {
        hl_say("%s", error.text);
        return HL_EXIT_FAILURE;
    }
    struct hl_scene scene = hl_scene_of(model);
    struct hl_terminal out = hl_terminal_on(stdout);
    out.width = HL_UNLIMITED_WIDTH;
    hl_print_dump(&out, &scene);
    hl_scene_free(&scene);
    hl_model_free(model);
    return HL_EXIT_SUCCESS;
}

static int forward(const char *name, const char *launcher)
{
    int signal = hl_parse_signal(hl_word_of(name));
    pid_t root = hl_parse_pid(launcher);

    if (!signal || !root)
        hl_usage_error("--forward takes a signal, and then a pid");
    hl_pids processes = hl_find_job_processes(root);
    HL_EACH(pid, processes)
        if (*pid != root)
            kill(*pid, signal);
    free(processes.at);
    return HL_EXIT_SUCCESS;
}

int hl_command_dump(int argc, char **argv)
{
    const char *signal = nullptr;
    const struct hl_option options[] = {
        {"forward", 0, "SIGNAL", "send it to the programs below PID that have the library",
         hl_take_text, &signal},
        {},
    };
    struct hl_operands operands = hl_parse_options(
        argc, argv,
        &(struct hl_usage){
            .operands = "FILE | PID",
            .description = "Prints every thread's stack from a snapshot, such as a " HL_DUMP_SUFFIX
                           " file. The runtime starts this for SIGUSR2 and in a crash.",
            .options = options});

    if (operands.count != 1)
        hl_usage_error("give one snapshot");
    return signal ? forward(signal, operands.at[0]) : print_snapshot(operands.at[0]);
}
