#include "base/number_list.h"

#include <libiberty/libiberty.h>
#include <stdio.h>

int hl_compare_numbers(const void *a, const void *b)
{
    return HL_COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

char *hl_number_list(const uint32_t *numbers, size_t count, size_t max_ranges)
{
    char *text = nullptr;
    size_t size = 0, ranges = 0, left_out = 0;
    FILE *stream = open_memstream(&text, &size);

    if (!stream)
        xmalloc_failed(BUFSIZ);
    for (size_t i = 0; i < count; i++) {
        uint32_t first = numbers[i];
        while (i + 1 < count && numbers[i + 1] - numbers[i] <= 1)
            i++;
        if (max_ranges && ranges == max_ranges) {
            left_out += (size_t)(numbers[i] - first) + 1;
            continue;
        }
        fprintf(stream, "%s%u", ranges++ ? "," : "", first);
        if (numbers[i] > first)
            fprintf(stream, "-%u", numbers[i]);
    }
    if (left_out)
        fprintf(stream, " and %zu more", left_out);
    fclose(stream);
    return text;
}

char *hl_noun_with_numbers(const char *noun, const hl_numbers *numbers, size_t max_ranges)
{
    char *list = hl_number_list(numbers->at, numbers->count, max_ranges);
    bool several = numbers->count && numbers->at[0] != numbers->at[numbers->count - 1];

    return reconcat(list, noun, several ? "s " : " ", list, nullptr);
}
