#include "launch/environment.h"

#include "base/intern.h"
#include "base/text.h"
#include "launch/library.h"
#include "settings/launcher.h"
#include "settings/pattern.h"
#include "settings/settings.h"

#include <inttypes.h>
#include <libiberty/libiberty.h>
#include <string.h>

static void set_and_free(const char *name, char *value)
{
    setenv(name, value, 1);
    free(value);
}

/* Appends ITEM to the list in a variable, unless it is there already. */
static void append(const char *name, const char *separator, const char *item)
{
    const char *list = getenv(name);

    if (!list || !*list)
        setenv(name, item, 1);
    else if (!strstr(list, item))
        set_and_free(name, concat(list, separator, item, nullptr));
}

void hl_sample_all_ranks_by_default(void)
{
    const char *ranks = getenv("ENABLED_PROC");

    setenv("ENABLE_PROF", "1", 0);
    if (!ranks || !*ranks)
        setenv("ENABLED_PROC", "ALL", 1);
}

bool hl_preload_library(struct hl_error *error)
{
    char *command = hl_own_path();

    if (!command)
        return hl_fail(error, "cannot find the hotline command itself: is /proc mounted?");
    char *library = hl_find_library(command, error);
    set_and_free("HOTLINE_BIN", command);
    if (!library)
        return false;
    append("LD_PRELOAD", ":", library);
    free(library);
    /* Otherwise a program built with AddressSanitizer refuses to start behind any preload. */
    append("ASAN_OPTIONS", ":", "verify_asan_link_order=0");
    return true;
}

void hl_direct_profiles(const char *folder, uint64_t run_id)
{
    char *pattern = xmalloc(2 * strlen(folder) + sizeof "/" HL_DEFAULT_PATTERN), *end = pattern;

    for (; *folder; folder++) {
        if (*folder == '%')
            *end++ = '%';
        *end++ = *folder;
    }
    memcpy(end, "/" HL_DEFAULT_PATTERN, sizeof "/" HL_DEFAULT_PATTERN);
    set_and_free("OUT_PATTERN", pattern);
    set_and_free("HOTLINE_RUN", xasprintf("%016" PRIx64, run_id));
    setenv("HOTLINE_SUPERVISED", "1", 1);
}

/* The names of the variables that ranks need, to be freed. Launchers complain of unset ones. */
static char *variable_names(void)
{
    char *names = xstrdup("LD_PRELOAD,ASAN_OPTIONS");

    for (const struct hl_setting *setting = hl_setting_table; setting->variable; setting++)
        if (getenv(setting->variable))
            names = reconcat(names, names, ",", setting->variable, nullptr);
    return names;
}

static void forward_through_open_mpi_5(const char *names)
{
    static const char list[] = "PMIX_MCA_pmdl_ompi_include_envars";

    setenv(list, "OMPI_*,OPAL_*", 0); /* its default */
    append(list, ",", names);
}

/* srun passes everything on, unless the job was submitted with --export=NONE or a list. */
static void forward_through_slurm(const char *list, const char *names)
{
    const char *exported = getenv(list);

    if (!exported || hl_starts_with(exported, "ALL"))
        return;
    if (hl_word_is(hl_word_of(exported), "none") || hl_word_is(hl_word_of(exported), "nil"))
        unsetenv(list);
    append(list, ",", names);
}

void hl_forward_variables(void)
{
    char *names = variable_names();

    forward_through_open_mpi_5(names);
    forward_through_slurm("SLURM_EXPORT_ENV", names);
    forward_through_slurm("SRUN_EXPORT_ENV", names);
    /* For Open MPI 4, the library in mpirun does the rest. */
    set_and_free(HL_FORWARDED_VARIABLES, names);
}
