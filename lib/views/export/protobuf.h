/* The writing half of the protocol buffer wire format, as far as pprof needs it. */
#ifndef HL_VIEWS_EXPORT_PROTOBUF_H
#define HL_VIEWS_EXPORT_PROTOBUF_H

#include "base/vector.h"

#include <stdint.h>
#include <string.h>

enum { HL_WIRE_VARINT = 0, HL_WIRE_BYTES = 2, HL_WIRE_TYPE_BITS = 3 };

typedef HL_VECTOR(unsigned char) hl_byte_vector;

static inline void hl_push_varint(hl_byte_vector *bytes, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        HL_PUSH(*bytes, (unsigned char)(value | 0x80));
    HL_PUSH(*bytes, (unsigned char)value);
}

static inline void hl_put_number(hl_byte_vector *message, unsigned field, uint64_t value)
{
    hl_push_varint(message, field << HL_WIRE_TYPE_BITS | HL_WIRE_VARINT);
    hl_push_varint(message, value);
}

static inline void hl_put_bytes(hl_byte_vector *message, unsigned field, const void *bytes,
                                size_t size)
{
    hl_push_varint(message, field << HL_WIRE_TYPE_BITS | HL_WIRE_BYTES);
    hl_push_varint(message, size);
    HL_RESERVE(*message, message->count + size);
    if (size)
        memcpy(message->at + message->count, bytes, size);
    message->count += size;
}

/* PART is a message or packed numbers. It is left empty, for the next one. */
static inline void hl_put_part(hl_byte_vector *message, unsigned field, hl_byte_vector *part)
{
    hl_put_bytes(message, field, part->at, part->count);
    part->count = 0;
}

#endif
