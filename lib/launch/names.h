/* The names of result folders, and of what is in them. Strings that are returned are to be freed.
 */
#ifndef HL_LAUNCH_NAMES_H
#define HL_LAUNCH_NAMES_H

#include "base/vector.h"

#include <stdint.h>

/* "hotline-app" for "./app". It needs no quoting, in a shell or in a pattern. */
char *hl_stem_for(const char *program);

/* "hotline-app-007". */
char *hl_numbered_name(const char *stem, unsigned number);

/* Of the entries STEM-NUMBER in PARENT; 0 if there are none. STEM has no wildcards. */
unsigned hl_highest_number(const char *parent, const char *stem);

/* The path of RANK's own profile in the folder at PATH. */
char *hl_profile_of_rank(const char *path, uint32_t rank);

typedef HL_VECTOR(char *) hl_names;

/* The entries of the folder at PATH that match PATTERN, as in a shell; none if it is unreadable. */
hl_names hl_names_in(const char *path, const char *pattern);
void hl_names_free(hl_names *names);

#endif
