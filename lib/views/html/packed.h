/* A column of many numbers, as one string that a browser unpacks much faster than it parses JSON.
 * Each number is in base 32, lowest digit first, with 32 added to all digits but its last; digits
 * are written in the alphabet of base64. */
#ifndef HL_VIEWS_HTML_PACKED_H
#define HL_VIEWS_HTML_PACKED_H

#include "base/map.h"
#include "base/vector.h"

#include <jansson.h>

typedef HL_VECTOR(char) hl_packed;

void hl_pack(hl_packed *column, uint64_t number);

/* Adds one, so that HL_NONE is 0. */
static inline void hl_pack_id(hl_packed *column, hl_id id)
{
    hl_pack(column, (hl_id)(id + 1));
}

/* Frees COLUMN. */
json_t *hl_packed_json(hl_packed *column);

/* An id outside such a column: -1 for HL_NONE. */
static inline json_t *hl_id_json(hl_id id)
{
    return json_integer(id == HL_NONE ? -1 : (json_int_t)id);
}

#endif
