/* What `hotline where` prints. */
#ifndef HL_LIVE_SCENE_VIEW_H
#define HL_LIVE_SCENE_VIEW_H

#include "live/verdict.h"
#include "views/terminal.h"

enum hl_scene_source { HL_SCENE_LIVE, HL_SCENE_SAVED };

/* A heading, the verdict, each group with its stack, and what to do next. */
void hl_print_scene(struct hl_terminal *out, const struct hl_scene *scene,
                    const struct hl_verdict *verdict, enum hl_scene_source source);

#endif
