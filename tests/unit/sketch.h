/* Makes profiles with known contents, names included, from short texts:
 *
 *     struct sketch sketch = {};
 *     sketch_process(&sketch, (struct hl_process_record){.rank = 1, .ending = HL_ENDING_EXIT});
 *     sketch_sample(&sketch, "main@a.c:7;solve@a.c:3;libmpi.so.40!PMPI_Send", 25);
 *     model = sketch_load(&sketch, nullptr);
 *
 * A stack lists its frames from the outside in, with ";" between. A frame is
 *
 *     [MODULE!]FUNCTION[@FILE:LINE][|INLINED[@FILE:LINE]]...[->CALLEE][~]
 *
 * MODULE is /sketch/bin/app unless given; one without a folder lies in /sketch/lib. A FUNCTION that
 * starts with "?" has no name. "~" marks a busy wait. Equal frames are equal addresses. */
#ifndef HL_TESTS_SKETCH_H
#define HL_TESTS_SKETCH_H

#include "analysis/load.h"
#include "base/clock.h"
#include "format/writer.h"

#define SKETCH_PERIOD_NS (4 * HL_NS_PER_MS)
#define SKETCH_START_UNIX_NS (1700000000 * HL_NS_PER_S)

/* Starts zeroed. Records may be added to the writer directly. */
struct sketch {
    struct hl_writer writer;
    hl_ref thread, region; /* of the samples to come */

    struct hl_resolver *resolver;
    struct hl_strings module_paths;
    struct hl_map frames, written_modules;
    uint32_t process_count;
};

/* Starts a process and its main thread. A pid, start and period of 0 get plausible values. */
void sketch_process(struct sketch *sketch, struct hl_process_record process);

/* Starts another thread. */
void sketch_thread(struct sketch *sketch, uint32_t number, const char *name);

/* Returns the innermost frame. */
hl_ref sketch_stack(struct sketch *sketch, const char *stack, enum hl_stack_end end);

/* These add HITS of SKETCH_PERIOD_NS each, and return the record. */
hl_ref sketch_sample(struct sketch *sketch, const char *stack, uint64_t hits);
hl_ref sketch_blocked(struct sketch *sketch, const char *stack, uint64_t hits);

/* Adds the symbols and the header: sketch->writer.bytes is then the file. */
void sketch_finish(struct sketch *sketch);
void sketch_free(struct sketch *sketch);

/* Finishes, loads and frees SKETCH. Without OPTIONS everything is loaded. Aborts if the model
 * cannot be made. */
struct hl_model *sketch_load(struct sketch *sketch, const struct hl_load_options *options);

#endif
