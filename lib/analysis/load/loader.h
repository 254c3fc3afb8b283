/* The state that the steps of loading share. Until the job's start is known, the model's times
 * named *_at hold Unix time. */
#ifndef HL_ANALYSIS_LOAD_LOADER_H
#define HL_ANALYSIS_LOAD_LOADER_H

#include "analysis/cost.h"
#include "analysis/load.h"
#include "analysis/load/payloads.h"
#include "analysis/load/stacks.h"

struct hl_loader {
    struct hl_model *model;
    const struct hl_load_options *options;
    struct hl_stack_pool pool;
    struct hl_payloads payloads;
    struct hl_map regions;
    HL_VECTOR(bool) region_passes; /* by id */
    bool windowed;
    uint64_t from_unix_ns, to_unix_ns;
    uint64_t counted_weight, marked_weight; /* on the CPU, of the threads whose marks were read */

    /* Of the process at hand. The vectors go by the ordinals of its records. */
    const struct hl_part *part;
    struct hl_process *process;
    uint64_t recorded_weights[2]; /* by `blocked`, before any filter */
    double scale;                 /* of weights on the CPU */
    hl_ids thread_ids;            /* HL_NONE for those that are filtered out */
    hl_ids region_ids;
    HL_VECTOR(struct hl_amount)
    window_tallies; /* what the marks in the window make of each count */
};

/* process.c: adds the process in PART, as far as the filters let it through. */
void hl_load_process(struct hl_loader *loader, const struct hl_part *part, const char *path);

/* regions.c and timeline.c: steps of that. */
void hl_load_regions(struct hl_loader *loader);
void hl_load_visits(struct hl_loader *loader);
void hl_load_marks(struct hl_loader *loader);
void hl_load_cores(struct hl_loader *loader);

/* names.c: makes functions and lines of what the resolver has found. */
void hl_name_sites(struct hl_model *model);

static inline hl_id hl_loaded_thread(const struct hl_loader *loader, hl_ref thread)
{
    return loader->thread_ids.at[hl_part_ordinal(loader->part, thread)];
}

static inline hl_id hl_loaded_region(const struct hl_loader *loader, hl_ref region)
{
    return region ? loader->region_ids.at[hl_part_ordinal(loader->part, region)] : HL_NONE;
}

/* REGION may be HL_NONE. */
static inline bool hl_region_passes(const struct hl_loader *loader, hl_id region)
{
    return region == HL_NONE ? !loader->options->filters.region : loader->region_passes.at[region];
}

static inline uint64_t hl_scaled_weight(const struct hl_loader *loader, uint64_t weight,
                                        bool blocked)
{
    return blocked || loader->scale == 1 ? weight : (uint64_t)((double)weight * loader->scale);
}

#endif
