/* Other programs inherit the mask and the actions that this one believes in, and none of our
 * timers. */
#include "runtime/ending.h"
#include "runtime/output/files.h"
#include "runtime/signals/actions.h"
#include "runtime/signals/mask.h"
#include "runtime/threads.h"
#include "wrap/wrap.h"

#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#define REVEALED(type, call)                                                                       \
    ({                                                                                             \
        hl_signals real_mask = reveal();                                                           \
        type result = call;                                                                        \
        conceal(real_mask);                                                                        \
        result;                                                                                    \
    })

#define EXEC(file, is_searched, call)                                                              \
    ({                                                                                             \
        bool has_ended = before_exec(file, is_searched);                                           \
        int failure = REVEALED(int, call);                                                         \
        if (has_ended)                                                                             \
            after_failed_exec();                                                                   \
        failure;                                                                                   \
    })

struct target {
    const char *file, *folders;
    bool exists;
};

static hl_signals reveal(void)
{
    hl_actions_reveal();
    return hl_mask_reveal();
}

static void conceal(hl_signals real_mask)
{
    hl_actions_conceal();
    hl_mask_signals(SIG_SETMASK, real_mask);
}

static void find_target(void *argument)
{
    struct target *target = argument;
    char path[PATH_MAX];

    target->exists = hl_search_folders(target->file, target->folders, path);
}

/* Shells and interpreters try one folder after another: only the attempt that can work ends the
 * profile. */
static bool before_exec(const char *file, bool is_searched)
{
    struct target target = {file, is_searched ? hl_variable(environ, "PATH") : "", true};

    if (!hl_is_our_process())
        return false;
    if (file)
        hl_run_quietly(find_target, &target);
    if (!target.exists)
        return false;
    /* A request from `hotline where` that arrived during the exec would kill the new program. */
    hl_remove_mark();
    hl_end(HL_ENDING_EXEC, 0, true);
    return true;
}

static void after_failed_exec(void)
{
    hl_resume_after_end();
    hl_leave_mark();
}

WRAP(int, execve, (const char *path, char *const arguments[], char *const environment[]))
{
    return EXEC(path, false, REAL(execve)(path, arguments, environment));
}

WRAP(int, execv, (const char *path, char *const arguments[]))
{
    return EXEC(path, false, REAL(execv)(path, arguments));
}

WRAP(int, execvp, (const char *file, char *const arguments[]))
{
    return EXEC(file, true, REAL(execvp)(file, arguments));
}

WRAP(int, execvpe, (const char *file, char *const arguments[], char *const environment[]))
{
    return EXEC(file, true, REAL(execvpe)(file, arguments, environment));
}

WRAP(int, fexecve, (int fd, char *const arguments[], char *const environment[]))
{
    return EXEC(NULL, false, REAL(fexecve)(fd, arguments, environment));
}

enum list_form { WITH_PATH, WITH_SEARCH, WITH_ENVIRONMENT };

static HL_WRAPPER_CODE int exec_list(enum list_form form, const char *file, const char *first,
                                     va_list rest)
{
    size_t count = 0;
    va_list counted;

    va_copy(counted, rest);
    for (const char *argument = first; argument; argument = va_arg(counted, const char *))
        count++;
    va_end(counted);

    char *arguments[count + 1];
    arguments[0] = (char *)first;
    for (size_t i = 1; i <= count; i++)
        arguments[i] = va_arg(rest, char *);
    if (form == WITH_SEARCH)
        return wrapper_of_execvp(file, arguments);
    return wrapper_of_execve(file, arguments,
                             form == WITH_ENVIRONMENT ? va_arg(rest, char **) : environ);
}

#define WRAP_LIST_FORM(name, form)                                                                 \
    WRAP(int, name, (const char *file, const char *first, ...))                                    \
    {                                                                                              \
        va_list rest;                                                                              \
        va_start(rest, first);                                                                     \
        int result = exec_list(form, file, first, rest);                                           \
        va_end(rest);                                                                              \
        return result;                                                                             \
    }

WRAP_LIST_FORM(execl, WITH_PATH)
WRAP_LIST_FORM(execlp, WITH_SEARCH)
WRAP_LIST_FORM(execle, WITH_ENVIRONMENT)

#define WRAP_SPAWN(name)                                                                           \
    WRAP(int, name,                                                                                \
         (pid_t * pid, const char *file, const posix_spawn_file_actions_t *actions,                \
          const posix_spawnattr_t *attributes, char *const arguments[],                            \
          char *const environment[]))                                                              \
    {                                                                                              \
        return REVEALED(int, REAL(name)(pid, file, actions, attributes, arguments, environment));  \
    }

WRAP_SPAWN(posix_spawn)
WRAP_SPAWN(posix_spawnp)

WRAP(int, system, (const char *command))
{
    return REVEALED(int, REAL(system)(command));
}

WRAP(FILE *, popen, (const char *command, const char *mode))
{
    return REVEALED(FILE *, REAL(popen)(command, mode));
}
