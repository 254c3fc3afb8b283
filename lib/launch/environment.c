#include "launch/environment.h"

#include "base/intern.h"
#include "launch/library.h"
#include "launch/program.h"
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
        set_and_free(name, concat(list, separator, item, NULL));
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
static char *variable_names(const char *separator)
{
    char *names = concat("LD_PRELOAD", separator, "ASAN_OPTIONS", NULL);

    for (const struct hl_setting *setting = hl_setting_table; setting->variable; setting++)
        if (getenv(setting->variable))
            names = reconcat(names, names, separator, setting->variable, NULL);
    return names;
}

static void append_names(const char *list, const char *separator)
{
    char *names = variable_names(separator);

    append(list, separator, names);
    free(names);
}

#define OPEN_MPI_LIST "mca_base_env_list"

static bool file_sets_open_mpi_list(const char *path)
{
    FILE *file = hl_is_text_file(path) ? fopen(path, "re") : NULL;
    char line[4096];
    bool found = false;

    while (file && !found && fgets(line, sizeof line, file))
        found = line[strspn(line, " \t")] != '#' && strstr(line, OPEN_MPI_LIST);
    if (file)
        fclose(file);
    return found;
}

/* Whether a script or a file of parameters sets the list, where it cannot be added to. */
static bool files_set_open_mpi_list(char **command)
{
    const char *home = getenv("HOME");
    char *users_file = concat(home ? home : "", "/.openmpi/mca-params.conf", NULL);
    char *launcher = hl_find_program("mpirun"), *program = hl_find_program(command[0]);
    char *sites_file =
        xasprintf("%.*s../etc/openmpi-mca-params.conf",
                  launcher ? (int)(lbasename(launcher) - launcher) : 0, launcher ? launcher : "");
    bool found = file_sets_open_mpi_list(users_file) || file_sets_open_mpi_list(sites_file) ||
                 file_sets_open_mpi_list("/etc/openmpi/openmpi-mca-params.conf") ||
                 (program && file_sets_open_mpi_list(program));

    for (char **word = command; !found && word[0] && word[1]; word++)
        found = strstr(word[1], OPEN_MPI_LIST) ||
                (hl_is_shell(word[0]) && file_sets_open_mpi_list(word[1]));
    free(sites_file);
    free(program);
    free(launcher);
    free(users_file);
    return found;
}

/* Open MPI 4 has a public list of variables to pass on, and an internal one for what -x gives. It
 * ends a job that uses both, so ours go in the one that the user has chosen. */
static void forward_through_open_mpi_4(char **command)
{
    const char *delimiter = getenv("OMPI_MCA_" OPEN_MPI_LIST "_delimiter");

    if (getenv("OMPI_MCA_" OPEN_MPI_LIST)) {
        append_names("OMPI_MCA_" OPEN_MPI_LIST, delimiter ? delimiter : ";");
        return;
    }
    for (char **word = command; word[0] && word[1]; word++) {
        if (strcmp(word[0], OPEN_MPI_LIST) == 0) {
            char *names = variable_names(delimiter ? delimiter : ";");
            word[1] = concat(word[1], delimiter ? delimiter : ";", names, NULL);
            free(names);
            return;
        }
    }
    if (!files_set_open_mpi_list(command))
        append_names("OMPI_MCA_" OPEN_MPI_LIST "_internal", ";");
}

static void forward_through_open_mpi_5(void)
{
    static const char list[] = "PMIX_MCA_pmdl_ompi_include_envars";

    setenv(list, "OMPI_*,OPAL_*", 0); /* its default */
    append_names(list, ",");
}

/* srun passes everything on, unless the job was submitted with --export=NONE or a list. */
static void forward_through_slurm(const char *list)
{
    const char *exported = getenv(list);

    if (!exported || hl_starts_with(exported, "ALL"))
        return;
    if (hl_word_is(hl_word_of(exported), "none") || hl_word_is(hl_word_of(exported), "nil"))
        unsetenv(list);
    append_names(list, ",");
}

void hl_forward_variables(char **command)
{
    forward_through_open_mpi_4(command);
    forward_through_open_mpi_5();
    forward_through_slurm("SLURM_EXPORT_ENV");
    forward_through_slurm("SRUN_EXPORT_ENV");
}
