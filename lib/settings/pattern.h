/* OUT_PATTERN, and the names of the files that lie beside the text. */
#ifndef HL_SETTINGS_PATTERN_H
#define HL_SETTINGS_PATTERN_H

#include "base/buffer.h"

#include <stdint.h>

#define HL_DEFAULT_PATTERN "pc_hits_%d.txt"

struct hl_pattern_values {
    uint32_t rank, pid;
    const char *host;
    bool several_ranks; /* then a pattern without %d gets _RANK before its extension */
};

/* NULL if PATTERN is good, else the cause as a phrase. */
const char *hl_check_pattern(const char *pattern);

/* Appends the text file's name to PATH. PATTERN has passed hl_check_pattern. */
void hl_expand_pattern(const char *pattern, const struct hl_pattern_values *values,
                       struct hl_buffer *path);

/* Appends TEXT_PATH to PATH, with TAG (".4711") before the extension of its last part. */
void hl_tagged_path(const char *text_path, const char *tag, struct hl_buffer *path);

/* Appends TEXT_PATH to PATH, with SUFFIX (".hotline") in place of ".txt", or else after it. */
void hl_sibling_path(const char *text_path, const char *suffix, struct hl_buffer *path);

#endif
