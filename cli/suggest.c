#include "cli/suggest.h"

#include "base/vector.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_WORD = 40 };

/* Insertions, deletions, changes and swaps of neighbours; case is free. */
static size_t count_edits(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t edits[LONGEST_WORD + 1][LONGEST_WORD + 1];

    for (size_t i = 0; i <= a_length; i++)
        for (size_t j = 0; j <= b_length; j++) {
            if (!i || !j) {
                edits[i][j] = i + j;
                continue;
            }
            size_t change = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            edits[i][j] = HL_MIN(edits[i - 1][j], edits[i][j - 1]) + 1;
            edits[i][j] = HL_MIN(edits[i][j], edits[i - 1][j - 1] + change);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                edits[i][j] = HL_MIN(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    return edits[a_length][b_length];
}

void hl_suggestion_consider(struct hl_suggestion *suggestion, const char *word)
{
    const char *typed = suggestion->typed;
    size_t typed_length = strlen(typed), length = strlen(word);

    if (!typed_length || typed_length > LONGEST_WORD || length > LONGEST_WORD)
        return;
    bool is_start = typed_length > 2 && strncasecmp(typed, word, typed_length) == 0;
    size_t edits = is_start ? 1 : count_edits(typed, typed_length, word, length);
    if (edits <= (length + 1) / 3 && (!suggestion->best || edits < suggestion->edits)) {
        suggestion->best = word;
        suggestion->edits = edits;
    }
}
