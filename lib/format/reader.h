/* Reads a profile or a dump one part at a time, so memory follows the largest part and not the
 * file. The file may be anything at all, and may be growing.
 *
 *     struct hl_reader reader = {};
 *     if (hl_reader_open(&reader, path))
 *         while (hl_reader_next(&reader))
 *             use(&reader.part);
 *     if (reader.failed) ...
 *     hl_reader_free(&reader);
 */
#ifndef HL_FORMAT_READER_H
#define HL_FORMAT_READER_H

#include "base/error.h"
#include "format/part.h"

/* Starts zeroed. It may be opened again and again, and then reuses its memory. */
struct hl_reader {
    struct hl_header header;
    struct hl_part part; /* valid until the reader's next call */
    bool failed;
    struct hl_error error; /* names the file and the cause */

    const char *name;
    bool has_file;
    int file;
    const char *image;
    HL_VECTOR(char) window; /* the bytes of the file from window_offset on */
    uint64_t window_offset, offset, end;
    bool verifying;
    struct hl_checksum checksum;
};

/* PATH and NAME are not copied, nor is the image, which is aligned to HL_ALIGNMENT. */
bool hl_reader_open(struct hl_reader *reader, const char *path);
bool hl_reader_open_image(struct hl_reader *reader, const char *name, const void *bytes,
                          size_t size);

/* Reads and checks the next part. Returns false at the end and on failure. The checksum is tested
 * before the last part is given out: a failure then puts the earlier parts in doubt too. */
bool hl_reader_next(struct hl_reader *reader);

/* Reads again a part that an earlier pass has found, without what has been appended since. */
bool hl_reader_reread(struct hl_reader *reader, uint64_t offset, size_t size);

void hl_reader_free(struct hl_reader *reader);

#endif
