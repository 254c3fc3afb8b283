/* The one-screen answer. MODEL was loaded with HL_LOAD_NAMES; its problems are part of the summary.
 */
#ifndef HL_VIEWS_SUMMARY_H
#define HL_VIEWS_SUMMARY_H

#include "analysis/model.h"

#include <stdio.h>

/* STREAM may be stderr: it is written to in one piece, so other ranks' output cannot cut in. */
void hl_print_summary(FILE *stream, const struct hl_model *model, bool full_names);
void hl_print_summary_json(FILE *stream, const struct hl_model *model, bool full_names);

#endif
