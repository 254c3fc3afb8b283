/* Answers two questions that libraries ask of the environment, which so need not change. */
#include "base/buffer.h"
#include "runtime/output/command.h"
#include "wrap/wrap.h"

#include <string.h>
#include <unistd.h>

#ifdef HL_PRELOADED

#define OPEN_MPI_LIST "OMPI_MCA_mca_base_env_list"

static char *extended_list(char *list, const char *names)
{
    static char extended[16384];
    struct hl_buffer text = HL_BUFFER(extended);
    const char *delimiter = hl_variable(environ, OPEN_MPI_LIST "_delimiter");
    struct hl_word name;

    hl_buffer_print(&text, "%s", list ? list : "");
    while (hl_next_word(&names, &name))
        hl_buffer_print(&text, "%s%.*s",
                        !text.length ? ""
                        : delimiter  ? delimiter
                                     : ";",
                        (int)name.length, name.start);
    return text.overflowed ? list : extended;
}

/* Open MPI 4 passes on to other nodes the variables in a public list, or else those in an internal
 * one, and ends a job that uses both. Only its launcher can tell which is free, as the public one
 * may come from its arguments or from a file. A tuning file fills the internal one itself. */
static char *list_for_open_mpi(const char *name, char *value)
{
    const char *names = hl_variable(environ, HL_FORWARDED_VARIABLES);

    if (!names)
        return value;
    if (!strcmp(name, OPEN_MPI_LIST) && value)
        return extended_list(value, names);
    if (!strcmp(name, OPEN_MPI_LIST "_internal") && !hl_variable(environ, OPEN_MPI_LIST) &&
        !hl_variable(environ, "OMPI_MCA_mca_base_envar_file_prefix") &&
        !hl_variable(environ, "OMPI_MCA_mca_base_param_file_prefix"))
        return extended_list(value, names);
    return value;
}

#endif

WRAP(char *, getenv, (const char *name))
{
    char *value = REAL(getenv)(name);

#ifdef HL_PRELOADED
    if (hl_process.is_launcher && !strncmp(name, OPEN_MPI_LIST, strlen(OPEN_MPI_LIST)))
        return list_for_open_mpi(name, value);
#endif
#ifndef HL_STATIC
    /* Where a program's ITT stub finds its collector. */
    if (!value && hl_process.is_sampled && !strcmp(name, "INTEL_LIBITTNOTIFY64") &&
        access(hl_library_path(), R_OK) == 0)
        return (char *)hl_library_path();
#endif
    return value;
}
