/* Asks the processes of a running job for images of themselves, without ptrace. */
#ifndef HL_LIVE_SURVEY_H
#define HL_LIVE_SURVEY_H

#include "analysis/load.h"
#include "format/position.h"
#include "live/processes.h"

struct hl_respondent {
    pid_t pid;
    bool awaited; /* it has yet to answer the latest request */
    bool ended;
    HL_VECTOR(struct hl_image) answers; /* oldest first */
};

struct hl_survey {
    int listener;
    uint32_t token;
    HL_VECTOR(struct hl_respondent) respondents;
};

/* Finds the processes at or below ROOT. Fails if there are none. */
bool hl_survey_open(struct hl_survey *survey, pid_t root, struct hl_error *error);
void hl_survey_close(struct hl_survey *survey);

/* Sends REQUEST to each process whose best thread is at least as ready as NEEDED. */
void hl_survey_ask(struct hl_survey *survey, enum hl_request request, enum hl_readiness needed);

/* Takes answers until DEADLINE_NS on the monotonic clock; or, for the second, until none is
 * awaited. */
void hl_survey_listen(struct hl_survey *survey, uint64_t deadline_ns);
void hl_survey_await(struct hl_survey *survey, uint64_t deadline_ns);

/* Drops all but the latest KEPT answers of each process. */
void hl_survey_forget(struct hl_survey *survey, size_t kept);

/* Loads the answers, with names. Fails if there are none. */
struct hl_model *hl_survey_load(const struct hl_survey *survey,
                                const struct hl_load_options *options, struct hl_error *error);

#endif
