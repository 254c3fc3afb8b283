#include "views/html/packed.h"

enum { BASE = 32 };

void hl_pack(hl_packed *column, uint64_t number)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

    for (; number >= BASE; number /= BASE)
        HL_PUSH(*column, digits[BASE + number % BASE]);
    HL_PUSH(*column, digits[number]);
}

json_t *hl_packed_json(hl_packed *column)
{
    json_t *text = json_stringn_nocheck(column->count ? column->at : "", column->count);

    free(column->at);
    return text;
}
