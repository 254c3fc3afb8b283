#include "views/records.h"

#include "views/utf8.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Nanoseconds in a run of minutes, without the noise of binary fractions. */
enum { DIGITS = 12 };

json_t *hl_json_text(const char *text)
{
    if (!text)
        return json_null();
    char *repaired = hl_utf8_repaired(text);
    json_t *string = json_string_nocheck(repaired);
    free(repaired);
    return string;
}

json_t *hl_json_number(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

void hl_json_set(json_t *object, const char *name, json_t *value)
{
    json_object_set_new_nocheck(object, name, value);
}

void hl_json_string(json_t *object, const char *name, const char *text)
{
    hl_json_set(object, name, hl_json_text(text));
}

void hl_json_count(json_t *object, const char *name, uint64_t count)
{
    hl_json_set(object, name, json_integer((json_int_t)count));
}

void hl_json_print(json_t *document, FILE *stream)
{
    json_dumpf(document, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(DIGITS));
    putc('\n', stream);
    json_decref(document);
}

/* CSV has no escapes, and is often sent to a terminal, so control characters become '?'. */
static void print_csv_text(FILE *stream, const char *text)
{
    char first = text[strspn(text, " ")];
    bool quoted = strpbrk(text, ",;\"") != nullptr; /* some locales' spreadsheets split at ';' */

    if (quoted)
        putc_unlocked('"', stream);
    if (first && strchr("=+-@", first))
        putc_unlocked('\'', stream);
    for (size_t size; *text; text += size) {
        int32_t code = hl_utf8_decode(text, &size);
        if (code == '"')
            fputs_unlocked("\"\"", stream);
        else if (code < ' ' || (code >= 0x7f && code < 0xa0))
            putc_unlocked('?', stream);
        else
            fwrite_unlocked(text, 1, size, stream);
    }
    if (quoted)
        putc_unlocked('"', stream);
}

static void print_csv_value(FILE *stream, const json_t *value)
{
    if (json_is_string(value))
        print_csv_text(stream, json_string_value(value));
    else if (json_is_real(value))
        fprintf(stream, "%.*g", DIGITS, json_real_value(value));
    else if (json_is_integer(value))
        fprintf(stream, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else if (json_is_boolean(value))
        fputs(json_is_true(value) ? "true" : "false", stream);
}

static void print_csv_row(FILE *stream, json_t *record, bool names_only)
{
    const char *separator = "", *name;
    json_t *value;

    json_object_foreach(record, name, value) {
        fputs_unlocked(separator, stream);
        if (names_only)
            print_csv_text(stream, name);
        else
            print_csv_value(stream, value);
        separator = ",";
    }
    putc_unlocked('\n', stream);
    json_decref(record);
}

/* A row at a time, so that memory does not grow with the table. */
static void print_json(FILE *stream, json_t *head, size_t row_count, hl_record_maker *make,
                       const void *context)
{
    putc('{', stream);
    json_dumpf(head, stream, JSON_EMBED | JSON_REAL_PRECISION(DIGITS));
    fputs(", \"rows\": [", stream);
    for (size_t row = 0; row < row_count; row++) {
        json_t *record = make(row, context);
        fputs(row ? ",\n  " : "\n  ", stream);
        json_dumpf(record, stream, JSON_REAL_PRECISION(DIGITS));
        json_decref(record);
    }
    fputs("\n]}\n", stream);
}

void hl_print_records(FILE *stream, enum hl_view_format format, json_t *head, size_t row_count,
                      hl_record_maker *make, const void *context)
{
    if (format == HL_AS_JSON) {
        print_json(stream, head, row_count, make, context);
    } else {
        print_csv_row(stream, make(HL_HEADER_ROW, context), true);
        for (size_t row = 0; row < row_count; row++)
            print_csv_row(stream, make(row, context), false);
    }
    json_decref(head);
}
