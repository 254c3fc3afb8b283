/* All that a walk needs to know about an address in the code, and how to find it out. */
#ifndef HL_RUNTIME_UNWIND_SITE_H
#define HL_RUNTIME_UNWIND_SITE_H

#include "runtime/unwind/memory.h"
#include "runtime/unwind/rule.h"

enum hl_site_flag {
    HL_SITE_CALLING = 1, /* it is a return address, and not where a signal arrived */
    HL_SITE_TRACED = 2,  /* its rule comes from the code, whatever the table says */
    HL_SITE_ROOT = 4,
    HL_SITE_SIGNAL = 8,   /* a signal handler returns here */
    HL_SITE_HIDDEN = 16,  /* a wrapper's call */
    HL_SITE_PLAIN = 32,   /* an ordinary call: its values have one base, HL_SP or HL_FP */
    HL_SITE_FAULTED = 64, /* the CPU could not fetch its instruction */
};

struct hl_site {
    hl_place place;             /* of its first address; within the call, if there is one */
    struct hl_value sp, fp, pc; /* the caller's */
    uint32_t epoch;             /* the latest in which it was seen to hold */
    uint16_t size;              /* of the code that it holds for */
    uint16_t flags;
};

/* No site crosses a multiple of this. */
enum { HL_SITE_GRANULE = 512 };

/* Not signal-safe. */
void hl_sites_start(void);

/* Reads tables and code to find the SITE around PC, its first address START and its whole RULE.
 * FLAGS may have HL_SITE_CALLING, HL_SITE_TRACED and HL_SITE_FAULTED. Returns false if PC should be
 * a return address and cannot be one. */
bool hl_site_describe(uintptr_t pc, unsigned flags, enum hl_steadiness steadiness, uintptr_t *start,
                      struct hl_site *site, struct hl_rule *rule);

/* Whether the module that SITE was found in still lies at START. */
bool hl_site_still_holds(uintptr_t start, const struct hl_site *site);

#endif
