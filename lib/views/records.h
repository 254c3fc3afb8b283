/* Tables for programs: rows of named fields, streamed as CSV or JSON. */
#ifndef HL_VIEWS_RECORDS_H
#define HL_VIEWS_RECORDS_H

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

enum hl_view_format { HL_AS_TEXT, HL_AS_CSV, HL_AS_JSON };
#define HL_VIEW_FORMATS "text|csv|json"

/* A JSON string whatever bytes TEXT holds; null for nullptr. */
json_t *hl_json_text(const char *text);

/* Null unless NUMBER is finite. */
json_t *hl_json_number(double number);

/* Adds a field, and takes VALUE over. */
void hl_json_set(json_t *object, const char *name, json_t *value);
void hl_json_string(json_t *object, const char *name, const char *text);
void hl_json_count(json_t *object, const char *name, uint64_t count);

/* Writes and frees DOCUMENT. */
void hl_json_print(json_t *document, FILE *stream);

/* Returns a new flat object, with the same fields in the same order for every row. For the CSV
 * header it is asked for row HL_HEADER_ROW, whose values do not matter. */
typedef json_t *hl_record_maker(size_t row, const void *context);
static constexpr size_t HL_HEADER_ROW = SIZE_MAX;

/* JSON is the object HEAD, which is freed, with the array "rows" added. CSV (RFC 4180) has the rows
 * alone; null is an empty cell, and text that a spreadsheet would run as a formula gets a leading
 * apostrophe. */
void hl_print_records(FILE *stream, enum hl_view_format format, json_t *head, size_t row_count,
                      hl_record_maker *make, const void *context);

#endif
