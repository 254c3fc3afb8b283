/* Builds a profile in memory, outside the profiled process. */
#ifndef HL_FORMAT_WRITER_H
#define HL_FORMAT_WRITER_H

#include "base/error.h"
#include "format/part.h"

/* A zeroed writer is empty. After hl_writer_finish, BYTES is the file. */
struct hl_writer {
    HL_VECTOR(char) bytes;
    uint64_t run_id;
    size_t part_offset;
};

/* Appends a record: the FIXED_SIZE bytes at FIXED, whose tag is filled in, then TAIL and padding.
 * Returns the reference to it. The whole is at most HL_MAX_RECORD_SIZE. */
hl_ref hl_write_record(struct hl_writer *writer, enum hl_record_type type, const void *fixed,
                       size_t fixed_size, const void *tail, size_t tail_size);

/* HL_WRITE(writer, HL_RECORD_FRAME, hl_frame_record, .caller = caller, .place = place) */
#define HL_WRITE(writer, type, name, ...)                                                          \
    hl_write_record(writer, type, &(struct name){__VA_ARGS__}, sizeof(struct name), nullptr, 0)

/* The note belongs to the latest process. */
void hl_write_note(struct hl_writer *writer, enum hl_note_key key, const void *bytes, size_t size);
void hl_write_module(struct hl_writer *writer, const struct hl_module_record *module,
                     const char *path);
hl_ref hl_write_region(struct hl_writer *writer, hl_ref parent, const char *name);

/* Symbols come after all processes. The shape suits hl_resolver_encode; WRITER is a writer. */
void hl_write_symbols(const void *payload, size_t size, void *writer);

/* Appends a part as it is. */
void hl_write_part(struct hl_writer *writer, const struct hl_part *part);

/* Appends the processes of the profile at PATH, but not its symbols, and takes over its run id. */
bool hl_write_processes_of(struct hl_writer *writer, const char *path, struct hl_error *error);

/* Fills in the header. More may be written, and this called again. */
void hl_writer_finish(struct hl_writer *writer);

/* Finishes the profile and puts it at PATH, by rename. */
bool hl_writer_save(struct hl_writer *writer, const char *path, struct hl_error *error);

/* Leaves the writer empty. */
void hl_writer_free(struct hl_writer *writer);

/* The header of a file of SIZE bytes in all. */
struct hl_header hl_make_header(uint64_t run_id, uint64_t size, const struct hl_checksum *records);

#endif
