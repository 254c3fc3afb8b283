#include "analysis/merge/agree.h"

#include "analysis/load/problems.h"

#include <string.h>

struct hl_range hl_team_share(const struct hl_team *team, size_t count)
{
    size_t first = count * team->rank / team->size, end = count * (team->rank + 1) / team->size;

    return (struct hl_range){first, end - first};
}

static void add_text(struct hl_message *message, const char *text)
{
    hl_message_add(message, text, strlen(text) + 1);
}

#define EACH_TEXT(text, message)                                                                   \
    for (const char *text = (message).at; text && text < (message).at + (message).count;           \
         text += strlen(text) + 1)

void hl_agree_on_inputs(struct hl_inputs *inputs, const struct hl_team *team)
{
    struct hl_message paths = {};

    HL_EACH(file, inputs->files)
        add_text(&paths, file->path);
    hl_team_broadcast(team, &paths);
    if (team->rank)
        EACH_TEXT(path, paths)
            hl_add_input(inputs, path, HL_NONE);
    free(paths.at);
}

static struct hl_message pack_problems(void *state)
{
    struct hl_model *model = state;
    struct hl_message texts = {};

    HL_EACH(problem, model->problems)
        add_text(&texts, problem->text);
    model->problems.count = 0;
    return texts;
}

static void absorb_problems(void *model, const struct hl_message *texts)
{
    EACH_TEXT(text, *texts)
        hl_add_problem(model, HL_PROBLEM_DAMAGED, "%s", text);
}

static struct hl_message pack_plan(void *state)
{
    const hl_plan *plan = state;
    struct hl_message parts = {};

    hl_message_add(&parts, plan->at, plan->count * sizeof *plan->at);
    return parts;
}

static void absorb_plan(void *state, const struct hl_message *message)
{
    const struct hl_planned_part *parts = (const void *)message->at;
    hl_plan *plan = state;

    for (size_t i = 0; i < message->count / sizeof *parts; i++)
        HL_PUSH(*plan, parts[i]);
}

void hl_agree_on_plan(hl_plan *plan, const struct hl_inputs *inputs, struct hl_model *model,
                      const struct hl_team *team)
{
    hl_survey(plan, inputs, hl_team_share(team, inputs->files.count), model);
    hl_team_reduce(team, pack_problems, absorb_problems, model);
    hl_team_reduce(team, pack_plan, absorb_plan, plan);
    if (team->rank == 0)
        hl_settle_plan(plan, inputs, model);

    struct hl_message settled = pack_plan(plan);
    hl_team_broadcast(team, &settled);
    plan->count = 0;
    absorb_plan(plan, &settled);
    free(settled.at);
}
