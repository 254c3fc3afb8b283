/* Asks the processes of a running job for images of themselves, without ptrace. */
#ifndef HL_LIVE_SURVEY_H
#define HL_LIVE_SURVEY_H

#include "analysis/load.h"
#include "format/position.h"
#include "live/processes.h"

struct hl_answer {
    struct hl_image image;
    uint64_t received_ns; /* this and all other times are on the monotonic clock */
};

struct hl_respondent {
    pid_t pid;
    bool awaited;  /* it has yet to answer the latest request */
    bool declined; /* it has answered, but with no image */
    bool ended;
    pid_t asked_thread;
    uint64_t spared_since_ns;            /* 0 unless a sleeping thread is being spared */
    HL_VECTOR(struct hl_answer) answers; /* oldest first */
};

struct hl_survey {
    int listener;
    uint32_t token;
    HL_VECTOR(struct hl_respondent) respondents;
};

/* Finds the processes at or below ROOT. Fails if there are none. */
bool hl_survey_open(struct hl_survey *survey, pid_t root, struct hl_error *error);
void hl_survey_close(struct hl_survey *survey);

/* Whether the processes at or below ROOT are still those that were found. */
bool hl_survey_is_current(const struct hl_survey *survey, pid_t root);

/* Sends REQUEST to each process that can take it now, and drops the answers of any that ended. */
void hl_survey_ask(struct hl_survey *survey, enum hl_request request);

/* Takes answers until DEADLINE_NS; or, for the second, until none is awaited. */
void hl_survey_listen(struct hl_survey *survey, uint64_t deadline_ns);
void hl_survey_await(struct hl_survey *survey, uint64_t deadline_ns);

/* Drops the answers from before a time; or all but the latest of each process. */
void hl_survey_forget(struct hl_survey *survey, uint64_t before_ns);
void hl_survey_keep_latest(struct hl_survey *survey);

/* Why a process that has not ended gives no answer: "is stopped". */
const char *hl_excuse_of(const struct hl_respondent *respondent);

/* Loads the answers, with names. Fails if there are none. */
struct hl_model *hl_survey_load(const struct hl_survey *survey,
                                const struct hl_load_options *options, struct hl_error *error);

#endif
