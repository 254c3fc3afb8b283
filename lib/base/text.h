/* Comparisons of strings. */
#ifndef HL_BASE_TEXT_H
#define HL_BASE_TEXT_H

bool hl_starts_with(const char *text, const char *prefix);
bool hl_ends_with(const char *text, const char *suffix);

/* Whether one of the words of LIST, which spaces separate, is all of TEXT; or its start. */
bool hl_is_one_of(const char *text, const char *list);
bool hl_starts_with_one_of(const char *text, const char *list);

#endif
