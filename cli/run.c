/* hotline run */
#include "launch/run.h"
#include "analysis/load.h"
#include "cli/options.h"
#include "launch/environment.h"
#include "launch/events.h"
#include "settings/pattern.h"
#include "views/html/html.h"
#include "views/resolve.h"
#include "views/summary.h"

#include <libiberty/libiberty.h>
#include <string.h>
#include <unistd.h>

static void write_texts(const struct hl_run_result *result)
{
    HL_VECTOR(struct hl_resolve_target) targets = {};
    struct hl_error error;

    HL_EACH(profile, result->profiles)
        HL_PUSH(targets, (struct hl_resolve_target){
                             .profile = profile->path,
                             .live = !result->over && profile->process.ending == HL_ENDING_NONE});
    if (!hl_resolve_profiles(targets.at, targets.count, nullptr, &error))
        hl_say("%s", error.text);
    free(targets.at);
}

static void write_page(const struct hl_model *model, const char *folder)
{
    char *path = concat(folder, "/" HL_PAGE_NAME, nullptr);
    struct hl_page page = {.model = model, .path = path};
    struct hl_error error;

    if (!hl_write_page(&page, &error))
        hl_say("%s", error.text);
    else
        hl_say("wrote %s%s", path,
               page.source_lines ? ", with the sampled parts of the source (`hotline html "
                                   "--no-source` leaves them out)"
                                 : "");
    free(path);
}

static void report(const struct hl_run_result *result, void *wants_page)
{
    struct hl_load_options options = {.parts = *(bool *)wants_page ? HL_PAGE_PARTS : HL_LOAD_NAMES};
    struct hl_error error;

    write_texts(result);
    if (!result->wants_summary)
        return;
    struct hl_model *model = hl_model_load(&result->folder->name, 1, &options, &error);
    if (!model) {
        hl_say("%s", error.text);
        return;
    }
    hl_print_summary(stderr, model, false);
    if (*(bool *)wants_page)
        write_page(model, result->folder->name);
    hl_model_free(model);
}

static bool take_patience(const struct hl_option *option, const char *text, struct hl_error *error)
{
    return hl_take_duration(option, text, error) &&
           (*(uint64_t *)option->target || hl_fail(error, "it must be longer than 0"));
}

/* The option's target is its setting. */
static bool take_setting(const struct hl_option *option, const char *text, struct hl_error *error)
{
    const struct hl_setting *setting = option->target;

    if (text && !*text)
        return hl_fail(error, "the value is empty");
    setenv(setting->variable, text ? text : "1", 1);
    if (strcmp(setting->variable, "HOTLINE_EVENT") == 0)
        return hl_translate_event(error);
    const char *cause = setting->parse(getenv(setting->variable), &(struct hl_settings){});
    return !cause || hl_fail(error, "cannot use '%s': %s", text, cause);
}

static struct hl_option *setting_options(void)
{
    HL_VECTOR(struct hl_option) options = {};

    for (const struct hl_setting *setting = hl_setting_table; setting->variable; setting++)
        if (setting->option)
            HL_PUSH(options, (struct hl_option){setting->option, 0, setting->argument,
                                                setting->help, take_setting, (void *)setting});
    HL_PUSH(options, (struct hl_option){});
    return options.at;
}

static void refuse_variable(const char *variable, const char *value, const char *cause)
{
    hl_usage_error("cannot use %s=%s: %s", variable, value, cause);
}

int hl_command_run(int argc, char **argv)
{
    bool wants_page = false;
    struct hl_run_request request = {.report = report, .context = &wants_page};
    struct hl_option *settings = setting_options();
    const struct hl_option options[] = {
        {"output", 'o', "DIR", "the result folder (default: a new hotline-PROGRAM-NUMBER)",
         hl_take_text, &request.folder},
        {"html", 0, nullptr, "also write the page " HL_PAGE_NAME " into it", hl_take_flag,
         &wants_page},
        {"stuck-after", 0, "SECONDS", "say where the job is when it has not moved for this long",
         take_patience, &request.stuck_after_ns},
        {},
    };
    const struct hl_usage usage = {
        .operands = "[--] COMMAND [ARGUMENT]...",
        .description =
            "Profiles COMMAND into a result folder, prints the summary on stderr, and ends as "
            "COMMAND ended. For an MPI job, put it before mpirun or srun, or before the program.\n"
            "Options from --ranks on can also be given as variables: --ranks is ENABLED_PROC "
            "(default here: ALL), --verbose is VERBOSE, --hz is HOTLINE_HZ, and so on.",
        .options = options,
        .shared = settings,
        .ends_at_operand = true,
    };
    struct hl_operands command = hl_parse_options(argc, argv, &usage);
    struct hl_error error;

    free(settings);
    if (!command.count)
        hl_usage_error("give a command to profile");
    if (!hl_translate_event(&error))
        hl_usage_error("HOTLINE_EVENT: %s", error.text);
    hl_sample_all_ranks_by_default();
    hl_read_settings(environ, &request.settings, refuse_variable);
    if (!request.settings.supervised && strcmp(request.settings.pattern, HL_DEFAULT_PATTERN) != 0)
        hl_say("OUT_PATTERN is not used: the texts go into the result folder, which -o names");
    request.command = command.at;
    hl_run(&request, &error);
    hl_say("%s", error.text);
    return HL_EXIT_FAILURE;
}
