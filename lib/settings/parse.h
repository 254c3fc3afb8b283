/* Reads values as people type them: in any case, with spaces around the parts.
 *
 * Everything in settings/ is signal-safe, and independent of the locale and of libc's start-up.
 * A function that returns `const char *` gives NULL on success, else the cause as a phrase. */
#ifndef HL_SETTINGS_PARSE_H
#define HL_SETTINGS_PARSE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A part of a string. */
struct hl_word {
    const char *start;
    size_t length;
};

/* TEXT without the spaces around it. */
struct hl_word hl_word_of(const char *text);

/* Takes the next word from *TEXT, where commas and spaces separate. Returns false at the end. */
bool hl_next_word(const char **text, struct hl_word *word);

/* Whether WORD is LOWER_CASE, in any case. */
bool hl_word_is(struct hl_word word, const char *lower_case);

/* Takes a decimal or 0x number from the start of *TEXT. Returns false if none fits 64 bits. */
bool hl_take_number(const char **text, uint64_t *number);

/* False for NULL, FALSE, 0, no and off; true for everything else. */
bool hl_is_true(const char *text);

/* A number above 0, such as 500, 2.5k or 1M; "Hz" may follow. */
const char *hl_parse_count(const char *text, uint64_t *count);

/* Seconds, as 1.5, 90s, 200ms, 5m, 5min or 2h, or on a clock as 1:30 or 1:00:00. */
const char *hl_parse_duration(const char *text, uint64_t *nanoseconds);

/* A list of ranks is ALL, or like 0,3,8-11. */
const char *hl_check_ranks(const char *list);

/* LIST has passed hl_check_ranks. */
bool hl_ranks_contain(const char *list, uint32_t rank);

/* The value of NAME in ENVIRONMENT, or NULL. */
const char *hl_variable(char *const *environment, const char *name);

#endif
