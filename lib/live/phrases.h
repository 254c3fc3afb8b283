/* Words for ranks, threads and places, as verdicts and tables use them. */
#ifndef HL_LIVE_PHRASES_H
#define HL_LIVE_PHRASES_H

#include "base/number_list.h"
#include "live/scene.h"

/* Comes by value, for use within one expression. Text that does not fit is cut. */
struct hl_phrase {
    char text[512];
};

[[gnu::format(printf, 1, 2)]]
struct hl_phrase hl_phrase_of(const char *format, ...);

/* "rank 2", "threads 0-1,3". NUMBERS ascend. */
struct hl_phrase hl_name_numbered(const char *noun, const hl_numbers *numbers);

/* "solver.c:12"; empty if the line is unknown. */
struct hl_phrase hl_name_line(const struct hl_model *model, hl_id line);

/* The user's function and line in LOOK: "relax (solver.c:12)". */
struct hl_phrase hl_name_place(const struct hl_model *model, const struct hl_look *look);

/* The library call that LOOK is in, as the user wrote it; or nullptr. */
const char *hl_name_call(const struct hl_model *model, const struct hl_look *look);

/* The text of LINE without its indentation; empty if it cannot be had, or may be another by now. */
const char *hl_source_text(const struct hl_model *model, hl_id line);

/* The last part of the path of the process's executable. */
const char *hl_name_program(const struct hl_process *process);

#endif
