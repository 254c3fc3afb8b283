/* The data of one run while it is being put together. */
#ifndef HL_VIEWS_HTML_DRAFT_H
#define HL_VIEWS_HTML_DRAFT_H

#include "views/html/html.h"
#include "views/html/packed.h"
#include "views/records.h"

/* Each of its arrays is by site. */
struct hl_site_use {
    bool *on_a_stack; /* of some sample */
    uint64_t *weight; /* of the samples that fell there */
};

struct hl_run_draft {
    struct hl_page *page;
    const struct hl_model *model;
    struct hl_site_use sites;
    json_t *run;
    json_t *files;
    struct hl_strings paths; /* their ids are those of the files */
    struct hl_map loop_ids;  /* by address of the struct hl_loop */
};

/* The page's id for FILE, or HL_NONE for nullptr. */
hl_id hl_draft_file(struct hl_run_draft *draft, const char *file);

/* Embeds lines of source and a few around them, if they can be had and the page may hold them. */
void hl_draft_source(struct hl_run_draft *draft, hl_id module, const char *file, unsigned first,
                     unsigned last);

/* Each of these adds members to the run. */
void hl_draft_loops(struct hl_run_draft *draft);
void hl_draft_samples(struct hl_run_draft *draft); /* with threads, marks and spans */
void hl_draft_summary(struct hl_run_draft *draft);

/* Comes after the loops. Returns the instruction of each site, or HL_NONE; to be freed. */
hl_id *hl_draft_instructions(struct hl_run_draft *draft);

/* The page's id for LOOP, which may be nullptr; HL_NONE if no sample lies in it. */
static inline hl_id hl_draft_loop(const struct hl_run_draft *draft, const struct hl_loop *loop)
{
    return hl_map_get(&draft->loop_ids, (uintptr_t)loop, 0);
}

json_t *hl_run_json(struct hl_page *page, const struct hl_model *model);

#endif
