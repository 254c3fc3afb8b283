/* Gets a job's snapshots, from the job or from files, and judges them. */
#ifndef HL_LIVE_WHERE_H
#define HL_LIVE_WHERE_H

#include "live/scene_view.h"
#include "live/survey.h"

struct hl_judgement {
    struct hl_model *model;
    struct hl_scene scene;
    struct hl_verdict verdict;
};

/* Looks at the processes at or below ROOT for DURATION_NS; longer if they are slow to answer. */
bool hl_judge_job(struct hl_judgement *judgement, pid_t root, uint64_t duration_ns,
                  const struct hl_load_options *options, struct hl_error *error);

/* Judges the answers that SURVEY holds. */
bool hl_judge_survey(struct hl_judgement *judgement, const struct hl_survey *survey,
                     const struct hl_load_options *options, struct hl_error *error);

/* Judges the stacks that dumps left in PATHS, which are as for hl_model_load. Waits for a dump that
 * is still under way. */
bool hl_judge_saved(struct hl_judgement *judgement, char *const *paths, size_t path_count,
                    const struct hl_load_options *options, struct hl_error *error);

void hl_judgement_free(struct hl_judgement *judgement);

#endif
