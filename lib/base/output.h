/* Files that appear whole or not at all. */
#ifndef HL_BASE_OUTPUT_H
#define HL_BASE_OUTPUT_H

#include "base/error.h"

#include <stdio.h>

struct hl_output {
    FILE *stream; /* write here; errors are found by hl_output_commit */
    char *path;
    char *draft_path; /* nullptr if the stream leads straight to its target */
};

/* Starts a file that will replace PATH, keeping its permissions; a link is written through. nullptr
 * and "-" mean stdout. A device or a pipe is written directly. If SIGINT, SIGTERM or SIGHUP ends
 * the command, the draft is removed. */
bool hl_output_open(struct hl_output *output, const char *path, struct hl_error *error);

/* Each of these ends OUTPUT. Unless a commit succeeds, the old file stays as it was. */
bool hl_output_commit(struct hl_output *output, struct hl_error *error);
void hl_output_discard(struct hl_output *output);

/* All three steps at once. */
bool hl_write_file(const char *path, const void *bytes, size_t size, struct hl_error *error);

#endif
