/* The stacks of one snapshot, as a dump signal or a crash prints them. */
#ifndef HL_LIVE_DUMP_VIEW_H
#define HL_LIVE_DUMP_VIEW_H

#include "live/scene.h"
#include "views/terminal.h"

/* Every line starts with HL_DUMP_TAG. A thread that crashed comes first. */
void hl_print_dump(struct hl_terminal *out, const struct hl_scene *scene);

#endif
