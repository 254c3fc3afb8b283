/* What `hotline callers` prints. */
#ifndef HL_VIEWS_CALLERS_H
#define HL_VIEWS_CALLERS_H

#include "views/report.h"

/* Of the table's options, only `internals` counts. The limit holds for callers and callees each. */
void hl_print_callers(FILE *stream, const struct hl_model *model, hl_id function,
                      const struct hl_report_options *options);

#endif
