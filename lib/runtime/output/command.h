/* Starts the hotline command, which does what is not safe inside the program. */
#ifndef HL_RUNTIME_COMMAND_H
#define HL_RUNTIME_COMMAND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The folder that holds bin/hotline and lib/, as built in. */
extern const char hl_prefix[];

/* LIBRARY is the path of the shared library that holds the runtime, or NULL if it is linked in. */
void hl_command_note_library(const char *library);

/* The absolute path of that library, or else where it should be installed. */
const char *hl_library_path(void);

enum hl_command_result {
    HL_COMMAND_SUCCEEDED,
    HL_COMMAND_REFUSED, /* it ended with a status, and has said why */
    HL_COMMAND_FAILED,
    HL_COMMAND_MISSING,
    HL_COMMAND_TIMED_OUT,
};

struct hl_command {
    const char *const *arguments; /* from "hotline" to a NULL */
    const void *input;            /* its stdin; may be NULL */
    size_t input_size;
    bool relays_output; /* if it succeeds, its stdout goes to hl_write_stderr */
    uint64_t time_limit_ns;
    const struct hl_names *shared; /* what a neighbour may resolve instead; may be NULL */
};

/* Runs the command with the program's stderr and waits for it. The program sees no child and no
 * SIGCHLD, and the command outlives a kill of the program's process group. Signal-safe; the caller
 * has blocked all asynchronous signals and has 64 KB of stack. */
enum hl_command_result hl_run_command(const struct hl_command *command);

#endif
