#include "live/where.h"

#include "base/clock.h"

#include <ctype.h>
#include <unistd.h>

enum { LOOKS = 40, ENOUGH_LOOKS = 16, RETRY_US = 200000 };

/* On crowded cores a process needs longer for its looks. */
static constexpr uint64_t most_overtime_ns = 3 * HL_NS_PER_S;
static constexpr uint64_t longest_dump_ns = 10 * HL_NS_PER_S;

/* One that is stopped will not answer, however long it is given. */
static bool wants_more_looks(const struct hl_survey *survey)
{
    HL_EACH(respondent, survey->respondents)
        if (respondent->answers.count < ENOUGH_LOOKS && !respondent->ended &&
            toupper(hl_process_state(respondent->pid)) != 'T')
            return true;
    return false;
}

static void watch(struct hl_survey *survey, uint64_t duration_ns)
{
    uint64_t interval_ns = duration_ns / LOOKS, now_ns = hl_monotonic_ns();
    uint64_t end_ns = now_ns + duration_ns;

    while (now_ns < end_ns || (now_ns < end_ns + most_overtime_ns && wants_more_looks(survey))) {
        hl_survey_ask(survey, HL_REQUEST_SNAPSHOT);
        hl_survey_listen(survey, now_ns < end_ns ? HL_MIN(now_ns + interval_ns, end_ns)
                                                 : now_ns + interval_ns);
        now_ns = hl_monotonic_ns();
    }
}

bool hl_judge_job(struct hl_judgement *judgement, pid_t root, uint64_t duration_ns,
                  const struct hl_load_options *options, struct hl_error *error)
{
    struct hl_survey survey;

    if (!hl_survey_open(&survey, root, error))
        return false;
    watch(&survey, duration_ns);
    bool judged = hl_judge_survey(judgement, &survey, options, error);
    hl_survey_close(&survey);
    return judged;
}

static bool set_scene(struct hl_judgement *judgement, struct hl_model *model,
                      struct hl_error *error)
{
    *judgement = (struct hl_judgement){model, hl_scene_of(model), {}};
    if (judgement->scene.tracks.count)
        return true;
    hl_fail(error, "%s holds no dump of stacks", model->path);
    hl_judgement_free(judgement);
    return false;
}

bool hl_judge_survey(struct hl_judgement *judgement, const struct hl_survey *survey,
                     const struct hl_load_options *options, struct hl_error *error)
{
    struct hl_model *model = hl_survey_load(survey, options, error);

    if (!model || !set_scene(judgement, model, error))
        return false;
    HL_EACH(respondent, survey->respondents) {
        if (respondent->ended || respondent->answers.count)
            continue;
        struct hl_job job = hl_job_of_process(respondent->pid);
        if (job.is_rank)
            hl_scene_add_silent_rank(&judgement->scene, job.rank, (uint32_t)respondent->pid,
                                     hl_excuse_of(respondent));
    }
    judgement->verdict = hl_verdict_on(&judgement->scene);
    return true;
}

/* The signal may be on its way to some ranks, and the others take their further looks. */
static bool is_under_way(const struct hl_model *model)
{
    uint64_t now_ns = hl_clock_ns(CLOCK_REALTIME);

    HL_EACH(position, model->positions) {
        uint64_t taken_ns = position->record->unix_ns;
        if (position->record->flags & HL_POSITION_MORE_LOOKS && now_ns < taken_ns + longest_dump_ns)
            return true;
        if (model->ranks.count < model->rank_count && now_ns < taken_ns + HL_NS_PER_S)
            return true;
    }
    return false;
}

bool hl_judge_saved(struct hl_judgement *judgement, char *const *paths, size_t path_count,
                    const struct hl_load_options *options, struct hl_error *error)
{
    struct hl_load_options dumps = *options;
    uint64_t deadline_ns = hl_monotonic_ns() + longest_dump_ns;
    struct hl_model *model;

    dumps.parts = HL_LOAD_DUMPS | HL_LOAD_NAMES;
    while ((model = hl_model_load(paths, path_count, &dumps, error)) && is_under_way(model) &&
           hl_monotonic_ns() < deadline_ns) {
        hl_model_free(model);
        usleep(RETRY_US);
    }
    if (!model || !set_scene(judgement, model, error))
        return false;
    judgement->verdict = hl_verdict_on(&judgement->scene);
    return true;
}

void hl_judgement_free(struct hl_judgement *judgement)
{
    hl_verdict_free(&judgement->verdict);
    hl_scene_free(&judgement->scene);
    hl_model_free(judgement->model);
}
