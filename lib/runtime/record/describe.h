/* The records that say which process an image is of. Signal-safe. */
#ifndef HL_RUNTIME_DESCRIBE_H
#define HL_RUNTIME_DESCRIBE_H

#include "runtime/record/image.h"

/* The process record comes first in every image. */
#define HL_PROCESS_REF ((hl_ref)(sizeof(struct hl_header) / HL_ALIGNMENT))

/* Opens IMAGE, with this process's record and notes in it. Returns the record, or NULL. */
struct hl_process_record *hl_open_described_image(struct hl_image *image, size_t capacity);

void hl_add_note(struct hl_image *image, enum hl_note_key key, const void *bytes, size_t size);

/* Notes the cores that the calling thread may use. */
void hl_note_affinity(struct hl_image *image);

/* Notes the names that the program gave its generated code, if it did. Call it inside an errand. */
void hl_note_perf_map(struct hl_image *image);

#endif
