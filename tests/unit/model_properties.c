#include "tests/unit/model_properties.h"

#include "analysis/load.h"
#include "base/text.h"

#include <libiberty/libiberty.h>
#include <string.h>

#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return #condition;                                                                     \
    } while (0)

static const char *check_stacks(const struct hl_model *model)
{
    HL_EACH(site, model->sites) {
        REQUIRE(site->module < model->modules.count);
        REQUIRE(!model->functions.count || site->lines.count);
        HL_EACH_IN(line, model->inline_lines, site->lines)
            REQUIRE(model->functions.at[model->lines.at[*line].function].name);
    }
    HL_EACH(stack, model->stacks) {
        REQUIRE(stack->site < model->sites.count && stack->folded < model->stacks.count);
        REQUIRE(stack->caller == HL_NONE || stack->caller < stack - model->stacks.at);
        REQUIRE(stack->caller == HL_NONE || model->stacks.at[stack->caller].end == stack->end);
        REQUIRE(stack->end < HL_STACK_END_COUNT && stack->activity < HL_ACTIVITY_BLOCKED);

        const struct hl_stack *folded = &model->stacks.at[stack->folded];
        REQUIRE(folded->folded == stack->folded && folded->activity == stack->activity);
        REQUIRE(model->sites.at[folded->site].folded == (stack->activity != HL_ACTIVITY_WORK));
    }
    return nullptr;
}

static const char *check_owners(const struct hl_model *model)
{
    size_t processes = 0, threads = 0, samples = 0;
    uint64_t weights[2] = {};

    HL_EACH(rank, model->ranks) {
        REQUIRE(rank->number < model->rank_count);
        REQUIRE(rank == model->ranks.at || rank[-1].number < rank->number);
        REQUIRE(rank->processes.first == processes && rank->samples.first == samples);
        processes += rank->processes.count;
        HL_EACH_IN(process, model->processes, rank->processes) {
            REQUIRE(process->record.rank == rank->number && process->threads.first == threads);
            REQUIRE(process->started_at + process->record.elapsed_ns <= model->elapsed_ns);
            threads += process->threads.count;
            HL_EACH_IN(thread, model->threads, process->threads) {
                REQUIRE(thread->process == process - model->processes.at);
                REQUIRE(thread->samples.first == samples);
                samples += thread->samples.count;
                HL_EACH_IN(sample, model->samples, thread->samples) {
                    REQUIRE(sample->thread == thread - model->threads.at);
                    REQUIRE(sample->stack < model->stacks.count);
                    REQUIRE(sample->region == HL_NONE || sample->region < model->regions.count);
                    weights[sample->blocked] += sample->weight;
                }
            }
        }
    }
    REQUIRE(processes > 0 && processes == model->processes.count);
    REQUIRE(threads == model->threads.count && samples == model->samples.count);
    REQUIRE(weights[false] == model->weight && weights[true] == model->blocked_weight);
    return nullptr;
}

static const char *check_times(const struct hl_model *model)
{
    HL_EACH(thread, model->threads) {
        uint64_t at = 0;
        HL_EACH_IN(mark, model->marks, thread->marks) {
            REQUIRE(mark->thread == thread - model->threads.at &&
                    mark->stack < model->stacks.count);
            REQUIRE(at <= mark->at && model->from_at <= mark->since_at &&
                    mark->since_at <= mark->at);
            at = mark->at;
        }
    }
    HL_EACH(span, model->spans) {
        REQUIRE(span->thread < model->threads.count && span->region < model->regions.count);
        REQUIRE(span->entered_at <= span->left_at);
    }
    return nullptr;
}

const char *broken_model_property(const struct hl_model *model)
{
    const char *broken = check_stacks(model);

    broken = broken ? broken : check_owners(model);
    return broken ? broken : check_times(model);
}

static const char *check_loads(const struct hl_image *image, unsigned *loaded)
{
    static const struct hl_load_options ways[] = {
        {.parts = HL_LOAD_NAMES | HL_LOAD_TIMELINE},
        {.parts = HL_LOAD_TIMELINE, .filters = {.from = "10ms", .to = "0.2"}},
        {.filters = {.thread = "1", .region = "*"}},
    };
    const char *broken = nullptr;

    for (size_t i = 0; i < HL_COUNT_OF(ways) && !broken; i++) {
        struct hl_error error = {""};
        struct hl_model *model = hl_model_load_images(image, 1, &ways[i], &error);
        REQUIRE(model || hl_starts_with(error.text, image->name) ||
                hl_starts_with(error.text, "--"));
        broken = model ? broken_model_property(model) : nullptr;
        *loaded += model != nullptr;
        hl_model_free(model);
    }
    return broken;
}

const char *broken_loading_property(const void *bytes, size_t size, unsigned *loaded)
{
    struct hl_header *copy = xmemdup(bytes, size, size);
    struct hl_image image = {"input", copy, size};
    const char *broken = check_loads(&image, loaded);

    if (!broken && size >= sizeof *copy) {
        copy->checksum = 0;
        copy->size = size - size % HL_ALIGNMENT;
        broken = check_loads(&image, loaded);
    }
    free(copy);
    return broken;
}
