#ifndef HL_ANALYSIS_SOURCE_TEXT_H
#define HL_ANALYSIS_SOURCE_TEXT_H

#include "analysis/model.h"

/* The line without its indentation; "" if it cannot be had, or may not be the one that ran. */
const char *hl_trusted_source(const struct hl_model *model, hl_id module, const char *file,
                              uint32_t line);

#endif
