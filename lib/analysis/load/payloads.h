/* Which of the symbols in the profiles are decoded.
 *
 * Ranks that resolve themselves each carry nearly the same symbols, and decoding them all takes
 * twenty times as long as reading the samples. So after the first few megabytes they are put off,
 * and only fetched if the binaries turn out not to know the rest. */
#ifndef HL_ANALYSIS_LOAD_PAYLOADS_H
#define HL_ANALYSIS_LOAD_PAYLOADS_H

#include "analysis/load/plan.h"
#include "analysis/load/stacks.h"

enum { HL_EAGER_PAYLOAD_BYTES = 2 << 20 };

/* Starts zeroed. */
struct hl_payloads {
    size_t taken_bytes;
    size_t known_modules;
    bool takes_next; /* the symbols after the latest process */
    hl_plan put_off;
};

/* Call it after each process, whether the filters let that through or not. */
void hl_payloads_after_process(struct hl_payloads *payloads, const struct hl_model *model,
                               bool loaded);

/* READER has just read PART, which is symbols. */
void hl_payloads_offer(struct hl_payloads *payloads, struct hl_stack_pool *pool,
                       const struct hl_planned_part *part, const struct hl_reader *reader);

/* Call it when the resolver has run. */
void hl_payloads_fill_gaps(const struct hl_payloads *payloads, struct hl_stack_pool *pool,
                           const struct hl_inputs *inputs);

#endif
